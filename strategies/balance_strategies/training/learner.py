"""A network as it learns the values of moves: its weights, their running average, and its optimiser."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_strategies.network.layers import GATES, Matrices, shapes
from balance_strategies.network.observer import Observer
from balance_strategies.training.gradient import Gradient
from balance_strategies.training.optimisers import OptimiserState, direction, new_state

# Each layer's random weights begin with this standard deviation.
_FIRST_SPREADS = 0.01, 0.08, 0.03, 0.08, 0.05, 0.05
# What the gates pass begins with this bias, so that each gate starts as a plain rectifier.
_FIRST_PASSING = 0.3
_WEIGHT_DECAY = 0.01
_AVERAGED_STEPS = 50
_AVERAGED_SHARE = 3  # In the first steps, the average covers the last third of them.
_ASSUMED_SIZE = 4  # An input that has yet to be seen is assumed to have this size.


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
