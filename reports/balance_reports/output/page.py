"""A report as one HTML file that asks for nothing else."""

import base64
import math
import re
from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from balance_reports.document.numbers import interval, rounded
from balance_reports.document.report import Report
from balance_reports.stats.estimates import Estimate

_TEMPLATES = Environment(
    loader=PackageLoader("balance_reports.output"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(report: Report, charts: Mapping[str, bytes]) -> str:
    inline = {name: _inline(svg.decode()) for name, svg in charts.items()}
    return _TEMPLATES.get_template("report.html").render(report=report, charts=inline, cell=cell)


def card(title: str, findings: list[str], svg: bytes = b"", path: str = "") -> str:
    """The findings and one chart, for a notebook."""
    chart = base64.b64encode(svg).decode()
    return _TEMPLATES.get_template("card.html").render(title=title, findings=findings, chart=chart, path=path)


def _inline(svg: str) -> Markup:
    """Matplotlib has escaped the text. Its prologue, fixed size and group ids have no place in a page."""
    body = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
    return Markup(re.sub(r'<svg[^>]*( viewBox="[^"]*")[^>]*>', r"<svg\1>", body, count=1))


def cell(value: Any) -> dict[str, Any]:
    """A table's cell: its text, its interval, and the number that it sorts by."""
    number = value.value if isinstance(value, Estimate) else value
    if number is None or (isinstance(number, float) and not math.isfinite(number)):
        return {"text": "–", "interval": "", "number": "-Infinity"}
    if isinstance(value, Estimate):
        return {"text": rounded(value), "interval": interval(value), "number": f"{number:.6g}"}
    if isinstance(value, bool):
        return {"text": "yes" if value else "no", "interval": "", "number": None}
    if isinstance(value, int | float):
        text = f"{value:,}" if isinstance(value, int) else f"{value:,.4g}"
        return {"text": text, "interval": "", "number": value}
    return {"text": value, "interval": "", "number": None}
