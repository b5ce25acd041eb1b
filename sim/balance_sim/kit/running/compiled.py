"""Compiles a game's functions into one entry point. Importing this module imports Numba."""

import ast
import hashlib
import inspect
import re
import warnings
from collections import namedtuple
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

from numba import types
from numba.core.errors import NumbaWarning

from balance_sim.compiler import struct_checks  # noqa: F401  (it teaches Numba)
from balance_sim.compiler.entries import checked_kernel, checked_method, compile_entry, strategy_handle
from balance_sim.compiler.errors import lines_and_reason
from balance_sim.compiler.struct_types import on_stack, struct_at
from balance_sim.core.errors import InputError
from balance_sim.core.moves import Moves
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.structs import kit_struct
from balance_sim.kit.running.dispatch import DISPATCH, HELPERS, dispatch_code, rule_names
from balance_sim.kit.running.limits import in_plain_words, reached_from, uncompilable
from balance_sim.kit.running.simplifying import ALWAYS, METHOD, Simplified, flat_name

_SIGNATURE = types.float64(*[types.int64] * 5)


def compiled_address(game: Definition) -> int:
    return int(strategy_handle(_entry(game)))


@cache  # which also keeps the code alive
def _entry(game: Definition) -> Any:
    dispatch = _compilable(game)
    position_at, pack_at = struct_at(game.position_struct), struct_at(game.pack_struct)

    def rules(position: int, pack: int, other: int, rule: int, argument: int) -> float:
        return dispatch(position_at(position), pack_at(pack), other, rule, argument)

    digest = hashlib.sha256(game.script.code.encode()).hexdigest()[:16]
    rules.__qualname__ = f"rules_{digest}"  # Numba names its cache files and symbols after it
    try:
        with warnings.catch_warnings(action="ignore", category=NumbaWarning):
            return compile_entry(rules, _SIGNATURE, [Path(__file__).parents[1]], is_users=True)
    except Exception as error:  # Numba lets errors of many kinds out
        raise _explained(game, error) from None


def _explained(game: Definition, error: Exception) -> InputError:
    lines, reason = lines_and_reason(error, game.script.file)
    if not lines:  # then the fault is in what a function returned
        called = re.findall(r"\b(\w+)\(game, pack", str(error))
        lines = [game.script.line_of(name) or 0 for name in called[:1]]
    return uncompilable(game.script, {lines[0] if lines else None: in_plain_words(reason)})


def _compilable(game: Definition) -> Callable[..., float]:
    whole, script = Simplified(game), game.script
    functions = reached_from(whole, ["is_over", *rule_names(game), *game.functions.takers.values()])
    names = _namespace(game)
    exec(compile(ast.Module(list(functions.values()), []), script.file, "exec"), names)
    exec(dispatch_code(game, "list_moves(game, moves__, pack)") + _move_code(game), names)

    def compiled_form(method: Any) -> Any:
        function = getattr(method, "fget", method)
        return names[flat_name(function.__qualname__)] if script.is_own(function) else function

    names |= {METHOD + name: checked_method(name, compiled_form) for name in whole.methods}
    for name in (*functions, DISPATCH, "move__"):
        checked_kernel(names[name])
    dispatch: Callable[..., float] = names[DISPATCH]
    return dispatch


def _namespace(game: Definition) -> dict[str, Any]:
    form = game.moves
    move: Any = None if form.is_enum else namedtuple("Move", form.details)

    def frozen(value: Any) -> Any:
        """A constant, in the form in which Numba can hold it."""
        if isinstance(value, list | tuple | range) and not inspect.isclass(value):
            items = tuple(map(frozen, value))
            return move(*map(int, items)) if move and isinstance(value, form.cls) else items
        return int(value) if isinstance(value, IntEnum) else value

    return {
        **{name: move if each is form.cls else frozen(each) for name, each in game.script.names.items()},
        **HELPERS,
        ALWAYS: True,
        "__name__": __name__,
        "moves_at__": struct_at(kit_struct(Moves)),
        "new_moves__": on_stack(kit_struct(Moves)),
        "weights_at__": struct_at(game.weights_struct),
    }


def _move_code(game: Definition) -> str:
    details = ", ".join(f"detail__(code, {place})" for place in range(len(game.moves.details)))
    return f"def move__(code):\n return {details if game.moves.is_enum else f'Move({details})'}\n"
