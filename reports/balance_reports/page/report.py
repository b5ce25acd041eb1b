"""A report before it is written out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance_reports.page.charts import Chart, Grid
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
    headings: Mapping[str, str] | None = None  # of the only columns that the page shows
    filters: Sequence[str] = ()  # the columns by whose values a reader may narrow the table
    views: Mapping[str, Grid] = field(default_factory=dict)  # by label: matrices to switch between
    is_pick: bool = False  # whether this run chose its subject, which another run's need not share

    def flat_rows(self) -> list[Row]:
        """The table, with each estimate spread over three columns. What the games cannot give is NaN."""
        return [
            {name: math.nan if cell in (-math.inf, math.inf) else cell for name, cell in _flat(row)}
            for row in self.rows
        ]


def _flat(row: Row) -> list[tuple[str, Any]]:
    cells = []
    for name, cell in row.items():
        if isinstance(cell, Estimate):
            cells += [(name, cell.value), (f"{name}_low", cell.low), (f"{name}_high", cell.high)]
        else:
            cells.append((name, cell))
    return cells


@dataclass(frozen=True)
class Statement:
    """One sentence to be set in bold, and what explains it."""

    sentence: str = ""
    detail: str = ""

    def plus(self, text: str) -> "Statement":
        return Statement(self.sentence, f"{self.detail} {text}".strip())

    def __str__(self) -> str:
        return f"{self.sentence} {self.detail}".strip()


@dataclass(frozen=True)
class KeyFigure:
    value: str
    label: str


@dataclass(frozen=True)
class GameLink:
    number: int
    scenario: str | None = None  # by default, the run's first


@dataclass
class Report:
    """In the order in which it is read."""

    title: str
    subtitle: str
    warnings: list[str] = field(default_factory=list)
    answer: Statement = field(default_factory=Statement)
    advice: Statement = field(default_factory=Statement)
    trust: Statement = field(default_factory=Statement)
    caveat: str = ""  # on what is estimated
    key_figures: list[KeyFigure] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)  # the others, an idea to each
    sections: list[Section] = field(default_factory=list)
    games: dict[str, GameLink] = field(default_factory=dict)  # by what makes each worth watching
    commands: dict[str, str] = field(default_factory=dict)  # by what each does
    basis: dict[str, str] = field(default_factory=dict)  # the method, and what the result rests on
    summary: dict[str, Any] = field(default_factory=dict)  # the study's own keys of summary.json
    files: dict[str, str] = field(default_factory=dict)  # further ones, by their names in the run
    played_by: str = "Simulated with computer players"
    offers_doubt: bool = True  # whether its study takes --doubt
    changes: Sequence[str] = ()  # from the shipped pack

    @property
    def sentences(self) -> list[str]:
        """All that it says before its evidence."""
        opening = map(str, (self.answer, self.advice, self.trust))
        return [each for each in (*self.warnings, *opening, *self.findings, self.caveat) if each]


@dataclass(frozen=True)
class Heading:
    """Which run a page is of."""

    date: str
    name: str = ""
    note: str = ""
