"""Builds syntax trees from pieces of code, in which names in capitals stand for the game's own code."""

import ast
import copy
from collections.abc import Mapping
from typing import Any

from balance_sim.kit.reading.guards import statements


def filled(code: str, origin: ast.AST, parts: Mapping[str, Any]) -> list[Any]:
    """Parse the code as if it stood at `origin`, and put each part in place of the name that is its key."""
    return [substituted(statement, parts) for statement in statements(code, origin)]


def substituted(node: ast.AST, parts: Mapping[str, Any]) -> Any:
    return _Filler(parts).visit(node)


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: Mapping[str, Any]) -> None:
        self._parts = parts

    def visit_Name(self, node: ast.Name) -> Any:
        return copy.deepcopy(self._parts.get(node.id, node))


def looped(items: Any, body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the body, nested inside the loops and tests of a comprehension."""
    for loop in reversed(items.generators):
        for test in reversed(loop.ifs):
            body = [ast.copy_location(ast.If(test, body, []), test)]
        body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), items)]
    return body
