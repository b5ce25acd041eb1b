"""What kind of contest a scenario is: rivals, sides, or one table against the game."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Side:
    number: int  # This is its value in the `side` column of the seats' rows.
    name: str  # This is the game's own name for it, if it has one.
    seats: tuple[int, ...] = ()  # Seats count from 1. A side that is dealt anew in each game has none.

    @property
    def label(self) -> str:
        """Its name in a table or a chart."""
        if self.name or not self.seats:
            return self.name or f"Side {self.number}"
        *others, last = map(str, self.seats)
        return f"Seats {', '.join(others)} and {last}" if others else f"Seat {last}"

    @property
    def noun(self) -> str:
        """Its name within a sentence."""
        return f"the {self.name} side" if self.name else self.label.lower()

    def does(self, singular: str, plural: str) -> str:
        """Its noun with a verb, as in "seats 1 and 3 win"."""
        return f"{self.noun} {plural if len(self.seats) > 1 and not self.name else singular}"


def lone_seats(players: int) -> tuple[Side, ...]:
    """Each seat as a side of its own."""
    return tuple(Side(seat - 1, "", (seat,)) for seat in range(1, players + 1))


@dataclass(frozen=True)
class Contest:
    """By default, each seat plays for itself and the highest score wins."""

    is_cooperative: bool = False  # All win or all lose. This includes a solo game that can be lost.
    # Dealt sides are those that the game names or that a few trial games had, so the rows may have more.
    sides: tuple[Side, ...] = ()
    lowest_wins: bool = False
    has_score: bool = True
    names_winners: bool = False  # The rules say who has won, whatever the scores.
    side_names: Mapping[int, str] = field(
        default_factory=dict, hash=False
    )  # The keys are the sides' numbers.

    @property
    def has_dealt_sides(self) -> bool:
        """Whether a seat's side changes from game to game."""
        return any(not side.seats for side in self.sides)

    @property
    def has_fixed_sides(self) -> bool:
        return bool(self.sides) and not self.has_dealt_sides

    @property
    def fixed_sides(self) -> tuple[Side, ...]:
        return self.sides if self.has_fixed_sides else ()

    @property
    def sign(self) -> int:
        """A score times this is better when it is higher."""
        return -1 if self.lowest_wins else 1

    @property
    def unit(self) -> str:
        """The word for those whose wins are compared."""
        return "side" if self.sides else "seat"

    def has_rivals(self, players: int) -> bool:
        return players > 1 and not self.is_cooperative

    def is_for_score(self, players: int) -> bool:
        """Whether it is a solo game that cannot be lost, so that only its score says how it went."""
        return players == 1 and not self.names_winners


EACH_FOR_ITSELF = Contest()
