"""Writes a comprehension, or `sum`, `sorted` and their like, as a function with a plain loop.

Numba has no generators, and takes no `key` that reads a variable. Nor do most of these then need a list.
"""

import ast
import copy
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from balance_sim.kit.reading.guards import statements

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp)


class _Fold(NamedTuple):
    """Code in which ITEM__, and each keyword in capitals, stands for an expression."""

    before: str
    step: str
    after: str
    keywords: tuple[str, ...] = ()


def _best(sign: str) -> _Fold:
    step = f"""
item__ = ITEM__
key__ = KEY__
if not found__:
    best__, top__, found__ = item__, key__, True
elif key__ {sign} top__:
    best__, top__ = item__, key__
"""
    return _Fold("found__ = False", step, "if found__:\n return best__\nreturn DEFAULT__", ("key", "default"))


_SORT = """
item__ = ITEM__
key__ = KEY__
items__.append(item__)
keys__.append(key__)
place__ = len(keys__) - 1
while place__ > 0 and (key__ > keys__[place__ - 1] if REVERSE__ else key__ < keys__[place__ - 1]):
    items__[place__], keys__[place__] = items__[place__ - 1], keys__[place__ - 1]
    place__ -= 1
items__[place__], keys__[place__] = item__, key__
"""
_ADD_IF_NEW = "item__ = ITEM__\nitems__.append(item__)\nif items__.count(item__) > 1:\n items__.pop()"
_FOLDS = {
    "sum": _Fold("total__ = 0", "total__ += ITEM__", "return total__"),
    "len": _Fold("total__ = 0", "total__ += 1", "return total__"),
    "any": _Fold("", "if ITEM__:\n return True", "return False"),
    "all": _Fold("", "if not ITEM__:\n return False", "return True"),
    "max": _best(">"),
    "min": _best("<"),
    "list": _Fold("items__ = []", "items__.append(ITEM__)", "return items__"),
    "reversed": _Fold("items__ = []", "items__.append(ITEM__)", "return items__[::-1]"),
    "sorted": _Fold("items__ = []\nkeys__ = []", _SORT, "return items__", ("key", "reverse")),
    "set": _Fold("items__ = []", _ADD_IF_NEW, "return items__"),
}
_NO_ITEM = "if not found__:\n raise ValueError\nreturn best__"


def fold_of(call: ast.Call, taken: Collection[str]) -> str:
    """The function of Python's that it calls, if that is one of these. The `taken` names are not Python's."""
    name = getattr(call.func, "id", "")
    if name not in _FOLDS or name in taken or len(call.args) != 1:
        return ""
    if name == "len" and not isinstance(call.args[0], ast.ListComp):
        return ""
    return name if {keyword.arg for keyword in call.keywords} <= set(_FOLDS[name].keywords) else ""


def fold_function(
    fold: str, items: Any, keywords: Sequence[ast.keyword], name: str, variables: Collection[str]
) -> ast.FunctionDef:
    """It takes those of the caller's variables that it uses."""
    before, step, after, _ = _FOLDS[fold]
    given = {f"{str(keyword.arg).upper()}__": keyword.value for keyword in keywords}
    if not isinstance(items, ast.GeneratorExp | ast.ListComp):
        items = _filled("(each__ for each__ in ITEM__)", items, {"ITEM__": items})[0].value
    parts = {
        "REVERSE__": ast.Constant(False),
        **given,
        "ITEM__": items.elt,
        "KEY__": _key(given.get("KEY__")),
    }
    if "DEFAULT__" in after and "DEFAULT__" not in given:
        after = _NO_ITEM
    body = [
        *statements(before, items),
        *looped(items, _filled(step, items, parts)),
        *_filled(after, items, parts),
    ]
    own = set(assigned_in(body)) - set(_names(items.generators[0].iter))
    used = {each for statement in body for each in _names(statement)} & set(variables) - own
    function: Any = statements(f"def {name}({', '.join(sorted(used))}): pass", items)[0]
    function.body = body
    return ast.fix_missing_locations(function)  # type: ignore[no-any-return]


def _key(function: ast.expr | None) -> Any:
    item = ast.Name("item__", ast.Load())
    if isinstance(function, ast.Lambda):
        return _Filler({function.args.args[0].arg: item}).visit(function.body)
    return ast.Call(function, [item], []) if function else item


def looped(items: Any, body: list[ast.stmt]) -> list[ast.stmt]:
    """The body, inside the loops and tests of a comprehension."""
    for loop in reversed(items.generators):
        for test in reversed(loop.ifs):
            body = [ast.copy_location(ast.If(test, body, []), test)]
        body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), items)]
    return body


def assigned_in(nodes: Sequence[ast.AST]) -> Iterator[str]:
    """The variables that get a value, but for those of comprehensions."""
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif not isinstance(node, (*COMPREHENSIONS, ast.Lambda)):
            yield from assigned_in(list(ast.iter_child_nodes(node)))


def _names(node: ast.AST) -> Iterator[str]:
    return (each.id for each in ast.walk(node) if isinstance(each, ast.Name))


def _filled(code: str, like: ast.AST, parts: dict[str, Any]) -> list[Any]:
    return [_Filler(parts).visit(each) for each in statements(code, like)]


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any]) -> None:
        self._parts = parts

    def visit_Name(self, node: ast.Name) -> Any:
        return copy.deepcopy(self._parts.get(node.id, node))
