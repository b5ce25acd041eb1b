"""Loads and compiles a user's strategy file, and says plainly what went wrong in it.

The file, and the files that it imports, run from their stored text.
"""

import ast
import builtins
import ctypes
import inspect
import linecache
import re
import sys
import traceback
import warnings
from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from functools import cache
from itertools import count
from numbers import Integral
from types import ModuleType
from typing import Any

import numpy as np

from balance.base.known_code import UntrustedCodeError, require_known
from balance.base.threads import StuckError, unless_stuck
from balance.scenarios.game_spec import GameSpec
from balance_sim.compiler.errors import lines_and_reason
from balance_sim.core.errors import InputError, require
from balance_sim.core.kernel import FOREIGN_FUNCTION
from balance_sim.core.records import dtype_of
from balance_sim.packs.tables.values import normalize
from balance_strategies.core.user_code import BY_WORTH, NOT_A_NUMBER, RAISED
from balance_strategies.roster import Strategy

_serials = count()

_ARGUMENTS = 3


class UserFiles:
    """The modules of one strategy.

    Each strategy has its own, so that two may each have a different `helpers.py`.
    """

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
            sys.modules[module.__name__] = module  # Dataclasses look for their module here.
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            exec(compile(code, file, "exec"), vars(module))
            self._undo_jit(vars(module))
        return self._modules[name]

    def _import(self, name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        is_beside = name in list(self._texts)[1:]
        return self.load(name) if is_beside else builtins.__import__(name, *arguments, **keywords)

    def _undo_jit(self, names: dict[str, Any]) -> None:
        """Replace the helpers that their author compiled with plain functions, since those would check no
        index.
        """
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
        """Swap each global dataclass instance for a named tuple, which compiled code can read, inside the
        block.
        """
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
    names = [field.name for field in fields(value)]
    kind: Any = namedtuple(type(value).__name__, names, rename=True)  # type: ignore[misc]
    return kind(*(_as_tuple(getattr(value, name)) for name in names))


class UserCode:
    def __init__(
        self, game: str, records: tuple[type, type, type], texts: tuple[tuple[str, str], ...]
    ) -> None:
        """Load a strategy's code.

        `records` are the classes of the position, the pack and a move. `texts` has the name and the code of
        each module, with the strategy's own file first.
        """
        self._game, self.records, self._files = game, records, UserFiles(dict(texts))
        self._file = self._files.names[0]
        self.choose: Callable[..., Any] = self._load(*texts[0]).get("choose")  # type: ignore[assignment]
        self._functions = self._files.functions
        require(
            self.choose in self._functions and self.choose.__code__.co_argcount == _ARGUMENTS,
            f"{self._file} must define a plain function choose(game, pack, moves).",
        )
        self._compiled: Any = None

    def _load(self, name: str, code: str) -> dict[str, Any]:
        try:
            names = vars(unless_stuck(lambda: self._files.load(name)))
        except StuckError as error:
            raise InputError(f"{self._file} has been loading {error}.") from None
        except UntrustedCodeError:
            raise
        except SyntaxError as error:
            raise InputError(f"{error.filename or self._file}, line {error.lineno}: {error.msg}.") from None
        except (Exception, SystemExit) as error:
            raise InputError(f"Loading it {self.explain(error)}.") from None
        for node in ast.walk(ast.parse(code)):
            kit = isinstance(node, ast.ImportFrom) and (node.module or "").startswith("balance.kit.")
            if kit and node.module != f"balance.kit.{normalize(self._game)}":  # type: ignore[attr-defined]
                raise InputError(
                    f"{self._file} uses another game's kit, and this is {self._game}. See --game."
                )
        return names

    def address(self) -> int:
        from numba.core.errors import NumbaWarning

        from balance_sim.compiler.foreign import compile_foreign

        if self._compiled is None:
            try:
                with (
                    warnings.catch_warnings(action="ignore", category=NumbaWarning),
                    self._files.with_constants(),
                ):
                    self._compiled = compile_foreign(
                        self.choose, self._functions, self.records, (BY_WORTH, RAISED)
                    )
            except Exception as error:  # Numba raises errors of many kinds.
                raise self._uncompilable(error) from None
        return int(self._compiled.address)

    def _uncompilable(self, error: Exception) -> InputError:
        file = next((name for name in self._files.names[1:] if lines_and_reason(error, name)[0]), self._file)
        places, reason = lines_and_reason(error, file)
        if missing := re.search(r"Unknown attribute '(\w+)' of type IntEnum class<\w+>\((\w+)\)", reason):
            members = getattr(self.choose.__globals__.get(missing[2]), "__members__", ())
            near = get_close_matches(missing[1], members, n=1)
            reason = f"{missing[2]} has no {missing[1]}" + "".join(
                f". The nearest is {member}" for member in near
            )
        where = f"{file}, line {places[0]}" if places else file
        return InputError(
            f"{where} cannot be compiled: {reason}{'.' if reason[-1].isalnum() else ''}\n"
            "Mend that, or add --plain-python to run it uncompiled, which is far slower."
        )

    def explain(self, error: BaseException) -> str:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename in self._files.names
        ]
        where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else self._file
        if "read-only" in str(error):
            return f"wrote to the position ({where})"
        message = f": {error}" if str(error) else ""
        return f"raised {type(error).__name__}{message} ({where})"


_loaded = cache(UserCode)


def user_code(game: GameSpec, strategy: Strategy) -> UserCode:
    """A strategy's code, loaded once for each text of it, so that an edit always takes effect."""
    rules = game.rules
    records: tuple[type, type, type] = (rules.records.game, rules.records.pack, game.roster.choice)
    own = strategy.name.partition(" #")[0], strategy.code
    return _loaded(game.name, records, (own, *strategy.modules.items()))


class PlainCall:
    """Calls a user's function uncompiled, on the buffers of one run of the engine."""

    def __init__(self, code: UserCode, game: Any, pack: Any, choices: Any) -> None:
        # The user's code gets NumPy's own records, which it can pickle. The engine's faster ones cannot be
        # pickled.
        game_dtype, pack_dtype, choice_dtype = map(dtype_of, code.records)
        self._code, self._choices = code, np.frombuffer(choices, choice_dtype).view(np.recarray)
        self._views = [_read_only(game, game_dtype), _read_only(pack, pack_dtype)]
        self.problem = ""
        self._callback = FOREIGN_FUNCTION(lambda *arguments: self.ask(arguments[-1]))
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def ask(self, count: int) -> int:
        try:
            answer = self._code.choose(*self._views, self._choices[:count])
        except BaseException as error:  # No exception may pass through the compiled caller.
            self.problem = self._code.explain(error)
            return RAISED
        answer = getattr(answer, "number", answer)
        if answer is None:
            return BY_WORTH
        if isinstance(answer, Integral) and not isinstance(answer, bool) and abs(int(answer)) < -NOT_A_NUMBER:
            return int(answer)
        self.problem = f"returned {answer!r}, which is no move"
        return RAISED


def _read_only(record: Any, dtype: np.dtype[Any]) -> Any:
    return np.frombuffer(memoryview(record).toreadonly().cast("B"), dtype).view(np.recarray)[0]
