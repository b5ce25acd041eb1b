"""Writes a comprehension, or `sum`, `sorted` and their like, as a function with a plain loop.

Numba has no generators, and takes no `key` that reads a variable. Nor do most of these then need a list.
"""

import ast
import copy
import sys
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from balance_sim.kit.reading.calls import assigned_in
from balance_sim.kit.reading.guards import statements


class _Fold(NamedTuple):
    """Code in which ITEM__ and KEY__ stand for expressions. A keyword becomes a variable, with `__` added."""

    before: str
    step: str
    after: str
    keywords: tuple[str, ...] = ()
    second: str = ""  # the keyword that may be given as a second argument


def _best(sign: str) -> _Fold:
    step = f"""
item__ = ITEM__
key__ = KEY__
if not found__:
    best__, top__, found__ = item__, key__, True
elif key__ {sign} top__:
    best__, top__ = item__, key__
"""
    return _Fold("found__ = False", step, "if found__:\n return best__\nreturn default__", ("key", "default"))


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
# A list is made in full, though its first item may settle the answer.
_OF_A_LIST = {
    "any": _Fold("found__ = False", "if ITEM__:\n found__ = True", "return found__"),
    "all": _Fold("found__ = True", "if not ITEM__:\n found__ = False", "return found__"),
}
_USUAL = {"start": 0, "reverse": False}


def fold_of(call: ast.Call, taken: Collection[str]) -> tuple[str, dict[str, ast.expr]]:
    """The function of Python's that it calls, if that is one of these, and its other arguments by name.

    The `taken` names are not Python's.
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
    """The function, and what to call it with. `variables` are the caller's, which it may read."""
    before, step, after, keywords, _ = (_FOLDS | _OF_A_LIST if isinstance(items, ast.ListComp) else _FOLDS)[
        fold
    ]
    if not isinstance(items, ast.GeneratorExp | ast.ListComp):
        items = _filled("(each__ for each__ in ITEM__)", items, {"ITEM__": items})[0].value
    if "default" not in given:
        after = after.replace("return default__", "raise ValueError")
    parts = {"ITEM__": items.elt, "KEY__": _key(given.get("key"))}
    body = [
        *statements(before, items),
        *looped(items, _filled(step, items, parts)),
        *statements(after, items),
    ]
    usual = {key: ast.Constant(value) for key, value in _USUAL.items() if key in keywords}
    used = {word for statement in body for word in _names(statement)} & set(variables) - set(
        assigned_in(body)
    )
    arguments: dict[str, ast.expr] = {word: ast.Name(word, ast.Load()) for word in sorted(used)}
    arguments |= {f"{key}__": value for key, value in (usual | given).items() if key != "key"}
    function: Any = statements(f"def {name}({', '.join(arguments)}): pass", items)[0]
    function.body = body
    return ast.fix_missing_locations(function), list(arguments.values())


def _key(function: ast.expr | None) -> Any:
    item = ast.Name("item__", ast.Load())
    if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
        return _Filler({function.args.args[0].arg: item}).visit(function.body)
    return ast.Call(function, [item], []) if function else item


def looped(items: Any, body: list[ast.stmt]) -> list[ast.stmt]:
    """The body, inside the loops and tests of a comprehension."""
    for loop in reversed(items.generators):
        for test in reversed(loop.ifs):
            body = [ast.copy_location(ast.If(test, body, []), test)]
        body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), items)]
    return body


def _names(node: ast.AST) -> Iterator[str]:
    return (each.id for each in ast.walk(node) if isinstance(each, ast.Name))


def _filled(code: str, like: ast.AST, parts: dict[str, Any]) -> list[Any]:
    return [_Filler(parts).visit(each) for each in statements(code, like)]


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any]) -> None:
        self._parts = parts

    def visit_Name(self, node: ast.Name) -> Any:
        return copy.deepcopy(self._parts.get(node.id, node))
