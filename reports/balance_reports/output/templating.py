"""The templates of every page."""

from jinja2 import Environment, PackageLoader, StrictUndefined

TEMPLATES = Environment(
    loader=PackageLoader("balance_reports.output"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def compile_templates(board: str) -> None:
    """Ahead of need: those of a report, and of a replay with that board."""
    for name in ("base", "parts", "replay", "report", f"boards/{board}"):
        TEMPLATES.get_template(f"{name}.html")
