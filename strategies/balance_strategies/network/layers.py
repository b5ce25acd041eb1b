"""The network as compiled code holds it, its forward pass, and how stored weights are laid out for it.

The inputs feed one layer of gated units (ReGLU), whose sums are updated by the inputs that differ, as in
chess engines' NNUE. Each stage of the game then has a small head for the value, and one for the policy, to
which a move's own inputs are added. All of it is in fixed point.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.kernel import kernel
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, Medium, Small, clear_record, new_record, pointer_to
from balance_sim.core.vectors import (
    GATE_SHIFT,
    HALF_BITS,
    WEIGHT_BITS,
    add_rows,
    copy_lanes,
    find_changes,
    gate,
    multiply,
    narrow,
    rectified_dot,
)

MAX_INPUTS = 1 << 14
MAX_MOVE_INPUTS = 1 << 14
MAX_STAGES = 16
MAX_QUESTIONS = 32
GATES = 128
SUMS = 2 * GATES
HIDDEN = 32
POLICY_UNITS = 64
# A value has an output for each seat's wins and then one for each seat's lead, from the seat to move on.
OUTPUTS = 2 * MAX_SEATS
MAX_LEAD = 3.0  # Where wins count too, a lead counts for no more than this many of its units.
CACHE_BITS = 10

GATE_BITS = 2 * (WEIGHT_BITS + GATE_SHIFT) - HALF_BITS
OUTPUT_UNIT = 2.0 ** (-2 * WEIGHT_BITS)

ONE = 1 << WEIGHT_BITS


class InputWeights:
    cells: Annotated[Array[Small], SUMS]


class MoveWeights:
    cells: Annotated[Array[Small], POLICY_UNITS]


class OutputWeights:
    cells: Annotated[Array[Small], HIDDEN]


class MoveSums:
    """The weights of a move's inputs, added up. The shifts go into the policy's units, and the factors weigh
    what comes out.
    """

    shifts: Annotated[Array[Small], POLICY_UNITS]
    factors: Annotated[Array[Small], POLICY_UNITS]


class Head:
    policy: Annotated[Array[Small], GATES * POLICY_UNITS]
    policy_bias: Annotated[Array[Medium], POLICY_UNITS]
    hidden: Annotated[Array[Small], GATES * HIDDEN]
    hidden_bias: Annotated[Array[Medium], HIDDEN]
    outputs: Annotated[Array[OutputWeights], OUTPUTS]
    output_bias: Annotated[Array[int], OUTPUTS]


class Accumulator:
    """The first layer's sums, and the inputs that they are for."""

    sums: Annotated[Array[Small], SUMS]
    inputs: Annotated[Array[Small], MAX_INPUTS]
    is_stale: bool  # The sums are those of no inputs at all, whatever `inputs` holds.
    padding: Annotated[Array[bool], 63]  # This keeps the next one aligned.


class Traits:
    """What training has settled about a game, beside the weights."""

    score_scale: float  # A score is multiplied by this to become an input.
    # A value is a weighted sum of the wins and the lead.
    win_weight: float
    lead_weight: float
    usual_lead: float  # The network knows a lead by how many of `lead_unit` it lies above this.
    lead_unit: float
    score_weight: float  # The lead's output leaves out this times the seat's present score.
    spread: float  # This is the standard deviation of a move's advantage.
    temperature: float  # One logit stands for this much value.
    sharpness: float  # In play, the logits are multiplied by this.
    sees_seat: float  # Unless this is 0, the network is told its seat even where all choose at once.
    longest_game: float  # This counts moves.
    can_stall: float  # Unless this is 0, a game of training has run into the limit on moves.
    decisions_per_game: float  # These are one seat's.


class Effort:
    """How much a network that values moves spends on one question of its game.

    A move is valued if its logit is within a reach of the highest. With a reach below 0, the policy chooses.
    """

    reach: float
    expert_reach: float
    # A valued move gains this many of the observer's units for each logit. The policy has averaged over many
    # positions, so it evens out the errors of a single value.
    blend: float
    own_reach: float  # `own_reach` and `rivals_reach` hold in the rollouts of `expert`.
    rivals_reach: float
    candidates: float  # This many moves may get a rollout. With 0, the game's horizon says how many.
    margin: float  # A move gets none if it is this many units below the best.
    weight: float  # A rollout's result has this weight, and the move's own value has the rest.


# A file that states no effort for a question plays by this, as every file of format 1 does.
USUAL_EFFORT = {
    "reach": 0.35,
    "expert_reach": 2.5,
    "blend": 0,
    "own_reach": 1.4,
    "rivals_reach": 0.0,
    "candidates": 0,
    "margin": 1.5,
    "weight": 0.7,
}


class Layers:
    first: Annotated[Array[InputWeights], MAX_INPUTS]
    moves: Annotated[Array[MoveWeights], MAX_MOVE_INPUTS]
    factors: Annotated[Array[MoveWeights], MAX_MOVE_INPUTS]
    logit: Annotated[Array[Small], POLICY_UNITS]
    heads: Annotated[Array[Head], MAX_STAGES]
    # Each seat has one, since its next position is most like its last.
    accumulators: Annotated[Array[Accumulator], MAX_SEATS]
    # The sums of the moves that were met lately are kept by a hash of their keys.
    cache: Annotated[Array[MoveSums], 1 << CACHE_BITS]
    keys: Annotated[Array[int], 1 << CACHE_BITS]
    logged_as: Annotated[Array[int], 1 << CACHE_BITS]
    traits: Traits
    efforts: Annotated[Array[Effort], MAX_QUESTIONS]
    tried_kinds: int  # Each kind of move that is tried on a copy has a bit here.
    longest_opening: int  # In training, a game may open with up to this many random moves.
    patience: int  # After this many moves a game seems to have stalled, and play turns random.


layers_at = pointer_to(Layers)


class Activations:
    """Working space for one pass."""

    sums: Annotated[Array[Small], SUMS]
    gates: Annotated[Array[Small], GATES]
    hidden_sums: Annotated[Array[Medium], HIDDEN]
    hidden: Annotated[Array[Small], HIDDEN]
    policy_sums: Annotated[Array[Medium], POLICY_UNITS]
    position: Annotated[Array[Small], POLICY_UNITS]  # These are the policy's sums, shifted down.
    with_move: Annotated[Array[Small], POLICY_UNITS]
    factors: Annotated[Array[Small], POLICY_UNITS]
    zeros: Annotated[Array[Small], MAX_MOVE_INPUTS]
    places: Annotated[Array[Small], MAX_INPUTS]
    amounts: Annotated[Array[Small], MAX_INPUTS]


@kernel
def accumulate(layers: Layers, accumulator: Accumulator, inputs: object, work: Activations) -> int:
    """Bring the accumulator up to these inputs, and return how many of them have changed."""
    if accumulator.is_stale:
        accumulator.is_stale = False
        clear_record(accumulator.inputs)
    count = find_changes(work.places, work.amounts, accumulator.inputs, inputs)
    add_rows(accumulator.sums, accumulator.sums, layers.first, work.places, work.amounts, count)
    copy_lanes(accumulator.inputs, inputs)
    return count


@kernel
def evaluate(layers: Layers, near: Accumulator, inputs: object, stage: int, work: Activations) -> float:
    """The network's output. Any accumulator gives the same result, but one with similar inputs is quicker."""
    head = layers.heads[stage]
    count = find_changes(work.places, work.amounts, near.inputs, inputs)
    add_rows(work.sums, near.sums, layers.first, work.places, work.amounts, count)
    gate(work.gates, work.sums)
    prepare_value(head, work)
    return output_of(head, 0, work)


@kernel
def prepare_value(head: Head, work: Activations) -> None:
    multiply(work.hidden_sums, head.hidden_bias, head.hidden, work.gates)
    narrow(work.hidden, work.hidden_sums, GATE_BITS)


@kernel
def output_of(head: Head, output: int, work: Activations) -> float:
    return (rectified_dot(work.hidden, head.outputs[output].cells) + head.output_bias[output]) * OUTPUT_UNIT


@kernel
def prepare_policy(layers: Layers, position: Accumulator, stage: int, work: Activations) -> None:
    head = layers.heads[stage]
    gate(work.gates, position.sums)
    multiply(work.policy_sums, head.policy_bias, head.policy, work.gates)
    narrow(work.position, work.policy_sums, GATE_BITS)


@kernel
def add_move(layers: Layers, position: Array[int], move_inputs: object, work: Activations) -> int:
    """Fill the policy's units and their factors for a move, and return how many inputs it has."""
    count = find_changes(work.places, work.amounts, work.zeros, move_inputs)
    add_rows(work.with_move, position, layers.moves, work.places, work.amounts, count)
    add_rows(work.factors, layers.logit, layers.factors, work.places, work.amounts, count)
    return count


@kernel
def logit_of(layers: Layers, move_inputs: object, work: Activations) -> float:
    """The policy's logit for a move in the position that was last prepared."""
    add_move(layers, work.position, move_inputs, work)
    return rectified_dot(work.with_move, work.factors) * OUTPUT_UNIT


class Matrices(NamedTuple):
    """A network's weights, or anything of their shape, such as a gradient.

    In all but `moves` and `logit`, the last row is the bias.
    """

    first: NDArray[Any]  # The axes are input and sum.
    hidden: NDArray[Any]  # The axes are stage, gate and hidden unit.
    output: NDArray[Any]  # The axes are stage, hidden unit and output.
    policy: NDArray[Any]  # The axes are stage, gate and policy unit.
    moves: NDArray[Any]  # A move's input has a shift for each policy unit, and then a factor for each.
    logit: NDArray[Any]  # Every move has these factors, in a single column. Training leaves them alone.

    def quantized(self) -> "Matrices":
        return Matrices(*map(quantized, self))

    def real(self) -> "Matrices":
        return Matrices(*(matrix * np.float32(1 / ONE) for matrix in self))


def quantized(weights: NDArray[Any]) -> NDArray[Any]:
    most, scaled = np.iinfo(np.int16).max, weights * ONE
    return np.asarray(np.rint(scaled, out=scaled).clip(-most, most, out=scaled).astype(np.int16))


def shapes(inputs: int, move_inputs: int, stages: int = 0) -> list[tuple[int, ...]]:
    """A network that values moves has heads for each of its `stages`. One that plays by policy has none."""
    heads, outputs = (stages, 1) if stages else (1, OUTPUTS)
    value = [(inputs + 1, SUMS), (heads, GATES + 1, HIDDEN), (heads, HIDDEN + 1, outputs)]
    return [*value, (heads, GATES + 1, POLICY_UNITS), (move_inputs, 2 * POLICY_UNITS), (POLICY_UNITS, 1)]


def install(layers: Any, weights: Matrices, rows: Any = None, move_rows: Any = None) -> None:
    """Write quantized weights into a `Layers` record, and clear what it had worked out from others.

    `rows` and `move_rows` give each row's input. By default they are the first ones, in order.
    """
    heads, outputs = layers["heads"][: len(weights.hidden)], weights.output.shape[-1]
    rows = slice(len(weights.first) - 1) if rows is None else rows
    move_rows = slice(len(weights.moves)) if move_rows is None else move_rows
    layers["first"]["cells"][rows] = weights.first[:-1]
    layers["accumulators"]["sums"], layers["accumulators"]["is_stale"] = weights.first[-1], True
    layers["moves"]["cells"][move_rows] = weights.moves[:, :POLICY_UNITS]
    layers["factors"]["cells"][move_rows] = weights.moves[:, POLICY_UNITS:]
    layers["logit"], layers["keys"] = weights.logit[:, 0], 0
    for name, dense in (("hidden", weights.hidden), ("policy", weights.policy)):
        in_pairs = dense[:, :-1].reshape(len(dense), GATES // 2, 2, -1).transpose(0, 1, 3, 2)
        heads[name] = in_pairs.reshape(len(dense), -1)
        heads[f"{name}_bias"] = dense[:, -1].astype(np.int32) << GATE_BITS
    heads["outputs"]["cells"][:, :outputs] = weights.output[:, :-1].transpose(0, 2, 1)
    heads["output_bias"][:, :outputs] = weights.output[:, -1].astype(np.int64) << WEIGHT_BITS


class Network(NamedTuple):
    """A network, with the inputs that it has learnt, by name."""

    inputs: tuple[str, ...]
    move_inputs: tuple[str, ...]
    weights: Matrices  # These are quantized.
    # These are the fields of `Traits`. A network with stages has those of `Effort`, as 'field' or for one
    # question as 'question.field'.
    traits: dict[str, float]
    stages: tuple[str, ...] = ()  # With stages it values moves, and without any it plays by its policy.


def valuing_layers(network: Network, questions: tuple[str, ...]) -> Any:
    """A `Layers` record for a network that has all the inputs of its game, in their order."""
    layers: Any = new_record(Layers)
    install(layers, network.weights)
    for name, usual in USUAL_EFFORT.items():
        general = network.traits.get(name, usual)
        efforts = [network.traits.get(f"{question}.{name}", general) for question in questions]
        layers["efforts"][name][: len(questions)] = efforts
    return layers
