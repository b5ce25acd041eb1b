"""Refuses what Numba would compile in a user's rules, though plain Python would not do the same."""

import operator
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.errors import TypingError
from numba.core.rewrites import Rewrite, register_rewrite

from balance_sim.compiler.entries import IS_USERS
from balance_sim.compiler.struct_lists import LISTS, NEVER_EQUAL
from balance_sim.compiler.struct_types import ListType, StructType, present, type_of

_CUT = "a whole number is needed here, and this is a float. Divide with //, or use int() or round()"


@register_rewrite("after-inference")
class _Checks(Rewrite):  # type: ignore[misc]
    def match(self, function: Any, block: Any, kinds: Any, signatures: Any) -> bool:
        is_users = IS_USERS in function.func_id.func.__globals__
        for statement in block.body:
            problem = ""
            if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
                problem = _bad_store(statement, kinds, is_users)
            elif is_users and isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
                problem = _bad_operands(statement.value, kinds, signatures.get(statement.value))
            if problem:
                raise TypingError(problem, loc=statement.loc)
        return False


def _is_cut(given: Any, wanted: Any) -> bool:
    """Return whether Numba's conversion would lose some of the value."""
    given, wanted = present(given), present(wanted)
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        return any(map(_is_cut, given, wanted))
    if isinstance(given, types.Sequence) and isinstance(wanted, types.Sequence):
        return _is_cut(given.dtype, wanted.dtype)
    if isinstance(wanted, types.Boolean):
        return isinstance(given, types.Number)
    return isinstance(given, types.Float) and isinstance(wanted, types.Integer)


def _bad_store(statement: Any, kinds: Any, is_users: bool) -> str:
    target, value = present(kinds[statement.target.name]), present(kinds[statement.value.name])
    if isinstance(target, types.List):
        index = kinds[getattr(statement, "index_var", statement.index).name] if is_users else None
        if isinstance(index, types.Float):
            return _CUT
        is_cut = is_users and _is_cut(value, target if isinstance(index, types.SliceType) else target.dtype)
        return "this list holds whole numbers, and is given a float. Begin it with 0.0" if is_cut else ""
    if not isinstance(target, StructType):
        return ""
    if target.is_fixed:
        return "the pack cannot be changed. Keep what changes in Game"
    is_item = isinstance(target, ListType) and not isinstance(statement, ir.SetAttr)
    wanted = target.item if is_item else type_of(target.fields[statement.attr])
    if isinstance(wanted, StructType) and not wanted.takes(value):
        return f"this {wanted} can only be given one like it, and not {value}. Fill it an entry at a time"
    if not isinstance(wanted, StructType) and not isinstance(value, types.Number | types.Boolean):
        return f"this holds a number, and is given {value}"
    if _is_cut(value, wanted):
        return "this holds whole numbers, and is given a float. Divide with //, or use int() or round()"
    return ""


def _operands(expression: Any, kinds: Any) -> Iterator[Any]:
    if expression.op == "call":
        yield from (kinds[argument.name] for argument in expression.args)
        yield from kinds[expression.vararg.name] if expression.vararg else ()
    elif expression.op in ("binop", "inplace_binop"):
        yield from (kinds[expression.lhs.name], kinds[expression.rhs.name])
    elif expression.op in ("getitem", "static_getitem"):
        index = expression.index if expression.op == "getitem" else expression.index_var
        yield from (kinds[expression.value.name], kinds[index.name] if index else None)


def _is_list_with_tuple(one: Any, other: Any) -> bool:
    if isinstance(one, types.BaseTuple) and isinstance(other, types.BaseTuple):
        return isinstance(one, LISTS) != isinstance(other, LISTS) or any(map(_is_list_with_tuple, one, other))
    return False


def _bad_operands(expression: Any, kinds: Any, signature: Any) -> str:
    operands = list(_operands(expression, kinds))
    function = expression.fn if expression.op == "binop" else None
    compared = (
        [getattr(operands[0], "dtype", None), operands[1]] if function is operator.contains else operands
    )
    if function in (operator.eq, operator.ne, operator.contains) and _is_list_with_tuple(*compared):
        return NEVER_EQUAL
    return _CUT if signature and any(map(_is_cut, operands, signature.args)) else ""
