"""Finds the values that may be NONE.

NONE is -1, which Python reads as the last entry. But `players[seat - 1]` and `row[-1]` do mean the last, so
only where a number came from can tell the two apart.
"""

import ast
import re
from collections.abc import Iterator

from balance_sim.kit.reading.calls import COMPREHENSIONS, last_name, outside_functions
from balance_sim.kit.reading.flows import FIELD, FILE, RETURNED, Flows

_NEVER_NONE = ("len", "sum", "range", "abs", "any", "all", "bool", "count", "index", "roll")


class Nones:
    def __init__(self, tree: ast.Module, flows: Flows) -> None:
        self._flows = flows
        self._holders = {(FILE, "NONE"), *((FIELD, name) for name in ("NONE", *_seats_and_cards(tree)))}
        while found := {holder for holder, value in flows.all if self.may_hold(value)} - self._holders:
            self._holders |= found

    @property
    def fields(self) -> set[str]:
        return {name for scope, name in self._holders if scope == FIELD}

    def may_hold(self, node: ast.AST) -> bool:
        """Return whether the node's value may be NONE, or a list with NONE in it."""
        match node:
            case ast.Name():
                return self._flows.holder(node) in self._holders
            case ast.Attribute(_, name):
                return bool({(FIELD, name), (name, RETURNED)} & self._holders)
            case ast.Subscript(inner) | ast.Starred(inner) | ast.NamedExpr(value=inner):
                return self.may_hold(inner)
            case ast.IfExp(_, one, other):
                return self.may_hold(one) or self.may_hold(other)
            case ast.BoolOp(values=parts) | ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return any(map(self.may_hold, parts))
            case ast.BinOp(left, _, right):
                lists = (side for side in (left, right) if isinstance(side, ast.List | ast.Tuple))
                return any(map(self.may_hold, lists))
            case ast.Call() if last_name(node) in self._flows.calls.functions:
                return (last_name(node), RETURNED) in self._holders
            case ast.Call(function, arguments, keywords) if last_name(node) not in _NEVER_NONE:
                parts = [
                    getattr(function, "value", function),
                    *arguments,
                    *(named.value for named in keywords),
                ]
                return any(map(self.may_hold, parts))
        return isinstance(node, COMPREHENSIONS) and self.may_hold(getattr(node, "elt", ast.Pass()))


def _without_lengths(hint: ast.expr) -> str:
    """`Array[int, Place]` holds no place."""
    return re.sub(r",[\w\s,]*\]", "]", ast.unparse(hint))


def _seats_and_cards(tree: ast.Module) -> Iterator[str]:
    """Yield the fields and the details of moves that hold a seat or a card. A pile never holds NONE."""
    fields = [node for node in outside_functions(tree) if isinstance(node, ast.AnnAssign)]
    hints = {field: set(re.findall(r"\w+", _without_lengths(field.annotation))) for field in fields}
    kinds = {"Seat"}.union(*(words for words in hints.values() if "Table" in words))
    for field, words in hints.items():
        if words & kinds and not words & {"Table", "Pile", "Hand", "Deck", "Supply", "list"}:
            yield last_name(field.target)
