"""Reads the text of each `game.say(...)`, so that the rest of the kit sees the variables that it names.

The statement becomes `game.say__(line, column, *values)`. The line and the column identify its `Saying`.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from balance_sim.kit.reading.calls import Calls, globals_in, last_name
from balance_sim.kit.reading.errors import LineError

SAY = "say__"
_ACTING = ("ask", "ask_all", "show", "rule_out")  # These change what the seats know, and assign nothing.
_MAY_CHANGE = "may change the game, and say runs only in a replay. Do it on the line before"
_USAGE = 'give say one text, on a line of its own, as in game.say("{seat} takes the trick")'


@dataclass(frozen=True)
class Braces:
    value: ast.expr
    spec: str  # This is what follows the colon, as in {winner:Seat} or {share:.2f}.


Saying = tuple[str | Braces, ...]
Sayings = dict[tuple[int, int], Saying]


def read_sayings(tree: ast.Module) -> Sayings:
    """Rewrite the tree in place. A file that has a method `say` of its own keeps its calls as they are."""
    classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    if any(getattr(member, "name", "") == "say" for cls in classes for member in cls.body):
        return {}
    calls = cache(lambda: Calls(tree))
    sayings, alone = {}, {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        if isinstance(node.func, ast.Attribute) and node.func.attr == "say":
            if node not in alone or len(node.args) != 1 or node.keywords:
                raise LineError(node.lineno, _USAGE)
            key = node.lineno, node.col_offset
            sayings[key] = saying = tuple(_parts(node.args[0], node.lineno))
            values = [part.value for part in saying if isinstance(part, Braces)]
            for value in filter(lambda value: _may_act(value, calls()), values):
                raise LineError(node.lineno, f"{{{ast.unparse(value)}}} {_MAY_CHANGE}")
            node.func.attr, node.args = SAY, [*map(ast.Constant, key), *values]
            for part in (part for argument in node.args for part in ast.walk(argument)):
                ast.copy_location(part, node)
    return sayings


def _may_act(value: ast.expr, calls: Calls) -> bool:
    nodes = (node for code in [value, *calls.reached_from(value)] for node in ast.walk(code))
    names = {
        node.func.attr
        for node in nodes
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    }
    return any(name in names and name not in calls.functions for name in _ACTING)


def _parts(text: ast.expr, line: int) -> Iterator[str | Braces]:
    if isinstance(text, ast.Constant) and isinstance(text.value, str):
        try:
            text = ast.parse(f"f{text.value!r}", mode="eval").body
        except SyntaxError:
            problem = "each pair of braces must hold a variable or an expression. For a brace, write two"
            raise LineError(line, problem) from None
    if not isinstance(text, ast.JoinedStr):
        raise LineError(line, _USAGE)
    for part in text.values:
        if isinstance(part, ast.FormattedValue):
            spec = getattr(part.format_spec, "values", [])
            yield Braces(part.value, "".join(str(getattr(piece, "value", "")) for piece in spec).strip())
        else:
            yield str(getattr(part, "value", ""))


def _is_saying(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and last_name(node) == SAY


def unsayable(tree: ast.Module, calls: Calls, names: set[str]) -> Iterator[tuple[int, str]]:
    """Yield the line and the problem of each saying that could change the game, or that names nothing."""
    for function in (node for named in calls.functions.values() for node in named):
        said = [value for node in ast.walk(function) if _is_saying(node) for value in getattr(node, "args")]  # noqa: B009
        unknown = [name for name in globals_in(function) if name.id not in names] if said else []
        for value in said:
            nodes = list(ast.walk(value))
            if calls.may_change(value) or any(isinstance(node, ast.NamedExpr | ast.Yield) for node in nodes):
                yield value.lineno, f"{{{ast.unparse(value)}}} {_MAY_CHANGE}"
            for name in (name.id for name in unknown if name in nodes):
                hint = "Write {game.seat}" if name == "seat" else "Braces hold a variable or an expression"
                yield value.lineno, f"there is no '{name}' here to say. {hint}"


class Deferred(ast.NodeTransformer):
    """Drops each saying from code that is to be compiled.

    In uncompiled code its values are worked out only if the position has a listener, as it has in a replay.
    """

    def __init__(self, *, is_compiled: bool) -> None:
        self._is_compiled = is_compiled

    def visit_Expr(self, node: Any) -> Any:
        if not _is_saying(node.value):
            return node
        if self._is_compiled:
            return ast.copy_location(ast.Pass(), node)
        line, column, *values = node.value.args
        later = ast.Lambda(ast.arguments([], [], None, [], [], None, []), ast.Tuple(values, ast.Load()))
        node.value.args = [node.value.func.value, line, column, later]
        node.value.func = ast.Name(SAY, ast.Load())
        return ast.fix_missing_locations(node)


def say(position: Any, line: int, column: int, values: Any) -> None:
    if hear := getattr(position, "hear__", None):
        hear((line, column), values)
