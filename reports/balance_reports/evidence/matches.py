"""Reduces a match. The unit is the seed with all its seating orders, since those games share their luck.

An entrant holds places. A place is a seat, a side whose seats never change, or the whole table of a co-op.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.model import Mergeable
from balance_reports.evidence.rows import by_game
from balance_reports.stats.estimates import Estimate, Sample, paired_change
from balance_reports.stats.verdicts import equal_share

Order = tuple[int, ...]  # An order holds the entrant in each seat.
Seatings = Mapping[Order, ScenarioRows]
Floats = NDArray[np.float64]

WIN = {"win_share": pl.col("win_share")}


def places_in(contest: Contest, players: int) -> list[tuple[int, ...]]:
    """The seats of each place, from 0."""
    if contest.is_cooperative:
        return [tuple(range(players))]
    if contest.has_fixed_sides:
        return [tuple(seat - 1 for seat in side.seats) for side in contest.sides]
    return [(seat,) for seat in range(players)]


def known_level(contest: Contest, players: int) -> float | None:
    """An equal share of the wins, unless it depends on how the games go, as where all can lose."""
    is_unknown = contest.names_winners or are_judged_apart(contest, players)
    return None if is_unknown else 1 / len(places_in(contest, players))


def are_judged_apart(contest: Contest, players: int) -> bool:
    """Whether entrants at one table may be partners, whose wins would credit each other's play."""
    return contest.is_cooperative or (contest.has_dealt_sides and players > 2)


def orders_against(entrant: int, entrants: int, contest: Contest, players: int) -> list[tuple[Order, int]]:
    """The orders that judge an entrant apart, each with the place that counts.

    It plays a co-op by itself. With dealt sides it sits alone at a table of each entrant, its own included,
    so that all of them have the same partners and rivals.
    """
    if contest.is_cooperative:
        return [((entrant,) * players, 0)]
    return [
        (tuple(entrant if seat == own else other for seat in range(players)), own)
        for other in range(entrants)
        for own in range(players)
    ]


class Entrant(Mergeable):
    name: str
    win_share: Sample  # This is the share for each place held.
    profile: dict[str, Sample]

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "win_share", "profile")


class Duel(Mergeable):
    """Two entrants, by their numbers, in the games that they share, or else on the same seeds."""

    one: int
    other: int
    edge: Sample  # This is the win share of `one`, minus that of `other`.

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "edge")


class LineupShare(Mergeable):
    """An entrant's wins in one mix of players, where some entrant holds several places."""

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

    def level(self, contest: Contest, players: int) -> float:
        """What an entrant with no edge would win."""
        return known_level(contest, players) or equal_share([entrant.win_share for entrant in self.entrants])

    @property
    def widest_share(self) -> float:
        """The largest half-width of any entrant's win share, in points."""
        return max(100 * entrant.win_share.share().half_width for entrant in self.entrants)


def _values(rows: ScenarioRows, figures: Mapping[str, pl.Expr]) -> Floats:
    """The figures' values, indexed by seed, place and figure. A place has the average of its seats."""
    seats = rows.scan("seats").select(**figures).cast(pl.Float64).collect()
    found, places = (
        seats.to_numpy().reshape(rows.games, -1, len(figures)),
        places_in(rows.contest, rows.players),
    )
    if all(place == (seat,) for seat, place in enumerate(places)):
        return found
    return np.stack([found[:, place].mean(axis=1) for place in places], axis=1)


def _by_place(seatings: Seatings) -> dict[Order, ScenarioRows]:
    """The same rows, keyed by the entrant in each place."""
    return {
        tuple(order[place[0]] for place in places_in(rows.contest, len(order))): rows
        for order, rows in seatings.items()
    }


def entrant_by_seed(seatings: Seatings, entrant: int, column: str) -> Floats:
    """An entrant's average of a column of the seats' rows, for each seed."""
    orders = _by_place(seatings)
    places_held = sum(order.count(entrant) for order in orders)
    totals = (
        _values(rows, {column: pl.col(column)})[:, np.equal(order, entrant), 0].sum(axis=1)
        for order, rows in orders.items()
    )
    return np.asarray(sum(totals) / places_held)


def entrant_result(seatings: Seatings, entrant: int, column: str = "win_share") -> Sample:
    return by_game(entrant_by_seed(seatings, entrant, column), seatings.values())


def entrant_change(changed: Seatings, baseline: Seatings, entrant: int, column: str = "win_share") -> Sample:
    change = entrant_by_seed(changed, entrant, column) - entrant_by_seed(baseline, entrant, column)
    return by_game(change, [*changed.values(), *baseline.values()])


def match_headline(match: MatchEvidence, contest: Contest, players: int) -> dict[str, Estimate]:
    """How much more the first of two entrants wins than an equal share, or else than the second."""
    first, second = match.entrants
    if level := known_level(contest, players):
        edge = first.win_share.share().shifted(-level, "share_change")
    else:
        edge = paired_change(match.duels[0].edge, is_share=True)
    return {f"The edge in win share of {first.name} against {second.name}": edge}


def _samples(seatings: Seatings, figures: Mapping[str, pl.Expr]) -> dict[tuple[Any, ...], Sample]:
    totals: dict[tuple[Any, ...], Any] = defaultdict(float)
    counts: Counter[tuple[Any, ...]] = Counter()
    for order, rows in _by_place(seatings).items():
        for key, values, weight in _terms(order, _values(rows, figures), list(figures)):
            totals[key] += values * weight
            counts[key] += weight
    return {key: by_game(totals[key] / counts[key], seatings.values()) for key in sorted(totals)}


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


def _samples_apart(
    seatings: Seatings, figures: Mapping[str, pl.Expr], entrants: int
) -> dict[tuple[Any, ...], Sample]:
    values = {order: _values(rows, figures) for order, rows in seatings.items()}
    first, found, wins = next(iter(seatings.values())), dict[tuple[Any, ...], Floats](), []
    for entrant in range(entrants):
        tables = defaultdict(list)
        for order, place in orders_against(entrant, entrants, first.contest, first.players):
            tables[tuple(sorted(order))].append(values[order][:, place])
        means = {lineup: np.mean(own, axis=0) for lineup, own in tables.items()}
        overall = np.mean(list(means.values()), axis=0)
        found |= {("entrant", entrant, figure): overall[:, index] for index, figure in enumerate(figures)}
        found |= {("lineup", lineup, entrant): mean[:, 0] for lineup, mean in means.items() if len(means) > 1}
        wins.append(overall[:, 0])
    found |= {
        ("duel", one, other): wins[one] - wins[other] for one, other in combinations(range(entrants), 2)
    }
    return {key: by_game(found[key], seatings.values()) for key in sorted(found)}


def match_evidence(seatings: Seatings, names: Sequence[str]) -> MatchEvidence:
    first = next(iter(seatings.values()))
    profile, is_apart = first.measures.profile, are_judged_apart(first.contest, first.players)
    figures = {**WIN, **profile}
    found = _samples_apart(seatings, figures, len(names)) if is_apart else _samples(seatings, figures)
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
