"""Describes the position of a user's game, field by field, for replays."""

import ctypes
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from balance_sim.core.passages import Board
from balance_sim.kit.dealing import copies_in_play, dealt_tables
from balance_sim.kit.indexes import Indexes
from balance_sim.kit.public.cards import Deck
from balance_sim.kit.public.fields import NONE, Players, Seat, Table
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import CARD, PILES, Shape
from balance_sim.kit.wording import column_text, explain, plain_text, spaced, value_text
from balance_sim.ruleset import Setup

_GRID_AXES = 2


@dataclass(frozen=True, eq=False)
class Cell:
    """A number or a pile of the position."""

    leaf: Leaf
    span: slice  # These bytes of the position hold it.
    name: str  # Sentences use this name for the cell.
    field: str  # This names the strip or the grid that the cell is in, or else the cell.
    axes: tuple[tuple[int, str], ...]  # Each index within that field comes with its name, if it has one.

    @property
    def is_secret(self) -> bool:
        """Whether a replay shows more of it than some seat may see. Of a deck it shows only the size."""
        return self.leaf.is_hidden and self.leaf.shape.kind is not Deck

    def marked(self, name: str) -> str:
        return f"secret {name}" if self.is_secret and not name.startswith("secret") else name


class Spectator:
    def __init__(self, game: Definition, setup: Setup, own_pack: Any) -> None:
        self._game, self._setup, self._indexes = game, setup, Indexes(game)
        self._own_pack = own_pack
        self._cards: dict[tuple[str, int], dict[str, str]] = {}
        self.cells = [
            self._cell(leaf)
            for leaf in game.leaves
            if leaf.seat < setup.players and leaf.shape.kind is not Players
        ]
        self._fields: dict[tuple[int, str], list[Cell]] = {}
        for cell in self.cells:
            self._fields.setdefault((cell.leaf.seat, cell.field), []).append(cell)
        self._slots = {key: f"field {key[0] + 1} {place}" for place, key in enumerate(self._fields)}

    def _cell(self, leaf: Leaf) -> Cell:
        path = list(leaf.path)
        if leaf.seat != NONE and path[1:] and isinstance(path[1], str):
            del path[0]  # A player's field goes without the name of the list of players.
        numbers = [part for part in path if isinstance(part, int)]
        axes = list(zip(numbers, map(self._index_name, numbers, self._indexes.of(leaf)), strict=True))
        words = spaced(" ".join(part for part in path if isinstance(part, str)))

        def named(indexes: Sequence[tuple[int, str]]) -> str:
            brackets = "".join(f"[{index}]" for index, name in indexes if not name)
            return " ".join([*(name for _, name in indexes if name), words + brackets])

        outer = len(axes) if leaf.shape.kind in PILES else max(0, len(axes) - _GRID_AXES)
        span = slice(leaf.offset, leaf.offset + ctypes.sizeof(leaf.struct))
        return Cell(leaf, span, named(axes), named(axes[:outer]), tuple(axes[outer:]))

    def _index_name(self, index: int, shape: Shape | None) -> str:
        if shape is None:
            return ""
        pack = self._setup.pack
        if shape.kind == CARD:
            known: Iterable[int] = range(len(pack.tables[shape.table]))
        else:
            known = range(self._setup.players) if shape.kind is Seat else list(shape.cls)
        return value_text(shape, index, pack) if index in known else ""

    def text(self, cell: Cell, value: Any) -> str:
        shape = cell.leaf.shape
        if shape.kind is Deck:
            return f"{len(value)} card{'' if len(value) == 1 else 's'}"
        return value_text(shape, value, self._setup.pack)

    def in_words(self, position: Any, seat: int) -> str:
        """Describe the fields of one seat, or the shared fields if `seat` is NONE."""
        parts = []
        for (owner, field), cells in self._fields.items():
            if owner == seat:
                values = (
                    " ".join(
                        [
                            *(name for _, name in cell.axes if name),
                            self.text(cell, cell.leaf.value_in(position)),
                        ]
                    )
                    for cell in cells
                )
                parts.append(f"{cells[0].marked(field)} {', '.join(values)}")
        return "; ".join(parts)

    def panels(self, position: Any, changed: Iterable[Cell]) -> Board:
        fields = dict.fromkeys((cell.leaf.seat, cell.field) for cell in changed)
        return {
            self._slots[key]: self._panel(position, self._fields[key])
            | {"is_secret": self._fields[key][0].is_secret}
            for key in fields
        }

    def _panel(self, position: Any, cells: Sequence[Cell]) -> dict[str, Any]:
        first, values = cells[0], [cell.leaf.value_in(position) for cell in cells]
        shape = first.leaf.shape
        if first.axes:
            return {"name": first.field, **self._grid(cells, values)}
        if shape.kind is Deck or not (shape.kind == CARD or shape.kind in PILES):
            return {"name": first.field, "value": self.text(first, values[0])}
        cards = values[0] if shape.kind in PILES else [card for card in values if card != NONE]
        return {"name": first.field, "cards": self.cards(shape, cards)}

    def _grid(self, cells: Sequence[Cell], values: Sequence[Any]) -> dict[str, Any]:
        """Lay the cells out as a strip, or as a grid whose rows are the first index."""
        shape, rows = cells[0].leaf.shape, dict[str, list[dict[str, Any]]]()
        for cell, value in zip(cells, values, strict=True):
            *row, column = (name or str(index) for index, name in cell.axes)
            is_empty = value == NONE and shape.kind in (Seat, CARD)
            rows.setdefault("".join(row), []).append(
                {
                    "label": column,
                    "text": "·" if is_empty else self.text(cell, value),
                    "seat": value + 1 if shape.kind is Seat else 0,
                    "is_blank": value == shape.blank,
                }
            )
        return {"rows": rows} if len(cells[0].axes) == _GRID_AXES else {"strip": rows[""]}

    def cards(self, shape: Shape, cards: Iterable[int]) -> list[dict[str, Any]]:
        """List each different card once, with its values and its count."""
        return [{**self.card(shape, card), "count": count} for card, count in Counter(cards).items()]

    def card(self, shape: Shape, card: int) -> dict[str, str]:
        if (shape.table, card) not in self._cards:
            pack = self._setup.pack
            rows = pack.tables[shape.table]
            self._cards[shape.table, card] = {
                "name": value_text(Shape(CARD, table=shape.table), card, pack),
                "text": self._explained(shape.table, card) if 0 <= card < len(rows) else "",
            }
        return self._cards[shape.table, card]

    def _explained(self, table: str, card: int) -> str:
        return explain(self._setup.pack.tables[table][card], self._named_rows(table, card), blank="")

    def _named_rows(self, table: str, card: int) -> dict[str, str]:
        """Tell each cell that names rows as the rules read it, since a link may be typed at its other end."""
        pack, row = self._setup.pack, self._game.settings.fields[table].shape.item
        told = {}
        for name, column in row.fields.items() if row else ():
            if (shape := column.shape.item or column.shape).kind == CARD:
                value = getattr(getattr(self._own_pack, table)[card], name)
                told[name] = value_text(shape, value if isinstance(value, int) else list(value), pack)
        return told

    def reference(self) -> dict[str, Any]:
        """Return the settings and the tables with which the game was played."""
        game, pack = self._game, self._setup.pack
        values = dict(pack.settings) | dict(self._setup.options)
        settings, tables = [], {}
        for name, field in (*game.settings.fields.items(), *game.options.fields.items()):
            if field.shape.kind is not Table:
                settings.append((spaced(name), plain_text(values[name]), game.script.comment_on(field.line)))
                continue
            rows, own = pack.tables[name], field.shape.item.fields if field.shape.item else ()
            is_dealt = name in dealt_tables(game)
            copies = [copies_in_play(row, self._setup.players) if is_dealt else row.copies for row in rows]
            columns = {"name": [row.label for row in rows]}
            columns |= {"copies": list(map(str, copies))} if set(copies) != {1} else {}
            told = [(row, self._named_rows(name, card)) for card, row in enumerate(rows)]
            for column in (column for column in own if column not in columns):
                columns[column] = [named.get(column) or column_text(row, column) for row, named in told]
            tables[spaced(name)] = [
                list(map(spaced, columns)),
                *map(list, zip(*columns.values(), strict=True)),
            ]
        return {"settings": settings, "tables": tables}
