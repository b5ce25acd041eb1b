"""Defines how the structures act in plain Python. `compiler/struct_types.py` is their compiled form."""

import ctypes
import operator
from collections.abc import Mapping, Sequence
from ctypes import addressof
from typing import Any, ClassVar, NamedTuple

from balance_sim.kit.public.fields import NONE

BITS = 64
MIN_INT, MAX_INT = -(1 << BITS - 1), (1 << BITS - 1) - 1
TOO_LARGE = "a whole number has 64 bits, and this one is beyond 9.2e18. Use a float, or keep it small with %"
CELLS = "cells"
WHOLE_FIELD = "__"  # With this after its name, a secret is read as an object and not as its value.
_OBJECTS = (ctypes.Structure, ctypes.Array)


class Allowed(NamedTuple):
    """The only numbers that a field may hold."""

    values: tuple[int, ...]
    problem: str  # This message has {} in place of the refused number.


def fitting(number: Any) -> Any:
    if isinstance(number, int) and not MIN_INT <= number <= MAX_INT:
        raise OverflowError(TOO_LARGE)
    return number


class View:
    """A record, an array or a pile, laid over the engine's memory."""

    __slots__ = ()  # Empty slots make an assignment to a misspelt field an error.
    methods__: ClassVar[Mapping[str, Any]] = {}
    # The keys are field names, and CELLS stands for a list's entries.
    allowed__: ClassVar[Mapping[str, Allowed]] = {}
    is_fixed__: ClassVar[bool] = False  # A fixed view refuses every write.
    layout__: ClassVar[object] = None  # One view may be assigned to another if their layouts are equal.
    # Each span is the start and the end of some bytes that an assignment copies.
    spans__: ClassVar[Sequence[tuple[int, int]]] = ()
    # The kernel `assign__(target, source)` copies what the spans leave out, which is the piles and secrets.
    assign__: ClassVar[Any] = None
    store__: ClassVar[Any] = None  # A secret is assigned by the kernel `store__(secret, value)`.
    replace__: ClassVar[Any] = (
        None  # A pile's entry is assigned by the kernel `replace__(pile, index, card)`.
    )

    def __hash__(self) -> int:
        raise TypeError(f"a {type(self).__name__} changes, so it cannot be a key. Use a seat or a card")


class Struct(View, ctypes.Structure):
    __slots__ = ()
    __hash__ = View.__hash__

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and addressof(self) == addressof(other)


class _Entries(View):
    __slots__ = ()
    __hash__ = View.__hash__

    def __eq__(self: Any, other: Any) -> bool:
        if isinstance(other, tuple):
            raise TypeError("a list never equals a tuple. Write the entries in square brackets")
        return isinstance(other, _Entries | list) and list(self) == list(other)  # type: ignore[arg-type]


class List(_Entries, Struct):
    """A list of varying length, whose entries are the first `length` of its `cells`."""

    __slots__ = ()
    counts_back__: ClassVar[bool] = True  # If this is true, a negative index counts from the end.
    # If a list is always full, compiled code takes its length as a constant.
    is_full__: ClassVar[bool] = False

    def __len__(self) -> int:
        return int(self.length)

    def _place(self, index: int) -> int:
        length = self.length
        place = operator.index(index) + length * (index < 0 and self.counts_back__)
        if not 0 <= place < length:
            note = ", which is NONE" if index == NONE and not self.counts_back__ else ""
            raise IndexError(f"{type(self).__name__} has {length} entries, and none at {index}{note}")
        return int(place)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        return self.cells[self._place(index)]

    def __setitem__(self, index: int, value: Any) -> None:
        if self.replace__:
            self.replace__(self, self._place(index), _checked(value, ctypes.c_int64, None))
        else:
            _set_cell(self, self.cells, self._place(index), value)


class Row(_Entries):
    """The base of an Array, beside the `ctypes` array that holds its entries."""

    __slots__ = ()

    def __setitem__(self: Any, index: int | slice, value: Any) -> None:
        if not isinstance(index, slice):
            _set_cell(self, self, index, value)
            return
        places, values = range(len(self))[index], list(map(copied, value))
        if len(places) != len(values):
            raise ValueError(f"an Array keeps its length, so give {len(places)} entries")
        for place, item in zip(places, values, strict=True):
            self[place] = item


class SecretCells:
    """The base of a `ctypes` array of secrets, which are read as their values."""

    __slots__ = ()

    def __getitem__(self: Any, index: int | slice) -> Any:
        found = ctypes.Array.__getitem__(self, index)
        return list(map(_value_of, found)) if isinstance(index, slice) else _value_of(found)


def _value_of(secret: Any) -> Any:
    return secret.read__(secret.value)


class Field(property):
    """A descriptor that replaces a ctypes field's own, and checks each value that is assigned."""

    def __init__(self, struct: Any, name: str, kind: Any) -> None:
        raw, is_secret = getattr(struct, name), getattr(kind, "store__", None)
        if issubclass(kind, View):
            setattr(struct, name + WHOLE_FIELD, raw)

        def put(view: Any, value: Any) -> None:
            if is_secret:
                kind.store__(raw.__get__(view), _checked(value, kind, view.allowed__.get(name)))
            elif issubclass(kind, _OBJECTS):
                _assign(raw.__get__(view), value)
            else:
                raw.__set__(view, _checked(value, kind, view.allowed__.get(name)))

        super().__init__((lambda view: _value_of(raw.__get__(view))) if is_secret else raw.__get__, put)
        self.offset, self.size = raw.offset, raw.size


def refuse_write(*_: Any) -> None:
    raise TypeError("the pack cannot be changed. Keep what changes in Game")


def _checked(value: Any, kind: Any, allowed: Allowed | None) -> Any:
    if kind is not ctypes.c_double:
        value = fitting(int(value) if type(value).__name__ == "bool" else operator.index(value))
    if allowed and value not in allowed.values:
        raise ValueError(allowed.problem.format(value))
    return value


def _set_cell(owner: Any, cells: Any, place: int, value: Any) -> None:
    if store := getattr(cells._type_, "store__", None):
        store(ctypes.Array.__getitem__(cells, place), _checked(value, int, owner.allowed__.get(CELLS)))
    elif issubclass(cells._type_, _OBJECTS):
        _assign(ctypes.Array.__getitem__(cells, place), value)
    else:
        ctypes.Array.__setitem__(cells, place, _checked(value, cells._type_, owner.allowed__.get(CELLS)))


def _assign(old: Any, new: Any) -> None:
    if not (isinstance(new, View) and new.layout__ == getattr(old, "layout__", None)):
        given = "another of its type" if type(new).__name__ == type(old).__name__ else type(new).__name__
        raise TypeError(
            f"this {type(old).__name__} can only be given one like it, and not {given}. "
            "Fill it an entry at a time"
        )
    if old.assign__:
        old.assign__(old, new)
    for start, end in old.spans__:
        ctypes.memmove(addressof(old) + start, addressof(new) + start, end - start)  # type: ignore[arg-type]


def copied(value: Any, *owner: Any) -> Any:
    """Return a snapshot of the value, for assigning to a field or to an entry of `owner`."""
    is_copied = all(isinstance(part, View) for part in (value, *owner))
    return type(value).from_buffer_copy(value) if is_copied else value
