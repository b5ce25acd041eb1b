"""Compiles a game's functions into one entry point. Importing this module imports Numba."""

import ast
import hashlib
import inspect
import re
import traceback
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import types
from numba.core.errors import NumbaWarning

from balance_sim.compiler import struct_checks  # noqa: F401  (it teaches Numba)
from balance_sim.compiler.entries import (
    IS_USERS,
    checked_kernel,
    checked_method,
    compile_entry,
    strategy_handle,
)
from balance_sim.compiler.errors import lines_and_reason
from balance_sim.compiler.struct_types import copied, on_stack, same_bytes, struct_at
from balance_sim.core.errors import InputError
from balance_sim.core.moves import Moves
from balance_sim.kit.reading.calls import PLAY_GAME
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.questions.askers import ASKING
from balance_sim.kit.reading.questions.stack import KERNELS
from balance_sim.kit.reading.structs import kit_struct
from balance_sim.kit.running import arithmetic, saving
from balance_sim.kit.running.dispatch import (
    DISPATCH,
    HELPERS,
    dispatch_code,
    offer_code,
    only_reading,
    rule_names,
)
from balance_sim.kit.running.limits import in_plain_words, reached_from, uncompilable
from balance_sim.kit.running.nesting import call_by_address
from balance_sim.kit.running.program import MOVE, Program
from balance_sim.kit.running.simplifying import ALWAYS, METHOD

_SIGNATURE = types.float64(*[types.int64] * 5)


def compiled_address(game: Definition) -> int:
    return int(strategy_handle(_entry(game)))


@cache  # The cache also keeps the compiled code alive.
def _entry(game: Definition) -> Any:
    dispatch = _compilable(game)
    position_at, pack_at = struct_at(game.position_struct), struct_at(game.pack_struct)

    def rules(position: int, pack: int, other: int, rule: int, argument: int) -> float:
        return dispatch(position_at(position), pack_at(pack), other, rule, argument)

    # Numba names its cache files and symbols after the digest, so it must cover all that the code freezes.
    room = [size.room for size in game.sizes.values()]
    frozen = f"{game.digest}{room}{game.functions.winning}{game.script.code}"
    digest = hashlib.sha256(frozen.encode()).hexdigest()[:16]
    rules.__qualname__ = f"rules_{digest}"
    try:
        with warnings.catch_warnings(action="ignore", category=NumbaWarning):
            return compile_entry(rules, _SIGNATURE, [Path(__file__).parents[1]], is_users=True)
    except Exception as error:  # Numba raises errors of many kinds.
        raise _explained(game, error) from None


def _explained(game: Definition, error: Exception) -> InputError:
    lines, reason = lines_and_reason(error, game.script.file)
    lines = lines or _functions_being_compiled(error, game.script.file)[-1:]
    if not lines:  # If no line is named, the fault is in what a function returned.
        called = re.findall(r"\b(\w+)\(game, pack", str(error))
        lines = [game.script.line_of(name) or 0 for name in called[:1]]
    return uncompilable(game.script, {lines[0] if lines else None: in_plain_words(reason)})


def _functions_being_compiled(error: Exception, file: str) -> list[int]:
    """Return the first line of each function that was being compiled, with the innermost last.

    These lines stand in when an error within Numba itself names no line.
    """
    frames = traceback.walk_tb(error.__traceback__)
    functions = (
        value for frame, _ in frames for value in frame.f_locals.values() if inspect.isfunction(value)
    )
    return [
        function.__code__.co_firstlineno for function in functions if function.__code__.co_filename == file
    ]


def _compilable(game: Definition) -> Callable[..., float]:
    program, script = Program(game), game.script
    functions = reached_from(program, ["is_over", *rule_names(game), *game.functions.takers.values()])
    names = {**_helpers(game), **program.constants}
    exec(compile(ast.Module(list(functions.values()), []), script.file, "exec"), names)
    exec(offer_code(game) + _move_code(game), names)

    def compiled_form(method: Any) -> Any:
        function = getattr(method, "fget", method)
        return names[program.method_names[function]] if script.is_own(function) else function

    names |= {METHOD + name: checked_method(name, compiled_form) for name in program.methods}
    for name in (*functions, "code_of__", "offer_move__", "move__"):
        checked_kernel(names[name], is_inlined=not _is_large(game, name))
    nested = call_by_address(functions, names, len(rule_names(game)))
    may_change = [name for name in only_reading(game) if script.calls.may_change(ast.Name(name, ast.Load()))]
    names = names | {name: _read_only(names[name]) for name in may_change}
    exec(dispatch_code(game, "list_moves(game, moves__, pack)", nested), names)
    dispatch: Callable[..., float] = checked_kernel(names[DISPATCH])
    return dispatch


def _is_large(game: Definition, name: str) -> bool:
    """Return whether a function holds questions. A copy in each caller would be slow to compile."""
    is_whole_game = name == "make_move" and game.script.questions.is_scripted
    return is_whole_game or (name.endswith(ASKING) and name != PLAY_GAME + ASKING)


def _read_only(rule: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a rule so that it raises if it leaves the position changed."""

    def checked(position: Any, *arguments: Any) -> Any:
        before = copied(position)
        answer = rule(position, *arguments)
        if not same_bytes(before, position):
            raise RuntimeError
        return answer

    return checked_kernel(checked)


def _helpers(game: Definition) -> dict[str, Any]:
    return {
        **HELPERS,
        **arithmetic.HELPERS,
        **KERNELS,
        **saving.HELPERS,
        "copied__": copied,
        ALWAYS: True,
        IS_USERS: True,
        "__name__": __name__,
        "moves_at__": struct_at(kit_struct(Moves)),
        "new_moves__": on_stack(kit_struct(Moves)),
        "weights_at__": struct_at(game.weights_struct),
    }


def _move_code(game: Definition) -> str:
    details = ", ".join(f"detail__(code, {place})" for place in range(len(game.moves.details)))
    return f"def move__(code):\n return {details if game.moves.is_enum else f'{MOVE}({details})'}\n"
