"""The figures that a game's file names, as the reports take them."""

import ast
from enum import IntEnum
from typing import Any

from balance_reports.measure.scenario_info import FigureInfo
from balance_sim.own_game.kit.fields import NONE, Seat
from balance_sim.own_game.reading.definition import Definition
from balance_sim.own_game.reading.shapes import CARD, Shape
from balance_sim.own_game.wording import spaced


def figures_of(game: Definition) -> tuple[FigureInfo, ...]:
    figures = []
    for figure in game.functions.figures:
        shape = _returned(game, figure.name)
        figures.append(
            FigureInfo(
                figure.name, figure.label, figure.by_seat, figure.is_share, _names(game, shape), shape.table
            )
        )
    return tuple(figures)


def _names(game: Definition, shape: Shape) -> dict[int, str]:
    if shape.kind is IntEnum:
        return {int(member): spaced(member.name).capitalize() for member in shape.cls}
    if shape.kind is Seat:
        return {NONE: "Nobody", **{seat: f"Seat {seat + 1}" for seat in range(game.players[-1])}}
    return {NONE: "No card"} if shape.kind == CARD else {}


def _returned(game: Definition, name: str) -> Shape:
    """What a figure gives: by its annotation, or else by what each of its `return` lines has."""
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
    """An enum's member and a field of the position have a known shape, and anything else is a number."""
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
    shapes = (leaf.shape for leaf in leaves if not leaf.shape.item)
    return [shape if shape.kind in (IntEnum, Seat, CARD) else Shape(float) for shape in shapes]
