"""Infers what the index of each array stands for, from the way in which the game's code uses it.

An array may declare only its length. But if the file writes `game.wet[move.place]`, its cells are the places.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum

from balance_sim.kit.public.fields import Array, Players, Seat, Table
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import CARD, PILES, Shape

Axis = tuple[str, int]  # An axis is a field's name and the number of a bracket after it, from 0.
Kind = tuple[object, object, str]  # A kind holds the `kind`, the `cls` and the `table` of a shape.


class Indexes:
    def __init__(self, game: Definition) -> None:
        self._names = game.script.names
        self._players = {leaf.path for leaf in game.leaves if leaf.shape.kind is Players}
        self._tables = {name for name, field in game.settings.fields.items() if field.shape.kind is Table}
        self._fields: dict[str, set[Kind]] = defaultdict(set, seat={(Seat, None, "")})
        for name, shape in _declared(game):
            self._fields[name].add((shape.kind, shape.cls, shape.table))
        self._found: dict[Axis, set[Kind]] = defaultdict(set)
        for node in ast.walk(game.script.tree):
            if isinstance(node, ast.FunctionDef):
                self._read(node)

    def of(self, leaf: Leaf) -> list[Shape | None]:
        """Return the shape of each index in the leaf's path: a card, an enum, a seat, or else None."""
        shapes, name, depth = list[Shape | None](), "", 0
        for place, part in enumerate(leaf.path):
            if isinstance(part, str):
                name, depth = part, 0
                continue
            depth += leaf.path[:place] in self._players
            shapes.append(leaf.arrays[len(shapes)].index or _agreed(self._found[name, depth]))
            depth += 1
        return shapes

    def _read(self, function: ast.FunctionDef) -> None:
        nodes, variables = list(ast.walk(function)), defaultdict[str, set[Kind]](set)
        for node in nodes:
            match node:
                case ast.Assign(targets=[ast.Name(name)], value=value):
                    variables[name] |= self._kinds(value, {})
                case ast.For(ast.Name(name), source) | ast.comprehension(ast.Name(name), source):
                    variables[name] |= self._item_kinds(source)
                case ast.Subscript(ast.Attribute(attr=table), ast.Name(name)) if table in self._tables:
                    variables[name].add((CARD, None, table))
        for node in nodes:
            if isinstance(node, ast.Subscript):
                array, depth = node.value, 0
                while isinstance(array, ast.Subscript):
                    array, depth = array.value, depth + 1
                if isinstance(array, ast.Attribute):
                    self._found[array.attr, depth] |= self._kinds(node.slice, variables)

    def _kinds(self, value: ast.expr, variables: dict[str, set[Kind]]) -> set[Kind]:
        match value:
            case ast.Name(name):
                return variables.get(name, set())
            case ast.Attribute(ast.Name() as owner) if enum := self._enum(owner):
                return enum
            case ast.Attribute(attr=name) if len(self._fields[name]) == 1:
                return {kind for kind in self._fields[name] if kind[0] in (CARD, IntEnum, Seat)}
        return set()

    def _item_kinds(self, source: ast.expr) -> set[Kind]:
        if isinstance(source, ast.Attribute):
            return {(CARD, None, table) for kind, _, table in self._fields[source.attr] if kind in PILES}
        return self._enum(source) if isinstance(source, ast.Name) else set()

    def _enum(self, name: ast.Name) -> set[Kind]:
        found = self._names.get(name.id)
        return {(IntEnum, found, "")} if isinstance(found, type) and issubclass(found, IntEnum) else set()


def _declared(game: Definition) -> Iterator[tuple[str, Shape]]:
    """Yield the fields of a move, of the position and of the tables' rows."""
    yield from ((name, field.shape) for name, field in game.moves.details.items())
    for leaf in game.leaves:
        if isinstance(leaf.path[-1], str):
            yield leaf.path[-1], leaf.shape
    for setting in game.settings.fields.values():
        if setting.shape.kind is not Array and setting.shape.item:
            yield from ((name, field.shape) for name, field in setting.shape.item.fields.items())


def _agreed(kinds: set[Kind]) -> Shape | None:
    """Return the one shape that all uses of an index agree on, or None.

    Cards win over an enum, since a file may list a table's rows again as an enum, and rows have better names.
    """
    cards = {kind for kind in kinds if kind[0] == CARD}
    if cards and all(kind[0] is not Seat for kind in kinds):
        kinds = cards
    return Shape(*next(iter(kinds))) if len(kinds) == 1 else None
