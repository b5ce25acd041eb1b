"""What a study returns."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from balance.runs.store.folder import RunFolder
from balance.runs.store.rows import read_rows
from balance_reports.page.html import card
from balance_sim.core.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

SUMMARY_FORMAT = 1


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """What a study found. Every study returns one, and so do `report` and `resume`.

    Attributes:
        title: The title of the report.
        summary: The figures and verdicts, as in the run's summary.json.
        folder: The run's folder, which holds report.html. It is None after a dry run.

    Example:
        result = balance.simulate(games=1000)
        result.summary["seats"][0]["win_share"]["value"]
    """

    title: str
    summary: dict[str, Any]
    _table_rows: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    folder: Path | None = None

    @cached_property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """The report's tables as pandas DataFrames, by the names of their files under tables/.

        Example:
            balance.simulate(games=1000).tables["seats"]
        """
        import pandas as pd  # slow to import

        return {name: pd.DataFrame(rows) for name, rows in self._table_rows.items()}

    @property
    def findings(self) -> list[str]:
        """What the report says, as a list of sentences: any warnings, then the answer, then the rest.

        Example:
            print(balance.simulate(games=1000).findings[0])
        """
        return list(self.summary["findings"])

    def rows(self, table: str = "games", scenario: str | None = None) -> "pl.LazyFrame":
        """The raw rows of one scenario, as a polars LazyFrame that reads nothing until it is collected.

        `simulate` keeps its rows by default. Other studies keep them only with `keep_rows=True`.

        Args:
            table: Which table to read, such as "games" or "seats".
            scenario: The name of one of the study's scenarios. Default: its first.

        Example:
            balance.simulate(games=1000).rows("seats").head().collect()
        """
        if self.folder is None:
            raise InputError("A dry run plays no games.")
        rows = read_rows(RunFolder.open(self.folder).finished(), scenario)
        if table not in rows.files:
            raise unknown("table", table, rows.files)
        return rows.scan(table)

    def __repr__(self) -> str:
        return "\n".join([self.title, *(f"- {finding}" for finding in self.findings)])

    def _repr_html_(self) -> str:
        if self.folder is None:
            return card(self.title, self.findings)
        charts = (self.folder / "charts" / f"{name}.svg" for name in self._table_rows)
        first = next((path.read_bytes() for path in charts if path.exists()), b"")
        return card(self.title, self.findings, first, str(self.folder / "report.html"))
