"""Runs a user's strategy file, and the files that it imports, from their stored text."""

import builtins
import inspect
import linecache
import sys
from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from itertools import count
from types import ModuleType
from typing import Any

from balance.base.known_code import require_known

_serials = count()


class UserFiles:
    """Each strategy has modules of its own, so that two may each have a different `helpers.py`."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts, self._modules = texts, dict[str, ModuleType]()
        self.names = [f"{name}.py" for name in texts]

    def load(self, name: str) -> ModuleType:
        if name not in self._modules:
            code, file = self._texts[name], f"{name}.py"
            require_known(file, code)
            # Tracebacks and Numba's messages quote the stored text, and not whatever file now has this name.
            linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
            module = self._modules[name] = ModuleType(f"balance_user_{next(_serials)}")
            sys.modules[module.__name__] = module  # where dataclasses look for it
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            exec(compile(code, file, "exec"), vars(module))
            self._undo_jit(vars(module))
        return self._modules[name]

    def _import(self, name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        is_beside = name in list(self._texts)[1:]
        return self.load(name) if is_beside else builtins.__import__(name, *arguments, **keywords)

    def _undo_jit(self, names: dict[str, Any]) -> None:
        """A helper that its author compiled would check no index, so it is treated like any other."""
        for name, value in names.items():
            if type(value).__module__.startswith("numba.") and self._is_own(getattr(value, "py_func", None)):
                names[name] = value.py_func

    def _is_own(self, value: Any) -> bool:
        return inspect.isfunction(value) and any(
            value.__globals__ is vars(module) for module in self._modules.values()
        )

    @property
    def functions(self) -> list[Callable[..., Any]]:
        values = (value for module in self._modules.values() for value in vars(module).values())
        return list(dict.fromkeys(filter(self._is_own, values)))

    @contextmanager
    def with_constants(self) -> Iterator[None]:
        """Meanwhile a dataclass's instance is a named tuple, which compiled code can read."""
        swapped = [
            (vars(module), name, value)
            for module in self._modules.values()
            for name, value in vars(module).items()
            if is_dataclass(value) and not isinstance(value, type)
        ]
        for names, name, value in swapped:
            names[name] = _as_tuple(value)
        try:
            yield
        finally:
            for names, name, value in swapped:
                names[name] = value


def _as_tuple(value: Any) -> Any:
    if not is_dataclass(value):
        return value
    names = [each.name for each in fields(value)]
    kind: Any = namedtuple(type(value).__name__, names, rename=True)  # type: ignore[misc]
    return kind(*(_as_tuple(getattr(value, name)) for name in names))
