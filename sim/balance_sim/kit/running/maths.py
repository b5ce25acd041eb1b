"""The module `math`, for compiled rules. Numba lacks some of it, and gives NaN where Python raises."""

import math
from typing import Any

from numba import types
from numba.core.errors import TypingError

from balance_sim.compiler.entries import checked_kernel, checked_overload
from balance_sim.kit.running.arithmetic import (
    HELPERS,
    Function,
    absolute,
    add,
    as_float,
    as_int,
    kind_of,
    multiply,
    real_power,
    truncated,
)
from balance_sim.kit.running.callback import in_python

# Python and Numba call the same function of the C library for each of these.
_OF_C = ("sqrt", "exp", "expm1", "log2", "log10", "log1p", "erf", "erfc", "sin", "cos", "tan", "sinh", "cosh")
_OF_C_TOO = ("tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh", "fabs")
_NEVER_RAISE = ("degrees", "radians", "isfinite", "isinf", "isnan", "frexp")
_OF_PYTHON = ("gamma", "lgamma", "cbrt", "exp2", "fmod", "remainder", "ulp", "nextafter", "fma")
_SMALL = 1 << 20  # The squares of integers below this add up exactly.
_MAX_ROOT = math.isqrt((1 << 63) - 1)
_times = HELPERS["Mult__"]


def _of_numbers(name: str, function: Function, wanted: type = float) -> Any:
    def choose(*arguments: Any, **keywords: Any) -> Function:
        if kind_of(*arguments, *keywords.values()) not in (int, wanted):
            raise TypingError(f"math.{name} takes {'whole ' if wanted is int else ''}numbers")
        return function

    return checked_overload(choose)


def _of_c(function: Function) -> Function:
    def checked(number: Any) -> Any:
        result = function(as_float(number))
        if (math.isnan(result) and not math.isnan(as_float(number))) or (
            math.isinf(result) and math.isfinite(as_float(number))
        ):
            raise ValueError
        return result

    return checked


def _of_a_real(function: Function) -> Function:
    return lambda number: function(as_float(number))


def _of_two_reals(function: Function) -> Function:
    return lambda one, other: function(as_float(one), as_float(other))


def _of_python(name: str) -> Function:
    function = in_python(name, getattr(math, name))
    return lambda *numbers: function(list(as_float(numbers)))


def _rounding(step: int) -> Any:
    """Build `floor`, `trunc` or `ceil`, whose `step` is -1, 0 or 1: the direction in which it rounds."""

    def rounded(number: Any) -> Any:
        cut = truncated(as_float(number))
        return cut + step if (as_float(number) - cut) * step > 0 else cut

    return checked_overload(
        lambda number: (
            (lambda number: as_int(number))
            if kind_of(number) is int
            else rounded
            if kind_of(number)
            else None
        )
    )


_natural_log = _of_numbers("log", _of_c(math.log))


def _log(number: Any, base: Any = None) -> Function:
    if base is None:
        return lambda number: _natural_log(number)
    return lambda number, base: _natural_log(number) / _natural_log(base)


@checked_kernel
def _gcd_of_two(one: int, other: int) -> int:
    while other:
        one, other = other, one % other
    return absolute(one)  # type: ignore[no-any-return]


def _gcd(*numbers: Any) -> int:
    result = 0
    for number in as_int(numbers):
        result = _gcd_of_two(result, number)
    return result


def _lcm(*numbers: Any) -> int:
    result = 1
    for number in as_int(numbers):
        if not number:
            return 0
    for number in as_int(numbers):
        result = absolute(multiply(result // _gcd_of_two(result, number), number))
    return result


@checked_kernel
def _falling(count: int, taken: int) -> int:
    if count < 0 or taken < 0:
        raise ValueError
    result = int(taken <= count)
    for step in range(taken * result):
        result = multiply(result, count - step)
    return result


def _perm(count: Any, taken: Any = None) -> Function | None:
    if taken is None:
        return (lambda count: _falling(as_int(count), as_int(count))) if kind_of(count) is int else None
    return (
        (lambda count, taken: _falling(as_int(count), as_int(taken)))
        if kind_of(count, taken) is int
        else None
    )


def _comb(count: Any, taken: Any) -> int:
    if count < 0 or taken < 0:
        raise ValueError
    result = int(taken <= count)
    for step in range(1, min(as_int(taken), as_int(count) - as_int(taken)) + 1):
        common = _gcd_of_two(result, step)  # Dividing first keeps every step within the answer's size.
        result = multiply(result // common, (as_int(count) - step + 1) // (step // common))
    return result


def _isqrt(number: Any) -> int:
    if number < 0:
        raise ValueError
    root = min(int(math.sqrt(as_float(number))) + 1, _MAX_ROOT)
    while root * root > number:
        root -= 1
    return root


def _prod(items: Any, start: Any = 1) -> Any:
    result = start + 0
    for item in items:
        result = _times(result, item)
    return result


_hypot_in_python, _fsum_in_python = (
    in_python("hypot", math.hypot),
    in_python("fsum", lambda *all: math.fsum(all)),
)
_ldexp_in_python = in_python("ldexp", lambda number, exponent: math.ldexp(number, int(exponent)))


@checked_kernel
def _length(sides: Any) -> Any:
    squares = 0.0
    for side in sides:
        if not (abs(side) < _SMALL and side == int(side)):
            return _hypot_in_python([length + 0.0 for length in sides])
        squares += side * side
    return math.sqrt(squares)


def _dist(one: Any, other: Any) -> Any:
    if len(one) != len(other):
        raise ValueError
    return _length([a - b for a, b in zip(_reals(one), _reals(other))])  # noqa: B905


def _as_reals(items: Any) -> Function:
    if isinstance(items, types.BaseTuple):
        return lambda items: list(as_float(items))
    return lambda items: [as_float(item) for item in items]


_reals = checked_overload(_as_reals)
_sumprod_in_python = in_python(
    "sumprod", lambda *both: vars(math)["sumprod"](both[: len(both) // 2], both[len(both) // 2 :])
)


def _sumprod(one: Any, other: Any) -> Function:
    def of_wholes(one: Any, other: Any) -> int:
        if len(one) != len(other):
            raise ValueError
        total = 0
        for a, b in zip(one, other):  # noqa: B905
            total = add(total, multiply(as_int(a), as_int(b)))
        return total

    def of_reals(one: Any, other: Any) -> Any:
        if len(one) != len(other):
            raise ValueError
        return _sumprod_in_python(_reals(one) + _reals(other))

    entries = [
        items.iterator_type.yield_type for items in (one, other) if isinstance(items, types.IterableType)
    ]
    return of_wholes if len(entries) == 2 and kind_of(*entries) is int else of_reals


def _isclose(a: Any, b: Any, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    gap = abs(as_float(a) - as_float(b))
    return as_float(a) == as_float(b) or (
        math.isfinite(gap) and gap <= max(rel_tol * max(abs(as_float(a)), abs(as_float(b))), abs_tol)
    )


def _modf(number: Any) -> Any:
    value = as_float(number)
    part = value if abs(value) >= 1 << 53 or math.isnan(value) else math.copysign(as_float(int(value)), value)
    return math.copysign(0.0 if math.isinf(value) else value - part, value), part


def _ldexp(number: Any, exponent: Any) -> Function | None:
    if kind_of(number) and kind_of(exponent) is int:
        return lambda number, exponent: _ldexp_in_python([as_float(number), as_float(exponent)])
    return None


_BY_NAME = {
    **{name: _of_numbers(name, _of_c(getattr(math, name))) for name in (*_OF_C, *_OF_C_TOO)},
    **{name: _of_numbers(name, _of_a_real(getattr(math, name))) for name in _NEVER_RAISE},
    **{name: _of_numbers(name, _of_two_reals(getattr(math, name))) for name in ("atan2", "copysign")},
    **{name: _of_numbers(name, _of_python(name)) for name in _OF_PYTHON if hasattr(math, name)},
    **{name: _rounding(step) for name, step in (("floor", -1), ("trunc", 0), ("ceil", 1))},
    "comb": _of_numbers("comb", _comb, int),
    "dist": checked_kernel(_dist),
    "factorial": _of_numbers("factorial", lambda count: _falling(as_int(count), as_int(count)), int),
    "fsum": checked_kernel(lambda items: _fsum_in_python(_reals(items))),
    "gcd": _of_numbers("gcd", _gcd, int),
    "hypot": _of_numbers("hypot", lambda *sides: _length(as_float(sides))),
    "isclose": checked_kernel(_isclose),
    "isqrt": _of_numbers("isqrt", _isqrt, int),
    "lcm": _of_numbers("lcm", _lcm, int),
    "ldexp": checked_overload(_ldexp),
    "log": checked_overload(_log),
    "modf": _of_numbers("modf", _modf),
    "perm": checked_overload(_perm),
    "pow": real_power,
    "prod": checked_kernel(_prod),
    "sumprod": checked_overload(_sumprod),
}
MATH: dict[Any, Any] = {
    getattr(math, name): compiled for name, compiled in _BY_NAME.items() if hasattr(math, name)
}
