"""The files beside a user's strategy that it imports."""

import ast
import sys
from contextlib import suppress
from pathlib import Path

from balance_sim.packs.tables.text import read_text

_NEVER_THE_USERS = {*sys.stdlib_module_names, "balance", "numba", "numpy"}


def modules_beside(path: Path) -> list[Path]:
    """Also those that they import in turn."""
    found = [path]
    for file in found:
        beside = (path.with_name(f"{name}.py") for name in sorted(_imports(file) - _NEVER_THE_USERS))
        found += [each for each in beside if each.is_file() and each not in found]
    return found[1:]


def _imports(path: Path) -> set[str]:
    names = set()
    with suppress(SyntaxError, ValueError, RecursionError):  # which loading it will tell of
        for node in ast.walk(ast.parse(read_text(path))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.add(node.module)
    return names
