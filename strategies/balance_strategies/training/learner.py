"""A network as it learns: its weights, their running average, and its optimiser.

The optimiser is SOAP (Vyas and others, 2024): Adam, in the eigenbasis of Shampoo's preconditioner. A game's
inputs are strongly correlated, and moves differ in the directions along which positions vary least. Plain
Adam learns those directions last.
"""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_strategies.network.layers import GATES, Matrices, shapes
from balance_strategies.network.observer import Observer
from balance_strategies.training.gradient import Gradient

_MOMENTUM, _SQUARES_KEPT, _COVARIANCE_KEPT = 0.9, 0.99, 0.99
_STEPS_PER_BASIS = 80
_TINY = 1e-12

OptimiserState = dict[str, NDArray[Any]]

# Each layer's random weights begin with this standard deviation.
_FIRST_SPREADS = 0.01, 0.08, 0.03, 0.08, 0.05, 0.05
# What the gates pass begins with this bias, so that each gate starts as a plain rectifier.
_FIRST_PASSING = 0.3
_WEIGHT_DECAY = 0.01
_AVERAGED_STEPS = 50
_AVERAGED_SHARE = 3  # In the first steps, the average covers the last third of them.
_ASSUMED_SIZE = 4  # An input that has yet to be seen is assumed to have this size.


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


def direction(state: OptimiserState, gradient: NDArray[Any]) -> NDArray[Any]:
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
    _average(state["momentum"], rotated, _MOMENTUM)
    _average(state["squares"], rotated * rotated, _SQUARES_KEPT)
    unbiased = (1 - _SQUARES_KEPT**steps) ** 0.5 / (1 - _MOMENTUM**steps)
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


def random_weights(observer: Observer, seed: int) -> Matrices:
    """Quantized random weights.

    The stages begin with the same head, so that what one learns of the gates serves all.
    """
    rng = np.random.default_rng(seed)
    sizes = shapes(len(observer.input_names), len(observer.move_input_names), len(observer.stages))
    layers = (
        np.broadcast_to(rng.normal(0, spread, shape[-2:]), shape).copy()
        for spread, shape in zip(_FIRST_SPREADS, sizes, strict=True)
    )
    weights = Matrices(*layers)
    weights.first[-1, GATES:] += _FIRST_PASSING
    return weights.quantized()


@dataclass
class Learner:
    steps: int
    weights: Matrices
    average: Matrices  # The average is steadier than the weights, so it is what plays.
    optimisers: list[OptimiserState]  # Each layer has its own optimiser.
    input_sizes: NDArray[Any]  # These are `Gradient.input_sizes`, summed over all the steps.

    @staticmethod
    def starting_from(quantized: Matrices) -> "Learner":
        optimisers = [new_state(matrix.shape) for matrix in quantized]
        return Learner(0, quantized.real(), quantized.real(), optimisers, np.zeros((2, len(quantized.first))))

    def step(self, gradient: Gradient, rate: float) -> None:
        """Take one step of the optimiser.

        The weights are replaced and never written to, since jobs may still be reading them.
        """
        self.steps += 1
        self.input_sizes += gradient.input_sizes
        # Inputs are whole numbers of any size. Each is learnt as if it had been divided by its mean size.
        sizes = (self.input_sizes[1] + _ASSUMED_SIZE) / (self.input_sizes[0] + 1)
        scales = [sizes.astype(np.float32)[:, None], *[np.float32(1)] * (len(self.weights) - 1)]
        stepped = []
        for weights, total, state, scale in zip(
            self.weights, gradient.weights, self.optimisers, scales, strict=True
        ):
            step = direction(state, total / (scale * max(1, gradient.examples))) / scale
            stepped.append(weights + np.float32(rate) * (step - np.float32(_WEIGHT_DECAY) * weights))
        self.weights = Matrices(*stepped)
        share = np.float32(max(1 / _AVERAGED_STEPS, _AVERAGED_SHARE / (self.steps + _AVERAGED_SHARE)))
        self.average = Matrices(
            *(old + share * (new - old) for old, new in zip(self.average, stepped, strict=True))
        )

    def checkpoint(self) -> bytes:
        arrays: dict[str, Any] = {"steps": self.steps, "input_sizes": self.input_sizes}
        for layer, name in enumerate(Matrices._fields):
            own = {"weights": self.weights[layer], "average": self.average[layer], **self.optimisers[layer]}
            arrays |= {f"{name}.{key}": array for key, array in own.items()}
        file = io.BytesIO()
        np.savez(file, **arrays)
        return file.getvalue()

    @staticmethod
    def from_checkpoint(content: bytes) -> "Learner":
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            layers = [
                {key.partition(".")[2]: stored[key] for key in stored.files if key.startswith(f"{name}.")}
                for name in Matrices._fields
            ]
            weights, average = (
                Matrices(*(layer.pop(key) for layer in layers)) for key in ("weights", "average")
            )
            return Learner(int(stored["steps"]), weights, average, layers, stored["input_sizes"])
