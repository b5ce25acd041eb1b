"""How a number, and a card's columns, are spread over several inputs.

A number fills steps, one after another, so that a network can learn any curve of it and still know that
neighbouring numbers are alike.
"""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.kit.public.effects import Effects
from balance_sim.kit.public.fields import Array
from balance_sim.kit.public.maps import Links
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.effects.interpreter import AMOUNTS
from balance_sim.kit.reading.shapes import CARD, Shape
from balance_strategies.kit.encoding import EXACT_SIZES, MAX_SIZE, REAL_SCALE

_LEVELS = 8  # A wide step rises through this many whole numbers.
_LARGEST_TERM = 32  # A column with larger entries is divided before a pile adds it up.
_MAX_LISTED = 32  # A list in a cell has an input for each row or member, if there are no more than this.

Scale = tuple[tuple[int, ...], tuple[int, ...]]  # These are the ends of the steps above 0, and below it.

FINE: Scale = (
    (
        *range(1, 13),
        *range(14, 25, 2),
        *range(28, 41, 4),
        *range(48, 105, 8),
        *(128, 192, 256, 512, 1024, 2048, 4096, 1 << 14, 1 << 16, MAX_SIZE),
    ),
    (
        1,
        2,
        3,
        4,
        6,
        8,
        10,
        12,
        16,
        20,
        24,
        32,
        40,
        48,
        64,
        80,
        96,
        128,
        256,
        512,
        1024,
        4096,
        1 << 16,
        MAX_SIZE,
    ),
)
MEDIUM: Scale = ((1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 32, 128, 1024), (1, 16))
COARSE: Scale = ((1, 4, 32), (8,))
SINGLE: Scale = ((8,), ())


@dataclass(frozen=True, eq=False)
class Rows:
    """What each value adds to some inputs."""

    names: tuple[str, ...]
    amounts: NDArray[np.int16]  # The axes are value and input.
    sizes: tuple[float, ...]  # An input usually varies by about this much.


def _steps(scale: Scale, numbers: NDArray[Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    for sign, ends in zip((1, -1), scale, strict=True):
        for low, high in pairwise((0, *ends)):
            filled = (sign * numbers).clip(low, high) - low
            yield f"{sign * low} to {sign * high}", filled * min(_LEVELS, high - low) // (high - low)


def _rows(columns: Sequence[tuple[str, NDArray[Any]]], values: int, sizes: Any = None) -> Rows:
    amounts = np.array([column for _, column in columns], np.int16).reshape(len(columns), values).T
    sizes = np.abs(amounts).max(axis=0, initial=1) if sizes is None else sizes(amounts)
    return Rows(tuple(name for name, _ in columns), amounts, tuple(map(float, sizes)))


@cache
def number_rows(scale: Scale) -> Rows:
    """The rows are in the order in which `add_number` looks them up."""
    doublings = range(1, (MAX_SIZE // EXACT_SIZES).bit_length())
    sizes = np.concatenate(
        [np.arange(EXACT_SIZES), *(np.arange(EXACT_SIZES // 2, EXACT_SIZES) << d for d in doublings)]
    )
    numbers = np.stack([sizes, -sizes], axis=1).ravel()
    return _rows(list(_steps(scale, numbers)), len(numbers))


class Columns:
    """The columns of one table as numbers, with an entry for each card."""

    def __init__(self, game: Definition, pack: Any, table: str) -> None:
        """`pack` is the game's own pack structure."""
        self._game, self._pack, cards = game, pack, getattr(pack, table)
        self.cards = cards.length
        rows, shape = [cards.cells[card] for card in range(self.cards)], game.settings.fields[table].shape
        columns = (
            column
            for name, field in (shape.item or shape).fields.items()
            if field.shape.kind is not str and name != "copies"
            for column in self._numbers(name, field.shape, [getattr(row, name) for row in rows])
        )
        # A column in which all cards are alike says nothing of any.
        self._columns = [(name, np.array(cells, np.int64)) for name, cells in columns if len(set(cells)) > 1]

    def _numbers(self, name: str, shape: Shape, cells: list[Any]) -> Iterator[tuple[str, list[int]]]:
        if shape.kind is IntEnum:
            yield from ((f"{name} is {m.name}", [int(cell == m) for cell in cells]) for m in shape.cls)
        elif shape.kind is Effects:
            for word in self._game.vocabulary.words.values():
                amounts = (ctypes.Array.__getitem__(getattr(cell, AMOUNTS), word.number) for cell in cells)
                yield f"{name} {word.name}", list(amounts)
        elif shape.kind is Array and shape.item:
            for place in range(shape.length):
                yield from self._numbers(f"{name}[{place}]", shape.item, [cell[place] for cell in cells])
        elif shape.kind in (CARD, list, Links):
            lists = [[cell] * (cell >= 0) if shape.kind == CARD else list(cell) for cell in cells]
            yield f"number of {name}", list(map(len, lists))
            for value, key in self._listed(shape.item or shape):
                yield f"{name} has {key}", [entries.count(value) for entries in lists]
        else:
            yield name, [round(cell * REAL_SCALE) if shape.kind is float else int(cell) for cell in cells]

    def _listed(self, shape: Shape) -> list[tuple[int, str]]:
        members = [(int(member), member.name) for member in shape.cls] if shape.kind is IntEnum else []
        values = list(enumerate(self._game.sizes[shape.table].ids)) if shape.table else members
        return values if len(values) <= _MAX_LISTED else []

    def of_a_card(self, scale: Scale) -> Rows:
        """Each column in steps. A step that no card climbs, or that all do, is left out."""
        steps = (
            (f"{name} {step}", amounts)
            for name, cells in self._columns
            for step, amounts in _steps(scale, cells)
        )
        return _rows([(name, amounts) for name, amounts in steps if np.ptp(amounts)], self.cards)

    def of_a_pile(self) -> Rows:
        """Each column as it is, to be added up over a pile."""
        terms = []
        for name, cells in self._columns:
            divisor = 1 << int(np.abs(cells).max() // _LARGEST_TERM).bit_length()
            terms.append((f"{name} in {divisor}s" if divisor > 1 else name, cells // divisor))
        return _rows(terms, self.cards, lambda amounts: 2 * np.abs(amounts).max(axis=0, initial=1))
