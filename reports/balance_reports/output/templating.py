"""The templates of every page."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_SIGNED_AMOUNT = re.compile(r"([−+±-][^\w\s]\d[\d,.]*(?<=\d))")


def unbroken(text: object) -> Markup:
    """A browser may end a line between a sign and a currency's symbol, which leaves −$4 reading as $4."""
    parts = _SIGNED_AMOUNT.split(str(text))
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
