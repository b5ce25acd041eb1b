"""The part of a position that every game has."""

import operator
from typing import Annotated

from balance_sim.core.chance import Stream, below
from balance_sim.core.kernel import kernel
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array
from balance_sim.kit.public.asking import Asking
from balance_sim.kit.public.seating import Seating
from balance_sim.kit.public.showing import Showing

MAX_SIDES = 1 << 31
_ROLLS_PER_ROUND = 1 << 20


class Bookkeeping:
    """The fields that the kit keeps for itself in every position."""

    players: int
    is_over: bool
    moves_made: int
    last_round: int  # This is the round in which the last move was made.
    first_seat: int  # This seat began the round `counted_round`.
    counted_round: int
    depth: int  # This many effects have set each other off, and are not yet done.
    journal: int  # While a move is noted, the journal lies this many bytes from the position. Else it is 0.
    dice: Stream
    choices: Stream  # All random players share this stream, so that no choice waits for the one before.
    rolls: Annotated[Array[int], MAX_SEATS]  # This says how far each seat has read the stream `dice`.


class Position(Seating, Asking, Showing):
    """The base of a game's class `Game`, whose fields hold all that changes during a game.

    Attributes:
        seat: The seat to move, from 0. The rules may set it.
        round_number: The current round, from 1.

    The methods `left_of`, `right_of`, `seats_from` and `others` take a seat, and name seats in turn order.

    Example:
        class Game(Position):
            points: Players[int]

        def make_move(game, pack, move):
            game.points[game.seat] += game.roll(6)
            game.next_seat()
    """

    seat: int
    round_number: int
    kit: Bookkeeping

    def roll(self, sides: int = 6) -> int:
        """Roll a die, and return a number from 1 to `sides`.

        Each seat has its own dice in each round. So two versions of a game meet the same luck, even after
        one of them has rolled more often.
        """
        if not 1 <= operator.index(sides) <= MAX_SIDES:
            raise ValueError("a die needs from 1 to 2,147,483,648 sides")
        rolls = (
            max(self.kit.rolls[self.seat], (self.round_number * MAX_SEATS + self.seat) * _ROLLS_PER_ROUND) + 1
        )
        self.kit.rolls[self.seat] = rolls
        return 1 + below(self.kit.dice, rolls, sides)

    def next_seat(self) -> None:
        """Pass the turn on. When it comes back to the seat that began the round, a new round begins."""
        is_seated = self.seat >= 0
        note_starter(self)
        self.seat = self.seat + 1 if self.seat + 1 < self.kit.players else 0
        if is_seated and self.seat == self.kit.first_seat:
            self.round_number += 1

    def note_clause__(self, seat: int, clause: int, is_run: bool) -> None:
        """The kit calls this as a clause of a card's effects acts, or is counted. A replay overrides it."""


@kernel
def note_starter(game: Position) -> None:
    """A round is begun by the first seat that moves in it, or that passes the turn on."""
    if game.kit.counted_round != game.round_number and game.seat >= 0:
        game.kit.first_seat = game.seat if game.seat < game.kit.players else 0
        game.kit.counted_round = game.round_number
