"""A game to watch, as one HTML file. Each panel is drawn once for each way that it looks."""

import re
from typing import Any

from markupsafe import Markup

from balance_reports.document.replay import WatchedGame
from balance_reports.output.templating import TEMPLATES

_BETWEEN_TAGS = re.compile(r">\s*\n\s*<")


def replay_page(game: WatchedGame, board: str) -> str:
    """`board` names the template that draws the game's panels."""
    macros: Any = TEMPLATES.get_template(f"boards/{board}.html").module
    panels, changes = _panels(game, macros)
    last = {slot: Markup(panels[place]) for change in changes for slot, place in change.items()}
    # Most of a panel's lines are in others too, so the page holds each line once.
    lines: dict[str, int] = {}
    numbered = [[lines.setdefault(line, len(lines)) for line in panel.split("\n")] for panel in panels]
    seats = range(len(game.steps[0].chances))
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
    """The panels, and for each step those that change."""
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
