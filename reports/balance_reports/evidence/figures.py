"""What is measured of a game: its seats' wins, its own figures, and how two scenarios differ."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import polars as pl

from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample, paired_change
from balance_reports.stats.verdicts import widest

# Win share by seat, for any game.

Seats = Sequence[Sample]  # each one's wins


def win_shares(rows: Rows) -> list[Sample]:
    return [seat["win"] for seat in rows.samples("seats", ["seat"], win=pl.col("win_share")).values()]


def widest_seat(rows: Rows) -> float:
    """The largest half-width of any seat's win share, in points."""
    return max(100 * seat.share().half_width for seat in win_shares(rows))


def seat_gaps(seats: Seats) -> list[Estimate]:
    """Each seat's win share less an equal share."""
    return [seat.share().shifted(-1 / len(seats), "share_change") for seat in seats]


def furthest_seat(setups: Iterable[Seats]) -> tuple[int, Estimate]:
    """The seat, from 1, that is furthest from an equal share in any of the set-ups; and its gap."""
    found = (each for seats in setups for each in enumerate(seat_gaps(seats), start=1))
    return max(found, key=lambda each: abs(each[1].value))


def widest_gap(seats: Seats) -> Estimate:
    """The distance from an equal share of the seat that is furthest from it."""
    return widest(seat_gaps(seats))


# The figures of a game, and the one way to compare two scenarios by them: game by game, on one seed.


@dataclass(frozen=True)
class Figure:
    """Something that each game has one value of."""

    label: str
    value: pl.Expr  # over one game's rows of the table
    is_share: bool = False
    table: str = "games"
    seat: int | None = None  # from 1, if it is that seat's win share
    unit: str = ""  # unless the label says it

    @property
    def noun(self) -> str:
        """The label as it stands within a sentence. An abbreviation such as VP keeps its capitals."""
        return " ".join(word if word.isupper() else word.lower() for word in self.label.split())

    def estimate(self, sample: Sample) -> Estimate:
        return sample.share() if self.is_share else sample.mean()

    def change(self, differences: Sample) -> Estimate:
        return paired_change(differences, is_share=self.is_share)


Figures = Mapping[str, Figure]
K = TypeVar("K")
C = TypeVar("C")


def per_game(figures: Figures) -> Callable[[Rows], pl.LazyFrame]:
    """A query with a row a game, in the games' order, and a column a figure."""

    def query(part: Rows) -> pl.LazyFrame:
        columns = [
            # Quicker than grouping by game, and the rows are in the games' order already.
            part.scan("seats").filter(pl.col("seat") == each.seat).select(pl.col("win_share").alias(name))
            for name, each in figures.items()
            if each.seat
        ]
        others = {name: each for name, each in figures.items() if not each.seat}
        for table in dict.fromkeys(figure.table for figure in others.values()):
            values = {name: each.value for name, each in others.items() if each.table == table}
            rows = part.scan(table)
            grouped = rows if table == "games" else rows.group_by("game", maintain_order=True).agg(**values)
            columns.append(grouped.select(**values) if table == "games" else grouped.drop("game"))
        return pl.concat(columns, how="horizontal").cast(pl.Float64)

    return query


def samples_of(rows: Rows, figures: Figures) -> dict[str, Sample]:
    return rows.overall(per_game(figures), **{name: pl.col(name) for name in figures})


def differences(changed: Rows, baseline: Rows, figures: Figures) -> dict[str, Sample]:
    """Each figure's change in each game that both played. They must share a seed."""
    return contrasts({"after": changed, "before": baseline}, figures, {"": {"after": 1, "before": -1}})[""]


def contrasts(
    played: Mapping[K, Rows], figures: Figures, wanted: Mapping[C, Mapping[K, float]]
) -> dict[C, dict[str, Sample]]:
    """Each weighted sum of scenarios, taken game by game. A figure leaves out the games that lack it."""
    games = min(rows.games for rows in played.values())
    found = {name: dict.fromkeys(figures, NO_GAMES) for name in wanted}
    for part in zip(*(rows.parts(per_game(figures), games) for rows in played.values()), strict=True):
        values = {
            key: each.select(*figures).collect().to_numpy() for key, each in zip(played, part, strict=True)
        }
        for name, weights in wanted.items():
            total = np.asarray(sum(weight * values[key] for key, weight in weights.items()))
            for figure, column in zip(figures, total.T, strict=True):
                found[name][figure] += Sample.of_values(column[~np.isnan(column)])
    return found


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


def style_figures(styles: Iterable[str]) -> dict[str, Figure]:
    """For a mixed lineup: each style's win share a seat, in the games that it sat in."""
    return {
        style: Figure(style, pl.col("win_share").filter(pl.col("strategy") == style).mean(), True, "seats")
        for style in styles
    }


# What the general studies measure of one game, beyond the seats' wins. All of it is optional.

SeatFigures = Mapping[str, pl.Expr]  # by name, over the `seats` rows


@dataclass(frozen=True)
class GameMeasures:
    figures: Figures = field(default_factory=dict)  # the headline ones
    solo_figures: Figures = field(default_factory=dict)
    profile: SeatFigures = field(default_factory=dict)  # how a player earns their wins
    openings: Callable[[ScenarioInfo], SeatFigures] = lambda _: {}  # what a seat may get at the start
    tolerance: float | None = None  # of lead, by which a sound piece may differ from its deck
    stalled: pl.Expr | None = None  # over the `games` rows: whether a limit cut the game short
    sums: Callable[[Rows, int], Sums] = lambda rows, players: Sums()  # for its own part of `simulate`

    def figures_at(self, players: int) -> dict[str, Figure]:
        """Every headline figure for that many players, with the one that matters most first."""
        if players == 1 and self.solo_figures:
            return dict(self.solo_figures)
        return {**seat_figures(players), **self.figures}


WINS_ONLY = GameMeasures()
