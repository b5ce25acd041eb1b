"""Lets effects set each other off in compiled code, which has no recursion. Importing this imports Numba.

A nested function is called as the engine calls a rule: by the address of the game's entry point. That also
keeps the compiler from copying every effect into each place that plays a card.
"""

import ast
from collections.abc import Mapping
from typing import Annotated, Any

from numba.extending import intrinsic

from balance_sim.compiler.entries import checked_kernel
from balance_sim.compiler.record_types import record_type
from balance_sim.compiler.struct_types import on_stack, struct_at
from balance_sim.core.kernel import call_rule
from balance_sim.core.records import Array
from balance_sim.kit.reading.questions.askers import ASKING
from balance_sim.kit.reading.questions.rewriting import is_nested
from balance_sim.kit.reading.structs import kit_struct
from balance_sim.kit.records import Components

_MAX_ARGUMENTS = 12
_CALL = """
def {name}({parameters}):
    arguments__, record__ = new_arguments__(), as_record__(pack)
    {stores}
    other__ = as_record__(arguments__)
    return int__(call_rule__(record__.rules, as_record__(game), record__, other__, {rule}, 0))
"""
_RULE = """arguments__ = arguments_at__(other__)
answer__ = {name}_itself__({objects}, {cells})
return 0.0 if answer__ is None else answer__ + 0.0"""


class Arguments:
    values: Annotated[Array[int], _MAX_ARGUMENTS]


@intrinsic
def _as_record(_: Any, thing: Any) -> Any:
    """The game's pack is the start of the engine's record. Of other objects, only the address is used."""
    kind = record_type(Components)
    return kind(thing), lambda context, builder, _, args: builder.bitcast(
        args[0], context.get_value_type(kind)
    )


def call_by_address(
    functions: Mapping[str, ast.FunctionDef], names: dict[str, Any], first_rule: int
) -> list[str]:
    """Replace each nested function in `names` by a call of a new rule, and return those rules' bodies."""
    struct, bodies = kit_struct(Arguments), list[str]()
    names |= {"new_arguments__": on_stack(struct), "arguments_at__": struct_at(struct)}
    names |= {"as_record__": _as_record, "call_rule__": call_rule, "int__": int}
    for rule, name in enumerate(filter(is_nested, functions), first_rule):
        parameters = [argument.arg for argument in functions[name].args.args]
        objects = ["game", "pack"] * (1 + name.endswith(ASKING))
        numbers = parameters[len(objects) :]
        cells = "".join(f"arguments__.values[{place}], " for place in range(len(numbers)))
        names[f"{name}_itself__"] = names[name]
        stores = f"{cells} = {', '.join(numbers)}," if numbers else ""
        exec(_CALL.format(name=name, parameters=", ".join(parameters), stores=stores, rule=rule), names)
        checked_kernel(names[name])
        bodies.append(_RULE.format(name=name, objects=", ".join(objects), cells=cells))
    return bodies
