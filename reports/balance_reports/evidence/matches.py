"""Reduces a match. The unit is the seed with all its seating orders, since those games share their luck."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance_reports.evidence.model import Evidence
from balance_reports.evidence.rows import Rows
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample

Seatings = Mapping[tuple[int, ...], Rows]  # by the entrant in each seat
Floats = NDArray[np.float64]

WIN = {"win_share": pl.col("win_share")}


class Entrant(Evidence):
    name: str
    win_share: Sample  # for each seat held
    profile: dict[str, Sample]


class Duel(Evidence):
    """Two entrants, by their places, in the games that they share."""

    one: int
    other: int
    edge: Sample  # the win share of `one`, less that of `other`


class LineupShare(Evidence):
    """An entrant's wins in one mix of players, where there are more seats than entrants."""

    lineup: tuple[int, ...]  # the entrants that play, sorted
    entrant: int
    win_share: Sample


class MatchEvidence(Evidence):
    entrants: list[Entrant]
    duels: list[Duel]
    lineups: list[LineupShare]
    orders: int  # of seating


def _parts(
    seatings: Seatings, figures: Mapping[str, pl.Expr]
) -> Iterator[Iterator[tuple[tuple[int, ...], Floats]]]:
    """For each part of the seeds, each order with its figures by seed, seat and figure."""
    for part in zip(*(rows.parts("seats") for rows in seatings.values()), strict=True):
        yield (
            (
                order,
                seats.select(**figures)
                .cast(pl.Float64)
                .collect()
                .to_numpy()
                .reshape(-1, len(order), len(figures)),
            )
            for order, seats in zip(seatings, part, strict=True)
        )


def by_seed(seatings: Seatings, entrant: int, column: str = "win_share") -> Iterator[Floats]:
    """An entrant's average of a column of the seats' rows, for each seed, a part at a time."""
    held = sum(order.count(entrant) for order in seatings)
    for part in _parts(seatings, {column: pl.col(column)}):
        yield (
            np.asarray(sum(found[:, np.equal(order, entrant), 0].sum(axis=1) for order, found in part)) / held
        )


def win_share(seatings: Seatings, entrant: int) -> Sample:
    return sum(map(Sample.of_values, by_seed(seatings, entrant)), NO_GAMES)


def headline_figures(seatings: Seatings, names: Sequence[str]) -> dict[str, Estimate]:
    """How much more than an equal share the first of two entrants wins."""
    level = 1 / len(next(iter(seatings)))
    edge = win_share(seatings, 0).share().shifted(-level, "share_change")
    return {f"The edge in win share of {names[0]} against {names[1]}": edge}


def entrant_change(changed: Seatings, baseline: Seatings, entrant: int, column: str = "win_share") -> Sample:
    pairs = zip(by_seed(changed, entrant, column), by_seed(baseline, entrant, column), strict=True)
    return sum((Sample.of_values(after - before) for after, before in pairs), NO_GAMES)


def widest_share(seatings: Seatings) -> float:
    """The largest half-width of any entrant's win share, in points."""
    samples = _reduce(seatings, WIN)
    return max(100 * sample.share().half_width for key, sample in samples.items() if key[0] == "entrant")


def _reduce(seatings: Seatings, figures: Mapping[str, pl.Expr]) -> dict[tuple[Any, ...], Sample]:
    samples: dict[tuple[Any, ...], Sample] = defaultdict(lambda: NO_GAMES)
    for part in _parts(seatings, figures):
        totals: dict[tuple[Any, ...], Any] = defaultdict(float)
        counts: Counter[tuple[Any, ...]] = Counter()
        for order, found in part:
            for key, values, weight in _terms(order, found, list(figures)):
                totals[key] += values * weight
                counts[key] += weight
        for key, total in totals.items():
            samples[key] += Sample.of_values(total / counts[key])
    return samples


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


def match_evidence(seatings: Seatings, names: Sequence[str], profile: Mapping[str, pl.Expr]) -> MatchEvidence:
    found = dict(sorted(_reduce(seatings, {**WIN, **profile}).items(), key=lambda item: item[0]))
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
            Duel(one=one, other=other, edge=each)
            for (kind, one, other), each in found.items()
            if kind == "duel"
        ],
        lineups=[
            LineupShare(lineup=lineup, entrant=entrant, win_share=each)
            for (kind, lineup, entrant), each in found.items()
            if kind == "lineup"
        ],
        orders=len(seatings),
    )
