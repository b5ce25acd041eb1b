"""Teaches Numba to search and compare the lists of `struct_types.py`, as Python does its own."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.datamodel import models
from numba.core.errors import TypingError
from numba.core.typing.typeof import typeof_impl
from numba.extending import intrinsic, overload, register_model

from balance_sim.compiler.struct_types import ListType, StructType, address_of

NEVER_EQUAL = "a list never equals a tuple. Write the entries in square brackets"


class ConstantList(tuple[Any, ...]):
    """A list that is frozen into compiled code. Numba can hold it only as a tuple."""


class ConstantListType(types.UniTuple):  # type: ignore[misc]
    pass


register_model(ConstantListType)(models.UniTupleModel)


def _type_of_constant(items: ConstantList, context: Any) -> Any:
    kind = typeof_impl(tuple(items), context)
    return ConstantListType(kind.dtype, kind.count) if isinstance(kind, types.UniTuple) else kind


typeof_impl.register(ConstantList)(_type_of_constant)
LISTS = (ListType, ConstantListType, types.List)


def constant_giver(items: tuple[Any, ...]) -> Any:
    """Return a compiled function that gives `items`. As a global, a ConstantList is typed as a tuple."""

    def typer(typing: Any) -> Any:
        kind = typing.resolve_value_type(items)
        return kind(), lambda context, builder, *_: context.get_constant_generic(builder, kind, items)

    return intrinsic(typer)


def _holds(items: Any, wanted: Any) -> bool:
    for item in items:
        if item == wanted:
            return True
    return False


def _same_entries(one: Any, other: Any) -> bool:
    if len(one) != len(other):
        return False
    for place in range(len(one)):
        if not one[place] == other[place]:  # noqa: SIM201
            return False
    return True


def is_same(one: Any, other: Any) -> Callable[..., Any]:
    """Return the compiled form of `is`, for two types of which one is a structure."""
    return (
        (lambda one, other: address_of(one) == address_of(other))
        if one == other
        else lambda one, other: False
    )


def _equals(one: Any, other: Any) -> Callable[..., Any] | None:
    if isinstance(one, LISTS) and isinstance(other, LISTS):
        is_numbas = type(one) is type(other) and not isinstance(one, ListType)
        return None if is_numbas else _same_entries
    if not isinstance(one, StructType) and not isinstance(other, StructType):
        return None
    if isinstance(one, types.BaseTuple) or isinstance(other, types.BaseTuple):
        raise TypingError(NEVER_EQUAL)
    if isinstance(one, types.Optional) or isinstance(other, types.Optional):
        return None
    return is_same(one, other)


def _differs(one: Any, other: Any) -> Callable[..., Any] | None:
    return _equals(one, other) and (lambda one, other: not one == other)  # noqa: SIM201


def _for_lists(function: Any, implementation: Callable[..., Any]) -> None:
    overload(function, strict=False)(
        lambda *args: implementation if args and isinstance(args[0], ListType) else None
    )


_for_lists(operator.contains, _holds)
_for_lists(bool, lambda items: len(items) > 0)
_for_lists(operator.not_, lambda items: len(items) == 0)
overload(operator.eq, strict=False)(_equals)
overload(operator.ne, strict=False)(_differs)
