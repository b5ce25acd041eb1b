"""What compiled code may call: kernels, functions by address, and sets of enum members."""

import ctypes
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from balance_sim.core.records import address_of

# The mark on a function that compiled code may call.

F = TypeVar("F", bound=Callable[..., Any])

IMPORTED_AT = time.time()  # before any kernel was
unregistered: list[Callable[..., Any]] = []


def kernel(function: F) -> F:
    """Leave the function as plain Python, and let the compiler know of it once something is compiled.

    So rules can be tested, debugged and replayed, and input refused, without importing Numba.
    """
    unregistered.append(function)
    return function


# Constant sets of enum members that a kernel can test: a bit for each member.


_BITS = 63  # of a signed 64-bit integer


def enum_set(members: Iterable[int]) -> int:
    values = {int(member) for member in members}
    if not all(0 <= value < _BITS for value in values):
        raise ValueError(f"A set holds only members numbered from 0 to {_BITS - 1}")
    return sum(1 << value for value in values)


@kernel
def is_in(member: int, members: int) -> bool:
    return (members >> member) & 1 == 1


# Calls by address. These are the uncompiled forms; the compiler turns each into one indirect call.

FOREIGN_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 3, ctypes.c_int64)
# As Numba calls: a status is returned, and the first two arguments are for the answer and for an exception.
RULE_FUNCTION = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_double), ctypes.c_void_p, *[ctypes.c_int64] * 5
)


class RuleError(Exception):
    """A user's rules raised, or broke one of the engine's."""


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
