"""The network as compiled code holds it, its forward pass, and how stored weights are laid out for it.

The inputs feed one layer of gated units (ReGLU), whose sums are updated by the inputs that differ, as in
chess engines' NNUE. Each stage of the game then has a small head for the value, and one for the policy, to
which a move's own inputs are added. All of it is in fixed point.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.kernel import kernel
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, Medium, Small
from balance_sim.core.vectors import (
    GATE_SHIFT,
    HALF_BITS,
    add_rows,
    copy_lanes,
    find_changes,
    gate,
    multiply,
    narrow,
    rectified_dot,
)

MAX_INPUTS = 704
MAX_MOVE_INPUTS = 192
MAX_STAGES = 16
GATES = 128
SUMS = 2 * GATES
HIDDEN = 32
POLICY_UNITS = 64

# Every weight, the first layer's sums and the hidden units have this many bits after the binary point.
WEIGHT_BITS = 11
GATE_BITS = 2 * (WEIGHT_BITS + GATE_SHIFT) - HALF_BITS
_OUTPUT_UNIT = 2.0 ** (-2 * WEIGHT_BITS)

ONE = 1 << WEIGHT_BITS


class InputWeights:
    cells: Annotated[Array[Small], SUMS]


class MoveWeights:
    cells: Annotated[Array[Small], POLICY_UNITS]


class Head:
    policy: Annotated[Array[Small], GATES * POLICY_UNITS]
    policy_bias: Annotated[Array[Medium], POLICY_UNITS]
    hidden: Annotated[Array[Small], GATES * HIDDEN]
    hidden_bias: Annotated[Array[Medium], HIDDEN]
    output: Annotated[Array[Small], HIDDEN]
    output_bias: Annotated[Array[int], 8]  # Only the first is used. The rest keep the next head aligned.


class Accumulator:
    """The first layer's sums, and the inputs that they are for."""

    sums: Annotated[Array[Small], SUMS]
    inputs: Annotated[Array[Small], MAX_INPUTS]


class Layers:
    first: Annotated[Array[InputWeights], MAX_INPUTS]
    moves: Annotated[Array[MoveWeights], MAX_MOVE_INPUTS]
    logit: Annotated[Array[Small], POLICY_UNITS]
    heads: Annotated[Array[Head], MAX_STAGES]
    # Each seat has one, since its next position is most like its last.
    accumulators: Annotated[Array[Accumulator], MAX_SEATS]


class Activations:
    """Working space for one pass."""

    sums: Annotated[Array[Small], SUMS]
    gates: Annotated[Array[Small], GATES]
    hidden_sums: Annotated[Array[Medium], HIDDEN]
    hidden: Annotated[Array[Small], HIDDEN]
    policy_sums: Annotated[Array[Medium], POLICY_UNITS]
    position: Annotated[Array[Small], POLICY_UNITS]  # These are the policy's sums, shifted down.
    with_move: Annotated[Array[Small], POLICY_UNITS]
    zeros: Annotated[Array[Small], MAX_MOVE_INPUTS]
    places: Annotated[Array[Small], MAX_INPUTS]
    amounts: Annotated[Array[Small], MAX_INPUTS]


@kernel
def accumulate(layers: Layers, accumulator: Accumulator, inputs: object, work: Activations) -> None:
    """Bring the accumulator up to these inputs."""
    count = find_changes(work.places, work.amounts, accumulator.inputs, inputs)
    add_rows(accumulator.sums, accumulator.sums, layers.first, work.places, work.amounts, count)
    copy_lanes(accumulator.inputs, inputs)


@kernel
def evaluate(layers: Layers, near: Accumulator, inputs: object, stage: int, work: Activations) -> float:
    """The network's output. Any accumulator gives the same result, but one with similar inputs is quicker."""
    head = layers.heads[stage]
    count = find_changes(work.places, work.amounts, near.inputs, inputs)
    add_rows(work.sums, near.sums, layers.first, work.places, work.amounts, count)
    gate(work.gates, work.sums)
    multiply(work.hidden_sums, head.hidden_bias, head.hidden, work.gates)
    narrow(work.hidden, work.hidden_sums, GATE_BITS)
    return (rectified_dot(work.hidden, head.output) + head.output_bias[0]) * _OUTPUT_UNIT


@kernel
def prepare_policy(layers: Layers, position: Accumulator, stage: int, work: Activations) -> None:
    head = layers.heads[stage]
    gate(work.gates, position.sums)
    multiply(work.policy_sums, head.policy_bias, head.policy, work.gates)
    narrow(work.position, work.policy_sums, GATE_BITS)


@kernel
def logit_of(layers: Layers, move_inputs: object, work: Activations) -> float:
    """The policy's logit for a move in the position that was last prepared."""
    count = find_changes(work.places, work.amounts, work.zeros, move_inputs)
    add_rows(work.with_move, work.position, layers.moves, work.places, work.amounts, count)
    return rectified_dot(work.with_move, layers.logit) * _OUTPUT_UNIT


class Matrices(NamedTuple):
    """A network's weights, or anything of their shape, such as a gradient.

    In all but `moves` and `logit`, the last row is the bias.
    """

    first: NDArray[Any]  # The axes are input and sum.
    hidden: NDArray[Any]  # The axes are stage, gate and hidden unit.
    output: NDArray[Any]  # The axes are stage, hidden unit and a single column.
    policy: NDArray[Any]  # The axes are stage, gate and policy unit.
    moves: NDArray[Any]  # The axes are move input and policy unit.
    logit: NDArray[Any]  # The axes are policy unit and a single column.

    def quantized(self) -> "Matrices":
        most = np.iinfo(np.int16).max
        return Matrices(*(np.rint(matrix * ONE).clip(-most, most).astype(np.int16) for matrix in self))

    def real(self) -> "Matrices":
        return Matrices(*(matrix * np.float32(1 / ONE) for matrix in self))


def shapes(inputs: int, move_inputs: int, stages: int) -> list[tuple[int, ...]]:
    value = [(inputs + 1, SUMS), (stages, GATES + 1, HIDDEN), (stages, HIDDEN + 1, 1)]
    return [*value, (stages, GATES + 1, POLICY_UNITS), (move_inputs, POLICY_UNITS), (POLICY_UNITS, 1)]


def seat_networks(search_context: Any, seats: Sequence[Matrices | None]) -> None:
    """Give each seat its quantized weights, in a fresh `SearchContext`.

    Seats with the same weights share one copy.
    """
    places: dict[int, int] = {}
    for seat, weights in enumerate(seats):
        if weights is not None:
            if id(weights) not in places:
                places[id(weights)] = len(places)
                install(search_context["networks"][places[id(weights)]], weights)
            search_context["network_of"][seat] = places[id(weights)]


def install(layers: Any, weights: Matrices) -> None:
    """Write quantized weights into a fresh `Layers` record."""
    heads = layers["heads"][: len(weights.hidden)]
    layers["first"]["cells"][: len(weights.first) - 1] = weights.first[:-1]
    layers["accumulators"]["sums"] = weights.first[-1]
    layers["moves"]["cells"][: len(weights.moves)] = weights.moves
    layers["logit"] = weights.logit[:, 0]
    for name, dense in (("hidden", weights.hidden), ("policy", weights.policy)):
        in_pairs = dense[:, :-1].reshape(len(dense), GATES // 2, 2, -1).transpose(0, 1, 3, 2)
        heads[name] = in_pairs.reshape(len(dense), -1)
        heads[f"{name}_bias"] = dense[:, -1].astype(np.int32) << GATE_BITS
    heads["output"] = weights.output[:, :-1, 0]
    heads["output_bias"][:, 0] = weights.output[:, -1, 0].astype(np.int64) << WEIGHT_BITS
