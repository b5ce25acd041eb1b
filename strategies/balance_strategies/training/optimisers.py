"""The optimisers, which turn a gradient into a step.

A game's inputs are strongly correlated, and moves differ in the directions along which positions vary least.
Plain Adam learns those directions last, or never. SOAP (Vyas and others, 2024) is Adam in the eigenbasis of
Shampoo's preconditioner. For a layer with many inputs, its leading eigenvectors give the same gain at a tenth
of the cost.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOMENTUM, _SQUARES_KEPT, _COVARIANCE_KEPT = 0.9, 0.99, 0.99
_STEPS_PER_BASIS = 80
_RANK, _STEPS_PER_LEADING_BASIS = 32, 16
_TINY = 1e-12

OptimiserState = dict[str, NDArray[Any]]


def new_state(shape: tuple[int, ...]) -> OptimiserState:
    """The optimiser's first state for one matrix, or for a stack of them."""
    *stack, rows, columns = shape
    state = {"steps": np.zeros((), np.int64)}
    for name in ("momentum", "squares"):
        state[name] = np.zeros(shape, np.float32)
    for side, size in (("left", rows), ("right", columns)):
        state[f"{side}_covariance"] = np.zeros((*stack, size, size), np.float32)
        state[side] = np.zeros((*stack, size, size), np.float32)
    return state


def direction(state: OptimiserState, gradient: NDArray[Any], momentum: float = _MOMENTUM) -> NDArray[Any]:
    """Take in a gradient, and give the step against it for a learning rate of 1."""
    steps = int(state["steps"])
    state["steps"] += 1
    _average(state["left_covariance"], gradient @ gradient.mT, _COVARIANCE_KEPT)
    _average(state["right_covariance"], gradient.mT @ gradient, _COVARIANCE_KEPT)
    # Early on, the covariances change quickly.
    if steps % _STEPS_PER_BASIS == 0 or (steps < _STEPS_PER_BASIS and steps.bit_count() == 1):
        _new_basis(state)
    if steps == 0:  # A basis fitted to one gradient would give that gradient too much weight.
        return np.zeros_like(gradient)
    left, right = state["left"], state["right"]
    rotated = left.mT @ gradient @ right
    _average(state["momentum"], rotated, momentum)
    _average(state["squares"], rotated * rotated, _SQUARES_KEPT)
    unbiased = (1 - _SQUARES_KEPT**steps) ** 0.5 / (1 - momentum**steps)
    adam = state["momentum"] / (np.sqrt(state["squares"]) + _TINY)
    step: NDArray[Any] = left @ (adam * np.float32(-unbiased)) @ right.mT
    return step


def _average(average: NDArray[Any], new: NDArray[Any], kept: float) -> None:
    average += np.float32(1 - kept) * (new - average)


def _new_basis(state: OptimiserState) -> None:
    """Find the eigenbasis again, and rotate Adam's averages into it."""
    left, right = (
        np.linalg.eigh(state[f"{side}_covariance"].astype(np.float64))[1].astype(np.float32)
        for side in ("left", "right")
    )
    to_left, to_right = left.mT @ state["left"], state["right"].mT @ right
    state["momentum"] = to_left @ state["momentum"] @ to_right
    state["squares"] = to_left**2 @ state["squares"] @ to_right**2
    state["left"], state["right"] = left, right


def padded(matrix: NDArray[Any], rows: int) -> NDArray[Any]:
    """The matrix with rows of zeros below, up to that many."""
    return (
        matrix
        if len(matrix) == rows
        else np.pad(matrix, ((0, rows - len(matrix)), *[(0, 0)] * (matrix.ndim - 1)))
    )


class RmsProp:
    """Adam without momentum, which makes self-play circle round a mixed equilibrium in place of settling.

    A later gradient may have more rows, in this optimiser and in the next.
    """

    def __init__(self, row: tuple[int, ...]) -> None:
        """`row` is the shape of one of the gradient's rows."""
        self.steps = 0
        self.squares = np.zeros((0, *row), np.float32)  # This is a fading sum.

    def direction(self, gradient: NDArray[Any]) -> NDArray[Any]:
        self.steps += 1
        step: NDArray[Any] = np.square(gradient)
        self.squares = padded(self.squares, len(gradient))
        self.squares *= np.float32(_SQUARES_KEPT)
        self.squares += step
        np.sqrt(self.squares, out=step)
        step += np.float32(_TINY)
        np.divide(gradient, step, out=step)
        step *= np.float32(-(((1 - _SQUARES_KEPT**self.steps) / (1 - _SQUARES_KEPT)) ** 0.5))
        return step


class LowRankSoap:
    """One RMSProp works along the leading eigenvectors of the rows' covariance, and another on the rest."""

    def __init__(self, columns: int) -> None:
        self._leading, self._rest = RmsProp((columns,)), RmsProp((columns,))
        self._basis = self._power = np.zeros((0, 0), np.float32)
        self._is_seen = np.zeros(0, bool)

    def direction(self, gradient: NDArray[Any]) -> NDArray[Any]:
        if not self._basis.size:  # A basis fitted to one gradient would give that gradient too much weight.
            self._basis = np.linalg.qr(gradient[:, : min(_RANK, len(gradient) // 2)])[0]
            self._basis = np.linalg.qr(gradient @ (gradient.T @ self._basis))[0]
            self._power = np.zeros_like(self._basis)
            return np.zeros_like(gradient)
        self._basis, self._power = (padded(matrix, len(gradient)) for matrix in (self._basis, self._power))
        basis, steps = self._basis, self._rest.steps + 1
        leading = basis.T @ gradient
        if steps % 2:
            self._power += gradient @ leading.T
        step = self._rest.direction(gradient - basis @ leading)
        step += basis @ (self._leading.direction(leading) - basis.T @ step)
        # An input that these games never showed may matter in others, so rounding errors must not move it.
        self._is_seen = gradient.any(axis=1) | padded(self._is_seen, len(gradient))
        step[~self._is_seen] = 0
        if steps % (_STEPS_PER_LEADING_BASIS if steps > _STEPS_PER_LEADING_BASIS else 2) == 0:
            self._new_basis()
        return step

    def _new_basis(self) -> None:
        """Take a step of the power method, and rotate the averages into the new basis."""
        basis = np.linalg.qr(self._power)[0]
        turn = basis.T @ self._basis
        self._leading.squares = turn**2 @ self._leading.squares
        self._basis, self._power = basis, self._power @ turn.T / 2
