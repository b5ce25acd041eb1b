"""Arithmetic on rows of 32-bit floats, for the backward pass of a network.

These are the uncompiled forms; `compiler/gradient_code.py` turns each into vector instructions. Whatever the
forward pass left is in fixed point.
"""

from typing import Any

import numpy as np

from balance_sim.core.vectors import GATE_LIMIT, WEIGHT_BITS

UNIT = 2.0**-WEIGHT_BITS
LIMIT = GATE_LIMIT * UNIT


def _factors(sums: Any) -> tuple[Any, Any]:
    opening, passing = np.split(sums * np.float32(UNIT), 2)
    return opening.clip(0, LIMIT), passing.clip(-LIMIT, LIMIT)


def real_gates(target: Any, sums: Any) -> None:
    """As `gate`, in real numbers."""
    target[:] = np.multiply(*_factors(sums))


def add_through_gates(by_sums: Any, by_gates: Any, sums: Any) -> None:
    """Add the gradient of the sums, given that of their gates.

    A sum beyond its limit is only ever moved back towards it. Otherwise it could drift until it overflowed.
    """
    opening, passing = _factors(sums)
    by_opening, by_passing = by_gates * passing, by_gates * opening
    by_sums[: len(by_gates)] += by_opening * ((opening > 0) & ((opening < LIMIT) | (by_opening > 0)))
    by_sums[len(by_gates) :] += by_passing * ((abs(passing) < LIMIT) | (by_passing * passing > 0))


def through_rectified_dot(by_values: Any, by_weights: Any, values: Any, weights: Any, pull: float) -> None:
    """Set the gradients of both arguments of `rectified_dot`, given that of its result."""
    scale = np.float32(pull) * np.float32(UNIT)
    by_values[:], by_weights[:] = scale * weights * (values > 0), scale * np.maximum(values, 0)


def add_scaled(target: Any, source: Any, factor: float) -> None:
    """Add a multiple of an array to the start of another."""
    target[: len(source)] += np.float32(factor) * source
