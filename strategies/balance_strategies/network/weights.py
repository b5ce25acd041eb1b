"""A network's weights, apart from any game in progress, and how they are laid out for compiled code."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_strategies.network.layers import GATE_BITS, GATES, HIDDEN, POLICY_UNITS, SUMS, WEIGHT_BITS

ONE = 1 << WEIGHT_BITS


class Matrices(NamedTuple):
    """The layers, or anything of their shape. The last row of each but the last two is its bias."""

    first: NDArray[Any]  # by input and sum
    hidden: NDArray[Any]  # by stage, gate and hidden unit
    output: NDArray[Any]  # by stage and hidden unit, in one column
    policy: NDArray[Any]  # by stage, gate and policy unit
    moves: NDArray[Any]  # by move input and policy unit
    logit: NDArray[Any]  # by policy unit, in one column

    def quantized(self) -> "Matrices":
        most = np.iinfo(np.int16).max
        return Matrices(*(np.rint(each * ONE).clip(-most, most).astype(np.int16) for each in self))

    def real(self) -> "Matrices":
        return Matrices(*(each * np.float32(1 / ONE) for each in self))


def shapes(inputs: int, move_inputs: int, stages: int) -> list[tuple[int, ...]]:
    value = [(inputs + 1, SUMS), (stages, GATES + 1, HIDDEN), (stages, HIDDEN + 1, 1)]
    return [*value, (stages, GATES + 1, POLICY_UNITS), (move_inputs, POLICY_UNITS), (POLICY_UNITS, 1)]


def seat_networks(thinking: Any, seats: Sequence[Matrices | None]) -> None:
    """Give each seat its quantized weights, in a fresh `Thinking` record. Seats with the same share them."""
    places: dict[int, int] = {}
    for seat, weights in enumerate(seats):
        if weights is not None:
            if id(weights) not in places:
                places[id(weights)] = len(places)
                install(thinking["networks"][places[id(weights)]], weights)
            thinking["network_of"][seat] = places[id(weights)]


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
