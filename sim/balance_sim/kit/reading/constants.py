"""Finds the values that a game's rules read from the top level of their file, and hashes them."""

import ast
import hashlib
import inspect
from collections.abc import Iterable
from enum import Enum
from typing import Any

from balance_sim.kit.reading.calls import Calls, globals_in


def constants_read(calls: Calls, names: dict[str, Any]) -> dict[str, Any]:
    """Return the constants by the names that the rules use. A module's attribute has a dotted name."""
    found: dict[str, Any] = {}
    for function in calls.rules:
        outer = set(globals_in(function))
        found |= {name.id: names[name.id] for name in outer if name.id in names}
        for node in ast.walk(function):
            if isinstance(node, ast.Attribute) and node.value in outer:
                owner = names.get(ast.unparse(node.value))
                if inspect.ismodule(owner) and hasattr(owner, node.attr):
                    found[ast.unparse(node)] = getattr(owner, node.attr)
    return found


def digest_of(values: Iterable[Any], module: str) -> str:
    """Return a hash that is the same in every process. `module` is the name under which the file ran."""
    return hashlib.sha256(_text(list(values), module, ()).encode()).hexdigest()[:16]


def _text(value: Any, module: str, outer: tuple[int, ...]) -> str:
    if id(value) in outer:
        return "..."

    def text(part: Any) -> str:
        return _text(part, module, (*outer, id(value)))

    if value is None or isinstance(value, int | float | str | bytes | range | Enum):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"{type(value).__name__}({', '.join(map(text, value))})"
    if isinstance(value, set | frozenset):
        return f"set({', '.join(sorted(map(text, value)))})"
    if isinstance(value, dict):
        return text(list(value.items()))
    if inspect.isfunction(value) and value.__module__ == module:
        code, defaults = value.__code__, [value.__defaults__, value.__kwdefaults__]
        return text(
            [code.co_name, code.co_firstlineno, defaults, [c.cell_contents for c in value.__closure__ or ()]]
        )
    if inspect.isclass(value) and issubclass(value, Enum):
        return text(dict(value.__members__))
    if inspect.isclass(value) and (value.__module__ == module or issubclass(value, tuple)):
        own = {name: part for name, part in vars(value).items() if not name.startswith("_")}
        return text([value.__name__, own, getattr(value, "_field_defaults", None)])
    if hasattr(value, "__qualname__") or inspect.ismodule(value):
        return str(value.__name__)
    if hasattr(value, "tolist"):
        return text(value.tolist())
    return text([type(value).__name__, getattr(value, "__dict__", None)])
