"""Reads the annotations of a game's classes."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from typing import Annotated, Any, ClassVar, get_args, get_origin

from balance_sim.kit.public.cards import MAX_ROOM, Deck, Hand, Pile
from balance_sim.kit.public.effects import Effects
from balance_sim.kit.public.fields import NONE, Array, Dealt, Of, PerSeat, Players, Seat, Table
from balance_sim.kit.public.maps import Links
from balance_sim.kit.public.position import MAX_SIDES, Position
from balance_sim.kit.public.secrets import Secret, SeenBy
from balance_sim.kit.public.supply import Supply
from balance_sim.kit.reading.script import Script
from balance_sim.kit.reading.sizes import Sizes, TableSize

NO_DEFAULT = object()
TEXT_METHODS = ("__str__", "__repr__")
_NEEDS_A_LENGTH = "give the array its type and its length, as in Array[int, 6] or Array[int, Place]"
_INSTEAD = {
    list: "Use Array[int, 6] for a fixed length, or a Pile for cards",
    tuple: "Use Array[int, 2], or a field for each part",
    dict: "Use an Array, with an IntEnum for its places",
    set: "Use an Array[bool, 6], or a Pile for cards",
}


@dataclass(frozen=True)
class Shape:
    """The type of a field, as the kit understands it."""

    kind: Any  # The kind is `int`, `float`, `bool`, `str`, `IntEnum`, `CARD`, `OBJECT`, or a type of the kit.
    cls: Any = None  # An enum or an object has its class here.
    table: str = ""  # A card, a pile or a table has the table's name here.
    item: "Shape | None" = None  # An array, a list or a table has the shape of its entries here.
    length: int = 0  # An `Array` has its length here, and a pile its room if the file gives one.
    fields: "Mapping[str, Field]" = field(default_factory=dict)
    index: "Shape | None" = None  # An `Array` by row or by member has the shape of its index here.
    keys: tuple[str, ...] = ()  # Such an array has an id for each entry.
    is_dealt: bool = False  # The kit deals this card before `set_up`.
    is_secret: bool = False
    seen_by: SeenBy = SeenBy.OWNER  # This is for a hand or a secret.
    span: tuple[int, int] = (0, 0)  # A secret `int` has its lowest and highest values here.

    @property
    def blank(self) -> Any:
        """The starting value of a field that has no default."""
        if self.kind is IntEnum:
            return next(iter(self.cls))
        return NONE if self.kind in (Seat, CARD) else min(max(0, self.span[0]), self.span[1])


@dataclass(frozen=True)
class Field:
    shape: Shape
    default: Any
    line: int | None


CARD, OBJECT = "card", "object"
PILES = (Pile, Hand, Deck, Supply)
WHOLE = (int, bool, IntEnum, Seat, CARD)


class ShapeReader:
    def __init__(self, script: Script, settings: type, sizes: Sizes | None = None) -> None:
        self._script, self._open, self._settings, self._sizes = script, list[type](), settings, sizes or {}
        self.tables: dict[type, str] = {}  # This maps the class of a table's rows to the table's name.
        for name, hint, _, line in self._annotations(settings):
            kind, of = _parts(hint)
            if kind is Table:
                if not of or not script.is_own(of.item) or of.item in self.tables:
                    problem = "a table needs a class of its own for its rows, as in Table[Card]"
                    raise script.mistake(line, problem)
                self.tables[of.item] = name

    def _annotations(self, cls: type) -> Iterator[tuple[str, Any, Any, int | None]]:
        for owner in filter(self._script.is_own, reversed(cls.__mro__)):
            try:
                hints = inspect.get_annotations(owner, globals=self._script.names)
                hints = {name: self._evaluated(hint) for name, hint in hints.items()}
            except Exception as error:  # An annotation may be any expression, so it may raise anything.
                raise self._script.mistake(
                    self._script.line_of(owner.__name__), self._script.error_text(error)
                ) from None
            self._refuse_bare_numbers(owner, hints)
            defaults = getattr(owner, "_field_defaults", vars(owner))
            for name, hint in hints.items():
                if _parts(hint)[0] is not ClassVar:
                    yield (
                        name,
                        hint,
                        defaults.get(name, NO_DEFAULT),
                        self._script.line_of(owner.__name__, name),
                    )

    def _evaluated(self, hint: Any) -> Any:
        text = getattr(hint, "__forward_arg__", hint)
        return eval(text, self._script.names) if isinstance(text, str) else hint

    def _refuse_bare_numbers(self, cls: type, hints: Mapping[str, Any]) -> None:
        for name, value in vars(cls).items():
            if name not in hints and not name.startswith("_") and not hasattr(value, "__get__"):
                problem = f"give {name} its type, as in '{name}: int = 3'"
                raise self._script.mistake(self._script.line_of(cls.__name__, name), problem)

    def _refuse_special_methods(self, cls: type) -> None:
        for owner in filter(self._script.is_own, cls.__mro__):
            for name in vars(owner):
                is_special = name.startswith("__") and name not in TEXT_METHODS
                if is_special and name in self._script.calls.functions:
                    problem = f"the kit would never call {name}. Give it a plain name, and call that"
                    raise self._script.mistake(self._script.line_of(owner.__name__, name), problem)

    def object(self, cls: type) -> Shape:
        line = self._script.line_of(cls.__name__)
        if cls in self._open:
            raise self._script.mistake(line, f"{cls.__name__} cannot hold itself. Hold a Seat or a number")
        if any(isinstance(getattr(cls, name), type(_parts)) for name in ("__init__", "__eq__")):
            problem = "the kit makes these objects, so leave out __init__ and @dataclass. Use set_up"
            raise self._script.mistake(line, problem)
        self._refuse_special_methods(cls)
        self._open.append(cls)
        fields = {}
        for name, hint, default, line in self._annotations(cls):
            if issubclass(cls, Position) and (name in Position.__annotations__ or name in vars(Position)):
                raise self._script.mistake(line, f"every Position has '{name}' already, so leave it out")
            shape = self._effects(cls, name, line) if hint is Effects else self._shape(hint, line)
            fields[name] = Field(shape, default, line)
        self._open.pop()
        return Shape(OBJECT, cls, fields=fields)

    def _shape(self, hint: Any, line: int | None) -> Shape:
        kind, of = _parts(self._evaluated(hint))
        if kind in (int, float, bool, str, Seat, PerSeat):
            return Shape(kind)
        if kind is Supply:
            return Shape(kind, table=self._table_of(of, kind.__name__, line))
        if kind in PILES:
            return self._pile(kind, of, line)
        if kind is Secret:
            return self._secret(of, line)
        if kind is Dealt:
            return Shape(CARD, table=self._table_of(of, "Dealt", line), is_dealt=True)
        if kind is Table and of and of.item in self.tables:
            return Shape(Table, table=self.tables[of.item], item=self.object(of.item))
        if kind is Players and of:
            return Shape(Players, item=self._shape(of.item, line))
        if kind is Array:
            return self._array(of, line)
        if kind is Links or (kind is list and self._open[-1] in (self._settings, *self.tables)):
            return self._list(self._evaluated(hint), line)
        if kind in self.tables:
            return Shape(CARD, table=self.tables[kind])
        if inspect.isclass(kind) and issubclass(kind, Enum):
            if not issubclass(kind, IntEnum) or not len(kind):
                raise self._script.mistake(
                    line, f"make {kind.__name__} an IntEnum, with a number for each name"
                )
            return Shape(IntEnum, kind)
        if self._script.is_own(kind):
            return self.object(kind)
        usual = "It may hold a number, an IntEnum, a class of yours, or a type of the kit with its brackets"
        raise self._script.mistake(line, f"a field cannot have that type. {_INSTEAD.get(kind, usual)}")

    def _effects(self, cls: type, name: str, line: int | None) -> Shape:
        """The shape's length leaves room for each word's number, from 1."""
        declared = self._script.effects
        rows = declared.tables.get(self.tables.get(cls, ""))
        if not rows or name not in rows.columns:
            problem = "Effects is for a column: write 'effects: Effects' in the class of a Table's rows"
            raise self._script.mistake(line, problem)
        return Shape(Effects, table=rows.table, length=len(declared.words) + 1)

    def _pile(self, kind: type, of: Of | None, line: int | None) -> Shape:
        table, (sizes, seen_by) = self._table_of(of, kind.__name__, line), _without_seen_by(of)
        if seen_by != SeenBy.OWNER and kind is not Hand:
            raise self._script.mistake(line, "only a Hand or a Secret takes a SeenBy")
        if sizes[1:] or not all(type(size) is int and 1 <= size <= MAX_ROOM for size in sizes):
            problem = f"give its room as one number from 1 to {MAX_ROOM:,}, as in {kind.__name__}[Card, 10]"
            raise self._script.mistake(line, problem)
        return Shape(kind, table=table, length=sizes[0] if sizes else 0, seen_by=seen_by)

    def _secret(self, of: Of | None, line: int | None) -> Shape:
        shape, (span, seen_by) = self._shape(of.item, line) if of else Shape(str), _without_seen_by(of)
        if shape.kind not in WHOLE or shape.is_secret:
            problem = (
                "a Secret holds one int, bool, Seat, IntEnum or card. "
                "For several, write Array[Secret[int, 1, 6], 5], or use a Hand"
            )
            raise self._script.mistake(line, problem)
        is_span = [type(end) for end in span] == [int, int] and 0 <= span[1] - span[0] < MAX_SIDES
        if not (is_span and max(map(abs, span)) <= MAX_SIDES if shape.kind is int else not span):
            problem = (
                "give a secret int, and no other secret, its lowest and highest values: Secret[int, 0, 20]"
            )
            raise self._script.mistake(line, problem)
        return replace(shape, is_secret=True, seen_by=seen_by, span=span or (0, 0))

    def _array(self, of: Of | None, line: int | None) -> Shape:
        if not of or not of.sizes:
            raise self._script.mistake(line, _NEEDS_A_LENGTH)
        shape = self._shape(of.item, line)
        for size in map(self._evaluated, reversed(of.sizes)):
            if isinstance(size, int) and size > 0:
                shape = Shape(Array, item=shape, length=size)
            else:
                index, keys = self._index(size, line)
                shape = Shape(Array, item=shape, length=len(keys), index=index, keys=keys)
        return shape

    def _index(self, cls: Any, line: int | None) -> tuple[Shape, tuple[str, ...]]:
        if inspect.isclass(cls) and cls in self.tables:
            if self._open[-1] in (self._settings, *self.tables):
                problem = (
                    f"the pack has no array by {cls.__name__}. Give {cls.__name__} a column, or use a list"
                )
                raise self._script.mistake(line, problem)
            return Shape(CARD, table=self.tables[cls]), self._sizes.get(self.tables[cls], TableSize()).ids
        if not inspect.isclass(cls) or not issubclass(cls, IntEnum):
            raise self._script.mistake(line, _NEEDS_A_LENGTH)
        members = sorted(member for member in cls if member != NONE)
        if not members or members != list(range(len(members))):
            problem = (
                f"an array by {cls.__name__} needs its members numbered 0, 1, 2 and so on, as with start=0"
            )
            raise self._script.mistake(line, problem)
        return Shape(IntEnum, cls), tuple(member.name.lower() for member in members)

    def _list(self, hint: Any, line: int | None) -> Shape:
        table = self.tables.get(self._open[-1], "")
        if hint is Links:
            if not table:
                raise self._script.mistake(
                    line, "Links is for a column: write it in the class of a Table's rows"
                )
            return Shape(Links, item=Shape(CARD, table=table))
        item = self._shape(get_args(hint)[0], line) if get_args(hint) else None
        if not item or item.kind not in (int, float, IntEnum, CARD):
            raise self._script.mistake(
                line, "a list holds numbers, an enum's members or cards, as in list[Card]"
            )
        return Shape(list, item=item)

    def _table_of(self, of: Of | None, name: str, line: int | None) -> str:
        row = self._evaluated(of.item) if of else None
        if row not in self.tables:
            problem = f"say which cards it holds, as in {name}[Card], with 'cards: Table[Card]' in Settings"
            raise self._script.mistake(line, problem)
        return self.tables[row]


def _without_seen_by(of: Of | None) -> tuple[Any, SeenBy]:
    sizes = of.sizes if of else ()
    return (sizes[:-1], sizes[-1]) if sizes and isinstance(sizes[-1], SeenBy) else (sizes, SeenBy.OWNER)


def _parts(hint: Any) -> tuple[Any, Of | None]:
    if get_origin(hint) is Annotated and isinstance(get_args(hint)[1], Of):
        return get_args(hint)[0], get_args(hint)[1]
    return get_origin(hint) or hint, None
