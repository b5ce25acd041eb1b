"""A report before it is written: what it says, and the facts about a run that it may draw on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import polars as pl

from balance_reports.document.charts import Chart
from balance_reports.measure.figures import Figure, Figures, seat_figures
from balance_reports.measure.rows import Rows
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
        return pd.DataFrame([dict(_flat(row)) for row in self.rows])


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


@dataclass(frozen=True)
class ScenarioInfo:
    """A scenario, as plain values."""

    title: str  # the game's
    description: str
    strategies: Sequence[str]  # by seat
    options: Mapping[str, Any]
    settings: Mapping[str, Mapping[str, Any]]  # by key: value, source, and perhaps low and high
    pieces: Mapping[str, Sequence[Row]]  # by table: the columns, with `label` and `text`
    changes: Sequence[str] = ()  # from the shipped pack

    @property
    def players(self) -> int:
        return len(self.strategies)

    @property
    def equal_players(self) -> bool:
        return len(set(self.strategies)) == 1

    def setting(self, key: str) -> Any:
        return self.settings[key]["value"]


@dataclass(frozen=True)
class GameReport:
    """What the shared studies need said about one game."""

    simulate: Callable[[Report, Rows, ScenarioInfo], None]  # adds its findings, sections and summary keys
    basis: Callable[[ScenarioInfo], dict[str, str]]
    caveat: Callable[[ScenarioInfo], list[str]]  # the closing finding, on what is estimated
    profile: Mapping[str, pl.Expr]  # over the seats' rows: how a player earns their wins
    profile_note: str
    profile_unit: str
    figures: Figures  # the headline figures of a game
    margin_unit: str  # of a seat's lead over its best rival
    too_good: float  # the lead that a piece must add to be called so
    openings: Callable[
        [ScenarioInfo], Mapping[str, pl.Expr]
    ]  # over the seats' rows: what a seat may get at the start
    solo_figures: Figures = field(default_factory=dict)

    def figures_at(self, players: int) -> dict[str, Figure]:
        """Every headline figure of a table, with the one that matters most first."""
        return dict(self.solo_figures) if players == 1 else {**seat_figures(players), **self.figures}
