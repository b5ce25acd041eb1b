"""The vector code gives the bits that plain NumPy does, overflow and all."""

from functools import cache
from typing import Annotated

import numpy as np
import pytest
from numba import types

from balance_sim.compiler.entries import callable_entry, compile_entry
from balance_sim.compiler.record_types import record_type
from balance_sim.core.records import Array, Medium, Small, dtype_of, new_records
from balance_sim.core.vectors import add_rows, copy_lanes, find_changes, gate, multiply, narrow, rectified_dot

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


@cache
def compiled():
    return callable_entry(compile_entry(forward, types.int64(record_type(Work))))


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
