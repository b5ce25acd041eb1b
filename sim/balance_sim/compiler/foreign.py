"""Compiles a user's function alone, as a C function that the engine calls by address.

The function gets the position through read-only types, whose assignments raise, and every index in it is
checked.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core.errors import TypingError
from numba.extending import intrinsic, overload, register_jitable

from balance_sim.compiler.entries import compiling
from balance_sim.compiler.record_types import RecordType, record_type


def _as_index(answer: Any, nothing: int) -> int:
    """What a user's function returned, as an index. Only compiled code calls this."""
    raise NotImplementedError


@overload(_as_index)
def _choose_as_index(answer, nothing):  # type: ignore[no-untyped-def]
    kind = answer.type if isinstance(answer, types.Optional) else answer
    if isinstance(kind, types.NoneType):
        return lambda answer, nothing: nothing
    if isinstance(kind, types.Integer):
        return lambda answer, nothing: nothing if answer is None else answer + 0
    if isinstance(kind, RecordType) and "number" in kind.fields:
        return lambda answer, nothing: nothing if answer is None else answer.number
    raise TypingError("choose must return a move, a move's number, or nothing")


@intrinsic  # type: ignore[untyped-decorator]
def _listed(_: Any, first: Any, count: Any) -> Any:
    """The records from `first` on, as an array that a loop can run over."""
    kind = types.Array(first, 1, "C")

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        size = ir.Constant(args[1].type, first.size)
        data = builder.bitcast(args[0], array.data.type)
        context.populate_array(array, data=data, shape=[args[1]], strides=[size], itemsize=size, meminfo=None)
        return array._getvalue()

    return kind(first, count), build


def compile_foreign(
    function: Callable[..., Any],
    helpers: Iterable[Callable[..., Any]],
    records: tuple[type, type, type],
    answers: tuple[int, int],
) -> Any:
    """Compile a user's function, and the helpers that it calls, to a C function.

    `records` are the game, the pack and a move. `answers` stand for returning nothing, and for raising.
    """
    game, pack, choice = record_type(records[0], True), record_type(records[1], True), record_type(records[2])
    nothing, raised = answers
    with compiling():
        for helper in helpers:
            register_jitable(boundscheck=True)(helper)
        # The function is first compiled alone, so that an error points into the user's file.
        choose = numba.njit((game, pack, types.Array(choice, 1, "C")), boundscheck=True)(function)
        _choose_as_index(choose.nopython_signatures[0].return_type, nothing)

        def guarded(game: Any, pack: Any, first: Any, count: int) -> int:
            try:
                answer = _as_index(choose(game, pack, _listed(first, count)), nothing)
            except Exception:
                answer = raised
            return answer

        return numba.cfunc(types.int64(game, pack, choice, types.int64))(guarded)
