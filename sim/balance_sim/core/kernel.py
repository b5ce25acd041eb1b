"""The `kernel` decorator, and two things that kernels use: sets of enum members, and calls by address.

The calls here are the uncompiled forms. The compiler turns each into one indirect call.
"""

import ctypes
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from balance_sim.core.records import address_of

F = TypeVar("F", bound=Callable[..., Any])

IMPORTED_AT = time.time()  # Every kernel is imported after this moment.
unregistered: list[Callable[..., Any]] = []


def kernel(function: F) -> F:
    """Leave the function as plain Python, and let the compiler know of it once something is compiled.

    So rules can be tested, debugged and replayed, and input refused, without importing Numba.
    """
    unregistered.append(function)
    return function


_BITS = 63  # A set must fit in a signed 64-bit integer.


def enum_set(members: Iterable[int]) -> int:
    """A constant set of enum members that a kernel can test with `is_in`: an integer with a bit for each
    member.
    """
    values = {int(member) for member in members}
    if not all(0 <= value < _BITS for value in values):
        raise ValueError(f"A set holds only members numbered from 0 to {_BITS - 1}")
    return sum(1 << value for value in values)


@kernel
def is_in(member: int, members: int) -> bool:
    return (members >> member) & 1 == 1


FOREIGN_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 3, ctypes.c_int64)
# This is Numba's calling convention: the function returns a status, and its first two arguments receive the
# answer and any exception.
RULE_FUNCTION = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_double), ctypes.c_void_p, *[ctypes.c_int64] * 5
)


class RuleError(Exception):
    """A user's rules raised an exception, or broke a rule of the engine."""


def call_rule(address: int, game: object, pack: object, other: object, rule: int, argument: int) -> float:
    """Call a user's rules on the addresses of three records."""
    answer, records = ctypes.c_double(), map(address_of, (game, pack, other))
    if RULE_FUNCTION(int(address))(
        answer, ctypes.byref(ctypes.c_void_p()), *records, int(rule), int(argument)
    ):
        raise RuleError
    return answer.value


def call_address(address: int, game: object, pack: object, choices: object, count: int) -> int:
    """Call a C function on three records. Uncompiled, it can only be a callback that knows them already."""
    return int(FOREIGN_FUNCTION(int(address))(None, None, None, int(count)))


def ask(strategy: Any, game: object, pack: object, moves: object, agent: object, workspace: object) -> int:
    """Call a strategy. In compiled code it is an address, so that each can be compiled by itself."""
    answer: int = strategy(game, pack, moves, agent, workspace)
    return answer
