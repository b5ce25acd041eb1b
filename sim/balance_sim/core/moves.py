"""A move is one integer: a kind, and up to three details whose meaning the kind gives."""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array

MAX_MOVES = 1024
_BITS = 8
KIND_MASK = _MASK = (1 << _BITS) - 1


class Moves:
    """The legal moves in a position."""

    count: int
    codes: Annotated[Array[int], MAX_MOVES]


@kernel
def encode(kind: int, target: int, option: int, via: int) -> int:
    return kind + (target << _BITS) + (option << 2 * _BITS) + (via << 3 * _BITS)


@kernel
def kind_of(move: int) -> int:
    return move & _MASK


@kernel
def target_of(move: int) -> int:
    return (move >> _BITS) & _MASK


@kernel
def option_of(move: int) -> int:
    return (move >> 2 * _BITS) & _MASK


@kernel
def via_of(move: int) -> int:
    return move >> 3 * _BITS


@kernel
def add_if(moves: Moves, legal: bool, move: int) -> None:
    """Add the move if it is legal.

    There is no branch, since the processor would often mispredict one. For the same reason, callers join
    conditions with `&`.
    """
    moves.codes[moves.count] = move
    moves.count += legal


@kernel
def offer_if(moves: Moves, legal: bool, kind: int, target: int, option: int) -> None:
    add_if(moves, legal, encode(kind, target, option, 0))


@kernel
def offer(moves: Moves, kind: int, target: int, option: int) -> None:
    offer_if(moves, True, kind, target, option)
