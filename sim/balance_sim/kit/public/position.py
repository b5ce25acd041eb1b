"""The part of a position that every game has."""

from typing import Annotated

from balance_sim.core.chance import Stream, below
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array

MAX_SIDES = 1 << 31
_ROLLS_PER_ROUND = 1 << 20


class Bookkeeping:
    """The kit's own fields."""

    players: int
    is_over: bool
    moves_made: int
    last_round: int  # in which a move was made
    dice: Stream
    choices: Stream  # of random players. They share it, so that no choice waits for the one before
    rolls: Annotated[Array[int], MAX_SEATS]  # how far each seat has read that stream


class Position:
    """The base of a game's class `Game`."""

    seat: int  # to move, from 0
    round_number: int  # from 1
    kit: Bookkeeping

    def roll(self, sides: int = 6) -> int:
        """A number from 1 to `sides`.

        Each seat has its own dice in each round. So two versions of a game meet the same luck, even after
        one of them has rolled more often.
        """
        if not 1 <= sides <= MAX_SIDES:
            raise ValueError("a die needs from 1 to 2,147,483,648 sides")
        rolls = (
            max(self.kit.rolls[self.seat], (self.round_number * MAX_SEATS + self.seat) * _ROLLS_PER_ROUND) + 1
        )
        self.kit.rolls[self.seat] = rolls
        return 1 + below(self.kit.dice, rolls, sides)

    def next_seat(self) -> None:
        """Pass the turn on. After the last seat's, a new round begins."""
        self.seat += 1
        if self.seat >= self.kit.players:
            self.seat, self.round_number = 0, self.round_number + 1
