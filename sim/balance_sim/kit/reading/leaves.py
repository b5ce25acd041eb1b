"""Lists every number and pile in a position, with its place in memory."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from balance_sim.kit.public.cards import Deck, Hand, Pile
from balance_sim.kit.public.fields import NONE, Array, PerSeat, Players, Table
from balance_sim.kit.public.journal import Place
from balance_sim.kit.public.secrets import SeenBy
from balance_sim.kit.public.supply import Supply
from balance_sim.kit.reading.script import Script
from balance_sim.kit.reading.shapes import CARD, NO_DEFAULT, OBJECT, PILES, Shape
from balance_sim.kit.reading.structs import allowed_in, kit_struct
from balance_sim.kit.reading.views import MAX_INT, MIN_INT

# A path holds the names of fields and the indexes in arrays. It leaves the seat out.
Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Leaf:
    path: Path
    shape: Shape
    struct: Any
    offset: int = 0
    seat: int = NONE  # This seat owns the leaf. A shared leaf has NONE.
    stride: int = 0  # The same leaf of the next seat is this many bytes further on.
    default: Any = NO_DEFAULT
    line: int | None = None
    arrays: tuple[Shape, ...] = ()  # Each index in the path belongs to one of these.

    @property
    def name(self) -> str:
        return "".join(f"[{key}]" if is_index else f".{key}" for key, is_index in self.keys)[1:]

    @property
    def starts_by_id(self) -> bool:
        """Whether the starting value is a card's id, which each pack must have."""
        return self.shape.kind == CARD and isinstance(self.default, str)

    @property
    def keys(self) -> list[tuple[str | int, bool]]:
        """The path, with an id for each index that has one, and whether each part is an index."""
        arrays = iter(self.arrays)
        return [
            (part, False)
            if isinstance(part, str)
            else ((keys[part] if (keys := next(arrays).keys) else part), True)
            for part in self.path
        ]

    def value_in(self, position: Any) -> Any:
        """Return the leaf's value, which is a number or a list of cards."""
        found = self.struct.from_buffer(position, self.offset)
        if self.shape.kind is Supply:
            return [card for card in found for _ in range(found.counts[card])]
        return found.cells[: found.length] if self.shape.kind in PILES else found.value

    @property
    def field(self) -> str:
        """The name of the innermost field."""
        return next(part for part in reversed(self.path) if isinstance(part, str))

    @property
    def is_hidden(self) -> bool:
        """Whether some seat may be unable to see it."""
        return self.shape.kind in (Deck, Hand) or self.shape.is_secret

    @property
    def start(self) -> int:
        """The offset of its `Place`. A secret's own offset is that of its value."""
        return self.offset - ctypes.sizeof(kit_struct(Place)) * self.shape.is_secret


def leaves_of(script: Script, leaf: Leaf) -> Iterator[Leaf]:
    """Yield the leaves within a field. The length of a `Players` is a leaf too, whose kind is `Players`."""
    kind = leaf.shape.kind
    _check(script, leaf)
    if kind == OBJECT:
        structs = dict(leaf.struct._fields_)
        for name, field in leaf.shape.fields.items():
            offset = leaf.offset + getattr(getattr(leaf.struct, name, None), "offset", 0)
            inner = replace(leaf, path=(*leaf.path, name), shape=field.shape, offset=offset, line=field.line)
            yield from leaves_of(script, replace(inner, struct=structs.get(name), default=field.default))
    elif kind is Array or kind is Players:
        yield from _within_list(script, leaf)
    elif leaf.shape.is_secret:
        value = ctypes.c_bool if kind is bool else ctypes.c_int64
        yield replace(leaf, struct=value, offset=leaf.offset + leaf.struct.value.offset)
    else:
        yield leaf
    if kind is Deck:
        shape, offset = replace(leaf.shape, kind=Pile), leaf.offset + leaf.struct.discards.offset
        struct = dict(leaf.struct._fields_)["discards"]
        yield replace(leaf, path=(*leaf.path, "discards"), shape=shape, struct=struct, offset=offset)


def _within_list(script: Script, leaf: Leaf) -> Iterator[Leaf]:
    is_array = leaf.shape.kind is Array
    cells = leaf.struct if is_array else dict(leaf.struct._fields_)["cells"]
    first, size = leaf.offset + (0 if is_array else leaf.struct.cells.offset), ctypes.sizeof(cells._type_)
    if leaf.shape.index and leaf.shape.index.kind == CARD and isinstance(leaf.default, list | tuple):
        raise script.mistake(leaf.line, "give one starting value, or fill the array from a column in set_up")
    defaults = leaf.default if isinstance(leaf.default, list | tuple) else [leaf.default] * cells._length_
    if len(defaults) != cells._length_:
        raise script.mistake(leaf.line, f"give one starting value, or {cells._length_} of them")
    if not is_array:
        yield replace(leaf, struct=ctypes.c_int64)
    for place, default in enumerate(defaults):
        item = replace(leaf, shape=leaf.shape.item or Shape(int), struct=cells._type_, default=default)
        item = (
            replace(item, path=(*leaf.path, place), arrays=(*leaf.arrays, leaf.shape))
            if is_array
            else replace(item, seat=place, stride=size)
        )
        yield from leaves_of(script, replace(item, offset=first + place * size))


def _check(script: Script, leaf: Leaf) -> None:
    kind, problem = leaf.shape.kind, ""
    if kind is str:
        problem = "a position holds no text. Use an IntEnum"
    elif kind in (Table, PerSeat):
        problem = f"a {kind.__name__} belongs in Settings. For a number for each seat, use Players[int]"
    elif kind is Hand and leaf.seat == NONE:
        problem = "a Hand needs an owner, so put it in the class of Players[...]. Nobody sees into a Deck"
    elif leaf.shape.seen_by != SeenBy.OWNER and leaf.seat == NONE:
        problem = "a SeenBy needs an owner, so put the field in the class of Players[...]"
    elif leaf.shape.seen_by == SeenBy.SIDE and "side" not in script.names:
        problem = "SeenBy.SIDE needs the sides, so add 'def side(game, pack, seat)'"
    elif kind is Players and leaf.seat != NONE:
        problem = "Players cannot be within Players. Use Array[int, 8]"
    elif leaf.default is not NO_DEFAULT and kind not in (Array, Players) and not leaf.starts_by_id:
        fits = isinstance(leaf.default, int | float if kind is float else int)
        if fits and kind is not float:
            allowed = allowed_in(leaf.shape, may_be_none=True)
            fits = leaf.default in allowed.values if allowed else MIN_INT <= leaf.default <= MAX_INT
        if fits and kind is int and leaf.shape.is_secret:
            fits = leaf.default == NONE or leaf.shape.span[0] <= leaf.default <= leaf.shape.span[1]
        if not fits or kind in (OBJECT, *PILES):
            problem = "that cannot be its starting value. Leave it out, and fill the field in set_up"
    if problem:
        raise script.mistake(leaf.line, problem)
