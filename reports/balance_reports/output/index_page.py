"""The page that lists a user's runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from balance_reports.output.templating import TEMPLATES


def index_page(runs: Sequence[Mapping[str, Any]]) -> str:
    return TEMPLATES.get_template("runs.html").render(runs=runs)
