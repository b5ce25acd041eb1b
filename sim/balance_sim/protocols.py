"""The fields that shared code reads from any game's records. Each game declares them among its own."""

from typing import Protocol


class GameRecord(Protocol):
    """All that a strategy sees of a game in progress."""

    seat: int  # to move, from 0
    round_number: int


class StateRecord(Protocol):
    """A game in progress, with what is hidden from the seat to move."""

    @property
    def game(self) -> GameRecord: ...


class PackRecord(Protocol):
    """The pack and the game's options, as the kernels read them."""

    players: int


class SeatRecord(Protocol):
    """How one seat fared in a finished game."""

    win_share: float
