"""The types that a field may have, besides numbers, enums, cards and the game's own classes."""

from dataclasses import dataclass
from typing import Annotated, Any

NONE = -1  # no seat, or no card


@dataclass(frozen=True)
class Of:
    """What stands in a type's square brackets."""

    item: Any
    sizes: tuple[Any, ...] = ()


class Bracketed:
    def __class_getitem__(cls, arguments: Any) -> Any:
        item, *sizes = arguments if isinstance(arguments, tuple) else (arguments,)
        return Annotated[cls, Of(item, tuple(sizes))]


class Seat(int):
    """A seat's number, from 0, or NONE."""


class Array(Bracketed):
    """A list of fixed length: `Array[int, 6]`, or for a grid, `Array[int, 7, 6]`."""


class Players(Bracketed):
    """One for each seat: `Players[Player]`."""


class PerSeat:
    """A setting with a whole number for each seat. A single number stands for them all."""


class Table(Bracketed):
    """The rows of the CSV file that has the setting's name: `cards: Table[Card]`."""
