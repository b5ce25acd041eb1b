"""What is measured of a game: its seats' wins, its own figures, and how two scenarios differ."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance_reports.evidence.contest import EACH_FOR_ITSELF, Contest, Side
from balance_reports.evidence.rows import Rows, by_game
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.stats.estimates import Estimate, Sample, paired_change
from balance_reports.stats.verdicts import equal_share, widest

Seats = Sequence[Sample]  # Each seat has a sample of its wins.
Floats = NDArray[np.float64]

K = TypeVar("K")
C = TypeVar("C")
SeatFigures = Mapping[str, pl.Expr]  # These are expressions over the `seats` rows, by name.

HAS_RIVALS = pl.col("side").n_unique() > 1  # Over one game's seats, this says whether it had two sides.


def wins_by_game(rows: Rows) -> Floats:
    """Win shares, by game and seat."""
    return np.asarray(rows.tables["seats"]["win_share"].to_numpy(), np.float64).reshape(rows.games, -1)


def win_shares(rows: Rows) -> list[Sample]:
    return [by_game(seat, [rows]) for seat in wins_by_game(rows).T]


def widest_seat(seats: Seats) -> float:
    """The largest half-width of any seat's win share, in points."""
    return max(100 * seat.share().half_width for seat in seats)


def seat_gaps(seats: Seats) -> list[Estimate]:
    """Each seat's or side's win share minus an equal share."""
    return [seat.share().shifted(-equal_share(seats), "share_change") for seat in seats]


def furthest_seat(setups: Iterable[Seats]) -> tuple[int, Estimate]:
    """The seat, from 1, that is furthest from an equal share in any of the set-ups, and its gap."""
    gaps = (pair for seats in setups for pair in enumerate(seat_gaps(seats), start=1))
    return max(gaps, key=lambda pair: abs(pair[1].value))


def furthest_of(gaps: Sequence[Estimate], *, are_sides: bool) -> int:
    """The index of the widest gap. Two sides have the same, so the one that is ahead is picked."""
    is_pair = are_sides and not gaps[2:]
    return max(range(len(gaps)), key=lambda place: gaps[place].value if is_pair else abs(gaps[place].value))


def widest_gap(seats: Seats) -> Estimate:
    """The distance from an equal share of the seat that is furthest from it."""
    return widest(seat_gaps(seats))


@dataclass(frozen=True)
class Figure:
    """Something that each game has one value of."""

    label: str
    value: pl.Expr  # The expression is evaluated over one game's rows of the table.
    is_share: bool = False
    table: str = "games"
    seat: int | None = None  # If the figure is a seat's win share, this is that seat, from 1.
    unit: str = ""  # The unit is left empty if the label says it.
    side: Side | None = None  # If the figure is a side's win share, this is that side.

    @property
    def contender(self) -> str:
        """The name of the seat or the side whose win share this is, or else nothing."""
        return self.side.label if self.side else f"Seat {self.seat}" if self.seat else ""

    @property
    def noun(self) -> str:
        """The label as it stands within a sentence. An abbreviation such as VP keeps its capitals."""
        return " ".join(word if word.isupper() else word.lower() for word in self.label.split())

    def estimate(self, sample: Sample) -> Estimate:
        return sample.share() if self.is_share else sample.mean()

    def change(self, differences: Sample) -> Estimate:
        return paired_change(differences, is_share=self.is_share)


Figures = Mapping[str, Figure]


def values_by_game(rows: Rows, figures: Figures) -> Floats:
    """A row for each figure and a column for each game. A game that lacks a figure has NaN."""
    values = {name: wins_by_game(rows)[:, figure.seat - 1] for name, figure in figures.items() if figure.seat}
    others = {name: figure for name, figure in figures.items() if not figure.seat}
    for table in dict.fromkeys(figure.table for figure in others.values()):
        columns = {name: figure.value for name, figure in others.items() if figure.table == table}
        games = rows.scan(table)
        games = (
            games.select(**columns)
            if table == "games"
            else games.group_by("game", maintain_order=True).agg(**columns)
        )
        found = games.collect()
        values |= {name: found[name].cast(pl.Float64).to_numpy() for name in columns}
    return np.array([values[name] for name in figures], np.float64).reshape(len(figures), rows.games)


def _samples(values: Floats, figures: Figures, *played: Rows) -> dict[str, Sample]:
    if any(rows.networks > 1 for rows in played):
        return {name: by_game(own, played) for name, own in zip(figures, values, strict=True)}
    counts, totals, squares = (~np.isnan(values)).sum(axis=1), np.nansum(values, 1), np.nansum(values**2, 1)
    return dict(zip(figures, map(Sample, counts.tolist(), totals.tolist(), squares.tolist()), strict=True))


def samples_of(rows: Rows, figures: Figures) -> dict[str, Sample]:
    return _samples(values_by_game(rows, figures), figures, rows)


def differences(changed: Rows, baseline: Rows, figures: Figures) -> dict[str, Sample]:
    """Each figure's change, game by game. The two must share a seed."""
    change = values_by_game(changed, figures) - values_by_game(baseline, figures)
    return _samples(change, figures, changed, baseline)


def style_wins(mixed: Rows, styles: Sequence[str]) -> dict[str, Sample]:
    return samples_of(mixed, style_figures(styles))


def style_changes(changed: Rows, baseline: Rows, styles: Sequence[str]) -> dict[str, Sample]:
    return differences(changed, baseline, style_figures(styles))


def contrasts(
    played: Mapping[K, Rows], figures: Figures, wanted: Mapping[C, Mapping[K, float]]
) -> dict[C, dict[str, Sample]]:
    """Each weighted sum of scenarios, taken game by game. A figure leaves out the games that lack it."""
    values = {key: values_by_game(rows, figures) for key, rows in played.items()}
    return {
        name: _samples(
            np.asarray(sum(weight * values[key] for key, weight in weights.items())),
            figures,
            *played.values(),
        )
        for name, weights in wanted.items()
    }


def seat_figures(players: int) -> dict[str, Figure]:
    return {
        f"seat_{seat}": Figure(
            f"Seat {seat}'s wins",
            pl.col("win_share").filter(pl.col("seat") == seat).sum(),
            True,
            "seats",
            seat,
        )
        for seat in range(1, players + 1)
    }


def side_figures(sides: Iterable[Side]) -> dict[str, Figure]:
    """Each side's win share, in the games in which it has a rival."""
    return {
        f"side_{side.number}": Figure(
            f"Wins of {side.noun}",
            pl.col("win_share").filter(pl.col("side") == side.number, HAS_RIVALS).first(),
            True,
            "seats",
            side=side,
        )
        for side in sides
    }


WIN_RATE = {"wins": Figure("Win rate", pl.col("win_share").first(), True, "seats")}


def style_figures(styles: Iterable[str]) -> dict[str, Figure]:
    """The figures of a mixed lineup: each style's win share per seat, in the games that it sat in."""
    return {
        style: Figure(style, pl.col("win_share").filter(pl.col("strategy") == style).mean(), True, "seats")
        for style in styles
    }


@dataclass(frozen=True)
class GameMeasures:
    figures: Figures = field(default_factory=dict)  # These are the headline figures.
    solo_figures: Figures = field(default_factory=dict)
    profile: SeatFigures = field(default_factory=dict)  # These say how a player earns their wins.
    # These say what a seat may get at the start.
    openings: Callable[[ScenarioInfo], SeatFigures] = lambda _: {}
    tolerance: float | None = None  # A sound piece may differ from its deck by this much lead.
    stalled: pl.Expr | None = None  # Over the `games` rows, this says whether a limit cut the game short.
    # This makes the sums for the game's own part of `simulate`.
    sums: Callable[[Rows, int], Sums] = lambda rows, players: Sums()
    contest: Contest = EACH_FOR_ITSELF
    # These are the shares of a figure's named values, such as a game's endings.
    value_shares: Figures = field(default_factory=dict)
    dealt: tuple[str, ...] = ()  # These columns of the seats' rows hold the factions that were dealt.

    def win_figures(self, players: int) -> dict[str, Figure]:
        """The figures that say who wins: a co-op's rate, the sides' shares, and the seats' if they differ."""
        if self.contest.is_cooperative:
            return dict(WIN_RATE)
        seats = {} if self.contest.has_fixed_sides else seat_figures(players)
        return {**side_figures(self.contest.sides), **seats}

    def figures_at(self, players: int) -> dict[str, Figure]:
        """Every headline figure for that many players, with the one that matters most first."""
        if self.contest.is_for_score(players) and self.solo_figures:
            return {**self.solo_figures, **self.value_shares}
        return {**self.win_figures(players), **self.figures, **self.value_shares}

    def figures_beside(self, other: "GameMeasures", players: int) -> dict[str, Figure]:
        """The figures that mean the same in another scenario. Where there are sides, seats are left out."""
        theirs, has_sides = other.figures_at(players), self.contest.sides or other.contest.sides
        return {
            name: figure
            for name, figure in self.figures_at(players).items()
            if name in theirs and (figure.side or figure.label == theirs[name].label)
            if not (figure.seat and has_sides)
        }


WINS_ONLY = GameMeasures()


@dataclass(frozen=True)
class ScenarioRows(Rows):
    """What a reduction is given: rows, with what it may need to know of their scenario."""

    measures: GameMeasures
    info: Callable[[], ScenarioInfo]  # This is a function because it is slow, and few reductions need it.

    @property
    def contest(self) -> Contest:
        return self.measures.contest


def contender_wins(rows: ScenarioRows) -> list[Sample]:
    """The wins that a fair game has level: of each side in the contest's order, or else of each seat."""
    sides = side_figures(rows.contest.sides)
    return list(samples_of(rows, sides).values()) if sides else win_shares(rows)


def headline_changes(changed: ScenarioRows, baseline: ScenarioRows) -> dict[str, Sample]:
    """The differences in the headline figures that both scenarios have, each as its own game defines it."""
    players = min(changed.players, baseline.players)
    figures = baseline.measures.figures_beside(changed.measures, players)
    own = changed.measures.figures_at(players)
    after = values_by_game(changed, {name: own[name] for name in figures})
    return _samples(after - values_by_game(baseline, figures), figures, changed, baseline)
