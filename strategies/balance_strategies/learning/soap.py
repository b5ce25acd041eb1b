"""The SOAP optimiser (Vyas and others, 2024): Adam, in the eigenbasis of Shampoo's preconditioner.

A game's inputs are strongly correlated, and moves differ in the directions along which positions vary least.
Plain Adam learns those last.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOMENTUM, _SQUARES_KEPT, _COVARIANCE_KEPT = 0.9, 0.99, 0.99
_STEPS_A_BASIS = 80
_TINY = 1e-12

State = dict[str, NDArray[Any]]


def new_state(shape: tuple[int, ...]) -> State:
    """For one matrix, or for a stack of them."""
    *stack, rows, columns = shape
    state = {"steps": np.zeros((), np.int64)}
    for name in ("momentum", "squares"):
        state[name] = np.zeros(shape, np.float32)
    for side, size in (("left", rows), ("right", columns)):
        state[f"{side}_covariance"] = np.zeros((*stack, size, size), np.float32)
        state[side] = np.zeros((*stack, size, size), np.float32)
    return state


def direction(state: State, gradient: NDArray[Any]) -> NDArray[Any]:
    """Take in a gradient, and give the step against it for a learning rate of 1."""
    steps = int(state["steps"])
    state["steps"] += 1
    _average(state["left_covariance"], gradient @ gradient.mT, _COVARIANCE_KEPT)
    _average(state["right_covariance"], gradient.mT @ gradient, _COVARIANCE_KEPT)
    # Early on, the covariances change quickly.
    if steps % _STEPS_A_BASIS == 0 or (steps < _STEPS_A_BASIS and steps.bit_count() == 1):
        _new_basis(state)
    if steps == 0:  # a basis fitted to one gradient would make too much of it
        return np.zeros_like(gradient)
    left, right = state["left"], state["right"]
    rotated = left.mT @ gradient @ right
    _average(state["momentum"], rotated, _MOMENTUM)
    _average(state["squares"], rotated * rotated, _SQUARES_KEPT)
    unbiased = (1 - _SQUARES_KEPT**steps) ** 0.5 / (1 - _MOMENTUM**steps)
    adam = state["momentum"] / (np.sqrt(state["squares"]) + _TINY)
    step: NDArray[Any] = left @ (adam * np.float32(-unbiased)) @ right.mT
    return step


def _average(average: NDArray[Any], new: NDArray[Any], kept: float) -> None:
    average += np.float32(1 - kept) * (new - average)


def _new_basis(state: State) -> None:
    """Adam's averages are carried over into it."""
    left, right = (
        np.linalg.eigh(state[f"{side}_covariance"].astype(np.float64))[1].astype(np.float32)
        for side in ("left", "right")
    )
    to_left, to_right = left.mT @ state["left"], state["right"].mT @ right
    state["momentum"] = to_left @ state["momentum"] @ to_right
    state["squares"] = to_left**2 @ state["squares"] @ to_right**2
    state["left"], state["right"] = left, right
