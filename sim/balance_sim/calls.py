"""Calls by address. These are the uncompiled forms; the compiler turns each into one indirect call."""

import ctypes
from typing import Any

FOREIGN_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 3, ctypes.c_int64)


def call_address(address: int, game: object, pack: object, choices: object, count: int) -> int:
    """Call a C function on three records. Uncompiled, it can only be a callback that knows them already."""
    return int(FOREIGN_FUNCTION(int(address))(None, None, None, int(count)))


def ask(strategy: Any, game: object, pack: object, moves: object, agent: object, workspace: object) -> int:
    """Call a strategy. In compiled code it is an address, so that each can be compiled by itself."""
    answer: int = strategy(game, pack, moves, agent, workspace)
    return answer
