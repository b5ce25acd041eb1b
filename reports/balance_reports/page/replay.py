"""One game, as a page steps through it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from statistics import median
from typing import Any

from balance_reports.evidence.contest import Contest, Side
from balance_reports.page.prose import listed, upper_first

_MIN_SWING = 0.1  # A step must change a seat's chance by this much to be a turning point.
_MAX_TURNING_POINTS = 3


@dataclass(frozen=True)
class Option:
    text: str
    worth: str  # This says how the move compares with the best one.
    is_made: bool


@dataclass(frozen=True)
class Step:
    """A move, a run of like moves, or something that happened, with all that it set off at once."""

    text: str
    passage: str  # This is the title of the step's passage.
    round: int
    seats: Sequence[int]  # These are the seats that the step is about, with the mover first.
    board: Mapping[str, Any]  # The game's template draws each panel. One that is left out has not changed.
    options: Sequence[Option] = ()
    chances: Sequence[float] = ()  # Each seat has a chance of winning, if a network judged the game.
    swings: Sequence[float] = ()  # The step itself changed each chance by this much.
    changes: str = ""  # If the text is in the rules' own words, this lists the fields that changed.


@dataclass(frozen=True)
class Placing:
    place: int  # Seats that nothing tells apart share a place.
    seat: int
    score: str
    tie_break: str
    has_won: bool


@dataclass(frozen=True)
class Outcome:
    """How the game came out."""

    contest: Contest
    sides: Sequence[Side]  # These won or lost together in this game. A seat with no partner is a side too.
    placings: Sequence[Placing]

    def side_of(self, seat: int) -> Side:
        return next(side for side in self.sides if seat in side.seats)

    def label(self, side: Side) -> str:
        if self.contest.is_cooperative:
            return "The table" if side.seats[1:] else "The player"
        return f"{side.name} ({Side(0, '', side.seats).noun})" if side.name else side.label

    def chance_of(self, side: Side) -> str:
        """The subject of a sentence on a side's chance."""
        if self.contest.is_cooperative:
            return "The chance of winning"
        return f"The chance of {side.noun}" if side.name or side.seats[1:] else f"{side.label}'s chance"

    @property
    def verdict(self) -> str:
        winners = [placing for placing in self.placings if placing.has_won]
        sides = list(dict.fromkeys(self.side_of(placing.seat) for placing in winners))
        if self.contest.is_cooperative:
            return f"{self.label(self.sides[0])} {'wins' if winners else 'loses'}."
        if not winners:
            return "Nobody wins."
        if len(self.placings) == 1:
            return f"The game ends with {winners[0].score}."
        if not sides[1:]:
            score = "" if self.contest.names_winners else f", with {winners[0].score}"
            return f"{upper_first(sides[0].does('wins', 'win'))}{score}."
        if self.contest.sides:
            others = listed(side.noun for side in sides[1:])
            return f"{upper_first(sides[0].does('shares', 'share'))} the win with {others}."
        return f"Seats {listed(placing.seat for placing in winners)} share the win."


@dataclass(frozen=True)
class TurningPoint:
    step: int
    seat: int
    text: str


@dataclass(frozen=True)
class WatchedGame:
    title: str
    subtitle: str
    run: str  # The user gave the run this name, if any.
    changes: Sequence[str]  # These say how the pack differs from the game's own.
    variant: Sequence[str]  # These say how the scenario differs from the run's first.
    strategies: Sequence[str]  # Each seat has its strategy's name here.
    outcome: Outcome
    steps: Sequence[Step]
    end: int  # The game is over after this step.
    opens_at: int
    report: str = ""  # The page links to this address.

    @property
    def result(self) -> str:
        return self.outcome.verdict

    @property
    def placings(self) -> Sequence[Placing]:
        return self.outcome.placings

    @cached_property
    def turning_points(self) -> list[TurningPoint]:
        """The steps that changed the chances most, in the game's order."""
        sizes = {place: max(map(abs, self._caused(place)), default=0) for place in range(1, len(self.steps))}
        largest = nlargest(_MAX_TURNING_POINTS, sizes, key=sizes.__getitem__)
        return [self._turning_point(place) for place in sorted(largest) if sizes[place] >= _MIN_SWING]

    def _caused(self, place: int) -> list[float]:
        """For each seat, as much of the step's swing as the graph shows."""
        step = self.steps[place]
        changes = zip(self.steps[place - 1].chances, step.chances, step.swings, strict=True)
        return [median([0, after - before, swing]) for before, after, swing in changes]

    def _turning_point(self, place: int) -> TurningPoint:
        """Describe a turning point for the seat that moved, unless only another's chance changed much."""
        caused = self._caused(place)
        movers = [seat - 1 for seat in self.steps[place].seats if abs(caused[seat - 1]) >= _MIN_SWING]
        seat = movers[0] if movers else max(range(len(caused)), key=lambda seat: abs(caused[seat]))
        before, after = (self.chance(step, seat) for step in (place - 1, place))
        verb = "rises" if caused[seat] > 0 else "falls"
        chance = self.outcome.chance_of(self.outcome.side_of(seat + 1))
        return TurningPoint(place, seat + 1, f"{chance} {verb} from {before} to {after}.")

    def chance(self, step: int, seat: int) -> str:
        """Format a seat's chance, never as certain before the game is over. `seat` counts from 0."""
        text = f"{self.steps[step].chances[seat]:.0%}"
        return text if step >= self.end else {"0%": "under 1%", "100%": "over 99%"}.get(text, text)


def worth(loss: float | None, *, in_points: bool) -> str:
    """Say what a move loses against the best, in VP or in wins. `loss` is None if the move was not valued."""
    if loss is None:
        return "no better than these"
    if loss == 0:
        return "best"
    if in_points:
        return f"{loss:.1f} VP worse" if round(loss, 1) else "about as good"
    wins = min(100, round(100 * loss))
    return f"{wins} win{'' if wins == 1 else 's'} in 100 fewer" if wins else "about as good"
