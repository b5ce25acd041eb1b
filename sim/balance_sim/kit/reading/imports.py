"""Finds what a game's file takes from outside itself, such as other modules, randomness and the clock."""

import ast
from collections.abc import Iterator

from balance_sim.kit.reading.calls import Calls

OTHER_RANDOMNESS = "luck from elsewhere could not be replayed. Use game.roll(sides) or a Deck"
_CLOCK = "the clock would give one seed different games. Count moves or rounds, and use game.roll(sides)"
_UNREPEATABLE = {
    **dict.fromkeys(("random", "secrets", "numpy.random", "uuid", "os.urandom"), OTHER_RANDOMNESS),
    **dict.fromkeys(("time", "datetime"), _CLOCK),
}
# The results of these modules' functions depend on their arguments alone.
_PURE_MODULES = {"__future__", "balance", "bisect", "collections", "copy", "dataclasses", "enum", "fractions"}
_PURE_MODULES |= {"functools", "heapq", "itertools", "math", "operator", "string", "textwrap", "typing"}
_READ_OUTSIDE = ("open", "input", "eval", "exec", "__import__", "hash", "id")


def outside_line(tree: ast.Module) -> int | None:
    """Return the first line that may bring in values which the file's text does not fix."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    lines = [node.lineno for node in calls if getattr(node.func, "id", "") in _READ_OUTSIDE]
    lines += [line for _, path, line in _imports(tree) if path.partition(".")[0] not in _PURE_MODULES]
    return min(lines, default=None)


def _imports(tree: ast.Module) -> Iterator[tuple[str, str, int]]:
    """Yield the local name, the full name and the line of everything that is imported."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (
                (alias.asname or alias.name, package + alias.name, node.lineno) for alias in node.names
            )


def _problem(path: str) -> str:
    return next((text for name, text in _UNREPEATABLE.items() if f"{path}.".startswith(f"{name}.")), "")


def unrepeatable_lines(tree: ast.Module, calls: Calls) -> Iterator[tuple[int, str]]:
    """Yield the line and the problem for each use of outside randomness, and of the clock in the rules."""
    imports = list(_imports(tree))
    yield from ((line, OTHER_RANDOMNESS) for _, path, line in imports if _problem(path) == OTHER_RANDOMNESS)
    modules = {name: path for name, path, _ in imports}
    in_rules = {node for function in calls.rules for node in ast.walk(function)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.Attribute):
            first, dot, rest = ast.unparse(node).partition(".")
            problem = _problem(modules[first] + dot + rest) if first in modules else ""
            if problem == OTHER_RANDOMNESS or (problem and node in in_rules):
                yield node.lineno, problem
