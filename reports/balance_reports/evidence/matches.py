"""Reduces a match. The unit is the seed with all its seating orders, since those games share their luck."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.model import Mergeable
from balance_reports.evidence.rows import Rows
from balance_reports.stats.estimates import Estimate, Sample

Seatings = Mapping[tuple[int, ...], ScenarioRows]  # The rows are keyed by the entrant in each seat.
Floats = NDArray[np.float64]

WIN = {"win_share": pl.col("win_share")}


class Entrant(Mergeable):
    name: str
    win_share: Sample  # This is the share for each seat held.
    profile: dict[str, Sample]

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "win_share", "profile")


class Duel(Mergeable):
    """Two entrants, by their places, in the games that they share."""

    one: int
    other: int
    edge: Sample  # This is the win share of `one`, minus that of `other`.

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "edge")


class LineupShare(Mergeable):
    """An entrant's wins in one mix of players, where there are more seats than entrants."""

    lineup: tuple[int, ...]  # These are the entrants that play, sorted.
    entrant: int
    win_share: Sample

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "win_share")


class MatchEvidence(Mergeable):
    entrants: list[Entrant]
    duels: list[Duel]
    lineups: list[LineupShare]
    orders: int  # This is the number of seating orders.

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "entrants", "duels", "lineups")

    @property
    def widest_share(self) -> float:
        """The largest half-width of any entrant's win share, in points."""
        return max(100 * entrant.win_share.share().half_width for entrant in self.entrants)


def _values(rows: Rows, figures: Mapping[str, pl.Expr]) -> Floats:
    """The figures' values, indexed by seed, seat and figure."""
    seats = rows.scan("seats").select(**figures).cast(pl.Float64).collect()
    return seats.to_numpy().reshape(rows.games, -1, len(figures))


def _by_seed(seatings: Seatings, entrant: int, column: str) -> Floats:
    """An entrant's average of a column of the seats' rows, for each seed."""
    seats_held = sum(order.count(entrant) for order in seatings)
    totals = (
        _values(rows, {column: pl.col(column)})[:, np.equal(order, entrant), 0].sum(axis=1)
        for order, rows in seatings.items()
    )
    return np.asarray(sum(totals) / seats_held)


def entrant_result(seatings: Seatings, entrant: int, column: str = "win_share") -> Sample:
    return Sample.of_values(_by_seed(seatings, entrant, column))


def entrant_change(changed: Seatings, baseline: Seatings, entrant: int, column: str = "win_share") -> Sample:
    return Sample.of_values(_by_seed(changed, entrant, column) - _by_seed(baseline, entrant, column))


def match_headline(wins: Sample, players: int, names: Sequence[str]) -> dict[str, Estimate]:
    """How much more than an equal share the first of two entrants wins."""
    edge = wins.share().shifted(-1 / players, "share_change")
    return {f"The edge in win share of {names[0]} against {names[1]}": edge}


def _samples(seatings: Seatings, figures: Mapping[str, pl.Expr]) -> dict[tuple[Any, ...], Sample]:
    totals: dict[tuple[Any, ...], Any] = defaultdict(float)
    counts: Counter[tuple[Any, ...]] = Counter()
    for order, rows in seatings.items():
        for key, values, weight in _terms(order, _values(rows, figures), list(figures)):
            totals[key] += values * weight
            counts[key] += weight
    return {key: Sample.of_values(totals[key] / counts[key]) for key in sorted(totals)}


def _terms(
    order: tuple[int, ...], found: Floats, figures: list[str]
) -> Iterator[tuple[tuple[Any, ...], Floats, int]]:
    """What one order adds to each average, and with what weight."""
    means = {entrant: found[:, np.equal(order, entrant)].mean(axis=1) for entrant in sorted(set(order))}
    for entrant, mean in means.items():
        for index, figure in enumerate(figures):
            yield ("entrant", entrant, figure), mean[:, index], order.count(entrant)
        if len(means) < len(order):
            yield ("lineup", tuple(sorted(order)), entrant), mean[:, 0], 1
    for one, other in combinations(means, 2):
        yield ("duel", one, other), means[one][:, 0] - means[other][:, 0], 1


def match_evidence(seatings: Seatings, names: Sequence[str]) -> MatchEvidence:
    profile = next(iter(seatings.values())).measures.profile
    found = _samples(seatings, {**WIN, **profile})
    return MatchEvidence(
        entrants=[
            Entrant(
                name=name,
                win_share=found["entrant", entrant, "win_share"],
                profile={figure: found["entrant", entrant, figure] for figure in profile},
            )
            for entrant, name in enumerate(names)
        ],
        duels=[
            Duel(one=one, other=other, edge=sample)
            for (kind, one, other), sample in found.items()
            if kind == "duel"
        ],
        lineups=[
            LineupShare(lineup=lineup, entrant=entrant, win_share=sample)
            for (kind, lineup, entrant), sample in found.items()
            if kind == "lineup"
        ],
        orders=len(seatings),
    )
