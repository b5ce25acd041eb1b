"""The room that a game's structures keep for each of its tables."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

_SPARE = 1.25  # A table may grow by this factor before its game is compiled again.
_LEAST = 16


class TableSize(NamedTuple):
    rows: int = _LEAST
    copies: int = _LEAST  # The copies are summed over all the rows.


Sizes = Mapping[str, TableSize]


def sizes_for(sizes: Sizes, tables: Mapping[str, Iterable[int]]) -> Sizes:
    """Return sizes with room for the tables, which are given as the copies of each row.

    A size that has room already is kept, so an ordinary edit to a table compiles nothing.
    """
    grown = dict(sizes)
    for name, size in sizes.items():
        copies = list(tables.get(name, ()))
        grown[name] = TableSize(_room(size.rows, len(copies)), _room(size.copies, sum(copies)))
    return grown


def _room(room: int, needed: int) -> int:
    """The steps are 16, 24, 32, 48, 64, 96 and so on."""
    if needed <= room:
        return room
    while room < needed * _SPARE:
        room += room // 3 if room % 3 == 0 else room // 2
    return room
