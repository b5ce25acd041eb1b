"""What a study returns."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from balance.runs.store.folder import RunFolder
from balance_sim.core.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

SUMMARY_FORMAT = 1


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    title: str
    summary: dict[str, Any]  # as in summary.json
    _table_rows: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    folder: Path | None = None  # a dry run has none

    @cached_property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """As under tables/."""
        import pandas as pd  # slow to import

        return {name: pd.DataFrame(rows) for name, rows in self._table_rows.items()}

    @property
    def findings(self) -> list[str]:
        return list(self.summary["findings"])

    def rows(self, table: str = "games", scenario: str | None = None) -> "pl.LazyFrame":
        """The raw rows of one scenario, unread until they are collected."""
        if self.folder is None:
            raise InputError("A dry run plays no games.")
        rows = RunFolder.open(self.folder).finished().rows(scenario)
        if table not in rows.files:
            raise unknown("table", table, rows.files)
        return rows.scan(table)

    def __repr__(self) -> str:
        return "\n".join([self.title, *(f"- {finding}" for finding in self.findings)])

    def _repr_html_(self) -> str:
        from balance_reports.page.html import card  # slow to import

        if self.folder is None:
            return card(self.title, self.findings)
        charts = (self.folder / "charts" / f"{name}.svg" for name in self._table_rows)
        first = next((path.read_bytes() for path in charts if path.exists()), b"")
        return card(self.title, self.findings, first, str(self.folder / "report.html"))
