"""The network in real numbers, and the gradient of its error."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_sim.vectors import GATE_LIMIT, NARROW_LIMIT
from balance_strategies.learning.examples import Examples
from balance_strategies.learning.policy import Surveys, policy_gradient
from balance_strategies.network.layers import GATES
from balance_strategies.network.weights import ONE, Matrices

_GATE_LIMIT, _HIDDEN_LIMIT = np.float32(GATE_LIMIT / ONE), np.float32(NARROW_LIMIT / ONE)
_LARGEST_ERROR = np.float32(1)  # beyond which an error pulls no harder: Huber's loss
_SIZED_FROM = 16  # one example in this many shows how large the inputs are


class Gradient(NamedTuple):
    """Sums over examples."""

    weights: Matrices
    examples: int
    input_sizes: NDArray[Any]  # the sums of each input's size, and of its square

    def plus(self, other: "Gradient") -> "Gradient":
        return Gradient(
            Matrices(*map(np.add, self.weights, other.weights)),
            self.examples + other.examples,
            self.input_sizes + other.input_sizes,
        )


def gradient_of(weights: Matrices, examples: Examples, surveys: Surveys) -> Gradient:
    inputs, columns, stages, targets = examples
    first = weights.first[columns]
    opening = (inputs @ first[:, :GATES]).clip(0, _GATE_LIMIT)
    passing = (inputs @ first[:, GATES:]).clip(-_GATE_LIMIT, _GATE_LIMIT)
    gates = opening * passing
    hidden, output = np.zeros_like(weights.hidden), np.zeros_like(weights.output)
    by_gate = np.empty_like(gates)
    starts = np.searchsorted(stages, np.arange(len(hidden) + 1))
    for stage in np.flatnonzero(np.diff(starts)):
        rows = slice(starts[stage], starts[stage + 1])
        head = weights.hidden[stage], weights.output[stage]
        hidden[stage], output[stage], by_gate[rows] = _head(*head, gates[rows], targets[rows])
    by_sum = np.empty((len(inputs), 2 * GATES), np.float32)
    # A sum beyond its upper limit keeps its gradient. If it did not, it could drift on until it overflowed.
    np.multiply(by_gate * passing, opening > 0, out=by_sum[:, :GATES])
    np.multiply(by_gate, opening, out=by_sum[:, GATES:])
    of_first, input_sizes = np.zeros_like(weights.first), np.zeros((2, len(weights.first)))
    of_first[columns] = inputs.T @ by_sum
    sizes = np.abs(inputs[::_SIZED_FROM])
    input_sizes[:, columns] = sizes.sum(axis=0), (sizes * sizes).sum(axis=0)
    layers = Matrices(of_first, hidden, output, *policy_gradient(weights, surveys))
    return Gradient(layers, len(inputs), input_sizes)


def _head(
    hidden: NDArray[Any], output: NDArray[Any], gates: NDArray[Any], targets: NDArray[Any]
) -> tuple[NDArray[Any], ...]:
    """The gradients of the head's two layers and of its gates."""
    units = (gates @ hidden[:-1] + hidden[-1]).clip(0, _HIDDEN_LIMIT)
    errors = units @ output[:-1, 0] + output[-1, 0] - targets
    pull = errors.clip(-_LARGEST_ERROR, _LARGEST_ERROR)[:, None]
    by_unit = pull * output[:-1, 0] * (units > 0)
    of_hidden = np.vstack([gates.T @ by_unit, by_unit.sum(axis=0)])
    of_output = np.vstack([units.T @ pull, pull.sum(axis=0)])
    return of_hidden, of_output, by_unit @ hidden[:-1].T
