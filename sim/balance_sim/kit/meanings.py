"""Infers whether a number in a game's code stands for a seat, a card or an enum's member.

All three are plain numbers in play. A value is known by where it comes from; failing that, by what it is used
for; and failing that, by its name. Like the other analyses, this one follows variables by name alone.
"""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from typing import Any

from balance_sim.kit.public.fields import Array, PerSeat, Players, Seat, Table
from balance_sim.kit.public.maps import Links
from balance_sim.kit.reading.calls import Calls, last_name
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.flows import FIELD, RETURNED, Flows, Holder
from balance_sim.kit.reading.sayings import read_sayings
from balance_sim.kit.reading.shapes import CARD, OBJECT, PILES, Shape, ShapeReader
from balance_sim.packs.tables.values import normalize

Shapes = list[Shape]

_SEAT = Shape(Seat)
_NAMED = (Seat, CARD, IntEnum)
_SEAT_NAMES = ("seat", "me", "rival", "winner")
_KEEP_THEIR_ITEMS = ("min", "max", "sorted", "reversed", "list", "set", "tuple", "next", "int")
_GIVE_A_CARD, _TAKE_A_CARD = ("draw", "pop", "top"), ("add", "add_under", "remove", "count", "discard")


class Meanings:
    """`tree` is the file as it was written, with its sayings read. Ask only about that tree's nodes."""

    def __init__(self, game: Definition) -> None:
        self._game, self.tree = game, ast.parse(game.script.code)
        self.sayings = read_sayings(self.tree)
        calls = Calls(self.tree)
        calls.rules = [function for named in calls.functions.values() for function in named]
        self._flows = Flows(self.tree, calls)
        self._position = ShapeReader(game.script, game.settings.cls).object(game.script.names["Game"])
        self._move = Shape(OBJECT, game.moves.cls, fields=game.moves.details)
        self._move = game.moves.details["kind"].shape if game.moves.is_enum else self._move
        self._pack = Shape(OBJECT, fields={**game.settings.fields, **game.options.fields})
        self._sources, self._uses = defaultdict[Holder, Shapes](list), defaultdict[Holder, Shapes](list)
        self._nodes = list(ast.walk(self.tree))
        self._links = [*self._flows.all]
        for holder, shape in self._declared(calls.rules):
            _add(self._sources[holder], [shape])
        self._spread()
        for node in self._nodes:
            if isinstance(node, ast.Name) and not self._held(self._flows.holder(node)):
                _add(self._sources[self._flows.holder(node)], self._by_name(node.id))
        self._spread()

    def of(self, node: ast.expr) -> Shapes:
        """Return each named thing that the value, or an entry of it, may stand for. A number has none."""
        shapes = (shape for shape in map(_innermost, self._shapes(node)) if shape.kind in _NAMED)
        # Whether a value is secret or dealt makes no difference to its name.
        return _add([], (Shape(shape.kind, shape.cls, shape.table) for shape in shapes))

    def of_variable(self, function: str, name: str) -> Shape:
        """Return what a variable or its entries stand for. Unless that is one named thing, it is a number."""
        shapes = map(_innermost, self._held((function, name)) or self._by_name(name))
        named = _add(
            [], (Shape(shape.kind, shape.cls, shape.table) for shape in shapes if shape.kind in _NAMED)
        )
        return named[0] if len(named) == 1 else Shape(int)

    def type_called(self, name: str) -> Shapes:
        """Return the shape that a type's name stands for: `Seat`, an enum, or the class of a table's rows."""
        cls = self._game.script.names.get(name)
        if name == Seat.__name__:
            return [_SEAT]
        if inspect.isclass(cls) and issubclass(cls, IntEnum):
            return [Shape(IntEnum, cls)]
        tables = (field.shape for field in self._game.settings.fields.values() if field.shape.kind is Table)
        return [Shape(CARD, table=table.table) for table in tables if table.item and table.item.cls is cls]

    def _by_name(self, name: str) -> Shapes:
        last = name.rpartition("_")[2]
        if last in _SEAT_NAMES:
            return [_SEAT]
        classes = (cls for cls in self._game.script.names if cls != name and normalize(cls) == last)
        return [shape for cls in classes for shape in self.type_called(cls)]

    def _declared(self, functions: Iterable[ast.FunctionDef]) -> Iterator[tuple[Holder, Shape]]:
        usual = {"game": self._position, "pack": self._pack, "move": self._move, "seat": _SEAT}
        yield (FIELD, "seat"), _SEAT
        for root in (self._position, self._pack, self._move):
            yield from (((FIELD, name), shape) for name, shape in _fields_within(root))
        for function in functions:
            hints = {argument.arg: argument.annotation for argument in function.args.args}
            for name, hint in (hints | {RETURNED: function.returns}).items():
                shapes = self.type_called(last_name(hint)) if hint else [usual[name]] if name in usual else []
                yield from (((function.name, name), shape) for shape in shapes)

    def _spread(self) -> None:
        """Carry sources forwards and uses backwards, until nothing more is learnt."""
        known = -1
        while known != (known := self._count()):
            settled = -1
            while settled != (settled := self._count()):
                for holder, value in [*self._links, *self._counters()]:
                    if not (holder[0] == FIELD and self._is_declared(holder)):
                        _add(self._sources[holder], self._shapes(value))
            for value, shapes in list(self._usage()):
                if isinstance(value, ast.Name | ast.Attribute):
                    _add(self._uses[self._flows.holder(value)], (s for s in shapes if s.kind in _NAMED))

    def _count(self) -> int:
        return sum(map(len, [*self._sources.values(), *self._uses.values()]))

    def _is_declared(self, holder: Holder) -> bool:
        """A field that is declared as a plain int may still be given seats or cards."""
        return any(_innermost(shape).kind is not int for shape in self._sources[holder])

    def _counters(self) -> Iterator[tuple[Holder, ast.expr]]:
        for node in self._nodes:
            match getattr(node, "target", None), getattr(node, "iter", None):
                case ast.Tuple([counter, _]), ast.Call(ast.Name("enumerate"), [items]):
                    count = ast.Call(ast.Name("len"), [items], [])
                    yield self._flows.holder(counter), ast.Call(ast.Name("range"), [count], [])

    def _usage(self) -> Iterator[tuple[ast.expr, Shapes]]:
        for holder, value in self._links:
            yield value, self._sources[holder] if holder[0] == FIELD else self._uses[holder]
        for node in self._nodes:
            match node:
                case ast.Subscript(items, index):
                    yield index, self._indexes(items)
                case ast.Call(ast.Attribute(pile, method), [card]) if method in _TAKE_A_CARD:
                    yield card, [_entry(shape) for shape in self._shapes(pile) if shape.kind in PILES]
                case ast.Call(ast.Attribute(attr="ask"), [seat, *_]):
                    yield seat, [_SEAT]
                case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [right]):
                    yield from ((left, self._shapes(right)), (right, self._shapes(left)))

    def _held(self, holder: Holder) -> Shapes:
        sources = [shape for shape in self._sources[holder] if shape.kind is not int]
        return sources or self._uses[holder]

    def _indexes(self, items: ast.expr) -> Shapes:
        shapes = self._shapes(items)
        cards = [Shape(CARD, table=shape.table) for shape in shapes if shape.kind is Table]
        return (
            cards
            + [shape.index for shape in shapes if shape.index]
            + [_SEAT for shape in shapes if shape.kind in (Players, PerSeat)]
        )

    def _below(self, count: ast.expr) -> Shapes:
        """Return what the numbers below a count stand for, as those below `pack.players` are seats."""
        match count:
            case ast.Attribute(attr="players"):
                return [_SEAT]
            case ast.Call(ast.Name("len"), [ast.Name(name)]) if self.type_called(name):
                return self.type_called(name)
            case ast.Call(ast.Name("len"), [items]):
                return self._indexes(items)
        return []

    def _shapes(self, node: ast.expr) -> Shapes:
        match node:
            case ast.Name(name):
                enums = [shape for shape in self.type_called(name) if shape.kind is IntEnum]
                return enums or self._held(self._flows.holder(node))
            case ast.Attribute():
                return self._field(node)
            case ast.Subscript(items, index):
                shapes = self._shapes(items)
                return shapes if isinstance(index, ast.Slice) else list(map(_entry, shapes))
            case ast.Call():
                return self._returned(node)
            case ast.IfExp(_, first, second):
                return self._shapes(first) + self._shapes(second)
            case ast.List(items) | ast.Set(items):
                return [shape for item in items for shape in self._shapes(item)]
            case ast.Tuple([first, *others]):
                shapes = self._shapes(first)
                return shapes if all(self._shapes(other) == shapes for other in others) else []
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item) | ast.Lambda(_, item):
                return self._shapes(item)
            case ast.NamedExpr(_, value):
                return self._shapes(value)
            case ast.BinOp(_, ast.Mod(), count):
                return self._below(count)
            case ast.BinOp(ast.Constant(1), ast.Sub(), other) if self._shapes(other) == [_SEAT]:
                return [_SEAT]
        return []

    def _field(self, node: ast.Attribute) -> Shapes:
        found = []
        for owner in self._shapes(node.value):
            if node.attr in owner.fields:
                found.append(owner.fields[node.attr].shape)
            elif owner.kind is IntEnum:
                found.append(owner)
            elif owner.kind is Table:
                found.append(Shape(CARD, table=owner.table))
            elif owner.kind in PILES:
                found.append(owner)
        if not found:
            is_count = node.attr == "players" and self._pack in self._shapes(node.value)
            return [] if is_count else self._held((FIELD, node.attr)) or self._held((node.attr, RETURNED))
        if all(_innermost(shape).kind is int for shape in found):
            return [*found, *(shape for shape in self._held((FIELD, node.attr)) if self._is_lone(node.attr))]
        return found

    def _is_lone(self, field: str) -> bool:
        roots = self._position, self._pack, self._move
        return sum(name == field for root in roots for name, _ in _fields_within(root)) == 1

    def _returned(self, call: ast.Call) -> Shapes:
        name = last_name(call)
        if name in self._flows.calls.functions:
            return self._held((name, RETURNED))
        if name == "Move":
            return [self._move]
        if name == "range":
            return self._below(call.args[-1]) if len(call.args) == 1 else []
        if name in ("min", "max", "next") and len(call.args) == 1:
            return list(map(_entry, self._shapes(call.args[0])))
        if name in _KEEP_THEIR_ITEMS:
            return [shape for argument in call.args for shape in self._shapes(argument)]
        if name in ("ask", "ask_all"):
            return self._answer(call)
        if isinstance(call.func, ast.Attribute):
            if name in _GIVE_A_CARD:
                return list(map(_entry, self._shapes(call.func.value)))
            return [_SEAT] if _gives_seats(getattr(self._position.cls, name, None)) else []
        return self.type_called(name)

    def _answer(self, question: ast.Call) -> Shapes:
        """An answer is a value of the detail that the question names, or else one of its options."""
        details, given = self._game.moves.details, question.args[last_name(question) == "ask" :]
        named = {keyword.arg: keyword.value for keyword in question.keywords if keyword.arg in details}
        detail = next(iter(named), None) or (list(details)[-1] if given[1:] else None)
        if detail and details[detail].shape.kind is not int:
            return [details[detail].shape]
        return [
            _entry(shape) for options in [*given, *named.values()][-1:] for shape in self._shapes(options)
        ]


meanings_of = cache(Meanings)


def _gives_seats(method: Any) -> bool:
    return Seat.__name__ in str(getattr(method, "__annotations__", {}).get("return"))


def _add(known: Shapes, shapes: Iterable[Shape]) -> Shapes:
    for shape in list(shapes):
        if shape not in known:
            known.append(shape)
    return known


def _entry(shape: Shape) -> Shape:
    """A list that the code makes has the shape of its entries, so an entry of anything else is itself."""
    return Shape(CARD, table=shape.table) if shape.kind in PILES else shape.item or shape


def _innermost(shape: Shape) -> Shape:
    return _innermost(_entry(shape)) if shape.kind in (Array, Players, list, Links, *PILES) else shape


def _fields_within(shape: Shape) -> Iterator[tuple[str, Shape]]:
    for name, field in shape.fields.items():
        yield name, field.shape
        yield from _fields_within(field.shape)
    if shape.item:
        yield from _fields_within(shape.item)
