"""Rewrites a comprehension, or a call of `sum`, `sorted` and their like, as a function with a plain loop.

Numba has no generators, and takes no `key` that reads a variable. Most of the loops also avoid making a list.
"""

import ast
import sys
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from balance_sim.kit.reading.calls import assigned_in
from balance_sim.kit.reading.guards import statements
from balance_sim.kit.reading.templates import filled, looped, substituted


class _Fold(NamedTuple):
    """Code in which ITEM__ and KEY__ stand for expressions. A keyword becomes a variable, with `__` added."""

    before: str
    step: str
    after: str
    keywords: tuple[str, ...] = ()
    second: str = ""  # This keyword may also be given as the second positional argument.


def _best(sign: str) -> _Fold:
    step = f"""
item__ = ITEM__
key__ = KEY__
if not found__:
    best_item__, best_key__, found__ = item__, key__, True
elif key__ {sign} best_key__:
    best_item__, best_key__ = item__, key__
"""
    return _Fold(
        "found__ = False", step, "if found__:\n return best_item__\nreturn default__", ("key", "default")
    )


_SORT = """
item__ = widened__(ITEM__)
key__ = KEY__
items__.append(item__)
keys__.append(key__)
place__ = len(keys__) - 1
while place__ > 0 and (key__ > keys__[place__ - 1] if reverse__ else key__ < keys__[place__ - 1]):
    items__[place__], keys__[place__] = items__[place__ - 1], keys__[place__ - 1]
    place__ -= 1
items__[place__], keys__[place__] = item__, key__
"""
# From Python 3.12 on, `sum` compensates for rounding errors in floats. This step does the same.
_CORRECTED_SUM = """
item__ = ITEM__
new__ = Add__(total__, item__)
error__ += rounding_error__(total__, item__, new__) if corrects__ else 0.0
total__, corrects__ = new__, corrects__ or is_real__(item__)
"""
_SUM = _Fold("total__ = start__", "total__ = Add__(total__, ITEM__)", "return total__", ("start",), "start")
if sys.version_info >= (3, 12):
    _SUM = _SUM._replace(
        before="total__, error__, corrects__ = start__, 0.0, is_real__(start__)",
        step=_CORRECTED_SUM,
        after="return corrected__(total__, error__)",
    )
_APPEND = "items__.append(widened__(ITEM__))"
_ADD_IF_NEW = "item__ = ITEM__\nitems__.append(item__)\nif items__.count(item__) > 1:\n items__.pop()"
_FOLDS = {
    "sum": _SUM,
    "len": _Fold("total__ = 0", "item__ = ITEM__\ntotal__ += 1", "return total__"),
    "any": _Fold("", "if ITEM__:\n return True", "return False"),
    "all": _Fold("", "if not ITEM__:\n return False", "return True"),
    "next": _Fold("", "return ITEM__", "return default__", (), "default"),
    "max": _best(">"),
    "min": _best("<"),
    "list": _Fold("items__ = []", _APPEND, "return items__"),
    "reversed": _Fold("items__ = []", _APPEND, "return items__[::-1]"),
    "sorted": _Fold("items__ = []\nkeys__ = []", _SORT, "return items__", ("key", "reverse")),
    "set": _Fold("items__ = []", _ADD_IF_NEW, "return items__"),
}
# Python evaluates every item of a list comprehension before `any` or `all` sees it. An item may have side
# effects, so these forms do not stop early.
_OF_A_LIST = {
    "any": _Fold("found__ = False", "if ITEM__:\n found__ = True", "return found__"),
    "all": _Fold("found__ = True", "if not ITEM__:\n found__ = False", "return found__"),
}
_DEFAULTS = {"start": 0, "reverse": False}


def fold_of(call: ast.Call, taken: Collection[str]) -> tuple[str, dict[str, ast.expr]]:
    """Return the name of the built-in that is called, if it is in `_FOLDS`, and its other arguments by name.

    The name is "" if the call cannot be rewritten. `taken` holds the names that the game defines, which
    hide the built-ins.
    """
    name = getattr(call.func, "id", "")
    if name not in _FOLDS or name in taken or not 1 <= len(call.args) <= 1 + bool(_FOLDS[name].second):
        return "", {}
    needed = {"len": ast.ListComp, "next": ast.GeneratorExp}.get(name, ast.expr)
    given = {str(named.arg): named.value for named in call.keywords}
    is_known = given.keys() <= set(_FOLDS[name].keywords) and not isinstance(call.args[0], ast.Starred)
    if not is_known or not isinstance(call.args[0], needed):
        return "", {}
    return name, given | dict(zip([_FOLDS[name].second], call.args[1:], strict=False))


def fold_function(
    fold: str, items: Any, given: dict[str, ast.expr], name: str, variables: Collection[str]
) -> tuple[ast.FunctionDef, list[ast.expr]]:
    """Return the loop's function and its arguments. It may read the caller's `variables`."""
    before, step, after, keywords, _ = (_FOLDS | _OF_A_LIST if isinstance(items, ast.ListComp) else _FOLDS)[
        fold
    ]
    if not isinstance(items, ast.GeneratorExp | ast.ListComp):
        items = filled("(each__ for each__ in ITEM__)", items, {"ITEM__": items})[0].value
    if "default" not in given:
        after = after.replace("return default__", "raise ValueError")
    parts = {"ITEM__": items.elt, "KEY__": _key(given.get("key"))}
    body = [
        *statements(before, items),
        *looped(items, filled(step, items, parts)),
        *statements(after, items),
    ]
    defaults = {key: ast.Constant(value) for key, value in _DEFAULTS.items() if key in keywords}
    used = {word for statement in body for word in _names(statement)} & set(variables) - set(
        assigned_in(body)
    )
    arguments: dict[str, ast.expr] = {word: ast.Name(word, ast.Load()) for word in sorted(used)}
    arguments |= {f"{key}__": value for key, value in (defaults | given).items() if key != "key"}
    function: Any = statements(f"def {name}({', '.join(arguments)}): pass", items)[0]
    function.body = body
    return ast.fix_missing_locations(function), list(arguments.values())


def _key(function: ast.expr | None) -> Any:
    item = ast.Name("item__", ast.Load())
    if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
        return substituted(function.body, {function.args.args[0].arg: item})
    return ast.Call(function, [item], []) if function else item


def _names(node: ast.AST) -> Iterator[str]:
    return (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
