"""Turns a log of self-play into training targets, and finds the gradient of the network's error on them.

The value learns by TD(λ) along each seat's own decisions. The policy learns to predict the values that the
rest of the network gives moves. Here the network is in real numbers, and not in fixed point.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.vectors import GATE_LIMIT, NARROW_LIMIT
from balance_strategies.network.layers import GATE_BITS, GATES, ONE, Matrices
from balance_strategies.network.records import MAX_LOGGED, NO_EXAMPLE

_LOGITS_PER_UNIT = 2  # One unit of value is worth this many logits.

_GATE_LIMIT, _HIDDEN_LIMIT = np.float32(GATE_LIMIT / ONE), np.float32(NARROW_LIMIT / ONE)
_LARGEST_ERROR = np.float32(1)  # A larger error pulls no harder, as in Huber's loss.
_SIZED_FROM = 16  # One example in this many is used to measure how large the inputs are.


class Examples(NamedTuple):
    """The value's training examples, sorted by stage."""

    inputs: NDArray[np.float32]  # A last column of ones stands for the bias.
    columns: NDArray[np.int64]  # `inputs` has only these columns, since the rest are 0 in every example.
    stages: NDArray[np.int64]
    targets: NDArray[np.float32]


def examples_from(log: Any, rewards: NDArray[Any], inputs: int, trace_decay: float) -> Examples:
    """The training examples of a log. A game that did not fit in the log is left out."""
    made = np.asarray(log["decisions"][: log["count"]])
    if log["count"] > MAX_LOGGED:
        made = made[made["game"] < made["game"][-1]]
    targets = lambda_returns(made["game"], made["seat"], made["best"], made["chosen"], rewards, trace_decay)
    kept = np.flatnonzero(made["example"] != NO_EXAMPLE)
    kept = kept[np.argsort(made["stage"][kept], kind="stable")]
    rows = np.asarray(log["examples"])["inputs"][made["example"][kept], :inputs]
    used = np.flatnonzero(np.bitwise_or.reduce(rows, axis=0))
    seen = np.ones((len(kept), len(used) + 1), np.float32)
    seen[:, :-1] = rows.take(used, axis=1)
    rest = (targets - made["baseline"])[kept].astype(np.float32)
    return Examples(seen, np.append(used, inputs), made["stage"][kept], rest)


def lambda_returns(
    games: NDArray[Any],
    seats: NDArray[Any],
    best: NDArray[Any],
    chosen: NDArray[Any],
    rewards: NDArray[Any],
    trace_decay: float,
) -> NDArray[np.float64]:
    """The value to learn for each move that was made.

    It is the best value at the seat's next decision, plus λ times the surprise after that. So what a seat
    lost by exploring is not held against the moves before (Harutyunyan's Q*(λ)).
    """
    targets = [0.0] * len(games)
    following: dict[tuple[int, int], float] = {}
    backwards = zip(*(column[::-1].tolist() for column in (games, seats, best, chosen)), strict=True)
    for back, (game, seat, best_value, chosen_value) in enumerate(backwards, 1):
        target = targets[-back] = following[game, seat] if (game, seat) in following else rewards[game, seat]
        following[game, seat] = best_value + trace_decay * (target - chosen_value)
    return np.array(targets)


class PolicyTargets(NamedTuple):
    """Decisions in which every move was valued, and those moves in the order of their decisions."""

    gates: NDArray[np.float32]  # A last column of ones stands for the bias.
    stages: NDArray[np.int64]
    first_options: NDArray[np.int64]
    inputs: NDArray[np.float32]  # `inputs` and `values` have a row for each move.
    values: NDArray[np.float32]  # The values are in the observer's units.


def policy_targets_from(log: Any, inputs: int, unit: float) -> PolicyTargets:
    policy_targets = np.asarray(log["policy_targets"][: log["policy_target_count"]])
    options = np.asarray(log["options"][: log["option_count"]])
    gates = np.column_stack(
        [policy_targets["gates"] / (1 << GATE_BITS), np.ones(len(policy_targets))]
    ).astype(np.float32)
    described, values = options["inputs"][:, :inputs].astype(np.float32), options["value"] / unit
    return PolicyTargets(
        gates, policy_targets["stage"], policy_targets["first_option"], described, values.astype(np.float32)
    )


def policy_gradient(
    weights: Matrices, policy_targets: PolicyTargets
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The gradient of the summed cross-entropy, for the policy's three matrices. The gates are held fixed."""
    gates, stages, firsts, inputs, values = policy_targets
    of_policy = np.zeros_like(weights.policy)
    if not len(stages):
        return of_policy, np.zeros_like(weights.moves), np.zeros_like(weights.logit)
    owners = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(values)))
    rows = {stage: stages == stage for stage in np.unique(stages)}
    positions = np.empty((len(gates), weights.policy.shape[-1]), np.float32)
    for stage, own in rows.items():
        positions[own] = gates[own] @ weights.policy[stage]
    units = np.maximum(0, positions[owners] + inputs @ weights.moves)
    said, wanted = units @ weights.logit[:, 0], _LOGITS_PER_UNIT * values
    by_logit = (_softmax(said, firsts, owners) - _softmax(wanted, firsts, owners))[:, None]
    by_unit = by_logit * weights.logit[:, 0] * (units > 0)
    by_position = np.add.reduceat(by_unit, firsts)
    for stage, own in rows.items():
        of_policy[stage] = gates[own].T @ by_position[own]
    return of_policy, inputs.T @ by_unit, units.T @ by_logit


def _softmax(logits: NDArray[Any], firsts: NDArray[Any], owners: NDArray[Any]) -> NDArray[Any]:
    """The softmax within each decision. The floor avoids subnormal numbers, which are very slow."""
    odds = np.exp(np.maximum(-30, logits - np.maximum.reduceat(logits, firsts)[owners]))
    chances: NDArray[Any] = odds / np.add.reduceat(odds, firsts)[owners]
    return chances


class Gradient(NamedTuple):
    """The gradient of the error, summed over examples."""

    weights: Matrices
    examples: int
    input_sizes: NDArray[Any]  # The two rows hold the sums of each input's size and of its square.

    def plus(self, other: "Gradient") -> "Gradient":
        return Gradient(
            Matrices(*map(np.add, self.weights, other.weights)),
            self.examples + other.examples,
            self.input_sizes + other.input_sizes,
        )


def gradient_of(weights: Matrices, examples: Examples, policy_targets: PolicyTargets) -> Gradient:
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
    layers = Matrices(of_first, hidden, output, *policy_gradient(weights, policy_targets))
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
