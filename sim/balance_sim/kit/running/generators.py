"""Rewrites generator expressions and `reversed`, which give each item only when it is asked for.

Compiled, each is a loop or a list. A list differs if it is read twice, or if its source changes meanwhile.
"""

import ast
from collections.abc import Iterator
from typing import Any

from balance_sim.kit.reading.calls import Calls, assigned_in, is_new_list, last_name
from balance_sim.kit.reading.guards import statements
from balance_sim.kit.reading.templates import looped

_READ_AT_ONCE = {"sum", "min", "max", "any", "all", "next", "sorted", "list", "set", "tuple", "extend"}
_READ_AT_ONCE |= {"prod", "fsum"}
_PASS_ON = ("enumerate", "zip")
_PROBLEM = "a generator that is read later or more than once cannot be compiled. Put list(...) around it"


def _is_lazy(node: ast.AST) -> bool:
    return isinstance(node, ast.GeneratorExp) or (
        isinstance(node, ast.Call) and last_name(node) == "reversed"
    )


def unsupported_generators(
    function: ast.FunctionDef, calls: Calls, *, lists_moves: bool
) -> Iterator[tuple[int, str]]:
    """Yield the lines on which a list could not stand for a generator, each with the problem."""
    parents = {child: node for node in ast.walk(function) for child in ast.iter_child_nodes(node)}

    def is_supported(lazy: ast.expr, node: ast.AST) -> bool:
        parent, is_pure = parents[node], not calls.may_change(lazy)
        match parent:
            case ast.Call() if last_name(parent) in calls.functions:
                return False
            case ast.Call() if last_name(parent) in _PASS_ON:
                return is_pure and is_supported(lazy, parent)
            case ast.Call():
                return last_name(parent) in _READ_AT_ONCE
            case ast.For() | ast.comprehension():
                loop = parent if isinstance(parent, ast.For) else parents[parent]
                is_inlined = node is lazy and (isinstance(parent, ast.comprehension) or can_inline(parent))
                names = {part.id for part in ast.walk(lazy) if isinstance(part, ast.Name)}
                is_fixed = isinstance(lazy, ast.Call) and _is_own_list(lazy.args[0])
                return (
                    is_inlined or is_fixed or not (calls.may_change(loop) or names & set(assigned_in([loop])))
                )
            case ast.Compare():
                return is_pure
            case ast.Assign(targets):
                return all(isinstance(target, ast.Tuple | ast.List) for target in targets)
        return isinstance(parent, ast.Starred) or (
            lists_moves and isinstance(parent, ast.YieldFrom | ast.Return)
        )

    for node in ast.walk(function):
        if isinstance(node, ast.expr) and _is_lazy(node) and not is_supported(node, node):
            yield node.lineno, _PROBLEM


def _is_own_list(items: ast.expr) -> bool:
    """Return whether the expression makes a new list or a range, which no other code can change."""
    return is_new_list(items) or (isinstance(items, ast.Call) and last_name(items) == "range")


def can_inline(loop: ast.For) -> bool:
    if isinstance(loop.iter, ast.GeneratorExp) and len(loop.iter.generators) > 1:
        return not loop.orelse and not any(isinstance(node, ast.Break) for node in ast.walk(loop))
    return _is_lazy(loop.iter)


def inlined(loop: ast.For) -> list[ast.stmt] | None:
    """Rewrite a loop over a generator or `reversed` so that it takes each item when Python would."""
    items: Any = loop.iter
    if not can_inline(loop) or (isinstance(items, ast.Call) and _is_own_list(items.args[0])):
        return None
    if isinstance(items, ast.GeneratorExp):
        first = ast.copy_location(ast.Assign([loop.target], items.elt), loop)
        loops: list[Any] = looped(items, [first, *loop.body])
        loops[0].orelse = loop.orelse
        return loops
    row, place, ended = (f"{name}_{items.lineno}_{items.col_offset}__" for name in ("row", "place", "ended"))
    code = f"""
{row}, {ended} = indexable__(0), False
for {place} in range(len({row}) - 1, -1, -1):
    {ended} = {ended} or {place} >= len({row})
    if {ended}:
        continue
    item__ = {row}[{place}]
"""
    body: list[Any] = statements(code, loop)
    body[0].value.elts[0].args = items.args
    body[1].body[-1].targets, body[1].orelse = [loop.target], loop.orelse
    body[1].body += loop.body
    return body
