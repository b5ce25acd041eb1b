"""A network as it learns a policy: each step follows the advantages of the moves that it has just made.

The value learns the λ-return along each seat's own decisions, and the advantage is the same error (GAE). A
bonus for entropy keeps it exploring, and makes self-play settle on a mixed equilibrium where one exists.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import new_records
from balance_strategies.network import experience as experience_module
from balance_strategies.network.experience import Experience
from balance_strategies.network.layers import (
    GATES,
    HIDDEN,
    ONE,
    OUTPUTS,
    POLICY_UNITS,
    Matrices,
    policy_shapes,
    quantized,
)
from balance_strategies.training import backward
from balance_strategies.training.backward import CHUNK, UNUSED, Backward
from balance_strategies.training.optimisers import LowRankSoap, RmsProp, direction, new_state, padded

# Each layer's random weights begin with this standard deviation.
_FIRST_SPREAD, _DENSE_SPREAD, _OUTPUT_SPREAD, _MOVE_SPREAD = 0.05, 0.1, 0.02, 0.01
_FIRST_PASSING = 0.5  # What the gates pass begins with this bias, so that each starts as a plain rectifier.
_DENSE_BIAS = 0.05
_WEIGHT_DECAY = 0.01
_RIVALS_WEIGHT = 0.25  # Another seat's outputs matter this much, beside the seat's own.
_MAX_ADVANTAGE = 8  # This is in standard deviations.
_SPREAD_RATE = 0.05


class Rates(NamedTuple):
    learning: float
    entropy: float  # The bonus is this share of the advantages' standard deviation.
    trace_decay: float
    value: float  # The value's error has this weight, beside the policy's.


_entries: dict[str, Callable[..., None]] = {}


def compile_backward(on_compile: Callable[[], None]) -> None:
    """This must come before any `ActorCritic` finds a gradient."""
    # Numba is slow to import, and many commands train nothing.
    from numba import types

    from balance_sim.compiler.entries import callable_entry, compile_entry
    from balance_sim.compiler.record_types import record_type

    whole, real, sources = types.int64, types.float64, [Path(experience_module.__file__).parent]
    arguments: dict[Callable[..., None], tuple[Any, ...]] = {
        backward.find_errors: (whole, real, real),
        backward.through_policy: (whole, whole, real),
        backward.through_first: (whole, whole),
        backward.through_moves: (),
    }
    signature = partial(types.void, record_type(Experience), record_type(Backward))
    for function, rest in arguments.items():
        if function.__name__ not in _entries:
            _entries[function.__name__] = callable_entry(
                compile_entry(function, signature(*rest), sources, on_compile)
            )


def random_weights(inputs: NDArray[Any], move_inputs: NDArray[Any], rng: np.random.Generator) -> Matrices:
    """Quantized weights for inputs of those sizes."""
    spreads = _FIRST_SPREAD, _DENSE_SPREAD, _OUTPUT_SPREAD, _DENSE_SPREAD, _MOVE_SPREAD, 0
    weights = Matrices(
        *map(rng.normal, [0] * len(spreads), spreads, policy_shapes(len(inputs), len(move_inputs)))
    )
    weights.first[:-1] /= inputs[:, None]
    weights.moves[:] /= move_inputs[:, None]
    weights.first[-1] = np.repeat([0, _FIRST_PASSING], GATES)
    weights.hidden[:, -1] = weights.policy[:, -1] = _DENSE_BIAS
    weights.output[:, -1] = 0
    return weights.quantized()


class ActorCritic:
    """`rows` and `move_rows` list the inputs that have weights. Others join once they are seen to vary."""

    def __init__(
        self,
        weights: Matrices,
        rows: NDArray[Any],
        move_rows: NDArray[Any],
        sizes: NDArray[Any],
        move_sizes: NDArray[Any],
    ) -> None:
        """The weights are quantized. The sizes are by how much each of the game's inputs usually varies."""
        real = weights.real()
        self._first, self._moves = (
            np.roll(real.first, 1, axis=0),
            real.moves,
        )  # Rows are added after the bias.
        self._dense, self._output = np.hstack([real.policy[0], real.hidden[0]]), real.output[0]
        self._sizes, self._move_sizes = sizes, move_sizes
        self.rows, self.move_rows = rows, move_rows
        self.experience, self._work = (new_records(record, 1)[0] for record in (Experience, Backward))
        self._work["rows"][: len(sizes)] = self._work["move_rows"][: len(move_sizes)] = UNUSED
        self._work["rows"][rows], self._work["move_rows"][move_rows] = (
            1 + np.arange(len(rows)),
            np.arange(len(move_rows)),
        )
        self.rewards, self.advantages = self._work["rewards"]["cells"], self._work["advantages"]
        self._by_moves = np.asarray(self._work["by_moves"]).view(np.float32).reshape(-1, 2 * POLICY_UNITS)
        self._optimisers: tuple[Callable[[NDArray[Any]], NDArray[Any]], ...] = (
            LowRankSoap(self._first.shape[1]).direction,
            partial(direction, new_state(self._dense.shape), momentum=0),
            RmsProp(OUTPUTS).direction,
            LowRankSoap(self._moves.shape[1]).direction,
        )
        self._usual_inputs: NDArray[Any] | None = None

    def weights(self) -> Matrices:
        """The quantized weights."""
        dense, logit = quantized(self._dense)[None], np.zeros((POLICY_UNITS, 1), np.int16)
        first, output = np.roll(quantized(self._first), -1, axis=0), quantized(self._output)[None]
        return Matrices(
            first, dense[..., POLICY_UNITS:], output, dense[..., :POLICY_UNITS], quantized(self._moves), logit
        )

    def _call(self, name: str, *arguments: float) -> None:
        from balance_sim.compiler.entries import is_compiling

        records = self.experience, self._work
        _entries[name](
            *(np.frombuffer(record, np.uint8) if is_compiling() else record for record in records), *arguments
        )

    def gradient(self, players: int, traits: dict[str, float], rates: Rates) -> list[NDArray[Any]]:
        """The gradient for the experience and its `rewards`. This also updates the trait `spread`."""
        work, count = self._work, int(self.experience["decision_count"])
        self._call("find_errors", players, rates.trace_decay, traits["score_weight"])
        errors, weights = work["errors"]["cells"][:count], np.zeros(OUTPUTS, np.float32)
        for first, name in ((0, "win_weight"), (MAX_SEATS, "lead_weight")):
            weights[first : first + players], weights[first] = _RIVALS_WEIGHT * traits[name], traits[name]
        advantages = errors[:, ::MAX_SEATS] @ weights[::MAX_SEATS]
        spread = float(advantages.std()) + 1 / ONE
        traits["spread"] += (_SPREAD_RATE if traits["spread"] else 1) * (spread - traits["spread"])
        advantages = (advantages - advantages.mean()) / traits["spread"]
        self.advantages[:count] = advantages.clip(-_MAX_ADVANTAGE, _MAX_ADVANTAGE)
        hidden = np.ones((count, HIDDEN + 1), np.float32)
        np.multiply(
            np.maximum(0, self.experience["decisions"]["hidden"][:count]),
            np.float32(1 / ONE),
            out=hidden[:, :-1],
        )
        by_output = errors * (weights * np.float32(-rates.value / traits["spread"]))
        by_dense = self._through_layers(
            (by_output @ self._output[:-1].T) * (hidden[:, :-1] > 0), rates.entropy
        )
        by_first = work["by_first"]["cells"][: len(self._first)]
        by_first[0] = work["by_later_sums"]["cells"].sum(axis=0)
        return [by_first, by_dense, hidden.T @ by_output, self._by_moves[: len(self._moves)]]

    def _through_layers(self, by_hidden: NDArray[Any], entropy: float) -> NDArray[Any]:
        """Return the dense layer's gradient, and leave those of the inputs in the workspace."""
        work, by_dense, backwards = self._work, np.zeros_like(self._dense), self._dense[:-1].T.copy()
        work["by_first"]["cells"][: len(self._first)] = work["by_later_sums"]["cells"] = 0
        self._by_moves[: len(self._moves)] = 0
        gates, by_gates, by_units = (work[name]["cells"] for name in ("gates", "by_gates", "by_units"))
        ones = np.ones(CHUNK, np.float32)
        for first in reversed(range(0, len(by_hidden), CHUNK)):
            count = min(CHUNK, len(by_hidden) - first)
            self._call("through_policy", first, count, entropy)
            by_units[:count, POLICY_UNITS:] = by_hidden[first : first + count]
            by_dense[:-1] += gates[:count].T @ by_units[:count]
            by_dense[-1] += ones[:count] @ by_units[:count]
            np.matmul(by_units[:count], backwards, out=by_gates[:count])
            self._call("through_first", first, count)
        self._call("through_moves")
        return by_dense

    def step(self, gradient: list[NDArray[Any]], rate: float) -> None:
        """Each input is learnt as if it had been divided by its size."""
        first, moves = np.append(np.float32(1), self._sizes[self.rows]), self._move_sizes[self.move_rows]
        scales: list[Any] = [1 / first[:, None], np.float32(1), np.float32(1), 1 / moves[:, None]]
        layers = self._first, self._dense, self._output, self._moves
        for weights, total, optimiser, scale in zip(layers, gradient, self._optimisers, scales, strict=True):
            total *= scale
            step = optimiser(total)
            step *= scale * np.float32(rate)
            weights *= np.float32(1 - rate * _WEIGHT_DECAY)
            weights += step

    def add_varying_inputs(self, accumulators: Any) -> None:
        """Give zero weights to the inputs that have begun to vary. It must follow `gradient`."""
        work, inputs = self._work, len(self._sizes)
        latest = accumulators["inputs"][~accumulators["is_stale"], :inputs]
        if self._usual_inputs is None:
            self._usual_inputs = latest[0].copy()
        # A seat's first decision changes every input that is on.
        varies = (work["changes"][:inputs] > len(latest)) | (latest != self._usual_inputs).any(axis=0)
        rows = np.flatnonzero(varies & (work["rows"][:inputs] == UNUSED))
        move_rows = np.flatnonzero(work["move_changes"][: len(self._move_sizes)])
        work["changes"][:inputs] = work["move_changes"][move_rows] = 0
        work["rows"][rows] = len(self._first) + np.arange(len(rows))
        work["move_rows"][move_rows] = len(self._moves) + np.arange(len(move_rows))
        self.rows, self.move_rows = np.append(self.rows, rows), np.append(self.move_rows, move_rows)
        self._first, self._moves = (
            padded(self._first, 1 + len(self.rows)),
            padded(self._moves, len(self.move_rows)),
        )
