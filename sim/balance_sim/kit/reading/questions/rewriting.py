"""Adds to a game's code a copy of each function that asks, and a `make_move` that also takes answers.

The functions as they were written remain, for callers such as `score`, in which no question can wait.
"""

import ast
import copy
from dataclasses import dataclass
from typing import Any

from balance_sim.kit.reading.calls import CHANGING_METHODS, PLAY_GAME, is_scripted
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.questions.askers import ASKING, Askers, Callee, callee_of, owners_in
from balance_sim.kit.reading.questions.flattening import Flattener
from balance_sim.kit.reading.questions.forms import details_of, question_of
from balance_sim.kit.reading.questions.liveness import Flow
from balance_sim.kit.reading.questions.resuming import Resumer, Stop
from balance_sim.kit.reading.scopes import rename_inner_variables
from balance_sim.kit.reading.templates import filled

# A function whose name begins with NESTED may call itself. It takes `(game, pack)` and whole numbers.
NESTED, BODY = "nested__", "__body"
_CAN_ANSWER = True, "can_answer"
_NESTING = """
def {name}({parameters}):
    go_deeper__(game)
    answer = {name}{body}({parameters})
    game.kit.depth -= 1
    return answer
"""
_BY_MOVES = """
def make_move_or_answer__(game, pack, move):
    if game.asked__.used:
        give_answer__(game.asked__, code_of__(move))
    if not game.asked__.is_setting_up:
        make_move__asking(game, pack, game, pack, move)
    {go_on_setting_up}
def is_over_unless_asking__(game, pack):
    return game.asked__.used == 0 and (True if is_over_as_written__(game, pack) else False)
is_over_as_written__ = is_over
is_over = is_over_unless_asking__
make_move = make_move_or_answer__
"""
_GO_ON_SETTING_UP = """else:
        set_up(game, pack)
def set_up_or_answer__(game, pack):
    set_up__asking(game, pack, game, pack)
    game.asked__.is_setting_up = game.asked__.used != 0
    game.kit.counted_round = 0
set_up = set_up_or_answer__
"""
# Before the game has begun, any move begins it.
_SCRIPTED = """
def make_move(game, pack, move):
    if game.asked__.used:
        give_answer__(game.asked__, code_of__(move))
    game.asked__.has_begun = True
    play_game__asking(game, pack, game, pack)
def is_over(game, pack):
    return game.asked__.has_begun and game.asked__.used == 0
def list_moves(game, pack):
    return []
"""


@dataclass(frozen=True)
class Rewritten:
    tree: ast.Module
    stops: tuple[Stop, ...] = ()
    asks: bool = False  # The position of a game that asks ends in a stack.
    is_scripted: bool = False  # Its `play_game` takes the place of moves.


def resumable(source: ast.Module, *, is_compiled: bool) -> Rewritten:
    """Return the code in which questions can wait. A game that asks none is left as it is."""
    tree = copy.deepcopy(source)
    _limit_nesting(tree)
    askers = Askers(tree)
    if not askers.callees and not is_scripted(tree):
        return Rewritten(ast.fix_missing_locations(tree))
    roots = _roots(tree, askers)
    details, copies = details_of(tree), dict[ast.FunctionDef, tuple[Callee, ast.FunctionDef]]()
    for callee in sorted(askers.callees | roots):
        for function in askers.functions.get(callee, ()):
            if callee[0] and function.name in CHANGING_METHODS:
                raise LineError(function.lineno, f"piles have a method {function.name} too. Rename this one")
            twin = copy.deepcopy(function)
            twin.name, twin.decorator_list = function.name + ASKING, []
            rename_inner_variables(twin)
            Flattener(twin, askers, details)
            copies[function] = callee, ast.fix_missing_locations(twin)
    resumer = Resumer(askers, {callee for callee, twin in copies.values() if Flow(twin).may_return_none})
    for callee, twin in copies.values():
        resumer.rewrite(twin, callee, is_compiled=is_compiled)
    _Refusing(askers, details).visit(tree)
    twins: dict[ast.stmt, list[ast.stmt]] = {function: [twin] for function, (_, twin) in copies.items()}
    for owner in owners_in(tree):
        owner.body = [part for node in owner.body for part in (node, *twins.get(node, ()))]
    code = _BY_MOVES.format(go_on_setting_up=_GO_ON_SETTING_UP if (False, "set_up") in roots else "")
    origin = askers.functions[max(roots)][-1]
    scripted = is_scripted(tree)  # Once the tree has a make_move, it no longer looks like a script.
    tree.body += filled(f"NONE = -1\n{_SCRIPTED if scripted else code}", origin, {})
    return Rewritten(ast.fix_missing_locations(tree), tuple(resumer.stops), asks=True, is_scripted=scripted)


def _roots(tree: ast.Module, askers: Askers) -> set[Callee]:
    """Return the functions that the engine calls, and in which a question may wait."""
    functions = {name: found[-1] for (is_method, name), found in askers.functions.items() if not is_method}
    set_up = {(False, "set_up")} & askers.callees
    if not is_scripted(tree):
        for name in {"make_move", "is_over"} - functions.keys():
            raise LineError(
                None, f"define a function {name}, or write the whole game as {PLAY_GAME}(game, pack)"
            )
        return {(False, "make_move"), *set_up}
    for name in {"list_moves", "is_over"} & {getattr(node, "name", "") for node in tree.body}:
        line = next(node.lineno for node in tree.body if getattr(node, "name", "") == name)
        raise LineError(
            line,
            f"{PLAY_GAME} takes the place of {name}. Its questions are the moves, and it returns at the end",
        )
    if len(functions[PLAY_GAME].args.args) != len(("game", "pack")):
        raise LineError(functions[PLAY_GAME].lineno, f"define a function {PLAY_GAME}(game, pack)")
    return {(False, PLAY_GAME)}


def is_nested(name: str) -> bool:
    return name.startswith(NESTED) and name.removesuffix(ASKING).endswith(BODY)


def _limit_nesting(tree: ast.Module) -> None:
    for function in [node for node in tree.body if getattr(node, "name", "").startswith(NESTED)]:
        nested: Any = function
        parameters = ", ".join(argument.arg for argument in nested.args.args)
        code = _NESTING.format(name=nested.name, body=BODY, parameters=parameters)
        tree.body.insert(tree.body.index(function), filled(code, function, {})[0])
        nested.name += BODY


class _Refusing(ast.NodeTransformer):
    def __init__(self, askers: Askers, details: dict[str, ast.AnnAssign]) -> None:
        self._askers, self._details = askers, details

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        if (
            callee_of(node) == _CAN_ANSWER
            and _CAN_ANSWER not in self._askers.functions
            and len(node.args) == 1
        ):
            parts = {"GAME": getattr(node.func, "value", None), "MOVE": node.args[0]}
            return filled("is_answer__(GAME.asked__, code_of__(MOVE))", node, parts)[0].value
        return question_of(node, self._details).refusal() if self._askers.is_question(node) else node
