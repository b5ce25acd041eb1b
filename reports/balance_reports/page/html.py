"""Renders reports, replays and the index of runs, each as one self-contained HTML file."""

import base64
import re
from collections.abc import Mapping, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from balance_reports.page import charts
from balance_reports.page.drawing import Drawing
from balance_reports.page.replay import WatchedGame
from balance_reports.page.report import Heading, Report
from balance_reports.page.tables import shown_table

_UNBROKEN = re.compile(r"([−+±-][^\w\s]\d[\d,.]*(?<=\d)|(?<!\w)--[a-z][a-z-]{0,20})")

TEMPLATES = Environment(
    loader=PackageLoader("balance_reports.page"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_BETWEEN_TAGS = re.compile(r">\s*\n\s*<")
# The page's CSS variables replace these colours, so that a chart follows the page into dark mode.
_THEMED = {
    charts.INK: "ink",
    charts.GREY: "quiet",
    charts.UNDECIDED: "undecided",
    charts.RULE: "rule",
    charts.PAPER: "paper",
    charts.COLOURS[0]: "blue",
}
_SPOT = Markup(
    '<rect class="spot" x="{:.2%}" y="{:.2%}" width="{:.2%}" height="{:.2%}"><title>{}</title></rect>'
)


def unbroken(text: object) -> Markup:
    """Keep signed amounts and flags on one line.

    A browser may otherwise break within --games, or after the sign of −$4, which then reads as $4.
    """
    parts = _UNBROKEN.split(str(text))
    return Markup().join(
        Markup("<span>{}</span>").format(part) if index % 2 else part for index, part in enumerate(parts)
    )


TEMPLATES.filters["unbroken"] = unbroken


def compile_templates(board: str) -> None:
    """Compile the templates of a report, and of a replay with that board, before they are needed."""
    for name in ("base", "parts", "replay", "report", f"boards/{board}"):
        TEMPLATES.get_template(f"{name}.html")


def index_page(runs: Sequence[Mapping[str, Any]]) -> str:
    return TEMPLATES.get_template("runs.html").render(runs=runs)


def replay_page(game: WatchedGame, board: str) -> str:
    """Render a game to watch. `board` names the template that draws its panels."""
    macros: Any = TEMPLATES.get_template(f"boards/{board}.html").module
    panels, changes = _panels(game, macros)
    last = {slot: Markup(panels[place]) for change in changes for slot, place in change.items()}
    # Most of a panel's lines are in other panels too, so the page holds each line once.
    lines: dict[str, int] = {}
    numbered = [[lines.setdefault(line, len(lines)) for line in panel.split("\n")] for panel in panels]
    seats = [side.seats[0] - 1 for side in game.outcome.sides] if game.steps[0].chances else []
    return TEMPLATES.get_template("replay.html").render(
        game=game,
        board=board,
        table=macros.layout(last, game.strategies),
        reference=last.get("reference", ""),
        data={
            "lines": list(lines),
            "panels": numbered,
            "changes": changes,
            "chances": [[game.chance(step, seat) for step in range(len(game.steps))] for seat in seats],
            "opensAt": game.opens_at,
        },
    )


def _panels(game: WatchedGame, macros: Any) -> tuple[list[str], list[dict[str, int]]]:
    """Draw each distinct panel once. Return the panels, and for each step, the slots whose panel changes."""
    places: dict[str, int] = {}
    panels, changes, shown = list[str](), list[dict[str, int]](), dict[str, Any]()
    for step in game.steps:
        changes.append({})
        for slot, content in step.board.items():
            if slot not in shown or shown[slot] != content:
                kind, shown[slot] = slot.partition(" ")[0], content
                if (key := f"{kind} {content!r}") not in places:
                    places[key] = len(panels)
                    panels.append(_BETWEEN_TAGS.sub(">\n<", str(getattr(macros, kind)(content))).strip())
                changes[-1][slot] = places[key]
    return panels, changes


def page(
    report: Report, heading: Heading, drawings: Mapping[str, Drawing], replays: Mapping[str, str]
) -> str:
    """Render a report. `replays` has the page of each linked game, by what makes it worth watching."""
    return TEMPLATES.get_template("checklist.html" if report.checklist else "report.html").render(
        report=report,
        heading=heading,
        charts={name: _inline(drawing) for name, drawing in drawings.items()},
        tables={section.name: shown_table(section) for section in report.sections},
        replays=replays,
    )


def card(title: str, findings: list[str], svg: bytes = b"", path: str = "") -> str:
    """Render the findings and one chart, for a notebook."""
    chart = base64.b64encode(svg).decode()
    return TEMPLATES.get_template("card.html").render(title=title, findings=findings, chart=chart, path=path)


def _inline(drawing: Drawing) -> Markup:
    """Prepare an SVG for embedding, by removing its prologue, fixed size and group ids.

    Matplotlib has escaped its text.
    """
    svg = drawing.image.decode()
    body = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") : svg.rindex("</svg>")])
    body = re.sub(r'<svg[^>]*( viewBox="[^"]*")[^>]*>', r"<svg\1>", body, count=1)
    body = re.sub(r"(?s)<style.*?</style>", "", body)
    body = re.sub(r' style="[^"]*"', lambda style: _themed(style[0]), body)
    spots = (_SPOT.format(spot.left, spot.top, spot.width, spot.height, spot.text) for spot in drawing.spots)
    return Markup(f"{body}{''.join(spots)}</svg>")


def _themed(style: str) -> str:
    for colour, name in _THEMED.items():
        style = style.replace(colour, f"var(--{name})")
    return style
