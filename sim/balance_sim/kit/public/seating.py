"""Who sits where. Turns go to the left, from seat 0 to seat 1."""

import operator
from collections.abc import Sequence
from typing import Annotated, Any

from balance_sim.core.kernel import kernel
from balance_sim.kit.public.fields import Seat

SEATING = "seating__"  # Only a game that asks for a list of seats has this field, which holds those lists.
SEAT_LISTS = ("seats_from", "others")
_Seat = Annotated[int, Seat]  # A replay reads this annotation, and then names the seat.


class Seating:
    """The methods of a `Position` that name seats."""

    def left_of(self, seat: int) -> _Seat:
        """Return the seat to the left of `seat`, which plays after it."""
        return seat + 1 if seat + 1 < players_with(self, seat) else 0

    def right_of(self, seat: int) -> _Seat:
        """Return the seat to the right of `seat`, which plays before it."""
        players = players_with(self, seat)
        return seat - 1 if seat > 0 else players - 1

    def seats_from(self: Any, seat: int) -> Sequence[_Seat]:
        """Return every seat in turn order, beginning with `seat`."""
        players_with(self, seat)
        return self.seating__.seats_from[seat]  # type: ignore[no-any-return]

    def others(self: Any, seat: int) -> Sequence[_Seat]:
        """Return every seat but `seat` in turn order, beginning to its left. Partners are among them."""
        players_with(self, seat)
        return self.seating__.others[seat]  # type: ignore[no-any-return]


@kernel
def players_with(game: Any, seat: int) -> int:
    """Return the number of players, which must include this seat."""
    if not 0 <= operator.index(seat) < game.kit.players:
        raise ValueError("nobody has that seat. Seats count from 0, and NONE is no seat")
    return int(game.kit.players)
