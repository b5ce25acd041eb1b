"""Structured records, declared once as annotated classes, and the fields that all games' records share.

The class is what mypy checks a kernel against; the dtype derived from it is what NumPy and Numba hold.
"""

import ctypes
import mmap
from collections.abc import Callable, Iterable
from functools import cache
from operator import itemgetter
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# These types are only for long lists of small numbers, since arithmetic on narrow integers overflows
# differently in compiled code and in plain Python.
Tiny = Annotated[int, np.int8]
Byte = Annotated[int, np.uint8]
Small = Annotated[int, np.int16]
Medium = Annotated[int, np.int32]
Single = Annotated[float, np.float32]

# Records of this many bytes are mapped lazily. A workspace or a user's game is that large, and little of
# either is used.
_LARGE = 1 << 20
_C_DATA = (ctypes.Structure, ctypes.Array)
_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_, np.uint64: np.uint64}
# The compiler has yet to register these readers.
unregistered_readers: list[tuple[Callable[..., Any], type]] = []
unregistered_pointers: list[tuple[Callable[..., Any], type]] = []


# Shared code reads these protocols' fields from any game's records. Each game declares them among its own.
class GameRecord(Protocol):
    """All that a strategy sees of a game in progress."""

    seat: int  # This is the seat to move, counted from 0.
    round_number: int


class StateRecord(Protocol):
    """A game in progress, with what is hidden from the seat to move."""

    @property
    def game(self) -> GameRecord: ...


class PackRecord(Protocol):
    """The pack and the game's options, as the kernels read them."""

    players: int


class SeatRecord(Protocol):
    """How one seat fared in a finished game."""

    win_share: float


class Array(Protocol[T]):
    """A field of fixed length: `dna: Annotated[Array[int], 6]`."""

    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...
    def __len__(self) -> int: ...


class Items(Protocol[T_co]):
    """An array of records as shared code reads it, where each game has its own kind of record."""

    def __getitem__(self, index: int) -> T_co: ...
    def __len__(self) -> int: ...


@cache
def dtype_of(record: type) -> np.dtype[Any]:
    fields = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        if get_origin(hint) is ClassVar or name.startswith("__"):
            continue
        if hasattr(np.record, name) or hasattr(np.recarray, name):
            raise TypeError(f"{record.__name__}.{name} would read NumPy's own '{name}' when not compiled")
        fields.append((name, _field_dtype(hint)))
    return np.dtype(fields, align=True, metadata={"name": record.__name__})


def _field_dtype(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is not Annotated:
        return np.dtype(_SCALARS[hint]) if hint in _SCALARS else dtype_of(hint)
    base, detail = get_args(hint)[:2]
    if get_origin(base) is Array:
        return np.dtype((_field_dtype(get_args(base)[0]), (detail,)))
    return np.dtype(detail) if isinstance(detail, type) else _field_dtype(base)


def _with_attributes(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """A copy of a dtype with a property for each field. NumPy's own `record` takes five times as long."""
    if dtype.subdtype:
        return np.dtype((_with_attributes(dtype.base), dtype.shape))
    if not dtype.fields:
        return dtype
    properties = {name: _field_property(name) for name in dtype.fields}
    scalar = type("record", (np.void,), {"__slots__": (), **properties})
    # The offsets are spelt out, since a nested record with a class of its own forgets its alignment.
    layout: Any = {
        "names": list(dtype.fields),
        "formats": [_with_attributes(at[0]) for at in dtype.fields.values()],
        "offsets": [at[1] for at in dtype.fields.values()],
        "itemsize": dtype.itemsize,
    }
    return np.dtype((scalar, np.dtype(layout)))


def _field_property(name: str) -> property:
    def write(record: np.void, value: Any) -> None:
        record[name] = value

    return property(itemgetter(name), write)


@cache
def _record_dtype(record: type) -> np.dtype[Any]:
    return _with_attributes(dtype_of(record))


def new_records(record: type, count: int) -> NDArray[Any]:
    """Zeroed records whose fields read as attributes, as they do in compiled code."""
    dtype = _record_dtype(record)
    if count * dtype.itemsize < _LARGE:
        return np.zeros(count, dtype)
    # Fresh pages cost nothing until they are touched, and are aligned for vector code.
    return np.frombuffer(mmap.mmap(-1, count * dtype.itemsize, access=mmap.ACCESS_COPY), dtype)


def new_record(record: type[T]) -> T:
    return cast(T, new_records(record, 1)[0])


def new_structure(record: type[T]) -> T:
    """A zeroed record as a C structure, whose fields plain Python reads and writes ten times as fast."""
    structure = _structure_for(cast(type, record))
    if (size := ctypes.sizeof(structure)) < _LARGE:
        return cast(T, structure())
    return cast(T, structure.from_buffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY)))


def as_structure(record: T) -> T:
    """A copy of a record, as a C structure."""
    return cast(T, _structure_of(cast(np.record, record).dtype).from_buffer_copy(cast(bytes, record)))


def as_record(record: type[T], structure: T) -> T:
    """A structure's own bytes, as compiled code takes them."""
    return cast(T, np.frombuffer(cast(bytes, structure), _record_dtype(cast(type, record)))[0])


@cache
def _structure_of(dtype: np.dtype[Any]) -> Any:
    return np.ctypeslib.as_ctypes_type(dtype)


@cache
def _structure_for(record: type) -> Any:
    return _structure_of(dtype_of(record))


def copy_record(target: T, source: T) -> None:
    """Overwrite a record, or an array field, with another. Compiled, this is one `memcpy`."""
    if isinstance(target, _C_DATA):
        ctypes.memmove(ctypes.byref(target), bytes(cast(bytes, source)), ctypes.sizeof(target))
        return
    if isinstance(target, np.ndarray):
        target[...] = source
        return
    for name in cast(np.record, target).dtype.names or ():
        cast(np.record, target)[name] = cast(np.record, source)[name]


def same_record(one: T, other: T) -> bool:
    """Whether two records hold the same. Compiled, this is one `memcmp`."""
    return bytes(one) == bytes(cast(bytes, other)) if isinstance(one, _C_DATA) else bool(one == other)


def copy_start(target: object, source: object, size: int) -> None:
    """Overwrite a record's first bytes with another's."""
    ctypes.memmove(address_of(target), address_of(source), int(size))


def address_of(record: object) -> int:
    if isinstance(record, _C_DATA):
        return ctypes.addressof(record)
    return int(np.frombuffer(cast(bytes, record), np.uint8).ctypes.data)


def reader_of(record: type[T]) -> Callable[[object, int], T]:
    """A kernel that gives the record of this class which lies so many bytes into another."""

    def read(within: object, offset: int) -> T:
        if isinstance(within, _C_DATA):
            return cast(
                T, _structure_for(cast(type, record)).from_address(ctypes.addressof(within) + int(offset))
            )
        dtype = _record_dtype(cast(type, record))
        memory = (ctypes.c_char * dtype.itemsize).from_address(address_of(within) + int(offset))
        return cast(T, np.frombuffer(memoryview(memory), dtype)[0])

    unregistered_readers.append((read, record))
    return read


def pointer_to(record: type[T]) -> Callable[[int], T]:
    """A kernel that gives the record of this class at an address. Whoever made the record must keep it."""

    def read(address: int) -> T:
        dtype = _record_dtype(cast(type, record))
        memory = (ctypes.c_char * dtype.itemsize).from_address(int(address))
        return cast(T, np.frombuffer(memoryview(memory), dtype)[0])

    unregistered_pointers.append((read, record))
    return read


def clear_record(target: object) -> None:
    """Set a record, or an array field, to zero. Compiled, this is one `memset`."""
    if isinstance(target, _C_DATA):
        ctypes.memset(ctypes.byref(target), 0, ctypes.sizeof(target))
        return
    record = cast(np.record, target)
    copy_record(record, np.zeros(1, record.dtype)[0])


def fill(array: Array[Any], values: Iterable[Any]) -> None:
    """Write values into the start of an array field. Kernels cannot call this."""
    for index, value in enumerate(values):
        array[index] = value
