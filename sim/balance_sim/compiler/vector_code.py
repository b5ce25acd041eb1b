"""Compiles the functions of `core/vectors.py` to LLVM's vector types, which LLVM fits to the processor."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from balance_sim.compiler.record_types import FixedArrayType, RecordType
from balance_sim.core import vectors

_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_LANE_BYTES = 2
_MASK_LANES = vectors.MASK_LANES
_HELD_LANES = 128  # This many lanes are summed at once, in eight of AVX2's sixteen registers.
_REGISTER_LANES = 16


def _pointer(builder: Any, base: Any, item: Any, first: Any) -> Any:
    first = _I64(first) if isinstance(first, int) else first
    return builder.gep(builder.bitcast(base, item.as_pointer()), [first], inbounds=True)


def load(builder: Any, base: Any, item: Any, first: Any, lanes: int) -> Any:
    at = builder.bitcast(_pointer(builder, base, item, first), ir.VectorType(item, lanes).as_pointer())
    return builder.load(at, align=_LANE_BYTES)


def store(builder: Any, vector: Any, base: Any, first: Any) -> None:
    at = builder.bitcast(_pointer(builder, base, vector.type.element, first), vector.type.as_pointer())
    builder.store(vector, at, align=_LANE_BYTES)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_I32, len(lanes)), lanes))


def splat(builder: Any, value: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.Constant(ir.VectorType(value.type, 1), None), value, _I32(0))
    return _pick(builder, single, [0] * lanes)


def filled(like: Any, value: float) -> Any:
    return ir.Constant(like.type, [value] * like.type.count)


def clip(builder: Any, vector: Any, low: int, high: int) -> Any:
    for test, limit in (("<", filled(vector, low)), (">", filled(vector, high))):
        vector = builder.select(builder.icmp_signed(test, vector, limit), limit, vector)
    return vector


def _widen(builder: Any, vector: Any) -> Any:
    return builder.sext(vector, ir.VectorType(_I32, vector.type.count))


def _products_in_pairs(builder: Any, left: Any, right: Any) -> Any:
    """Each product plus its neighbour, in 32 bits. On x86 this is one instruction, `pmaddwd`."""
    products = builder.mul(_widen(builder, left), _widen(builder, right))
    return builder.add(
        *(_pick(builder, products, [*range(parity, left.type.count, 2)]) for parity in range(2))
    )


def _list_changes(builder: Any, args: Any, count: Any, first: Any, lanes: int, *, updates: bool) -> None:
    """Append the changes among the `lanes` from `first` on. `count` points to the length of the list."""
    places, amounts, old, new = args[:4]
    olds, news = (load(builder, array, _I16, first, lanes) for array in (old, new))
    bits = builder.bitcast(builder.icmp_signed("!=", olds, news), ir.IntType(lanes))
    mask = cgutils.alloca_once_value(builder, builder.zext(bits, _I64) if lanes < _MASK_LANES else bits)
    test, body, done = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    left = builder.load(mask)
    builder.cbranch(builder.icmp_signed("!=", left, _I64(0)), body, done)
    builder.position_at_end(body)
    place, index = builder.add(builder.cttz(left, cgutils.true_bit), first), builder.load(count)
    before, after = (builder.load(_pointer(builder, array, _I16, place)) for array in (old, new))
    builder.store(builder.trunc(place, _I16), _pointer(builder, places, _I16, index))
    builder.store(builder.sub(after, before), _pointer(builder, amounts, _I16, index))
    builder.store(builder.add(index, _I64(1)), count)
    builder.store(builder.and_(left, builder.sub(left, _I64(1))), mask)  # This clears the lowest set bit.
    builder.branch(test)
    builder.position_at_end(done)
    if updates:
        store(builder, news, old, first)


def _find_changes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    total, count = signature.args[-1].size // _LANE_BYTES, cgutils.alloca_once_value(builder, _I64(0))
    for first in range(0, total, _MASK_LANES):
        _list_changes(builder, args, count, _I64(first), min(_MASK_LANES, total - first), updates=False)
    return builder.load(count)


def _take_changes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    count = cgutils.alloca_once_value(builder, _I64(0))
    with cgutils.for_range_slice(builder, _I64(0), args[-1], _I64(_MASK_LANES)) as (first, _):
        _list_changes(builder, args, count, first, _MASK_LANES, updates=True)
    return builder.load(count)


def _add_lanes(context: Any, builder: Any, signature: Any, args: Any) -> None:
    (target, first, source), lanes = args, signature.args[-1].length
    total = builder.add(load(builder, target, _I16, first, lanes), load(builder, source, _I16, 0, lanes))
    store(builder, total, target, first)


def _clear_lanes(context: Any, builder: Any, signature: Any, args: Any) -> None:
    cgutils.memset(builder, args[0], builder.mul(args[1], _I64(_LANE_BYTES)), 0)


def _copy_lanes(context: Any, builder: Any, signature: Any, args: Any) -> None:
    cgutils.raw_memcpy(builder, args[0], args[1], _I64(signature.args[1].size), 1)


def _add_rows(context: Any, builder: Any, signature: Any, args: Any) -> None:
    target, start, rows, places, amounts, count = args
    width = signature.args[0].length
    for first in range(0, width, _HELD_LANES):
        lanes = min(_HELD_LANES, width - first)
        total = cgutils.alloca_once_value(builder, load(builder, start, _I16, first, lanes))
        with cgutils.for_range(builder, count) as loop:
            place, amount = (
                builder.load(_pointer(builder, array, _I16, loop.index)) for array in (places, amounts)
            )
            cell = builder.add(builder.mul(builder.sext(place, _I64), _I64(width)), _I64(first))
            term = builder.mul(load(builder, rows, _I16, cell, lanes), splat(builder, amount, lanes))
            builder.store(builder.add(builder.load(total), term), total)
        store(builder, builder.load(total), target, first)


def _gate(context: Any, builder: Any, signature: Any, args: Any) -> None:
    target, sums = args
    gates, limit = signature.args[0].length, vectors.GATE_LIMIT
    for first in range(0, gates, _REGISTER_LANES):
        factors = []
        for half, low in ((0, 0), (gates, -limit)):
            factor = clip(builder, load(builder, sums, _I16, half + first, _REGISTER_LANES), low, limit)
            factors.append(_widen(builder, builder.mul(factor, filled(factor, 1 << vectors.GATE_SHIFT))))
        product = builder.mul(*factors)
        upper = builder.ashr(product, filled(product, vectors.HALF_BITS))
        store(builder, builder.trunc(upper, ir.VectorType(_I16, _REGISTER_LANES)), target, first)


def _multiply(context: Any, builder: Any, signature: Any, args: Any) -> None:
    target, bias, weights, values = args
    sums, pairs, step = signature.args[0].length, signature.args[-1].length // 2, _REGISTER_LANES // 2
    totals = {
        first: cgutils.alloca_once_value(builder, load(builder, bias, _I32, first, step))
        for first in range(0, sums, step)
    }
    with cgutils.for_range(builder, _I64(pairs)) as loop:
        pair = builder.load(_pointer(builder, values, _I32, loop.index), align=_LANE_BYTES)
        repeated = builder.bitcast(splat(builder, pair, step), ir.VectorType(_I16, _REGISTER_LANES))
        for first, total in totals.items():
            cell = builder.add(builder.mul(loop.index, _I64(2 * sums)), _I64(2 * first))
            row = load(builder, weights, _I16, cell, _REGISTER_LANES)
            builder.store(builder.add(builder.load(total), _products_in_pairs(builder, row, repeated)), total)
    for first, total in totals.items():
        store(builder, builder.load(total), target, first)


def _narrow(context: Any, builder: Any, signature: Any, args: Any) -> None:
    target, sums, shift = args
    shift, limit = splat(builder, builder.trunc(shift, _I32), _REGISTER_LANES), vectors.NARROW_LIMIT
    for first in range(0, signature.args[0].length, _REGISTER_LANES):
        shifted = builder.ashr(load(builder, sums, _I32, first, _REGISTER_LANES), shift)
        clipped = clip(builder, shifted, -limit - 1, limit)
        store(builder, builder.trunc(clipped, ir.VectorType(_I16, _REGISTER_LANES)), target, first)


def _rectified_dot(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    parts = []
    for first in range(0, signature.args[0].length, _REGISTER_LANES):
        values, weights = (load(builder, arg, _I16, first, _REGISTER_LANES) for arg in args)
        parts.append(_products_in_pairs(builder, clip(builder, values, 0, vectors.NARROW_LIMIT), weights))
    terms = reduce(builder.add, parts)
    lanes = terms.type.count
    while lanes > 1:
        lanes //= 2
        terms = builder.add(*(_pick(builder, terms, [*range(half, half + lanes)]) for half in (0, lanes)))
    return builder.sext(builder.extract_element(terms, _I32(0)), _I64)


def register(function: Callable[..., Any], build: Callable[..., Any], typer: Any, *arguments: Any) -> None:
    type_callable(function)(lambda _: typer)
    lower_builtin(function, *arguments)(build)


def _fits(array: Any, record: Any, result: Any) -> Any:
    """Nothing is checked as the code runs, so a record that is too long for its array does not compile."""
    return result if record.size <= array.size else None


_ROW = FixedArrayType
register(
    vectors.find_changes,
    _find_changes,
    lambda places, amounts, old, new: _fits(old, new, types.int64),
    *[_ROW] * 3,
    RecordType,
)
register(
    vectors.copy_lanes, _copy_lanes, lambda target, new: _fits(target, new, types.none), _ROW, RecordType
)
register(
    vectors.add_rows,
    _add_rows,
    lambda target, start, rows, places, amounts, count: types.none(
        target, start, rows, places, amounts, types.int64
    ),
    *[_ROW] * 5,
    types.int64,
)
register(
    vectors.take_changes,
    _take_changes,
    lambda places, amounts, old, new, lanes: types.int64(places, amounts, old, new, types.int64),
    *[_ROW] * 4,
    types.int64,
)
register(
    vectors.add_lanes,
    _add_lanes,
    lambda target, first, source: types.none(target, types.int64, source),
    _ROW,
    types.int64,
    _ROW,
)
register(
    vectors.clear_lanes,
    _clear_lanes,
    lambda target, lanes: types.none(target, types.int64),
    _ROW,
    types.int64,
)
register(vectors.gate, _gate, lambda target, sums: types.none, _ROW, _ROW)
register(vectors.multiply, _multiply, lambda target, bias, weights, values: types.none, *[_ROW] * 4)
register(
    vectors.narrow,
    _narrow,
    lambda target, sums, shift: types.none(target, sums, types.int64),
    _ROW,
    _ROW,
    types.int64,
)
register(vectors.rectified_dot, _rectified_dot, lambda values, weights: types.int64, _ROW, _ROW)
