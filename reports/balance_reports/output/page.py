"""A report as one HTML file that asks for nothing else."""

import base64
import re
from collections.abc import Mapping

from markupsafe import Markup

from balance_reports.document import charts
from balance_reports.document.report import Heading, Report
from balance_reports.output.drawing import Drawing
from balance_reports.output.tables import shown_table
from balance_reports.output.templating import TEMPLATES

# The page's own colours take the place of these, so that a chart follows it into the dark.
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


def page(
    report: Report, heading: Heading, drawings: Mapping[str, Drawing], replays: Mapping[str, str]
) -> str:
    """`replays` has the page of each game that has one, by what makes it worth watching."""
    return TEMPLATES.get_template("report.html").render(
        report=report,
        heading=heading,
        charts={name: _inline(each) for name, each in drawings.items()},
        tables={section.name: shown_table(section) for section in report.sections},
        replays=replays,
    )


def card(title: str, findings: list[str], svg: bytes = b"", path: str = "") -> str:
    """The findings and one chart, for a notebook."""
    chart = base64.b64encode(svg).decode()
    return TEMPLATES.get_template("card.html").render(title=title, findings=findings, chart=chart, path=path)


def _inline(drawing: Drawing) -> Markup:
    """Matplotlib has escaped the text. Its prologue, fixed size and group ids have no place in a page."""
    svg = drawing.image.decode()
    body = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") : svg.rindex("</svg>")])
    body = re.sub(r'<svg[^>]*( viewBox="[^"]*")[^>]*>', r"<svg\1>", body, count=1)
    body = re.sub(r"(?s)<style.*?</style>", "", body)
    body = re.sub(r' style="[^"]*"', lambda style: _themed(style[0]), body)
    spots = (_SPOT.format(each.left, each.top, each.width, each.height, each.text) for each in drawing.spots)
    return Markup(f"{body}{''.join(spots)}</svg>")


def _themed(style: str) -> str:
    for colour, name in _THEMED.items():
        style = style.replace(colour, f"var(--{name})")
    return style
