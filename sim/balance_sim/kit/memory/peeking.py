"""Finds the strategies that need a copy of the position, and those that need it dealt again.

The others are spared that work, and play the same. The search goes by names, and
whatever it cannot follow counts as a need.
"""

import ast
from collections.abc import Iterator
from functools import cache

from balance_sim.kit.public.cards import Deck
from balance_sim.kit.public.fields import NONE, Players
from balance_sim.kit.public.secrets import SeenBy
from balance_sim.kit.reading.calls import assigned_in, last_name
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.flows import paired
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.questions.stack import STACK

# Through these names, uncompiled code could reach a hidden field or the luck to come without naming it.
_BACK_DOORS = {
    "kit",
    STACK,
    "getattr",
    "setattr",
    "vars",
    "eval",
    "exec",
    "bytes",
    "memoryview",
    "attrgetter",
}
_PLAYING_ON = {"roll", "draw", "deal", "make_move", "ask", "ask_all", "resolve"}
_OPEN_PARTS = ("discards", "can_draw")


def _functions(game: Definition, name: str) -> list[ast.FunctionDef]:
    return game.script.calls.reached_from(ast.Name(name, ast.Load()))


def _names(game: Definition, name: str) -> set[str]:
    """Return the names that a function reaches. A lambda or a pattern of a class could reach any."""
    nodes = [node for function in _functions(game, name) for node in ast.walk(function)]
    is_opaque = not nodes or any(isinstance(node, ast.MatchClass) for node in nodes)
    return _BACK_DOORS if is_opaque else set(map(last_name, nodes))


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
        # With a field of its own named `seat`, an object could pass for the game.
        has_other_seat = any("seat" in leaf.path for leaf in game.leaves) or "seat" in game.moves.details
        lists = (leaf.path for leaf in game.leaves if leaf.shape.kind is Players and not has_other_seat)
        self._seat_lists = {path[0] for path in lists if len(path) == 1 and not changes}
        self._values = dict(_assigned_once(function))

    def peeks(self) -> bool:
        nodes = (node for node in self._parents if isinstance(node, ast.Attribute))
        return not all(self._is_open(node, leaf) for node in nodes for leaf in self._named(node))

    def _named(self, node: ast.Attribute) -> list[Leaf]:
        return [leaf for leaf in self._hidden if leaf.field == node.attr and leaf.seat <= 0]

    def _is_open(self, node: ast.Attribute, leaf: Leaf) -> bool:
        parent = self._parents[node]
        if isinstance(parent, ast.Call) and ast.unparse(parent.func) == "len" and not self._has_own_len:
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
