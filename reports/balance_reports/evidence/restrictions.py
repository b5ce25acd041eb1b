"""Reduces restricted play: how one seat fares when it is restricted, and what it then takes.

The seat takes each place in turn on the same seeds, and the unit is the seed. Where partners always sit
together it is their whole side, and in a co-op the whole table.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Literal, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.matches import Floats, Seatings, entrant_by_seed
from balance_reports.evidence.model import Evidence, Mergeable
from balance_reports.evidence.rows import by_game
from balance_reports.stats.estimates import Estimate, Sample, paired_change

WINS = "win_share"
MOVE = "move:"  # This goes before the name of a kind of move, which tells it from a piece's id.
_NEVER = np.iinfo(np.int64).max

Members = Mapping[str, Sequence[str]]  # Each name stands for some pieces, or for a kind of move.


class Element(Evidence):
    """Something that a seat can be barred from: a card, all the cards of a deck, or a kind of move."""

    id: str
    sort: Literal["card", "deck", "move"]
    name: str
    members: tuple[str, ...]  # A restriction calls them by these names.


class Use(Mergeable):
    """How a seat chose one thing, summed over its games."""

    games: int = 0  # It did so in this many games.
    times: int = 0
    first_rounds: int = 0
    taken_in: int = 0  # This is a game in which it did so in the first place at the table, or 0.
    won_in: int = 0  # This is such a game that it won, or 0.

    def merge(self, later: Self) -> Self:
        sums = {
            name: getattr(self, name) + getattr(later, name) for name in ("games", "times", "first_rounds")
        }
        firsts = {name: getattr(self, name) or getattr(later, name) for name in ("taken_in", "won_in")}
        return self.model_copy(update=sums | firsts)


class Profile(Mergeable):
    """What a seat chose, and when. A move that the rules forced is no choice."""

    games: int
    rounds: int
    decisions: int
    score: float
    uses: dict[str, Use]

    def merge(self, later: Self) -> Self:
        sums = {name: getattr(self, name) + getattr(later, name) for name in _PROFILE_SUMS}
        return self.merge_fields(later, "uses", **sums)

    def use(self, name: str) -> Use:
        return self.uses.get(name) or Use()

    def share(self, name: str) -> float:
        """The share of its games in which the seat chose it at all."""
        return self.use(name).games / self.games

    def times(self, name: str) -> float:
        """How often it did so in an average game."""
        return self.use(name).times / self.games

    def first_round(self, name: str) -> float:
        use = self.use(name)
        return use.first_rounds / use.games if use.games else math.nan


_PROFILE_SUMS = ("games", "rounds", "decisions", "score")


class RestrictedPlay(Mergeable):
    """A restricted seat, and a free one in the same place on the same seeds."""

    result: Sample
    free_result: Sample
    loss: Sample  # This is positive where the restricted seat did worse, even if the lowest score wins.
    profile: Profile
    is_share: bool  # The results are win shares, and not scores.
    is_adapted: bool = False  # Both seats had the same further training, each for its own game.
    scenario: str = ""  # This names the games in which the seat has the first place.

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "result", "free_result", "loss", "profile")

    @property
    def cost(self) -> Estimate:
        return paired_change(self.loss, is_share=self.is_share)

    @property
    def with_it(self) -> Estimate:
        return self.result.share() if self.is_share else self.result.mean()

    @property
    def when_free(self) -> Estimate:
        return self.free_result.share() if self.is_share else self.free_result.mean()


def restricted_play(restricted: Seatings, free: Seatings, members: Members, column: str) -> RestrictedPlay:
    """Entrant 0 is the seat, and `column` has its result."""
    own, usual = (entrant_by_seed(seatings, 0, column) for seatings in (restricted, free))
    played = [*restricted.values(), *free.values()]
    sign = 1 if column == WINS else played[0].contest.sign
    return RestrictedPlay(
        result=by_game(own, played),
        free_result=by_game(usual, played),
        loss=by_game(sign * (usual - own), played),
        profile=_profile(restricted, members),
        is_share=column == WINS,
    )


def choices_in(
    seatings: Seatings, members: Members
) -> Iterator[tuple[ScenarioRows, list[int], Floats, Floats]]:
    """For each order: its rows, the seats of entrant 0, and by game and name, how often and when they first
    chose it.
    """
    singles = list(dict.fromkeys(member for own in members.values() for member in own))
    numbers = {member: number for number, member in enumerate(singles)}
    places = [[numbers[member] for member in own] for own in members.values()]
    for order, rows in seatings.items():
        seats = [seat for seat, entrant in enumerate(order, start=1) if not entrant]
        game, single, number = _chosen(rows, seats, singles)
        times, first = (np.full((len(singles), rows.games), start) for start in (0, _NEVER))
        np.add.at(times, (single, game), 1)
        np.minimum.at(first, (single, game), number)
        shape = len(places), rows.games
        times = np.array([times[own].sum(axis=0) for own in places]).reshape(shape)
        first = np.array([first[own].min(axis=0) for own in places]).reshape(shape)
        yield rows, seats, times.T, np.where(times, first, 0).T


def _chosen(rows: ScenarioRows, seats: Sequence[int], singles: Sequence[str]) -> NDArray[np.int64]:
    """For each choice of one of `singles`: the game's place in the rows, its own place, and the round."""
    found, is_own = [], pl.col("seat").is_in(seats)
    for table, column, prefix, is_choice in (
        ("takings", "piece", "", ~pl.col("is_forced")),
        ("moves", "kind", MOVE, pl.lit(True)),
    ):
        places = {
            name.removeprefix(prefix): place
            for place, name in enumerate(singles)
            if name.startswith(MOVE) == bool(prefix)
        }
        if places:
            game = pl.col("game") - rows.tables["games"]["game"][0]
            place = pl.col(column).replace_strict(places, default=-1, return_dtype=pl.Int64)
            found.append(rows.tables[table].filter(is_own, is_choice).select(game, place, "round").to_numpy())
    chosen = np.concatenate([np.zeros((0, 3), np.int64), *found])
    return chosen[chosen[:, 1] >= 0].T


def seat_values(rows: ScenarioRows, seats: Sequence[int], column: str) -> Floats:
    """The average of those seats, in each game."""
    values = rows.tables["seats"][column].to_numpy().reshape(rows.games, -1)
    return np.asarray(values[:, np.array(seats) - 1].mean(axis=1))


def _profile(seatings: Seatings, members: Members) -> Profile:
    parts: list[Profile] = []
    for rows, seats, times, first in choices_in(seatings, members):
        moves, numbers = rows.tables["moves"], rows.tables["games"]["game"].to_numpy()
        took = (times > 0) & (not parts)
        won = took & (seat_values(rows, seats, WINS) > 1 / 2)[:, None]
        examples = (numbers[found.argmax(0)] * found.any(0) for found in (took, won))
        columns = (times > 0).sum(0), times.sum(0), first.sum(0), *examples
        parts.append(
            Profile(
                games=rows.games,
                rounds=int(moves.group_by("game").agg(pl.col("round").max())["round"].sum()),
                decisions=int(moves["seat"].is_in(seats).sum()),
                score=seat_values(rows, seats, "score").sum() if "score" in rows.tables["seats"] else 0,
                uses={
                    name: Use(games=games, times=count, first_rounds=rounds, taken_in=taken_in, won_in=won_in)
                    for name, games, count, rounds, taken_in, won_in in zip(members, *columns, strict=True)
                    if games
                },
            )
        )
    return reduce(Profile.merge, parts)
