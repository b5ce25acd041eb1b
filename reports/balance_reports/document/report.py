"""A report before it is written out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from balance_reports.document.charts import Chart
from balance_reports.stats.estimates import Estimate

Row = dict[str, Any]  # cells by column; an Estimate is one cell


@dataclass(frozen=True)
class Section:
    """One question: its answer as the title, a chart, and the table behind it."""

    name: str  # of its files under charts/ and tables/
    title: str
    note: str
    rows: Sequence[Row]
    chart: Chart | None = None

    def frame(self) -> pd.DataFrame:
        """The table, with each estimate spread over three columns."""
        table = pd.DataFrame([dict(_flat(row)) for row in self.rows])
        return table.mask(table.isin([-math.inf, math.inf]))  # what the games cannot give is empty


def _flat(row: Row) -> list[tuple[str, Any]]:
    cells = []
    for name, cell in row.items():
        if isinstance(cell, Estimate):
            cells += [(name, cell.value), (f"{name}_low", cell.low), (f"{name}_high", cell.high)]
        else:
            cells.append((name, cell))
    return cells


@dataclass
class Report:
    title: str
    subtitle: str
    findings: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    basis: dict[str, str] = field(default_factory=dict)  # what the result rests on, by heading
    games_to_replay: dict[str, int] = field(default_factory=dict)  # by what makes each worth a look
    commands: dict[str, str] = field(default_factory=dict)  # by what each does
    summary: dict[str, Any] = field(default_factory=dict)  # the study's own keys of summary.json
    files: dict[str, str] = field(default_factory=dict)  # further ones, by their names in the run
    offers_doubt: bool = True  # whether its study takes --doubt
