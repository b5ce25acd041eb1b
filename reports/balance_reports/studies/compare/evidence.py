"""The evidence of `compare`: what changes do, and the figures that two runs of one study share."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from balance_reports.evidence.figures import WIN_RATE, Figure, Figures
from balance_reports.evidence.goals import Ranking, goal_difference
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.trials import PieceTrials
from balance_reports.stats.estimates import Estimate, Sample, unpaired_change
from balance_reports.stats.verdicts import is_noticeable

TableRows = Sequence[Mapping[str, Any]]
_MAX_KEYS = 3  # At most this many columns are used to tell a table's rows apart.


class Side(Evidence):
    name: str
    answer: str
    advice: str
    games: int
    key_figures: dict[str, str]  # The key figures are keyed by label.


class SharedFigure(Evidence):
    table: str
    row: str
    column: str
    first: Estimate
    second: Estimate

    @property
    def change(self) -> Estimate:
        return goal_difference(self.second, self.first)


class SideBySideEvidence(Evidence):
    study: str
    sides: tuple[Side, Side]
    figures: list[SharedFigure]


def shared_figures(first: Mapping[str, TableRows], second: Mapping[str, TableRows]) -> list[SharedFigure]:
    """The estimates that both runs have. Each run's tables are keyed by name."""
    found = []
    for name in (table for table in first if first[table] and second.get(table)):
        mine, theirs = _by_label(first[name], second[name])
        for label in (key for key in mine if key in theirs):
            for column, cell in mine[label].items():
                other: Any = theirs[label].get(column)
                if all(isinstance(value, Estimate) and math.isfinite(value.value) for value in (cell, other)):
                    found.append(SharedFigure(table=name, row=label, column=column, first=cell, second=other))
    return found


def _by_label(*tables: TableRows) -> list[dict[str, Mapping[str, Any]]]:
    """Each table's rows, by as few of their first cells as tell them apart."""
    columns = [
        name
        for name, cell in tables[0][0].items()
        if name not in ("id", "rank") and not isinstance(cell, Estimate)
    ]
    for count in range(1, _MAX_KEYS + 1):
        labelled = [{_label(row, columns[:count]): row for row in table} for table in tables]
        if all(len(rows) == len(table) for rows, table in zip(labelled, tables, strict=True)):
            return labelled
    return [{} for _ in tables]


def _label(row: Mapping[str, Any], columns: Sequence[str]) -> str:
    cells = ((name.replace("_", " "), row.get(name)) for name in columns)
    return ", ".join(cell if isinstance(cell, str) else f"{name} {cell}" for name, cell in cells)


class Pair(Evidence):
    """The sums of each figure, with a change and without."""

    before: dict[str, Sample]
    after: dict[str, Sample]
    by_game: dict[str, Sample]  # This is empty unless the two sides share a seed.


class FigureChange(Evidence):
    before: Sample
    after: Sample
    plain_change: Estimate
    change: Estimate  # For a seat or a side, this leaves out the change in an equal share.
    size: float  # This is the sure part of the change, in standard deviations of a game.


class Retuned(Evidence):
    figures: dict[str, FigureChange]  # Each side was played by its own tuned players.
    # This is a lone tuned player's wins under the change, minus those without it.
    adapting_gains: Estimate | None
    tuning_games: int  # Each side was tuned on this many games.


class ChangeEvidence(Evidence):
    name: str
    text: str = ""  # If the user named the change, this is the change as --with takes it.
    is_same_game: bool = False
    is_other_contest: bool = False  # The change alters who wins together, so the wins are not compared.
    figures: dict[str, FigureChange]
    at: tuple[float, ...] = ()  # These are the values of the swept keys.
    retuned: Retuned | None = None
    retrained: Retuned | None = None  # This is like `retuned`, for a network that was trained for each side.
    reworded: dict[str, str] = Field(default_factory=dict)  # This says what each new or rewritten piece does.


class EditedCard(Evidence):
    change: str  # This is the change's name.
    id: str
    name: str
    before: PieceTrials
    after: PieceTrials
    styles: dict[str, Sample]  # This is the change in each style's win share.


class CompareEvidence(Evidence):
    changes: list[ChangeEvidence]
    sweeps: tuple[str, ...]  # These keys were swept.
    paired: bool
    headline_change: int  # This is an index into `changes`.
    headline_figure: str
    # The checks are keyed by lineup. There are none if the change is one of strategy.
    checks: dict[str, Estimate]
    cards: list[EditedCard]
    ranking: Ranking | None = None


def beyond_level(figure: Figure, change: Estimate, level_change: float) -> Estimate:
    """The change in a seat's or a side's gap from an equal share.

    That every seat wins less when a player joins is no news.
    """
    return change.shifted(-level_change, change.kind) if figure.contender else change


def figure_changes(
    pair: Pair, figures: Figures, *, level_change: float = 0, is_same: bool = False
) -> dict[str, FigureChange]:
    """Each figure's change.

    `is_same` says that the two sides are one game, so paired games differ by exactly 0.
    """
    before, after, by_game = pair.before, pair.after, pair.by_game
    found = {}
    for name, figure in figures.items():
        if by_game and is_same:
            plain = Estimate(0.0, 0.0, 0.0, "share_change" if figure.is_share else "change")
        elif by_game:
            plain = figure.change(by_game[name])
        else:
            plain = unpaired_change(after[name], before[name], is_share=figure.is_share)
        change = beyond_level(figure, plain, level_change)
        found[name] = FigureChange(
            before=before[name],
            after=after[name],
            plain_change=plain,
            change=change,
            size=_size(change, before[name], after[name]),
        )
    return found


def _size(change: Estimate, before: Sample, after: Sample) -> float:
    sure = min(abs(change.low), abs(change.high)) if change.excludes(0) else 0.0
    return float(sure / (max(before.variance, after.variance) ** 0.5 or 1.0))


def largest_change(changes: Sequence[ChangeEvidence], figures: Figures) -> tuple[int, str]:
    """The place of the change, and the name of the figure, that moved most.

    A co-op's win rate and a side's wins come before any other figure, if they move surely and noticeably.
    """
    cells = {
        (index, name): cell for index, change in enumerate(changes) for name, cell in change.figures.items()
    }
    wins = [name for name, figure in figures.items() if figure.side or figure is WIN_RATE.get(name)]
    noticed = [
        place
        for place, cell in cells.items()
        if place[1] in wins and cell.size and is_noticeable(cell.change, cell.before)
    ]
    return max(noticed or cells, key=lambda place: cells[place].size)


def headline_figures(
    by_game: Mapping[str, Sample], figures: Figures, first: str, level_change: float
) -> dict[str, Estimate]:
    """Each figure's change by its label, with that of the figure `first` first."""
    return {
        f"The change in {figures[name].noun}": beyond_level(
            figures[name], figures[name].change(by_game[name]), level_change
        )
        for name in dict.fromkeys([first, *figures])
    }


def widest_change(by_game: Mapping[str, Sample], figures: Figures) -> float:
    """The largest half-width of a change in a seat's or a side's wins, or else in the first figure.

    That of a share is in points.
    """
    names = [name for name, figure in figures.items() if figure.contender] or list(figures)[:1]
    changes = (figures[name].change(by_game[name]) for name in names)
    return max(change.half_width * change.scale for change in changes)
