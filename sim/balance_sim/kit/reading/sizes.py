"""The room that a game's structures keep for each of its tables."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from balance_sim.packs.model import Pack
from balance_sim.packs.rows import MAX_TABLE_ROWS

_SPARE = 1.25  # A table may grow by this factor before its game is compiled again.
_LEAST = 16
# The lists among the settings have a size under this key, which can be no table's name.
OF_SETTINGS = ""


class TableSize(NamedTuple):
    rows: int = _LEAST
    copies: int = _LEAST  # The copies are summed over all the rows.
    entries: int = _LEAST  # A list in a cell has room for this many.
    ids: tuple[str, ...] = ()  # An array by row has just one entry for each of these.

    @property
    def room(self) -> tuple[int, ...]:
        return self.rows, self.copies, self.entries


Sizes = Mapping[str, TableSize]


def sizes_for(sizes: Sizes, pack: Pack, longest_list: Callable[[str], int]) -> Sizes:
    """Return sizes with room for the pack.

    A size that has room already is kept, so an ordinary edit to a table compiles nothing.
    """
    grown = {}
    for name, size in sizes.items():
        rows = pack.tables.get(name, ())
        grown[name] = TableSize(
            min(MAX_TABLE_ROWS, _room(size.rows, len(rows))),
            _room(size.copies, sum(row.copies for row in rows)),
            _room(size.entries, longest_list(name)),
            tuple(row.id for row in rows),
        )
    return grown


def _room(room: int, needed: int) -> int:
    """The steps are 16, 24, 32, 48, 64, 96 and so on."""
    if needed <= room:
        return room
    while room < needed * _SPARE:
        room += room // 3 if room % 3 == 0 else room // 2
    return room
