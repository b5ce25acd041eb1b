"""The checks that `guards.py` adds to uncompiled rules, so that they refuse what compiled ones do."""

import ctypes
import math
import operator
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate
from typing import Any

from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.sayings import SAY, say
from balance_sim.kit.reading.views import BITS, copied, fitting


def _power(base: Any, exponent: Any, *modulus: Any) -> Any:
    if isinstance(base, int) and isinstance(exponent, int) and not modulus:
        if exponent < 0:
            raise ValueError(
                "a whole number to a negative power is a float. Write the base as one, as in 2.0"
            )
        if abs(base) > 1:
            exponent = min(exponent, BITS)  # A power of 64 already overflows, and it is quick to compute.
    if isinstance(result := pow(base, exponent, *modulus), complex):
        raise ValueError("a negative number has no fractional power")
    return fitting(result)


def _negative_power(base: Any, exponent: Any) -> Any:
    """Compute a power such as `2 ** -n`, which is a float whatever n is."""
    return _power(base + 0.0, exponent)


def _shift(number: Any, places: Any) -> Any:
    return fitting(number << min(places, BITS))


def _folding(fold: Callable[..., Any], step: Callable[[Any, Any], Any], first: int) -> Callable[..., Any]:
    def checked(items: Iterable[Any], /, start: Any = first) -> Any:
        items = list(items)
        if any(isinstance(item, float) for item in items):
            # Compiled code turns every item of a mixed list into a float.
            items = [item + 0.0 for item in items]
        elif isinstance(start, int):
            for total in accumulate(items, step, initial=start):
                fitting(total)
        return fold(items, start=start)

    return checked


def _is(one: Any, other: Any) -> bool:
    """Compute `is` by address or by value, since a field gives a new object each time that it is read."""
    if isinstance(one, ctypes.Structure | ctypes.Array):
        return type(one) is type(other) and ctypes.addressof(one) == ctypes.addressof(other)
    is_by_value = isinstance(one, int | float | tuple | str) and isinstance(other, int | float | tuple | str)
    return bool(one == other) if is_by_value else one is other


class _WithoutNone:
    """A wrapper around a list, which refuses NONE as an index."""

    def __init__(self, items: Any) -> None:
        self._items = items

    def _checked(self, index: Any) -> Any:
        counts_back = getattr(self._items, "counts_back__", not isinstance(self._items, Mapping))
        if isinstance(index, int) and index == NONE and counts_back:
            raise IndexError("the index is NONE, which would read as the last entry. Test for NONE first")
        return index

    def __getitem__(self, index: Any) -> Any:
        return self._items[self._checked(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._items[self._checked(index)] = value

    def __delitem__(self, index: Any) -> None:
        del self._items[self._checked(index)]


def _in_place(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda old, value: fitting(operation(old, value))


_IN_PLACE = {
    f"{name}_in_place__": getattr(operator, function)
    for name, function in {
        **{"Add": "iadd", "Sub": "isub", "Mult": "imul", "Div": "itruediv", "FloorDiv": "ifloordiv"},
        **{"Mod": "imod", "RShift": "irshift", "BitAnd": "iand", "BitOr": "ior", "BitXor": "ixor"},
        "MatMult": "imatmul",
    }.items()
}
# The file's top level may call the rules' functions too, and it works with numbers of any size.
WHILE_LOADING: dict[str, Any] = {
    **_IN_PLACE,
    "is__": _is,
    SAY: say,
    "copied__": copied,
    "fitting__": lambda number: number,
    "power__": pow,
    "negative_power__": pow,
    "shift__": operator.lshift,
    "sum__": sum,
    "prod__": math.prod,
    "without_none__": lambda items: items,
}
IN_PLAY: dict[str, Any] = {
    **{name: _in_place(operation) for name, operation in _IN_PLACE.items()},
    "fitting__": fitting,
    "power__": _power,
    "negative_power__": _negative_power,
    "shift__": _shift,
    "sum__": _folding(sum, operator.add, 0),
    "prod__": _folding(math.prod, operator.mul, 1),
    "without_none__": _WithoutNone,
}
