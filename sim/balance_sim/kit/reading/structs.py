"""The objects that a game's functions work on: `ctypes` structures, laid over the engine's memory.

Uncompiled code uses them as they are, and the compiler reads its types off them.
"""

import ctypes
import inspect
import operator
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from typing import Any, ClassVar, get_type_hints

import numpy as np

from balance_sim.core.records import dtype_of
from balance_sim.kit.public.cards import MAX_CARDS, Cards
from balance_sim.kit.public.fields import NONE, Array, PerSeat, Players, Seat, Table
from balance_sim.kit.public.position import Position
from balance_sim.kit.reading.shapes import CARD, OBJECT, PILES, Shape

LABEL = "label__"  # the field that holds a card's name
LABEL_BYTES = 120
_NUMBERS: dict[Any, Any] = {
    float: ctypes.c_double,
    bool: ctypes.c_bool,
    **dict.fromkeys((int, IntEnum, Seat, CARD), ctypes.c_int64),
}


class Struct(ctypes.Structure):
    __slots__ = ()  # so that a misspelt field is an error
    methods__: ClassVar[Mapping[str, Any]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Struct) and ctypes.addressof(self) == ctypes.addressof(other)

    def __hash__(self) -> int:
        return ctypes.addressof(self)


class List(Struct):
    """A `length`, and that many of its `cells`."""

    __slots__ = ()
    counts_back__: ClassVar[bool] = True  # whether an index below 0 counts from the end
    is_full__: ClassVar[bool] = False  # always, so that compiled code knows its length

    def __len__(self) -> int:
        return int(self.length)

    def _place(self, index: int) -> int:
        place = operator.index(index) + self.length * (index < 0 and self.counts_back__)
        if not 0 <= place < self.length:
            note = ", which is NONE" if index == NONE and not self.counts_back__ else ""
            raise IndexError(f"{type(self).__name__} has {self.length} entries, and none at {index}{note}")
        return int(place)

    def __getitem__(self, index: int) -> Any:
        return self.cells[self._place(index)]

    def __setitem__(self, index: int, value: Any) -> None:
        if self.cells._type_ is ctypes.c_uint8 and not 0 <= value < MAX_CARDS:
            raise ValueError("that is no card")
        self.cells[self._place(index)] = value


def _refuse_write(*_: Any) -> None:
    raise TypeError("the pack cannot be changed. Keep what changes in Game")


def _struct(name: str, base: type, fields: Mapping[str, Any], cls: type = object, /, **more: Any) -> Any:
    members = {name: each for owner in cls.__mro__[-2::-1] for name, each in vars(owner).items()}
    methods = {
        name: member
        for name, member in members.items()
        if (inspect.isfunction(member) or isinstance(member, property)) and not name.startswith("__")
    }
    namespace = {"__slots__": (), "_fields_": list(fields.items()), "methods__": methods, **methods, **more}
    return type(name, (base,), namespace)


@cache
def kit_struct(cls: type) -> Any:
    """For a class of the kit. It has the layout of the engine's record."""
    return _struct(cls.__name__, List if issubclass(cls, Cards) else Struct, _kit_fields(cls), cls)


def _kit_fields(cls: type) -> dict[str, Any]:
    dtype, hints = dtype_of(cls), get_type_hints(cls)
    return {
        name: kit_struct(hints[name]) if dtype[name].names else np.ctypeslib.as_ctypes_type(dtype[name])
        for name in dtype.names or ()
    }


def struct_of(shape: Shape, seats: range, *, is_fixed: bool = False) -> Any:
    """`seats` is how many may play. A fixed object cannot be written to."""
    if shape.kind in _NUMBERS:
        return _NUMBERS[shape.kind]
    if shape.kind in PILES:
        return kit_struct(shape.kind)
    fixed = dict.fromkeys(("__setattr__", "__setitem__"), _refuse_write) if is_fixed else {}
    if shape.kind == OBJECT:
        return _object(shape, seats, is_fixed, {}, fixed)
    item = shape.item or Shape(int)
    if shape.kind is Table:
        # NONE is no card, and must not read as the table's last.
        own = {"copies": ctypes.c_int64, LABEL: ctypes.c_char * LABEL_BYTES}
        row = _object(item, seats, is_fixed, own, {**fixed, "name": property(_name)})
        return _list(shape.table, row * MAX_CARDS, counts_back__=False, **fixed)
    cell = struct_of(item, seats, is_fixed=is_fixed)
    if shape.kind is Array:
        return type("Array", (cell * shape.length,), {"__slots__": (), **fixed})
    return _list(
        {Players: "Players", PerSeat: "PerSeat"}[shape.kind],
        cell * seats[-1],
        is_full__=len(seats) == 1,
        **fixed,
    )


def _list(name: str, cells: Any, **more: Any) -> Any:
    return _struct(name, List, {"length": ctypes.c_int64, "cells": cells}, **more)


def _object(shape: Shape, seats: range, is_fixed: bool, own: dict[str, Any], more: dict[str, Any]) -> Any:
    fields = _kit_fields(Position) if issubclass(shape.cls, Position) else {}
    for name, field in shape.fields.items():
        if field.shape.kind is not str:
            fields[name] = struct_of(field.shape, seats, is_fixed=is_fixed)
    return _struct(shape.cls.__name__, Struct, fields | own, shape.cls, **more)


def _name(card: Any) -> str:
    return str(getattr(card, LABEL).decode(errors="ignore"))
