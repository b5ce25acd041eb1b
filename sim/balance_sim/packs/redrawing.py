"""Plausible packs: the estimated values, redrawn within the ranges that the pack states."""

import random
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from balance_sim.packs.model import Pack, Piece


@dataclass(frozen=True)
class Redraw:
    """The random draws for one plausible pack.

    They are seeded by name, so two compared packs are redrawn alike.
    """

    key: str
    spared: Collection[tuple[str, str]] = ()  # Each entry is a table and an id.

    def rng(self, name: str) -> random.Random:
        return random.Random(f"{self.key} {name}")

    def table(self, pack: Pack, table: str, redrawn: Callable[[Piece, random.Random], Piece]) -> Pack:
        """Redraw each copy of a table's estimated rows separately, since the real deck need not repeat cards
        as its stand-ins do.
        """
        rows, seen = [], dict[str, int]()
        for row in pack.tables[table]:
            if (table, row.id) in self.spared or not (row.source == "estimated" or row.estimated_columns):
                rows.append(row)
                continue
            for _ in range(row.copies):
                seen[row.id] = seen.get(row.id, 0) + 1
                rows.append(
                    redrawn(
                        row.model_copy(update={"copies": 1}), self.rng(f"{table} {row.id} {seen[row.id]}")
                    )
                )
        return replace(pack, tables={**pack.tables, table: tuple(rows)})


Ranges = Mapping[str, Callable[[Pack, Redraw], Pack]]  # The key is a group of estimated values.


def is_guess(row: Piece, column: str) -> bool:
    return row.source == "estimated" or column in row.estimated_columns


def nudged(row: Piece, column: str, max_change: int, rng: random.Random, low: int, high: int) -> Piece:
    if not is_guess(row, column):
        return row
    value = getattr(row, column)
    return row.model_copy(
        update={column: rng.randint(max(low, value - max_change), min(high, value + max_change))}
    )
