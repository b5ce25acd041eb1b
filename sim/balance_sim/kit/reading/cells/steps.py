"""Lays a pack's cells out as the whole numbers that the game's interpreter runs."""

import ctypes
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from balance_sim.core.errors import require, suggestion
from balance_sim.kit.public.fields import NONE, Array
from balance_sim.kit.reading.cells.clauses import Clause, Step, Value, parse_cell
from balance_sim.kit.reading.cells.vocabulary import Vocabulary
from balance_sim.kit.reading.effects.interpreter import (
    AMOUNTS,
    CELL_HEAD,
    CLAUSE_HEAD,
    FIRST,
    HAS,
    NO_MOMENT,
    STEP_HEAD,
    STEPS,
)
from balance_sim.kit.reading.script import Script
from balance_sim.kit.reading.shapes import CARD, NO_DEFAULT, Field, Shape
from balance_sim.kit.reading.sizes import Sizes
from balance_sim.packs.model import Pack, Piece, mistake
from balance_sim.packs.tables.values import normalize

_LEAST_ROOM, _ROOM_PER_CELL = 4096, 16
_BYTE = range(-128, 128)


def steps_field(script: Script, sizes: Sizes) -> dict[str, Field]:
    """Return the field of the pack that holds the cells, if the game has any."""
    cells = sum(sizes[table].rows * len(rows.columns) for table, rows in script.effects.tables.items())
    shape = Shape(Array, item=Shape(int), length=_LEAST_ROOM + _ROOM_PER_CELL * cells)
    return {STEPS: Field(shape, NO_DEFAULT, None)} if cells else {}


@dataclass(frozen=True)
class Placed:
    """A clause, and the cell that it is in."""

    table: str
    row: Piece
    column: str
    clause: Clause


def _cells(vocabulary: Vocabulary, pack: Pack) -> Iterator[tuple[str, int, str, tuple[Clause, ...]]]:
    for table, rows in pack.tables.items():
        for card, row in enumerate(rows):
            for column in row.clause_columns:
                yield table, card, column, parse_cell(vocabulary, table, row.cell(column))


def unknown_cards(vocabulary: Vocabulary, pack: Pack) -> Iterator[str]:
    """Yield a problem for each id in a cell that no row has."""
    ids = {table: dict.fromkeys(row.id for row in rows) for table, rows in pack.tables.items()}
    for table, card, column, clauses in _cells(vocabulary, pack):
        for step in (step for clause in clauses for step in (*clause.tests, *clause.effects)):
            for field, value in zip(step.word.arguments.values(), step.values, strict=True):
                if field.shape.kind == CARD and value is not None and value not in ids[field.shape.table]:
                    hint = suggestion(str(value), ids[field.shape.table]).rstrip(".")
                    where = f"{table}, row {pack.tables[table][card].id}, column {column}"
                    yield str(mistake(where, f"'{value}' is no id in {field.shape.table}. {hint}"))


class Steps:
    """The layout is the one that `effects/interpreter.py` describes."""

    def __init__(self, vocabulary: Vocabulary, pack: Pack) -> None:
        self.numbers = list[int]()
        self.clauses: dict[int, Placed] = {}  # The key is the place in `numbers` where the clause starts.
        self._ids = {name: {row.id: at for at, row in enumerate(rows)} for name, rows in pack.tables.items()}
        self._cells: dict[tuple[str, int, str], tuple[int, Mapping[int, int]]] = {}
        for table, card, column, clauses in _cells(vocabulary, pack):
            first, amounts = len(self.numbers), Counter[int]()
            self.numbers += [card, NONE][: CELL_HEAD if clauses else 0]
            for clause in clauses:
                self.clauses[len(self.numbers)] = Placed(table, pack.tables[table][card], column, clause)
                self._add_clause(clause)
                self.numbers[first + 1] = len(self.numbers)
                amounts.update([] if clause.moment else [NO_MOMENT])
                for step in (*clause.tests, *clause.effects):
                    amounts[step.word.number] += step.amount
            self._cells[table, card, column] = first, amounts

    def _add_clause(self, clause: Clause) -> None:
        start = len(self.numbers)
        self.numbers += [NONE] * CLAUSE_HEAD
        for test in (test for test in clause.tests if test.word.has_body):
            self._add_step(test, int(test.is_wanted))
        first_effect = len(self.numbers)
        for effect in clause.effects:
            self._add_step(effect, effect.amount)
        moment = clause.moment.word.number if clause.moment else NO_MOMENT
        self.numbers[start : start + CLAUSE_HEAD] = moment, len(self.numbers), first_effect

    def _add_step(self, step: Step, amount: int) -> None:
        shapes = (field.shape for field in step.word.arguments.values())
        end = len(self.numbers) + STEP_HEAD + len(step.values)
        self.numbers += [step.word.number, end, amount, *map(self._number, shapes, step.values)]

    def _number(self, shape: Shape, value: Value) -> int:
        if not isinstance(value, str):
            return NONE if value is None else value
        if shape.kind is IntEnum:
            return next(int(member) for member in shape.cls if normalize(member.name) == value)
        return self._ids[shape.table][value]

    def write(self, pack: Any) -> None:
        """Write the cells into the game's own pack, whose structures refuse an ordinary assignment."""
        if not self._cells:
            return
        steps, count = getattr(pack, STEPS), len(self.numbers)
        problem = f"The cells of effects need room for {count:,} numbers, and there is {len(steps):,}."
        require(count <= len(steps), f"{problem} Put effects that often go together into one word.")
        ctypes.Array.__setitem__(steps, slice(count), self.numbers)
        for (table, card, column), (first, amounts) in self._cells.items():
            cell = getattr(getattr(pack, table)[card], column)
            getattr(type(cell), FIRST).__set__(cell, first)
            for word, amount in amounts.items():
                ctypes.Array.__setitem__(getattr(cell, HAS), word, True)
                getattr(cell, AMOUNTS)[word] = max(_BYTE[0], min(_BYTE[-1], amount))
