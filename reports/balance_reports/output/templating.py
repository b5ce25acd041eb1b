"""The templates of every page."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_UNBROKEN = re.compile(r"([−+±-][^\w\s]\d[\d,.]*(?<=\d)|(?<!\w)--[a-z][a-z-]{0,20})")


def unbroken(text: object) -> Markup:
    """A browser may end a line after the sign of −$4, which then reads as $4, or within --games."""
    parts = _UNBROKEN.split(str(text))
    return Markup().join(
        Markup("<span>{}</span>").format(part) if index % 2 else part for index, part in enumerate(parts)
    )


TEMPLATES = Environment(
    loader=PackageLoader("balance_reports.output"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["unbroken"] = unbroken


def compile_templates(board: str) -> None:
    """Ahead of need: those of a report, and of a replay with that board."""
    for name in ("base", "parts", "replay", "report", f"boards/{board}"):
        TEMPLATES.get_template(f"{name}.html")
