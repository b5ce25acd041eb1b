"""Finds what kind of value a function of the file returns, so that reports can name its values."""

import ast
from enum import IntEnum
from typing import Any

from balance_sim.kit.public.fields import Seat
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.shapes import CARD, Shape


def returned_by(game: Definition, name: str) -> Shape:
    """The shape of a function's value, from its annotation, or else from its `return` statements."""
    script = game.script
    hint = script.names[name].__annotations__.get("return")
    if hint is not None:
        return _shape_of(game, script.names.get(hint) if isinstance(hint, str) else hint)
    nodes = [node for node in script.tree.body if isinstance(node, ast.FunctionDef) and node.name == name]
    returns = [inner for node in nodes[-1:] for inner in ast.walk(node) if isinstance(inner, ast.Return)]
    shapes = [shape for node in returns for shape in _shapes_in(game, node.value)]
    return shapes[0] if shapes and all(shape == shapes[0] for shape in shapes) else Shape(float)


def _shape_of(game: Definition, hint: Any) -> Shape:
    if isinstance(hint, type) and issubclass(hint, IntEnum):
        return Shape(IntEnum, hint)
    for table, field in game.settings.fields.items():
        if field.shape.table and field.shape.item and field.shape.item.cls is hint:
            return Shape(CARD, table=table)
    return Shape(Seat if hint is Seat else float)


def _shapes_in(game: Definition, value: ast.expr | None) -> list[Shape]:
    """An enum's member, a field and a column have a known shape, and anything else is a number."""
    match value:
        case ast.IfExp():
            return _shapes_in(game, value.body) + _shapes_in(game, value.orelse)
        case ast.Name(id="NONE"):
            return []
        case ast.Attribute(value=ast.Name(id=owner)) if isinstance(game.script.names.get(owner), type):
            return [_shape_of(game, game.script.names[owner])]
        case ast.Subscript():
            return _shapes_in(game, value.value)
        case ast.Attribute():
            return _shapes_of_field(game, value.attr) or [Shape(float)]
    return [Shape(float)]


def _shapes_of_field(game: Definition, name: str) -> list[Shape]:
    leaves = (
        leaf for leaf in game.leaves if [part for part in leaf.path if isinstance(part, str)][-1] == name
    )
    rows = (field.shape.item for field in game.settings.fields.values() if field.shape.table)
    columns = [row.fields[name].shape for row in rows if row and name in row.fields]
    shapes = [leaf.shape for leaf in leaves if not leaf.shape.item] or columns
    return [shape if shape.kind in (IntEnum, Seat, CARD) else Shape(float) for shape in shapes]
