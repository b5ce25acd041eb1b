"""Compiles the functions of `core/gradients.py` to LLVM's vector types."""

from typing import Any

from llvmlite import ir
from numba import types

from balance_sim.compiler.record_types import FixedArrayType
from balance_sim.compiler.vector_code import clip, filled, load, register, splat, store
from balance_sim.core import gradients

_I16, _FLOAT = ir.IntType(16), ir.FloatType()
_LANES = 16


def _real(builder: Any, whole: Any) -> Any:
    return builder.sitofp(whole, ir.VectorType(_FLOAT, _LANES))


def _factors(builder: Any, sums: Any, gates: int, first: int) -> list[Any]:
    factors, limit = [], round(gradients.LIMIT / gradients.UNIT)
    for half, low in ((0, 0), (gates, -limit)):
        factor = _real(builder, clip(builder, load(builder, sums, _I16, half + first, _LANES), low, limit))
        factors.append(builder.fmul(factor, filled(factor, gradients.UNIT)))
    return factors


def _is(builder: Any, vector: Any, test: str, value: float) -> Any:
    return builder.fcmp_ordered(test, vector, filled(vector, value))


def _add(builder: Any, target: Any, first: int, term: Any) -> None:
    store(builder, builder.fadd(load(builder, target, _FLOAT, first, _LANES), term), target, first)


def _real_gates(context: Any, builder: Any, signature: Any, args: Any) -> None:
    (target, sums), gates = args, signature.args[0].length
    for first in range(0, gates, _LANES):
        store(builder, builder.fmul(*_factors(builder, sums, gates, first)), target, first)


def _add_through_gates(context: Any, builder: Any, signature: Any, args: Any) -> None:
    (by_sums, by_gates, sums), gates, limit = args, signature.args[1].length, gradients.LIMIT
    for first in range(0, gates, _LANES):
        (opening, passing), by_gate = (
            _factors(builder, sums, gates, first),
            load(builder, by_gates, _FLOAT, first, _LANES),
        )
        by_opening, by_passing = builder.fmul(by_gate, passing), builder.fmul(by_gate, opening)
        is_inwards = builder.or_(_is(builder, opening, "<", limit), _is(builder, by_opening, ">", 0))
        opens = builder.and_(_is(builder, opening, ">", 0), is_inwards)
        is_within = builder.and_(_is(builder, passing, "<", limit), _is(builder, passing, ">", -limit))
        passes = builder.or_(is_within, _is(builder, builder.fmul(by_passing, passing), ">", 0))
        for half, is_kept, term in ((0, opens, by_opening), (gates, passes, by_passing)):
            _add(builder, by_sums, half + first, builder.select(is_kept, term, filled(term, 0)))


def _through_rectified_dot(context: Any, builder: Any, signature: Any, args: Any) -> None:
    by_values, by_weights, values, weights, pull = args
    scale = splat(builder, builder.fmul(builder.fptrunc(pull, _FLOAT), _FLOAT(gradients.UNIT)), _LANES)
    for first in range(0, signature.args[0].length, _LANES):
        value, weight = (_real(builder, load(builder, row, _I16, first, _LANES)) for row in (values, weights))
        is_open = _is(builder, value, ">", 0)
        store(
            builder, builder.select(is_open, builder.fmul(scale, weight), filled(scale, 0)), by_values, first
        )
        store(
            builder, builder.select(is_open, builder.fmul(scale, value), filled(scale, 0)), by_weights, first
        )


def _add_scaled(context: Any, builder: Any, signature: Any, args: Any) -> None:
    target, source, factor = args
    factor = splat(builder, builder.fptrunc(factor, _FLOAT), _LANES)
    for first in range(0, signature.args[1].length, _LANES):
        _add(builder, target, first, builder.fmul(factor, load(builder, source, _FLOAT, first, _LANES)))


_ROW = FixedArrayType
register(gradients.real_gates, _real_gates, lambda target, sums: types.none, _ROW, _ROW)
register(
    gradients.add_through_gates, _add_through_gates, lambda by_sums, by_gates, sums: types.none, *[_ROW] * 3
)
register(
    gradients.through_rectified_dot,
    _through_rectified_dot,
    lambda by_values, by_weights, values, weights, pull: types.none(
        by_values, by_weights, values, weights, types.float64
    ),
    *[_ROW] * 4,
    types.float64,
)
register(
    gradients.add_scaled,
    _add_scaled,
    lambda target, source, factor: types.none(target, source, types.float64),
    _ROW,
    _ROW,
    types.float64,
)
