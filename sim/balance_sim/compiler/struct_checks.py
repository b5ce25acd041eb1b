"""Refuses what Numba would compile with structures, though plain Python would not do the same."""

from typing import Any

from numba import types
from numba.core import ir
from numba.core.errors import TypingError
from numba.core.rewrites import Rewrite, register_rewrite

from balance_sim.compiler.struct_types import ListType, StructType, type_of


@register_rewrite("after-inference")
class _Checks(Rewrite):  # type: ignore[misc]
    def match(self, _: Any, block: Any, kinds: Any, __: Any) -> bool:
        for statement in block.body:
            if problem := _problem(statement, kinds):
                raise TypingError(problem, loc=statement.loc)
        return False


def _problem(statement: Any, kinds: Any) -> str:
    if not isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
        return ""
    target, value = kinds[statement.target.name], kinds[statement.value.name]
    if isinstance(target, types.List):
        is_cut = isinstance(value, types.Float) and isinstance(target.dtype, types.Integer)
        return "this list holds whole numbers, and is given a float. Begin it with 0.0" if is_cut else ""
    if not isinstance(target, StructType):
        return ""
    if target.is_fixed:
        return "the pack cannot be changed. Keep what changes in Game"
    is_item = isinstance(target, ListType) and not isinstance(statement, ir.SetAttr)
    wanted = target.item if is_item else type_of(target.fields[statement.attr])
    if isinstance(value, types.Float) and isinstance(wanted, types.Integer):
        return "this holds whole numbers, and is given a float. Divide with //, or use int() or round()"
    return ""
