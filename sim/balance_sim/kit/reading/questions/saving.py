"""Saves and restores a variable in plain Python. `running/saving.py` writes the same words when compiled.

A value is its words and then a tag. So a waiting position can pass between the two forms of the rules.
"""

import ctypes
import struct
import zlib
from collections.abc import Iterator, Mapping
from enum import EnumType, IntEnum
from functools import cache, partial
from numbers import Integral, Real
from typing import Any

from balance_sim.kit.reading.questions.stack import pop, push
from balance_sim.kit.reading.views import View, fitting

_KIND_BITS = 8


class Kind(IntEnum):
    NOTHING = 0
    WHOLE = 1
    FLAG = 2
    REAL = 3
    RANGE = 4
    TUPLE = 5  # The entries come first, and then their count. A list is saved in the same way.
    LIST = 6
    IN_POSITION = 7  # An object is saved as its offset.
    IN_PACK = 8


def tag_of(kind: Kind, cls: Any = None) -> int:
    """The tag of a named tuple or an object also tells its class."""
    cls = getattr(cls, "largest__", None) or cls  # Compiled code has one type for piles of every size.
    size = ctypes.sizeof(cls) if kind >= Kind.IN_POSITION else 0
    return kind | (zlib.crc32(f"{cls.__name__} {size}".encode()) if cls else 0) << _KIND_BITS


def cannot_wait(what: object) -> str:
    return f"a variable that holds {what} cannot wait for an answer. Work it out again after the question"


def save(game: Any, pack: Any, value: Any) -> None:
    words: list[int]
    if isinstance(value, View):
        words = place_of(value, game, pack)
    elif isinstance(value, list | tuple):
        for entry in value:
            save(game, pack, entry)
        kind = Kind.LIST if isinstance(value, list) else Kind.TUPLE
        words = [len(value), tag_of(kind, type(value) if hasattr(value, "_fields") else None)]
    elif isinstance(value, range):
        words = [value.start, value.stop, value.step, Kind.RANGE]
    elif isinstance(value, Integral):
        words = [fitting(int(value)), Kind.FLAG if isinstance(value, bool) else Kind.WHOLE]
    elif isinstance(value, Real):
        words = [*struct.unpack("q", struct.pack("d", value)), Kind.REAL]
    elif value is None:
        words = [Kind.NOTHING]
    else:
        raise TypeError(cannot_wait(f"a {type(value).__name__}"))
    for word in words:
        push(game.asked__, word)


def place_of(value: Any, game: Any, pack: Any) -> list[int]:
    for kind, whole in ((Kind.IN_POSITION, game), (Kind.IN_PACK, pack)):
        if 0 <= (offset := ctypes.addressof(value) - ctypes.addressof(whole)) < ctypes.sizeof(whole):
            return [offset, tag_of(kind, type(value))]
    raise TypeError(cannot_wait("a copy of an object"))


def restored(names: Mapping[str, Any], game: Any, pack: Any, _: Any = None) -> Any:
    """Return the value that was saved last. `names` are those of the game's file."""
    tag, take = pop(game.asked__), partial(pop, game.asked__)
    match kind := Kind(tag & (1 << _KIND_BITS) - 1):
        case Kind.NOTHING:
            return None
        case Kind.WHOLE | Kind.FLAG:
            return take() if kind is Kind.WHOLE else bool(take())
        case Kind.REAL:
            return struct.unpack("d", struct.pack("q", take()))[0]
        case Kind.RANGE:
            return range(*[take(), take(), take()][::-1])
        case Kind.TUPLE | Kind.LIST:
            entries = [restored(names, game, pack) for _ in range(take())][::-1]
            if tag == kind:
                return entries if kind is Kind.LIST else tuple(entries)
            classes = (cls for cls in names.values() if isinstance(cls, type) and issubclass(cls, tuple))
            return next(cls for cls in classes if tag_of(kind, cls) == tag)(*entries)
    whole, offset = game if kind is Kind.IN_POSITION else pack, take()
    return _class_at(whole.__class__, offset, tag).from_address(ctypes.addressof(whole) + offset)


@cache
def _class_at(whole: Any, offset: int, tag: int) -> Any:
    kind = Kind(tag & (1 << _KIND_BITS) - 1)
    return next(cls for cls in _holders(whole, offset) if tag_of(kind, cls) == tag)


def _holders(cls: Any, offset: int) -> Iterator[Any]:
    """Yield the type, and each type within it that holds the byte at that offset."""
    yield cls
    if issubclass(cls, ctypes.Array):
        yield from _holders(cls._type_, offset % ctypes.sizeof(cls._type_))
    for name, inner in getattr(cls, "_fields_", ()):
        if 0 <= (within := offset - getattr(cls, name).offset) < ctypes.sizeof(inner):
            yield from _holders(inner, within)


def _bound(value: Any, is_bound: bool) -> Any:
    if not is_bound:
        raise UnboundLocalError("this reads a variable that has not been given a value")
    return value


def _entry(items: Any, place: int) -> Any:
    return (list(items) if isinstance(items, EnumType) else items)[place]


def helpers(names: Mapping[str, Any]) -> dict[str, Any]:
    """Return the uncompiled forms of the functions whose work depends on the type of a value."""
    return {
        "save__": save,
        "restored__": partial(restored, names),
        "bound__": _bound,
        "present__": lambda value: value,
        "entry__": _entry,
        "first_of__": lambda option: option[0] if isinstance(option, tuple) else option,
        "move_or__": lambda option, move: option if isinstance(option, tuple) else move,
        "like_option__": lambda option, move: move if isinstance(option, tuple) else move[0],
    }
