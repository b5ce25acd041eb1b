"""Writes `sum`, `any`, `all`, `min`, `max` and `len` of a comprehension as a function with a plain loop."""

import ast
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from balance_sim.own_game.reading.guards import statements

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp)
_BEST = (
    "best__ = top__ = 0\nfound__ = False",
    "item__ = ITEM__\nkey__ = KEY__\n"
    "if not found__ or key__ {} top__:\n best__, top__, found__ = item__, key__, True",
    "if not found__:\n return DEFAULT__\nreturn best__",
)
_FOLDS = {  # before the loop, in it, and after it
    "sum": ("total__ = 0", "total__ += ITEM__", "return total__"),
    "len": ("total__ = 0", "total__ += 1", "return total__"),
    "any": ("", "if ITEM__:\n return True", "return False"),
    "all": ("", "if not ITEM__:\n return False", "return True"),
    "max": (_BEST[0], _BEST[1].format(">"), _BEST[2]),
    "min": (_BEST[0], _BEST[1].format("<"), _BEST[2]),
}
_NO_ITEM = "if not found__:\n raise ValueError\nreturn best__"


def is_fold(call: ast.Call, taken: Collection[str]) -> bool:
    """`taken` are the names that mean something other than Python's own."""
    name = getattr(call.func, "id", "")
    if name not in _FOLDS or name in taken or len(call.args) != 1:
        return False
    keywords = {"key", "default"} if name in ("min", "max") else set()
    is_plain = name != "len" or isinstance(call.args[0], COMPREHENSIONS)
    return is_plain and {each.arg for each in call.keywords} <= keywords


def fold_function(call: Any, name: str, variables: Collection[str]) -> ast.FunctionDef:
    """It takes those of the caller's variables that it uses."""
    before, step, after = _FOLDS[call.func.id]
    items, keywords = call.args[0], {each.arg: each.value for each in call.keywords}
    if not isinstance(items, COMPREHENSIONS):
        items = _filled("(each__ for each__ in ITEM__)", call, ITEM__=items)[0].value
    item = ast.Name("item__", ast.Load())
    parts = {"ITEM__": items.elt, "KEY__": item, "DEFAULT__": keywords.get("default")}
    key = keywords.get("key")
    if isinstance(key, ast.Lambda):
        parts["KEY__"] = _Filler({key.args.args[0].arg: item}).visit(key.body)
    elif key:
        parts["KEY__"] = ast.Call(key, [item], [])
    if "DEFAULT__" in after and not parts["DEFAULT__"]:
        after = _NO_ITEM
    body = [
        *statements(before, call),
        *looped(items, _filled(step, call, **parts)),
        *_filled(after, call, **parts),
    ]
    own = set(assigned_in(body)) - set(_names(items.generators[0].iter))
    used = {each for statement in body for each in _names(statement)} & set(variables) - own
    function: Any = statements(f"def {name}({', '.join(sorted(used))}): pass", call)[0]
    function.body = body
    return ast.fix_missing_locations(function)  # type: ignore[no-any-return]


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


def _filled(code: str, like: ast.AST, **parts: Any) -> list[Any]:
    return [_Filler(parts).visit(each) for each in statements(code, like)]


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any]) -> None:
        self._parts = parts

    def visit_Name(self, node: ast.Name) -> Any:
        return self._parts.get(node.id, node)
