"""The files beside a user's strategy that it imports."""

import ast
import sys
from contextlib import suppress
from pathlib import Path

from balance_sim.packs.tables.text import read_text

_NEVER_THE_USERS = {*sys.stdlib_module_names, "balance", "numba", "numpy"}


def modules_beside(path: Path) -> list[Path]:
    """The modules in a file's folder that it imports, directly or through one another."""
    found = [path]
    for file in found:
        beside = (path.with_name(f"{name}.py") for name in sorted(_imports(file) - _NEVER_THE_USERS))
        found += [module for module in beside if module.is_file() and module not in found]
    return found[1:]


def _imports(path: Path) -> set[str]:
    names = set()
    with suppress(SyntaxError, ValueError, RecursionError):  # Loading the file reports these errors later.
        for node in ast.walk(ast.parse(read_text(path))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.add(node.module)
    return names
