"""The evidence of `compare`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from balance_reports.evidence.figures import Figure, Figures, GameMeasures
from balance_reports.evidence.goals import Ranking, goal_difference
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.trials import PieceTrials
from balance_reports.stats.estimates import Estimate, Sample, unpaired_change

# Two runs of one study, set side by side from the tables of their reports.

Table = Sequence[Mapping[str, Any]]
_MAX_KEYS = 3  # columns that may be needed to tell a table's rows apart


class Side(Evidence):
    name: str
    answer: str
    advice: str
    games: int
    key_figures: dict[str, str]  # by label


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


def shared_figures(first: Mapping[str, Table], second: Mapping[str, Table]) -> list[SharedFigure]:
    """The estimates that both have. The tables are by name."""
    found = []
    for name in (each for each in first if first[each] and second.get(each)):
        mine, theirs = _by_label(first[name], second[name])
        for label in (each for each in mine if each in theirs):
            for column, cell in mine[label].items():
                other: Any = theirs[label].get(column)
                if all(isinstance(each, Estimate) and math.isfinite(each.value) for each in (cell, other)):
                    found.append(SharedFigure(table=name, row=label, column=column, first=cell, second=other))
    return found


def _by_label(*tables: Table) -> list[dict[str, Mapping[str, Any]]]:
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


# The evidence of `compare`.


class Pair(Evidence):
    """The sums of each figure, with a change and without."""

    before: dict[str, Sample]
    after: dict[str, Sample]
    by_game: dict[str, Sample]  # empty unless they share a seed


class FigureChange(Evidence):
    before: Sample
    after: Sample
    plain_change: Estimate
    change: Estimate  # for a seat, beyond the change in an equal share
    size: float  # what is sure of the change, in standard deviations of a game


class Retuned(Evidence):
    figures: dict[str, FigureChange]  # with each side played by its own tuned players
    adapting_gains: Estimate | None  # a lone tuned player's wins under the change, less those without it
    tuning_games: int  # for each side


class ChangeEvidence(Evidence):
    name: str
    text: str = ""  # as --with takes it, where the user gave it a name
    is_same_game: bool = False
    figures: dict[str, FigureChange]
    at: tuple[float, ...] = ()  # the values of the swept keys
    retuned: Retuned | None = None
    retrained: Retuned | None = None  # the same, for a network
    reworded: dict[str, str] = Field(default_factory=dict)  # what each new or rewritten piece does


class EditedCard(Evidence):
    change: str  # its name
    id: str
    name: str
    before: PieceTrials
    after: PieceTrials
    styles: dict[str, Sample]  # the change in each one's win share


class CompareEvidence(Evidence):
    changes: list[ChangeEvidence]
    sweeps: tuple[str, ...]  # the keys that were swept
    paired: bool
    headline_change: int  # its place in `changes`
    headline_figure: str
    checks: dict[str, Estimate]  # by lineup; empty if the change is one of strategy
    cards: list[EditedCard]
    ranking: Ranking | None = None


def beyond_level(figure: Figure, change: Estimate, level_change: float) -> Estimate:
    """Every seat wins less when a player joins. Only the change in its gap from an equal share is news."""
    return change.shifted(-level_change, change.kind) if figure.seat else change


def figure_changes(
    pair: Pair, figures: Figures, *, level_change: float = 0, is_same: bool = False
) -> dict[str, FigureChange]:
    """`is_same` says that the two are known to be one game, so that paired games differ by exactly 0."""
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


def largest_change(changes: Sequence[ChangeEvidence]) -> tuple[int, str]:
    """The place of the change, and the name of the figure, that moved most."""
    places = [(index, name) for index, change in enumerate(changes) for name in change.figures]
    return max(places, key=lambda place: changes[place[0]].figures[place[1]].size)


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


def widest_change(by_game: Mapping[str, Sample], game: GameMeasures, players: int) -> float:
    """The largest half-width of a change in a seat's win share, in points; for one player, in the score."""
    figures = list(game.figures_at(players).items())[:players]
    return max(figure.change(by_game[name]).half_width for name, figure in figures) * (
        100 if players > 1 else 1
    )
