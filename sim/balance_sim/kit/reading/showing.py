"""Rewrites `game.show(...)` and `hand.rule_out(...)`, whose arguments are no ordinary values.

A secret reads as its value, so `show` must be told which field it was given. And the cards for `rule_out` are
worked out only if a player will remember them.
"""

import ast
import copy
import re
from typing import Any

from balance_sim.kit.public.cards import EVERY
from balance_sim.kit.reading.calls import last_name, outside_functions
from balance_sim.kit.reading.concealing import SHOW, SHOW_AT
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.templates import filled
from balance_sim.kit.reading.views import WHOLE_FIELD

_SHOW_ARGUMENTS = ("what", "seat")
_SHOW_KEYWORDS = ("seat", "card", "top")
_HOW_TO_SHOW = (
    "show takes a hand, a deck or a Secret as its field, and then seat, card= or top=, "
    "as in game.show(me.hand, rival, card=moat)"
)


def with_showing(tree: ast.Module) -> None:
    """Rewrite the tree. A file whose own classes have a method of either name keeps that method."""
    classes = [node for node in outside_functions(tree) if isinstance(node, ast.ClassDef)]
    members = [member for cls in classes for member in cls.body]
    own = {member.name for member in members if isinstance(member, ast.FunctionDef)}
    fields = [
        (last_name(member.target), set(re.findall(r"\w+", ast.unparse(member.annotation))))
        for member in members
        if isinstance(member, ast.AnnAssign)
    ]
    rows = set[str]().union(*(words for _, words in fields if "Table" in words))
    hiding = {"Hand", "Deck", "Pile", "Secret"} | {cls.name for cls in classes if not cls.bases} - rows
    plain = {name for name, _ in fields} - {name for name, words in fields if words & hiding}
    rewriter = _Rewriter({"show", "rule_out"} - own, plain)
    for function in [node for node in outside_functions(tree) if isinstance(node, ast.FunctionDef)]:
        rewriter.visit(function)
    ast.fix_missing_locations(tree)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, methods: set[str], plain_fields: set[str]) -> None:
        self._methods, self._plain_fields = methods, plain_fields

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(_, "show"), [_, *_]) as call if "show" in self._methods:
                return self._show(call)
            case ast.Call(ast.Attribute(hand, "rule_out"), [_, *_]) as call if "rule_out" in self._methods:
                return _rule_out(hand, call) or node
        return node

    def _show(self, call: ast.Call) -> list[ast.stmt]:
        given = dict(zip(_SHOW_ARGUMENTS, call.args, strict=False))
        given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
        what = given.pop("what")
        if len(call.args) > len(_SHOW_ARGUMENTS) or given.keys() - set(_SHOW_KEYWORDS):
            raise LineError(call.lineno, _HOW_TO_SHOW)
        parts = {name.upper(): given.get(name, ast.Constant(EVERY)) for name in _SHOW_KEYWORDS}
        match what:
            case ast.Attribute(_, name) if name in self._plain_fields:
                raise LineError(call.lineno, f"every seat sees {name} already. To hide it, make it a Secret")
            case ast.Attribute(owner, name):
                code = f"OWNER.{name}{WHOLE_FIELD}.{SHOW}(SEAT, CARD, TOP)"
            case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
                code, parts["INDEX"] = f"OWNER.{SHOW_AT}(INDEX, SEAT, CARD, TOP)", index
            case ast.Name() as owner:
                code = f"OWNER.{SHOW}(SEAT, CARD, TOP)"
            case _:
                raise LineError(call.lineno, _HOW_TO_SHOW)
        return filled(code, call, parts | {"OWNER": owner})


def _rule_out(hand: ast.expr, call: ast.Call) -> list[ast.stmt]:
    """Return the loop over the cards, or nothing if the call is given one card."""
    cards, name = call.args[0], f"lacked_{call.lineno}__"
    is_many = isinstance(cards, ast.GeneratorExp | ast.ListComp | ast.List | ast.Tuple)
    if not is_many and last_name(cards) != "range":
        return []
    one = copy.deepcopy(call)
    one.args[0] = ast.Name(name, ast.Load())
    loop = filled(f"for {name} in CARDS: CALL", call, {"CARDS": cards, "CALL": one})
    (guard,) = filled("if HAND.is_noted__(): pass", call, {"HAND": hand})
    guard.body = loop
    return [guard]
