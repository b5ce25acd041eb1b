"""A user's strategy file: loading it, compiling it, and saying plainly what went wrong in it."""

import ast
import ctypes
import re
import traceback
import warnings
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np

from balance.base.known_code import UntrustedCodeError
from balance.base.threads import StuckError, unless_stuck
from balance.games.spec import GameSpec
from balance.games.user_files import UserFiles
from balance_sim.calls import FOREIGN_FUNCTION
from balance_sim.compile_errors import lines_and_reason
from balance_sim.errors import InputError, require
from balance_sim.records import dtype_of
from balance_sim.tables.values import word
from balance_strategies.roster import Strategy
from balance_strategies.user_code import BY_WORTH, NOT_A_NUMBER, RAISED

_ARGUMENTS = 3


class UserCode:
    def __init__(
        self, game: str, records: tuple[type, type, type], texts: tuple[tuple[str, str], ...]
    ) -> None:
        """`records` are the classes of the position, the pack and a move. `texts` has its own file first."""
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
            if kit and node.module != f"balance.kit.{word(self._game)}":  # type: ignore[attr-defined]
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
            except Exception as error:  # Numba lets errors of many kinds out
                raise self._uncompilable(error) from None
        return int(self._compiled.address)

    def _uncompilable(self, error: Exception) -> InputError:
        file = next((each for each in self._files.names[1:] if lines_and_reason(error, each)[0]), self._file)
        places, reason = lines_and_reason(error, file)
        if missing := re.search(r"Unknown attribute '(\w+)' of type IntEnum class<\w+>\((\w+)\)", reason):
            members = getattr(self.choose.__globals__.get(missing[2]), "__members__", ())
            near = get_close_matches(missing[1], members, n=1)
            reason = f"{missing[2]} has no {missing[1]}" + "".join(
                f". The nearest is {each}" for each in near
            )
        where = f"{file}, line {places[0]}" if places else file
        return InputError(
            f"{where} cannot be compiled: {reason}{'.' if reason[-1].isalnum() else ''}\n"
            "Mend that, or add --plain-python to run it uncompiled, which is far slower."
        )

    def explain(self, error: BaseException) -> str:
        frames = [
            each for each in traceback.extract_tb(error.__traceback__) if each.filename in self._files.names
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
        # NumPy's own records, which a user's code can pickle. The engine's faster ones cannot be.
        game_dtype, pack_dtype, choice_dtype = map(dtype_of, code.records)
        self._code, self._choices = code, np.frombuffer(choices, choice_dtype).view(np.recarray)
        self._views = [_read_only(game, game_dtype), _read_only(pack, pack_dtype)]
        self.problem = ""
        self._callback = FOREIGN_FUNCTION(lambda *arguments: self.ask(arguments[-1]))
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def ask(self, count: int) -> int:
        try:
            answer = self._code.choose(*self._views, self._choices[:count])
        except BaseException as error:  # nothing may pass through the compiled caller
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
