"""The objects that a game's functions work on: `ctypes` structures, laid over the engine's memory.

Uncompiled code uses them as they are, and the compiler reads its types off them.
"""

import ctypes
import inspect
from collections.abc import Collection, Mapping
from enum import IntEnum
from functools import cache
from typing import Any, get_type_hints

import numpy as np

from balance_sim.core.records import dtype_of
from balance_sim.kit.public.cards import MAX_ROOM, Cards, Deck, Pile, replace_card
from balance_sim.kit.public.effects import Effects
from balance_sim.kit.public.fields import NONE, Array, Seat, Table
from balance_sim.kit.public.maps import DISTANCES, NEIGHBOURS, Grid, Links, Map
from balance_sim.kit.public.position import Position
from balance_sim.kit.public.seating import SEAT_LISTS, SEATING
from balance_sim.kit.public.secrets import Concealed
from balance_sim.kit.public.supply import Supply
from balance_sim.kit.reading.concealing import ASSIGNERS, PILE_SHOWERS, store_secret, teach_places
from balance_sim.kit.reading.effects.interpreter import AMOUNTS, FIRST, HAS
from balance_sim.kit.reading.questions.stack import STACK, Stack
from balance_sim.kit.reading.shapes import CARD, OBJECT, PILES, TEXT_METHODS, Shape
from balance_sim.kit.reading.shorthands import BY_ID
from balance_sim.kit.reading.sizes import OF_SETTINGS, Sizes
from balance_sim.kit.reading.views import CELLS, Allowed, Field, List, Row, SecretCells, Struct, refuse_write

LABEL = "label__"  # A card's name is in the field of this name.
LABEL_BYTES = 120
_NUMBERS: dict[Any, Any] = {
    float: ctypes.c_double,
    bool: ctypes.c_bool,
    **dict.fromkeys((int, IntEnum, Seat, CARD), ctypes.c_int64),
}
_FIXED: dict[str, Any] = {"is_fixed__": True, "__setattr__": refuse_write, "__setitem__": refuse_write}
_FLAG = Allowed((0, 1), "a bool holds True or False, and not {}. Make the field an int, or write bool(...)")
_CELLS_IN_A_WORD = 4
_LEAST_ROOM = 255  # A pile without a size holds this many, since the rules may add cards from nowhere.


def allowed_in(shape: Shape, *, may_be_none: bool) -> Allowed | None:
    if shape.kind is not IntEnum:
        return _FLAG if shape.kind is bool else None
    name, values = shape.cls.__name__, {*map(int, shape.cls), *[NONE] * may_be_none}
    problem = f"{name} has no member {{}}. Wrap round before you assign, as with % len({name})"
    return Allowed(tuple(sorted(values)), problem)


def _struct(name: str, base: type, fields: Mapping[str, Any], cls: type = object, /, **more: Any) -> Any:
    members = {name: member for owner in cls.__mro__[-2::-1] for name, member in vars(owner).items()}
    methods = {
        name: member
        for name, member in members.items()
        if (inspect.isfunction(member) or isinstance(member, property))
        and (not name.startswith("__") or name in TEXT_METHODS)
    }
    namespace = {"__slots__": (), "_fields_": list(fields.items()), "methods__": methods, **methods, **more}
    struct: Any = type(name, (base,), namespace)
    if not struct.is_fixed__ and "layout__" in more:
        for field, kind in fields.items():
            setattr(struct, field, Field(struct, field, kind))
    return struct if more.get("layout__") in (Cards, Deck, Concealed) else teach_places(struct)


@cache
def kit_struct(cls: type) -> Any:
    """Return the structure for a class of the kit, with the same layout as the engine's record."""
    return _struct(cls.__name__, Struct, _kit_fields(cls), cls)


@cache
def _pile_struct(cls: type, room: int) -> Any:
    """The cells are rounded up to whole words, so that a pile has no padding."""
    fields = _kit_fields(Cards) | {CELLS: ctypes.c_int16 * (room + -room % _CELLS_IN_A_WORD)}
    if cls is Deck:
        fields |= {
            "stream": ctypes.c_uint64,
            "shuffles": ctypes.c_int64,
            "discards": _pile_struct(Pile, room),
        }
    layout = Deck if cls is Deck else Cards
    more = {"layout__": layout, "assign__": staticmethod(ASSIGNERS[layout]), "room__": room}
    struct = _struct(cls.__name__, List, fields, cls, replace__=staticmethod(replace_card), **more)
    struct.largest__ = None if room == MAX_ROOM else _pile_struct(cls, MAX_ROOM)
    struct.methods__ = {**struct.methods__, **PILE_SHOWERS}
    for name, method in PILE_SHOWERS.items():
        setattr(struct, name, method)
    return struct


@cache
def _secret_struct(read: type) -> Any:
    more = {"layout__": Concealed, "store__": staticmethod(store_secret), "read__": read}
    return teach_places(_struct("Secret", Struct, _kit_fields(Concealed), **more))


def _kit_fields(cls: type) -> dict[str, Any]:
    dtype, hints = dtype_of(cls), get_type_hints(cls)
    return {
        name: kit_struct(hints[name]) if dtype[name].names else np.ctypeslib.as_ctypes_type(dtype[name])
        for name in dtype.names or ()
    }


class Structs:
    """Makes one structure for each type, however many fields have it."""

    def __init__(
        self,
        seats: range,
        sizes: Sizes,
        *,
        is_fixed: bool = False,
        nones: Collection[str] = (),
        asks: bool = False,
        lists_seats: bool = False,
        bounded: Collection[str] = (),
        ids: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        """`seats` is the range of player counts. `nones` names the fields that may be given NONE.

        `ids` has the ids by which the rules name each table's cards. The piles that `bounded` names never
        hold more than their table's copies.
        """
        self._sizes, self._lists_seats, self._ids = sizes, lists_seats, ids or {}
        self._table_in_hand = OF_SETTINGS  # The lists that are being made are in this table's cells.
        self._seats, self._nones, self._asks = seats, nones, asks
        self._bounded = bounded
        self._made: dict[object, Any] = {}
        self._flags: dict[str, Any] = _FIXED if is_fixed else {}

    def of(self, shape: Shape, name: str = "") -> Any:
        """Return the ctypes type for a shape. `name` is the name of the field that has the shape."""
        if shape.is_secret:
            return _secret_struct(bool if shape.kind is bool else int)
        if shape.kind in _NUMBERS:
            return _NUMBERS[shape.kind]
        if shape.kind is Supply:
            return self._supply(shape.table)
        if shape.kind in (list, Links):
            return self._fixed_list(
                self.of(shape.item or Shape(int)), self._sizes[self._table_in_hand].entries
            )
        if shape.kind in PILES:
            copies = self._sizes[shape.table].copies
            room = copies if name in self._bounded else max(_LEAST_ROOM, copies)
            return _pile_struct(shape.kind, shape.length or min(MAX_ROOM, room))
        if shape.kind is Effects:
            has, amounts = self.of(Shape(Array, item=Shape(bool), length=shape.length)), ctypes.c_int8
            cell = {FIRST: ctypes.c_int64, HAS: has, AMOUNTS: amounts * shape.length}
            return self._made.setdefault(Effects, _struct(Effects.__name__, Struct, cell, **self._flags))
        if shape.kind is Table:
            return self._table(shape)
        if shape.kind == OBJECT:
            return self._made.get(shape.cls) or self._made.setdefault(shape.cls, self._object(shape))
        item = shape.item or Shape(int)
        key = shape.kind, shape.length, self.of(item, name), allowed_in(item, may_be_none=name in self._nones)
        return self._made.get(key) or self._made.setdefault(key, self._list(*key, item.cls))

    def _list(self, kind: type, length: int, cell: Any, allowed: Allowed | None, cls: Any) -> Any:
        layout = kind is Array, length, getattr(cell, "layout__", (cell, cls)), ctypes.sizeof(cell)
        bases = (SecretCells, cell * length) if getattr(cell, "store__", None) else (cell * length,)
        more = {"layout__": layout, "allowed__": {CELLS: allowed} if allowed else {}, **self._flags}
        if kind is Array:
            if issubclass(cell, Row):
                more |= {"neighbours": Grid.neighbours, "methods__": {"neighbours": Grid.neighbours}}
            return teach_places(type("Array", (Row, *bases), {"__slots__": (), **more}))
        cells = cell * self._seats[-1]
        cells = type("Secrets", (SecretCells, cells), {"__slots__": ()}) if bases[1:] else cells
        fields = {"length": ctypes.c_int64, CELLS: cells}
        return _struct(kind.__name__, List, fields, is_full__=len(self._seats) == 1, **more)

    def _fixed_list(self, cell: Any, room: int) -> Any:
        fields = {"length": ctypes.c_uint8 if cell is ctypes.c_uint8 else ctypes.c_int64, CELLS: cell * room}
        return self._made.setdefault((list, cell, room), _struct("list", List, fields, **_FIXED))

    def _supply(self, table: str) -> Any:
        rows = self._sizes[table].rows
        fields = {"length": ctypes.c_int64, CELLS: ctypes.c_uint16 * rows, "counts": ctypes.c_int64 * rows}
        struct = _struct(Supply.__name__, List, fields, Supply, layout__=(Supply, table))
        return self._made.setdefault((Supply, table), struct)

    def _table(self, shape: Shape) -> Any:
        size, columns = self._sizes[shape.table], shape.item or Shape(int)
        own = {"copies": ctypes.c_int64, LABEL: ctypes.c_char * LABEL_BYTES}
        if is_map := any(column.shape.kind is Links for column in columns.fields.values()):
            neighbours = self._fixed_list(ctypes.c_int64, size.entries)
            own |= {NEIGHBOURS: neighbours, DISTANCES: ctypes.c_uint16 * size.rows}
        self._table_in_hand = shape.table
        row = self._object(columns, own, name=property(_name))
        self._table_in_hand = OF_SETTINGS
        fields = {"length": ctypes.c_int64, CELLS: row * size.rows}
        fields |= {BY_ID + name: ctypes.c_int64 for name in self._ids.get(shape.table, ())}
        # NONE is no card, and must not read as the table's last.
        return _struct(
            shape.table, List, fields, Map if is_map else object, counts_back__=False, **self._flags
        )

    def _object(self, shape: Shape, own: Mapping[str, Any] | None = None, /, **more: Any) -> Any:
        is_position = issubclass(shape.cls, Position)
        fields, allowed = _kit_fields(Position) if is_position else {}, {}
        for name, field in shape.fields.items():
            if field.shape.kind is not str:
                fields[name] = self.of(field.shape, name)
            if values := allowed_in(field.shape, may_be_none=name in self._nones):
                allowed[name] = values
        if is_position and self._lists_seats:
            by_seat = self._fixed_list(ctypes.c_uint8, self._seats[-1]) * self._seats[-1]
            fields[SEATING] = _struct("Seating", Struct, dict.fromkeys(SEAT_LISTS, by_seat), **_FIXED)
        if is_position and self._asks:
            fields[STACK] = kit_struct(Stack)
        more |= {"layout__": shape.cls, "allowed__": allowed, **self._flags}
        return _struct(shape.cls.__name__, Struct, {**fields, **(own or {})}, shape.cls, **more)


def _name(card: Any) -> str:
    return str(getattr(card, LABEL).decode(errors="ignore"))
