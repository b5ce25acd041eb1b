"""Changes to a game's code that hold whether it is compiled or not."""

import ast
import copy
from typing import Any

MAX_LAPS = 1_000_000
_LENGTHEN = ("append", "extend", "insert")
_LAPS = "laps__"
_COUNT_PER_LAP = f"""
{_LAPS} += 1
if {_LAPS} > {MAX_LAPS}:
    raise RuntimeError("this loop went round {MAX_LAPS:,} times, and seems never to end")
"""


def statements(code: str, like: ast.AST) -> list[ast.stmt]:
    """Parsed code, all of which counts as being on the line of `like`."""
    body = ast.parse(code).body
    for node in (each for statement in body for each in ast.walk(statement)):
        ast.copy_location(node, like)
    return body


def guarded(tree: ast.Module, *, every_loop: bool) -> ast.Module:
    """A copy in which no loop is endless. Compiled, a `for` ends unless it lengthens a list."""
    changed: ast.Module = _Guards(every_loop).visit(copy.deepcopy(tree))
    return ast.fix_missing_locations(changed)


class _Guards(ast.NodeTransformer):
    def __init__(self, every_loop: bool) -> None:
        self._every_loop, self._has_loop = every_loop, False

    def _may_not_end(self, node: ast.AST) -> bool:
        if isinstance(node, ast.For):
            return self._every_loop or any(getattr(each, "attr", "") in _LENGTHEN for each in ast.walk(node))
        return isinstance(node, ast.While)

    def generic_visit(self, node: Any) -> Any:
        is_scope = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
        outer, self._has_loop = self._has_loop, self._has_loop and not is_scope
        super().generic_visit(node)
        if isinstance(node, ast.For | ast.comprehension):
            node.iter = _in_order(node.iter)
        if self._may_not_end(node):
            node.body[:0], self._has_loop = statements(_COUNT_PER_LAP, node), True
        elif is_scope:
            if self._has_loop:
                first = next(place for place, each in enumerate(node.body) if not _must_lead(each))
                node.body[first:first] = statements(f"{_LAPS} = 0", node.body[first])
            self._has_loop = outer
        elif isinstance(node, ast.Compare):
            node.ops = list(map(_by_value, node.ops, node.comparators))
        return node


def _must_lead(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


def _in_order(items: ast.expr) -> ast.expr:
    """A set's own order may differ from one Python to the next."""
    is_set = isinstance(items, ast.SetComp) or getattr(getattr(items, "func", None), "id", "") == "set"
    return (
        ast.copy_location(ast.Call(ast.Name("sorted", ast.Load()), [items], []), items) if is_set else items
    )


def _by_value(operator: ast.cmpop, other: ast.expr) -> ast.cmpop:
    """A field gives a new object each time that it is read, so `is` must mean `==`."""
    if isinstance(other, ast.Constant) and other.value is None:
        return operator
    return {ast.Is: ast.Eq(), ast.IsNot: ast.NotEq()}.get(type(operator), operator)
