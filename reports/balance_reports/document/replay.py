"""One game, as a page steps through it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

_TURNING, _MOST_TURNS = 0.1, 3  # the least rise in a seat's chance that is a turning point, and how many
_APART = 0.06  # of the game, between two of them


@dataclass(frozen=True)
class Option:
    text: str
    worth: str  # against the best
    is_made: bool


@dataclass(frozen=True)
class Step:
    """A move, a run of like moves, or something that happened."""

    text: str
    passage: str  # its title
    round: int
    seat: int | None
    board: Mapping[str, Any]  # by panel, as the game's template draws it
    options: Sequence[Option]
    chances: Sequence[float]  # of winning, by seat; empty if no network judged the game


@dataclass(frozen=True)
class TurningPoint:
    step: int
    seat: int
    text: str


@dataclass(frozen=True)
class WatchedGame:
    title: str
    subtitle: str
    strategies: Sequence[str]  # by seat
    shares: Sequence[float]  # of the win
    steps: Sequence[Step]

    @property
    def result(self) -> str:
        winners = [str(seat) for seat, share in enumerate(self.shares, start=1) if share]
        if len(self.strategies) == 1:
            return ""
        return (
            f"Seat {winners[0]} wins." if len(winners) == 1 else f"Seats {', '.join(winners)} share the win."
        )

    def turning_points(self) -> list[TurningPoint]:
        """The largest rises in any seat's chance, in the game's order."""
        rises = [
            (after - before, place, seat, before, after)
            for place, (one, other) in enumerate(pairwise(self.steps), start=1)
            for seat, (before, after) in enumerate(zip(one.chances, other.chances, strict=True), start=1)
            if after - before >= _TURNING and other.passage != self.steps[-1].passage
        ]
        found: list[TurningPoint] = []
        for _, place, seat, before, after in sorted(rises, reverse=True):
            if all(abs(place - each.step) > _APART * len(self.steps) for each in found):
                text = (
                    f"{self.steps[place].passage}. Seat {seat}'s chance goes from {before:.0%} to "
                    f"{after:.0%}."
                )
                found.append(TurningPoint(place, seat, text))
        return sorted(found[:_MOST_TURNS], key=lambda each: each.step)
