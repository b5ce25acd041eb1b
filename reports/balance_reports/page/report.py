"""The structure of a report, before it is written out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance_reports.page.charts import Chart, Grid
from balance_reports.stats.estimates import Estimate

Row = dict[str, Any]  # A row has its cells by column, and an Estimate is one cell.


@dataclass(frozen=True)
class Section:
    """One question: its answer as the title, a chart, and the table behind it."""

    name: str  # This names the section's files under charts/ and tables/.
    title: str
    note: str
    rows: Sequence[Row]
    chart: Chart | None = None
    headings: Mapping[str, str] | None = None  # If headings are given, the page shows only their columns.
    filters: Sequence[str] = ()  # A reader may narrow the table by the values of these columns.
    # A reader may switch between these matrices, by their labels.
    views: Mapping[str, Grid] = field(default_factory=dict)
    is_pick: bool = False  # This run chose the section's subject, so another run's may differ.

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
    asks_for_games: bool = field(default=False, compare=False)  # It is advice to play more games.

    def plus(self, text: str) -> "Statement":
        return replace(self, detail=f"{self.detail} {text}".strip())

    def __str__(self) -> str:
        return f"{self.sentence} {self.detail}".strip()


def more_games(sentence: str, detail: str = "") -> Statement:
    return Statement(sentence, detail, asks_for_games=True)


@dataclass(frozen=True)
class KeyFigure:
    value: str
    label: str


@dataclass(frozen=True)
class GameLink:
    number: int
    scenario: str | None = None  # None stands for the run's first scenario.


@dataclass(frozen=True)
class Item:
    """One answer, in a report that has several."""

    question: str
    verdict: str
    statement: Statement
    advice: Statement = field(default_factory=Statement)
    section: Section | None = None  # This is its evidence, which is among the report's sections.
    games: Sequence[str] = ()  # These are keys of the report's games.
    related: Sequence[str] = ()  # These sentences tell of other answers that have the same cause.


@dataclass(frozen=True)
class Checklist:
    """What a page shows in place of its findings and sections, if it answers several questions."""

    problems: Sequence[Item]  # These are shown whole.
    others: Sequence[Item]  # Each of these has a line, which unfolds.
    not_asked: Mapping[str, str]  # Each question has the reason why it does not apply.
    since: Item | None = None  # This tells what has changed since an earlier run.


@dataclass
class Report:
    """A whole report, with its parts in the order in which they are read."""

    title: str
    subtitle: str
    warnings: list[str] = field(default_factory=list)
    answer: Statement = field(default_factory=Statement)
    advice: Statement = field(default_factory=Statement)
    trust: Statement = field(default_factory=Statement)
    caveat: str = ""  # The caveat says what is estimated.
    key_figures: list[KeyFigure] = field(default_factory=list)
    # These are the further findings, with one idea in each.
    findings: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    # Each game is keyed by what makes it worth watching.
    games: dict[str, GameLink] = field(default_factory=dict)
    commands: dict[str, str] = field(default_factory=dict)  # Each command is keyed by what it does.
    # This gives the method and what the result rests on, by heading.
    basis: dict[str, str] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)  # These are the study's own keys of summary.json.
    # These are any further files, by their names in the run.
    files: dict[str, str] = field(default_factory=dict)
    played_by: str = "Simulated with computer players"
    offers_doubt: bool = True  # The report's study takes --doubt.
    changes: Sequence[str] = ()  # These are the changes from the shipped pack.
    checklist: Checklist | None = None

    @property
    def sentences(self) -> list[str]:
        """All that the report says before its sections."""
        opening = map(str, (self.answer, self.advice, self.trust))
        return [text for text in (*self.warnings, *opening, *self.findings, self.caveat) if text]


@dataclass(frozen=True)
class Heading:
    """The details that identify a run at the top of its page."""

    date: str
    name: str = ""
    note: str = ""
