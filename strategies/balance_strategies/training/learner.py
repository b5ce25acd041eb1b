"""A network as it learns: its weights in real numbers, the backward pass, and its optimisers.

A subclass has the loss. It says how wrong each output and each logit of the experience was.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.records import new_records
from balance_strategies.network import experience as experience_module
from balance_strategies.network.experience import Experience
from balance_strategies.network.layers import GATES, HIDDEN, ONE, POLICY_UNITS, Matrices, quantized, shapes
from balance_strategies.training import backward
from balance_strategies.training.backward import CHUNK, UNUSED, Backward
from balance_strategies.training.optimisers import LowRankSoap, RmsProp, direction, new_state, padded

# Each layer's random weights begin with this standard deviation.
_FIRST_SPREAD, _DENSE_SPREAD, _OUTPUT_SPREAD, _MOVE_SPREAD = 0.05, 0.1, 0.02, 0.01
_FIRST_PASSING = 0.5  # What the gates pass begins with this bias, so that each starts as a plain rectifier.
_DENSE_BIAS = 0.05
_WEIGHT_DECAY = 0.01

Kernel = Callable[..., None]  # It takes the experience, the workspace and then numbers.
Optimiser = Callable[[NDArray[Any]], NDArray[Any]]  # It turns a layer's gradient into a step.
_entries: dict[Kernel, Kernel] = {}


def random_weights(
    inputs: NDArray[Any], move_inputs: NDArray[Any], rng: np.random.Generator, stages: int = 0
) -> Matrices:
    """Quantized weights for inputs of those sizes.

    The stages begin with the same heads, so that what one learns of the gates serves all.
    """
    spreads = _FIRST_SPREAD, _DENSE_SPREAD, _OUTPUT_SPREAD, _DENSE_SPREAD, _MOVE_SPREAD, 0
    weights = Matrices(
        *(
            np.broadcast_to(rng.normal(0, spread, shape[-2:]), shape).copy()
            for spread, shape in zip(spreads, shapes(len(inputs), len(move_inputs), stages), strict=True)
        )
    )
    weights.first[:-1] /= inputs[:, None]
    weights.moves[:] /= move_inputs[:, None]
    weights.first[-1] = np.repeat([0, _FIRST_PASSING], GATES)
    weights.hidden[:, -1] = weights.policy[:, -1] = _DENSE_BIAS
    weights.output[:, -1] = 0
    return weights.quantized()


class Learner:
    """`rows` and `move_rows` list the inputs that have weights. Others join once they are seen to vary."""

    loss_kernels: ClassVar[tuple[Kernel, ...]]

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
        self._first = np.roll(real.first, 1, axis=0)  # Rows are added after the bias.
        self._dense = np.concatenate([real.policy, real.hidden], axis=-1)
        self._output, self._moves, self._logit = real.output, real.moves, weights.logit
        self._sizes, self._move_sizes = sizes, move_sizes
        self.rows, self.move_rows = rows, move_rows
        self.experience, self._work = (new_records(record, 1)[0] for record in (Experience, Backward))
        self._work["rows"][: len(sizes)] = self._work["move_rows"][: len(move_sizes)] = UNUSED
        self._work["rows"][rows] = 1 + np.arange(len(rows))
        self._work["move_rows"][move_rows] = np.arange(len(move_rows))
        self.rewards = self._work["rewards"]["cells"]
        self._by_moves = np.asarray(self._work["by_moves"]).view(np.float32).reshape(-1, 2 * POLICY_UNITS)
        self._optimisers = self._new_optimisers()
        self._usual_inputs: NDArray[Any] | None = None

    def _new_optimisers(self) -> list[Optimiser]:
        """One for each layer. The inputs may be thousands, and more may join."""
        return [
            LowRankSoap(self._first.shape[1]).direction,
            partial(direction, new_state(self._dense.shape), momentum=0),
            RmsProp(self._output.shape[1:]).direction,
            LowRankSoap(self._moves.shape[1]).direction,
        ]

    @classmethod
    def compile(cls, on_compile: Callable[[], None]) -> None:
        """This must come before any learner of the class finds a gradient."""
        # Numba is slow to import, and many commands train nothing.
        from numba import types

        from balance_sim.compiler.entries import callable_entry, compile_entry
        from balance_sim.compiler.record_types import record_type

        numbers, sources = {int: types.int64, float: types.float64}, [Path(experience_module.__file__).parent]
        kernels: tuple[Any, ...] = (*cls.loss_kernels, *backward.KERNELS)
        for kernel in kernels:
            if kernel not in _entries:
                rest = (numbers[hint] for hint in kernel.__annotations__.values() if hint in numbers)
                signature = types.void(record_type(Experience), record_type(Backward), *rest)
                _entries[kernel] = callable_entry(compile_entry(kernel, signature, sources, on_compile))

    def weights(self) -> Matrices:
        """The quantized weights."""
        policy, hidden = np.split(quantized(self._dense), [POLICY_UNITS], axis=-1)
        first, moves = np.roll(quantized(self._first), -1, axis=0), quantized(self._moves)
        return Matrices(first, hidden, quantized(self._output), policy, moves, self._logit)

    def _call(self, kernel: Kernel, *arguments: float) -> None:
        from balance_sim.compiler.entries import is_compiling

        records = self.experience, self._work
        _entries[kernel](
            *(np.frombuffer(record, np.uint8) if is_compiling() else record for record in records), *arguments
        )

    def _backward(self, by_output: NDArray[Any]) -> list[NDArray[Any]]:
        """Each layer's gradient, from that of the outputs and that of the logits in the workspace."""
        work, decisions = self._work, self.experience["decisions"][: len(by_output)]
        stages = np.ascontiguousarray(decisions["stage"])
        hidden = np.ones((len(decisions), HIDDEN + 1), np.float32)
        np.multiply(np.maximum(0, decisions["hidden"]), np.float32(1 / ONE), out=hidden[:, :-1])
        by_hidden, of_output = np.empty_like(hidden), np.zeros_like(self._output)
        for stage, output in enumerate(self._output):
            own = np.flatnonzero(stages == stage) if len(self._output) > 1 else slice(None)
            by_hidden[own], of_output[stage] = by_output[own] @ output.T, hidden[own].T @ by_output[own]
        by_dense = self._through_layers((by_hidden * (hidden > 0))[:, :-1], stages)
        by_first = work["by_first"]["cells"][: len(self._first)]
        by_first[0] = work["by_later_sums"]["cells"].sum(axis=0)
        return [by_first, by_dense, of_output, self._by_moves[: len(self._moves)]]

    def _through_layers(self, by_hidden: NDArray[Any], stages: NDArray[Any]) -> NDArray[Any]:
        """Return the dense layer's gradient, and leave those of the inputs in the workspace."""
        work, by_dense, backwards = self._work, np.zeros_like(self._dense), self._dense[:, :-1].mT.copy()
        work["by_first"]["cells"][: len(self._first)] = work["by_later_sums"]["cells"] = 0
        self._by_moves[: len(self._moves)] = 0
        gates, by_gates, by_units = (work[name]["cells"] for name in ("gates", "by_gates", "by_units"))
        ones, heads = np.ones(CHUNK, np.float32), len(by_dense)
        for first in reversed(range(0, len(stages), CHUNK)):
            own = stages[first : first + CHUNK]
            order, count = np.argsort(own, kind="stable"), len(own)
            work["slots"][order] = np.arange(count)
            self._call(backward.through_policy, first, count)
            by_units[:count, POLICY_UNITS:] = by_hidden[first + order]
            bounds = np.searchsorted(own[order], np.arange(heads + 1)).tolist()
            for stage, (start, end) in enumerate(pairwise(bounds)):
                if start < end:
                    by_dense[stage, :-1] += gates[start:end].T @ by_units[start:end]
                    by_dense[stage, -1] += ones[start:end] @ by_units[start:end]
                    np.matmul(by_units[start:end], backwards[stage], out=by_gates[start:end])
            self._call(backward.through_first, first, count)
        self._call(backward.through_moves)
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
