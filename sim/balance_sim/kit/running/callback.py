"""Lets compiled rules call back into Python, for results that must match Python's to the last digit."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.POINTER(ctypes.c_double)] * 2, ctypes.c_int64)
# Compiled code may call these callbacks for as long as the process lasts, so they are kept alive.
_callbacks: list[Any] = []


def in_python(name: str, function: Callable[..., float]) -> Any:
    """Wrap `function` for compiled code, which passes its arguments as a list of floats.

    A call takes about a microsecond.
    """

    def call(answer: Any, arguments: Any, count: int) -> bool:
        try:
            answer[0] = function(*arguments[:count])
        except (ArithmeticError, TypeError, ValueError):
            return False
        return True

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = ListInstance(context, builder, signature.args[0], args[0])
        answer = cgutils.alloca_once(builder, ir.DoubleType())
        kind = ir.FunctionType(ir.IntType(32), [answer.type, answer.type, items.size.type])
        callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
        with cgutils.if_unlikely(
            builder, cgutils.is_null(builder, builder.call(callee, [answer, items.data, items.size]))
        ):
            context.call_conv.return_user_exc(builder, ValueError, ())
        return builder.load(answer)

    # The callback is called by name, since code from the cache cannot know its address.
    symbol = f"balance_python_{name}"
    _callbacks.append(_CALLBACK(call))
    binding.add_symbol(symbol, ctypes.cast(_callbacks[-1], ctypes.c_void_p).value)
    return intrinsic(lambda _, arguments: (types.float64(arguments), build))
