"""Python's operators and built-in functions on numbers, for compiled rules. Importing this imports Numba.

Numba's own operators wrap at 64 bits, give 0 for `2 ** -1`, and take `~True` for False. The ones here give
what Python gives, or raise where `reading/checks.py` does.
"""

import ast
import math
import operator
import sys
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, overload

from balance_sim.compiler.entries import checked_kernel, checked_overload
from balance_sim.compiler.struct_lists import is_same
from balance_sim.compiler.struct_types import address_of, present
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.views import BITS
from balance_sim.kit.running.callback import in_python

Function = Callable[..., Any]

EXACT = 1 << 53  # A float holds every whole number up to this.
_LIMIT = float(1 << BITS - 1)
_HALF_BITS = BITS // 2
_MAX_DIGITS = 18  # The largest power of ten that fits in 64 bits has this exponent.
_SUM_CORRECTS_WHOLES = sys.version_info >= (3, 14)


def kind_of(*arguments: Any) -> type[int | float] | None:
    """Return `int` if all the Numba types are integers, `float` if all are numbers, and otherwise None."""
    kinds = list(map(present, arguments))
    if all(isinstance(kind, types.Integer | types.Boolean) for kind in kinds):
        return int
    return float if all(isinstance(kind, types.Number | types.Boolean) for kind in kinds) else None


def _cast_to(wanted: Any) -> Any:
    """Return a compiled function that casts a number, or each number in a tuple, to the type `wanted`."""

    def typer(_: Any, value: Any) -> Any:
        result = types.UniTuple(wanted, len(value)) if isinstance(value, types.BaseTuple) else wanted
        return result(value), lambda context, builder, _, args: context.cast(builder, args[0], value, result)

    return intrinsic(typer)


as_int, as_float = _cast_to(types.int64), _cast_to(types.float64)


def _checked(instruction: str) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pair = getattr(builder, instruction)(*args)
        with cgutils.if_unlikely(builder, builder.extract_value(pair, 1)):
            context.call_conv.return_user_exc(builder, OverflowError, ())
        return builder.extract_value(pair, 0)

    return intrinsic(lambda _, one, other: (types.int64(types.int64, types.int64), build))


add, subtract, multiply = (_checked(f"s{name}_with_overflow") for name in ("add", "sub", "mul"))


@intrinsic
def _c_pow(_: Any, base: Any, exponent: Any) -> Any:
    """Call the C library's `pow`. LLVM would otherwise substitute functions whose last digit may differ."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2)
        function = cgutils.get_or_insert_function(builder.module, kind, "pow")
        function.attributes.add("nobuiltin")
        return builder.call(function, args)

    return types.float64(types.float64, types.float64), build


@checked_kernel
def real_power(base: Any, exponent: Any) -> float:
    result: float = _c_pow(as_float(base), as_float(exponent))
    if not math.isfinite(result) and math.isfinite(as_float(base)) and math.isfinite(as_float(exponent)):
        raise ValueError
    return result


def _whole_power(base: Any, exponent: Any) -> int:
    factor, left, result = as_int(base), as_int(exponent), 1
    if left < 0:
        raise ValueError
    while left:
        result = multiply(result, factor) if left & 1 else result
        left >>= 1
        factor = multiply(factor, factor) if left else factor
    return result


def _shift_left(number: Any, places: Any) -> int:
    shifted: int = as_int(number) << min(as_int(places), BITS - 1)
    if (
        as_int(places) < 0
        or shifted >> min(as_int(places), BITS - 1) != number
        or (places >= BITS and number)
    ):
        raise OverflowError
    return shifted


def _shift_right(number: Any, places: Any) -> Any:
    if as_int(places) < 0:
        raise ValueError
    return as_int(number) >> min(as_int(places), BITS - 1)


def _floor_divide(one: Any, other: Any) -> Any:
    return subtract(0, as_int(one)) if as_int(other) == -1 else as_int(one) // as_int(other)


def _divide(one: Any, other: Any) -> Any:
    top, bottom = as_int(one), as_int(other)
    if -EXACT <= top <= EXACT and -EXACT <= bottom <= EXACT:
        return as_float(top) / as_float(bottom)
    halves = (
        top >> _HALF_BITS,
        top & (1 << _HALF_BITS) - 1,
        bottom >> _HALF_BITS,
        bottom & (1 << _HALF_BITS) - 1,
    )
    return _divide_in_python(list(as_float(halves)))


_divide_in_python = in_python(
    "divide",
    lambda *halves: operator.truediv(
        *((int(halves[at]) << _HALF_BITS) + int(halves[at + 1]) for at in (0, 2))
    ),
)


def _by_kind(
    name: str, on_wholes: Function | None, on_reals: Function | None, other: Function | None = None
) -> Any:
    def choose(*arguments: Any) -> Function:
        if chosen := {int: on_wholes, float: on_reals, None: other}[kind_of(*arguments)]:
            return chosen
        raise TypingError(f"there is no {name} for {' and '.join(map(str, arguments))}")

    return checked_overload(choose)


def _binary(sign: str, on_wholes: Function, *, takes_reals: bool = True) -> tuple[Any, Any]:
    """Return a compiled binary operator, and its in-place form, which changes a list as Python does."""
    names: dict[str, Any] = {"as_float": as_float}
    on_reals = eval(f"lambda a, b: as_float(a) {sign} as_float(b)", names) if takes_reals else None
    exec(f"def in_place(a, b):\n a {sign}= b\n return a", names)
    others = (eval(f"lambda a, b: a {sign} b"), names["in_place"]) if sign in "+*" else (None, None)
    return _by_kind(sign, on_wholes, on_reals, others[0]), _by_kind(sign, on_wholes, on_reals, others[1])


_OPERATORS = {
    ast.Add: _binary("+", lambda a, b: add(as_int(a), as_int(b))),
    ast.Sub: _binary("-", lambda a, b: subtract(as_int(a), as_int(b))),
    ast.Mult: _binary("*", lambda a, b: multiply(as_int(a), as_int(b))),
    ast.Div: _binary("/", _divide),
    ast.FloorDiv: _binary("//", _floor_divide),
    ast.Mod: _binary("%", lambda a, b: as_int(a) % as_int(b)),
    ast.RShift: _binary(">>", _shift_right, takes_reals=False),
    ast.BitAnd: _binary("&", lambda a, b: as_int(a) & as_int(b), takes_reals=False),
    ast.BitOr: _binary("|", lambda a, b: as_int(a) | as_int(b), takes_reals=False),
    ast.BitXor: _binary("^", lambda a, b: as_int(a) ^ as_int(b), takes_reals=False),
}
_floor_division, _modulo = _OPERATORS[ast.FloorDiv][0], _OPERATORS[ast.Mod][0]
_power = _by_kind("**", _whole_power, lambda base, exponent: real_power(base, exponent))


@checked_kernel
def truncated(number: float) -> int:
    if not -_LIMIT <= number < _LIMIT:
        raise OverflowError
    return int(number)


@intrinsic
def _nearest(_: Any, number: Any) -> Any:
    """Round to the nearest integer. A half goes to the even neighbour."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.call(builder.module.declare_intrinsic("llvm.rint", [ir.DoubleType()]), args)

    return types.float64(types.float64), build


_round_in_python = in_python("round", lambda number, digits: round(number, int(digits)))


def _round_real(number: Any, ndigits: Any) -> Any:
    """Round as Python does. Scaling gives the same result, unless the number is large or near a half."""
    if 0 <= ndigits <= 9:
        scale = as_float(10 ** as_int(ndigits))
        scaled = as_float(number) * scale
        if abs(scaled) < 1e9 and abs(scaled - _nearest(scaled)) < 0.499999:
            return _nearest(scaled) / scale
    return _round_in_python([as_float(number), as_float(ndigits)])


def _round_whole(number: Any, ndigits: Any) -> Any:
    if ndigits >= 0:
        return as_int(number)
    if ndigits < -_MAX_DIGITS:
        if ndigits == -_MAX_DIGITS - 1 and not -5 * 10**_MAX_DIGITS <= number <= 5 * 10**_MAX_DIGITS:
            raise OverflowError
        return 0
    unit = 10 ** -as_int(ndigits)
    units, rest = divmod(as_int(number), unit)
    return multiply(units + (2 * rest > unit or (2 * rest == unit and units % 2 == 1)), unit)


def _round(number: Any, ndigits: Any = None) -> Function:
    if kind_of(number) and ndigits is None:
        return (
            (lambda number: as_int(number))
            if kind_of(number) is int
            else lambda number: truncated(_nearest(as_float(number)))
        )
    if kind_of(number) and kind_of(ndigits) is int:
        return _round_whole if kind_of(number) is int else _round_real
    raise TypingError("round takes a number, and a whole number of digits")


def _index(number: Any) -> Function:
    if kind_of(number) is not int:
        raise TypingError("a whole number is needed here. Divide with //, or use round()")
    return lambda number: as_int(number)


overload(operator.index, strict=False)(_index)


@checked_kernel
def _not_none(index: Any) -> Any:
    if index == NONE:
        raise IndexError
    return index


@checked_kernel
def _bound(value: Any, is_bound: bool) -> Any:
    if not is_bound:
        raise UnboundLocalError
    return value


def _rounding_error(total: Any, item: Any, new: Any) -> Function:
    """Compute the rounding error of one step of `sum`, which from Python 3.12 on uses Neumaier's method."""
    if kind_of(new) is not float or (kind_of(item) is int and not _SUM_CORRECTS_WHOLES):
        return lambda total, item, new: 0.0
    return lambda total, item, new: (total - new) + item if abs(total) >= abs(item) else (item - new) + total


def _corrected(total: Any, error: Any) -> Function:
    if kind_of(total) is float:
        return lambda total, error: total + error if error and math.isfinite(error) else total
    return lambda total, error: total


def _is(one: Any, other: Any) -> Function:
    if isinstance(one, types.List):
        return lambda one, other: one is other
    if hasattr(present(one), "struct") and present(one) == present(other) and one != other:
        return lambda one, other: (
            one is not None and other is not None and address_of(one) == address_of(other)
        )
    if hasattr(one, "struct"):
        return is_same(one, other)
    return lambda one, other: one == other


def _widened(item: Any) -> Function:
    """Turn a bool into an int, since a list of bools would turn the 2 of `True + True` back into True."""
    return (lambda item: as_int(item)) if isinstance(item, types.Boolean) else lambda item: item


def _indexable(items: Any) -> Function:
    return (lambda items: list(items)) if isinstance(items, types.RangeType) else lambda items: items


absolute = _by_kind(
    "abs", lambda x: subtract(0, as_int(x)) if x < 0 else as_int(x), lambda x: abs(as_float(x))
)

# The keys are the names that `guards.py`, `folds.py` and `simplifying.py` write into the code.
HELPERS: dict[str, Any] = {
    **{f"{node.__name__}__": plain for node, (plain, _) in _OPERATORS.items()},
    **{f"{node.__name__}_in_place__": in_place for node, (_, in_place) in _OPERATORS.items()},
    "power__": _power,
    "negative_power__": real_power,
    "shift__": _by_kind("<<", _shift_left, None),
    "USub__": _by_kind("-", lambda x: subtract(0, as_int(x)), lambda x: -as_float(x)),
    "UAdd__": _by_kind("+", lambda x: as_int(x), lambda x: as_float(x)),
    "Invert__": _by_kind("~", lambda x: ~as_int(x), None),
    "min__": checked_kernel(lambda one, other: other if other < one else one),
    "max__": checked_kernel(lambda one, other: other if other > one else one),
    "is_real__": _by_kind("sum", lambda x: False, lambda x: True, lambda x: False),
    "rounding_error__": checked_overload(_rounding_error),
    "corrected__": checked_overload(_corrected),
    "not_none__": _not_none,
    "bound__": _bound,
    "is__": checked_overload(_is),
    "widened__": checked_overload(_widened),
    "indexable__": checked_overload(_indexable),
}
BUILT_IN: dict[Any, Any] = {
    abs: absolute,
    divmod: checked_kernel(lambda one, other: (_floor_division(one, other), _modulo(one, other))),
    float: _by_kind("float", lambda x: as_float(x), lambda x: as_float(x)),
    int: _by_kind("int", lambda x: as_int(x), lambda x: truncated(as_float(x))),
    pow: _power,
    round: checked_overload(_round),
    **{same: same for same in (bool, enumerate, len, list, max, min, range, zip)},
}
