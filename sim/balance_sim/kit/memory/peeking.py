"""Finds the strategies that need a copy of the position, and those that need it dealt again.

The others are spared that work, and play the same. The search goes by names, and whatever it cannot follow
counts as a need. Python at large has more ways to a field than any search could follow, so uncompiled rules
are never spared.
"""

import ast
import inspect
import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from balance_sim.kit.public.cards import Deck
from balance_sim.kit.public.fields import NONE, Players
from balance_sim.kit.public.secrets import SeenBy
from balance_sim.kit.reading.calls import assigned_in, globals_in, last_name
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.flows import paired
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.questions.stack import STACK
from balance_sim.kit.reading.shapes import PILES
from balance_sim.kit.reading.views import CELLS, WHOLE_FIELD

# Through these names, code could reach a hidden field or the luck to come without naming it.
_BACK_DOORS = {"kit", STACK, CELLS, "getattr", "setattr", "vars", "eval", "exec", "bytes", "memoryview"}
_PLAYING_ON = {"roll", "draw", "deal", "make_move", "ask", "ask_all", "resolve"}
_OPEN_PARTS = ("discards", "can_draw")


def _functions(game: Definition, name: str) -> list[ast.FunctionDef]:
    return game.script.calls.reached_from(ast.Name(name, ast.Load()))


def _names(game: Definition, name: str) -> set[str]:
    """Return the names that a function reaches. Unseen code, or a pattern of a class, could reach any."""
    functions = _functions(game, name)
    nodes = [node for function in functions for node in ast.walk(function)]
    used = {name, *(node.id for function in functions for node in globals_in(function))}
    values = (game.script.names[name] for name in used & game.script.names.keys())
    is_followed = all(_is_followed(game, functions, value) for value in values)
    is_opaque = not is_followed or any(isinstance(node, ast.MatchClass) for node in nodes)
    return _BACK_DOORS if is_opaque else set(map(last_name, nodes))


def _is_followed(game: Definition, functions: Sequence[ast.FunctionDef], value: Any) -> bool:
    """Return whether a value from the file's top level holds no code, besides the kit's and `functions`."""
    if isinstance(value, list | tuple):
        return all(_is_followed(game, functions, item) for item in value)
    if inspect.isfunction(value) and game.script.is_own(value):
        return any(function.name == value.__qualname__ for function in functions)
    module = getattr(value, "__module__", None) or ""
    if inspect.isclass(value):
        return game.script.is_own(value) or issubclass(value, int)
    is_known = value is math or module == math.__name__ or module.startswith("balance_sim.")
    return is_known or isinstance(value, int | float | range | None)


@cache
def may_change(game: Definition, name: str) -> bool:
    return bool(_names(game, name) & _BACK_DOORS) or game.script.calls.may_change(ast.Name(name, ast.Load()))


@cache
def may_peek(game: Definition, name: str) -> bool:
    """Return whether a function may depend on anything hidden, which includes the luck to come."""
    if _names(game, name) & (_BACK_DOORS | _PLAYING_ON):
        return True
    return any(_Reads(game, function, may_change(game, name)).peeks() for function in _functions(game, name))


class _Reads:
    """The places where one function names a hidden field."""

    def __init__(self, game: Definition, function: ast.FunctionDef, changes: bool) -> None:
        """In a position that `changes`, the mover's hand may have been another seat's."""
        self._hidden = [leaf for leaf in game.leaves if leaf.is_hidden]
        self._parents = {child: node for node in ast.walk(function) for child in ast.iter_child_nodes(node)}
        self._has_own_len = "len" in {*game.script.names, *assigned_in([function])}
        # With a field or a property of its own named `seat`, an object could pass for the game.
        tuples = (cls._fields for cls in game.script.names.values() if hasattr(cls, "_fields"))
        others = [game.script.calls.functions, *tuples, *(leaf.path for leaf in game.leaves)]
        has_other_seat = any("seat" in names for names in others)
        lists = (leaf.path for leaf in game.leaves if leaf.shape.kind is Players and not has_other_seat)
        self._seat_lists = {path[0] for path in lists if len(path) == 1 and not changes}
        self._values = dict(_assigned_once(function))

    def peeks(self) -> bool:
        nodes = (node for node in self._parents if isinstance(node, ast.Attribute))
        return not all(self._is_open(node, leaf) for node in nodes for leaf in self._named(node))

    def _named(self, node: ast.Attribute) -> list[Leaf]:
        field = node.attr.removesuffix(WHOLE_FIELD)
        return [leaf for leaf in self._hidden if leaf.field == field and leaf.seat <= 0]

    def _is_open(self, node: ast.Attribute, leaf: Leaf) -> bool:
        parent = self._parents[node]
        if isinstance(parent, ast.Call) and ast.unparse(parent.func) == "len" and not self._has_own_len:
            return True
        is_test = getattr(parent, "test", None) is node or isinstance(getattr(parent, "op", None), ast.Not)
        if is_test and leaf.shape.kind in PILES:  # This asks only whether the pile is empty.
            return True
        if leaf.shape.kind is Deck:
            return isinstance(parent, ast.Attribute) and parent.attr in _OPEN_PARTS
        if leaf.seat == NONE or leaf.shape.seen_by == SeenBy.OTHERS:
            return False
        return self._is_movers(parent if node.attr == leaf.path[0] else node.value)

    def _is_movers(self, node: ast.AST) -> bool:
        """Return whether the node is `game.players[game.seat]`, perhaps by way of variables."""
        match self._value(node):
            case ast.Subscript(ast.Attribute(ast.Name(game), field), index) if field in self._seat_lists:
                return ast.unparse(self._value(index)) == f"{game}.seat"
        return False

    def _value(self, node: ast.AST) -> ast.AST:
        return self._values.get(node.id, node) if isinstance(node, ast.Name) else node


def _assigned_once(function: ast.FunctionDef) -> Iterator[tuple[str, ast.expr]]:
    """Yield each variable that only one statement binds, with its value."""
    nodes = list(ast.walk(function))
    bound = [
        *(node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)),
        *(node.arg for node in nodes if isinstance(node, ast.arg)),
        *(node.name for node in nodes if isinstance(node, ast.MatchAs | ast.MatchStar)),
    ]
    for node in (node for node in nodes if isinstance(node, ast.Assign)):
        target = node.targets[0]
        values = paired(target, node.value)
        for name, value in (
            zip(getattr(target, "elts", []), values, strict=False) if values else [(target, node.value)]
        ):
            if isinstance(name, ast.Name) and bound.count(name.id) == 1:
                yield name.id, value
