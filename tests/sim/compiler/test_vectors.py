"""The vector code gives the bits that plain NumPy does, overflow and all."""

from functools import cache
from typing import Annotated

import numpy as np
import pytest
from numba import types

from balance_sim.compiler.entries import callable_entry, compile_entry
from balance_sim.compiler.record_types import record_type
from balance_sim.core.gradients import add_scaled, add_through_gates, real_gates, through_rectified_dot
from balance_sim.core.records import Array, Medium, Single, Small, dtype_of, new_records
from balance_sim.core.vectors import (
    add_lanes,
    add_rows,
    clear_lanes,
    copy_lanes,
    find_changes,
    gate,
    multiply,
    narrow,
    rectified_dot,
    take_changes,
)

INPUTS = 75  # so that the last block of lanes is a part of one


class Row:
    cells: Annotated[Array[Small], 160]


class New:
    cells: Annotated[Array[Small], INPUTS]


class Work:
    rows: Annotated[Array[Row], INPUTS]
    old: Annotated[Array[Small], 96]
    new: New
    places: Annotated[Array[Small], INPUTS]
    amounts: Annotated[Array[Small], INPUTS]
    sums: Annotated[Array[Small], 160]
    gates: Annotated[Array[Small], 80]
    weights: Annotated[Array[Small], 80 * 32]
    bias: Annotated[Array[Medium], 32]
    wide: Annotated[Array[Medium], 32]
    hidden: Annotated[Array[Small], 32]
    output: Annotated[Array[Small], 32]


def forward(work):
    count = find_changes(work.places, work.amounts, work.old, work.new)
    add_rows(work.sums, work.sums, work.rows, work.places, work.amounts, count)
    copy_lanes(work.old, work.new)
    gate(work.gates, work.sums)
    multiply(work.wide, work.bias, work.weights, work.gates)
    narrow(work.hidden, work.wide, 10)
    return rectified_dot(work.hidden, work.output)


class Changes:
    old: Annotated[Array[Small], 192]
    new: Annotated[Array[Small], 192]
    places: Annotated[Array[Small], 192]
    amounts: Annotated[Array[Small], 192]
    block: Annotated[Array[Small], 16]


def update(work):
    add_lanes(work.new, 119, work.block)  # This lies across the last lane that is compared.
    count = take_changes(work.places, work.amounts, work.old, work.new, 128)
    clear_lanes(work.new, 64)
    return count


class Slopes:
    sums: Annotated[Array[Small], 64]
    values: Annotated[Array[Small], 32]
    weights: Annotated[Array[Small], 32]
    gates: Annotated[Array[Single], 32]
    by_gates: Annotated[Array[Single], 32]
    by_sums: Annotated[Array[Single], 64]
    by_values: Annotated[Array[Single], 32]
    by_weights: Annotated[Array[Single], 32]


def backward(work):
    real_gates(work.gates, work.sums)
    through_rectified_dot(work.by_values, work.by_weights, work.values, work.weights, -0.3)
    add_through_gates(work.by_sums, work.by_gates, work.sums)
    add_scaled(work.by_sums, work.by_values, 1.7)
    return 0


@cache
def compiled(function=forward, record=Work):
    return callable_entry(compile_entry(function, types.int64(record_type(record))))


@pytest.mark.parametrize("largest", [3, 300, 32767])
@pytest.mark.parametrize("changed", [0, 0.2, 1])
def test_compiled_and_plain_agree(largest, changed):
    rng, both = np.random.default_rng(largest), new_records(Work, 2)
    for _ in range(10):
        lanes = rng.integers(-largest - 1, largest + 1, dtype_of(Work).itemsize // 2).astype(np.int16)
        np.asarray(both).view(np.int16).reshape(2, -1)[:] = lanes
        same = rng.random(INPUTS) >= changed
        both["old"][:, :INPUTS] = np.where(same, both["new"]["cells"], both["old"][:, :INPUTS])
        assert compiled()(both[0]) == forward(both[1])
        assert both[0].tobytes() == both[1].tobytes() != lanes.tobytes()


@pytest.mark.parametrize("largest", [0, 1, 32767])
@pytest.mark.filterwarnings("ignore:overflow")
def test_compiled_and_plain_take_the_same_changes(largest):
    rng, both = np.random.default_rng(largest), new_records(Changes, 2)
    for _ in range(10):
        lanes = rng.integers(-largest, largest + 1, dtype_of(Changes).itemsize // 2)
        np.asarray(both).view(np.int16).reshape(2, -1)[:] = lanes
        count = compiled(update, Changes)(both[0])
        assert count == update(both[1])
        assert bool(count) == bool(largest)
        assert both[0].tobytes() == both[1].tobytes()


@pytest.mark.parametrize("largest", [2, 9000, 32767])
def test_compiled_and_plain_gradients_agree_within_and_beyond_the_gates_limits(largest):
    rng, both = np.random.default_rng(largest), new_records(Slopes, 2)
    for _ in range(10):
        for name in Slopes.__annotations__:
            size, is_whole = both[name].shape[1], both[name].dtype == np.int16
            both[name] = rng.integers(-largest, largest + 1, size) if is_whole else rng.normal(size=size)
        compiled(backward, Slopes)(both[0])
        backward(both[1])
        for name in ("gates", "by_sums", "by_values", "by_weights"):
            assert both[name][0].any()
            assert np.array_equal(*both[name]), name
