"""Arithmetic on rows of 16-bit integers, for networks.

These are the uncompiled forms; `compiler/vector_code.py` turns each into vector instructions. Sums wrap round
and shifts round down, in both. So the order of a sum cannot matter, and every processor gets the same bits.
"""

from typing import Any, Protocol

import numpy as np

from balance_sim.core.records import Array, Items

# Every weight, the first layer's sums and the hidden units have this many bits after the binary point.
WEIGHT_BITS = 11
HALF_BITS = 16  # This is half of a 32-bit product.
# Each factor of a gate is shifted up by this much, so that the product's upper half keeps more precision.
GATE_SHIFT = 2
GATE_LIMIT = np.iinfo(np.int16).max >> GATE_SHIFT
MASK_LANES = 64  # This many lanes are compared at once, since their mask then fills a register.
NARROW_LIMIT = np.iinfo(np.int16).max


class Row(Protocol):
    cells: Array[int]


def lanes_of(record: Any) -> Any:
    """A record or an array field that holds only 16-bit integers, as one array."""
    return np.frombuffer(record.tobytes(), np.int16)


def find_changes(places: Array[int], amounts: Array[int], old: Array[int], new: object) -> int:
    """List where the record `new` differs from the start of `old`, and by how much. Returns the count."""
    difference = lanes_of(new) - lanes_of(old)[: len(lanes_of(new))]
    changed = np.flatnonzero(difference)
    for index, place in enumerate(changed):
        places[index], amounts[index] = int(place), difference[place]
    return len(changed)


def take_changes(places: Array[int], amounts: Array[int], old: Any, new: Any, lanes: int) -> int:
    """As `find_changes`, for the first `lanes` of two arrays, and then bring `old` up to date.

    `lanes` is a multiple of `MASK_LANES`.
    """
    changed = np.flatnonzero(new[:lanes] != old[:lanes])
    for index, place in enumerate(changed):
        places[index], amounts[index], old[place] = int(place), new[place] - old[place], new[place]
    return len(changed)


def add_lanes(target: Any, first: int, source: Any) -> None:
    """Add an array to as many lanes of another, from `first` on."""
    target[first : first + len(source)] += source


def clear_lanes(target: Any, lanes: int) -> None:
    target[:lanes] = 0


def copy_lanes(target: Any, source: object) -> None:
    """Write a record of 16-bit integers over the start of an array."""
    target[: len(lanes_of(source))] = lanes_of(source)


def add_rows(target: Any, start: Any, rows: Items[Row], places: Any, amounts: Any, count: int) -> None:
    """Set `target` to `start`, plus each of the first `count` amounts times the row at its place."""
    cells: Any = np.asarray(rows)["cells"][places[:count]]
    target[:] = (start[: len(target)] + amounts[:count].astype(np.int64) @ cells).astype(np.int16)


def gate(target: Any, sums: Any) -> None:
    """Multiply the first half of the sums, rectified, by the second half. Both are clipped first."""
    opening = np.clip(sums[: len(target)], 0, GATE_LIMIT).astype(np.int32) << GATE_SHIFT
    passing = np.clip(sums[len(target) :], -GATE_LIMIT, GATE_LIMIT).astype(np.int32) << GATE_SHIFT
    target[:] = opening * passing >> HALF_BITS


def multiply(target: Any, bias: Any, weights: Any, values: Any) -> None:
    """A dense layer with 32-bit sums.

    The weights are ordered by pair of values, then by sum, then by value.
    """
    by_value = weights.reshape(-1, len(target), 2).transpose(0, 2, 1).reshape(len(values), -1)
    target[:] = (bias + values.astype(np.int64) @ by_value).astype(np.int32)


def narrow(target: Any, sums: Any, shift: int) -> None:
    """Shift 32-bit sums down, and clip them to 16 bits."""
    target[:] = np.clip(sums >> shift, -NARROW_LIMIT - 1, NARROW_LIMIT)


def rectified_dot(values: Any, weights: Any) -> int:
    """The 32-bit dot product of the weights with those values that are above 0."""
    return int((np.maximum(values, 0).astype(np.int64) @ weights).astype(np.int32))
