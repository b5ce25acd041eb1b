"""Reads what a game's file says about who wins: sides, a shared fate, or the lowest score.

A file may use these names for helpers of its own, so each counts only where it can mean nothing else.
"""

import ast
import inspect
from dataclasses import dataclass

from balance_sim.kit.public.marks import MARK, SCORE_PART
from balance_sim.kit.reading.calls import reads
from balance_sim.kit.reading.script import Script

_OF_THE_TABLE, _OF_A_SEAT = ("game", "pack"), ("game", "pack", "seat")


@dataclass(frozen=True)
class Winning:
    is_cooperative: bool
    lowest_wins: bool
    has_score: bool  # The file has `score`, or parts that add up to one.
    # These are the functions that the kit calls, among `side`, `has_won` and `progress`.
    functions: tuple[str, ...]

    @property
    def has_sides(self) -> bool:
        return "side" in self.functions

    def has_figure(self, name: str) -> bool:
        """Return whether the rows or the reports of such a game use the name, so that no `@figure` may."""
        if self.has_sides:
            return name in ("side", "sides", "side_score") or name.removeprefix("side_").isdecimal()
        return self.is_cooperative and name in ("won", "wins")


def read_winning(script: Script) -> Winning:
    if script.has_only_rivals:
        return Winning(is_cooperative=False, lowest_wins=False, has_score=True, functions=())
    has_score = "score" in script.names or any(
        getattr(value, MARK, None) == SCORE_PART for value in script.names.values() if script.is_own(value)
    )
    is_cooperative = _is_set(script, "COOPERATIVE") and (
        "has_won" in script.names or not script.uses("COOPERATIVE")
    )
    functions = _of_a_co_op(script) if is_cooperative else _of_rivals(script, has_score=has_score)
    # A score that reads the constant turns its own sign, and must not be turned again.
    scoring = script.calls.reached_from(ast.Name("score", ast.Load()))
    lowest_wins = not any(reads(function, "LOWEST_WINS") for function in scoring) and _is_set(
        script, "LOWEST_WINS"
    )
    if lowest_wins and not has_score:
        raise script.mistake(script.line_of("LOWEST_WINS"), "define a function score(game, pack, seat)")
    return Winning(is_cooperative, lowest_wins, has_score, functions)


def _of_a_co_op(script: Script) -> tuple[str, ...]:
    if _arguments(script, "side") and not script.uses("side"):
        problem = (
            "a co-operative game has no sides. For a game with a traitor, delete COOPERATIVE and write "
            "has_won(game, pack, seat)"
        )
        raise script.mistake(script.line_of("side"), problem)
    if len(_arguments(script, "has_won")) != len(_OF_THE_TABLE):
        line = script.line_of("has_won") or script.line_of("COOPERATIVE")
        raise script.mistake(line, "a co-operative game needs a function has_won(game, pack)")
    return ("has_won", "progress") if _defines(script, "progress", _OF_THE_TABLE) else ("has_won",)


def _of_rivals(script: Script, *, has_score: bool) -> tuple[str, ...]:
    has_sides = not hasattr(script.names.get("side"), MARK) and _defines(script, "side", _OF_A_SEAT)
    count, line = len(_arguments(script, "has_won")), script.line_of("has_won")
    is_helper = has_score and (script.uses("has_won") or hasattr(script.names.get("has_won"), MARK))
    if count == len(_OF_A_SEAT) and has_sides:
        return "side", "has_won"
    if count and not is_helper:
        problem = (
            "with sides, define it as has_won(game, pack, seat)"
            if has_sides
            else "has_won needs either 'COOPERATIVE = True', and then takes (game, pack), or a function "
            "side(game, pack, seat), and then takes (game, pack, seat)"
        )
        raise script.mistake(line, problem)
    return ("side",) if has_sides else ()


def _defines(script: Script, name: str, wanted: tuple[str, ...]) -> bool:
    """Return whether the file defines the kit's function. One that takes something else is a helper."""
    found = _arguments(script, name)
    if script.uses(name):
        return len(found) == len(wanted) and found[2:] == wanted[2:]
    if found and len(found) != len(wanted):
        raise script.mistake(script.line_of(name), f"define a function {name}({', '.join(wanted)})")
    return bool(found)


def _arguments(script: Script, name: str) -> tuple[str, ...]:
    function = script.names.get(name)
    if not (inspect.isfunction(function) and script.is_own(function)):
        return ()
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def _is_set(script: Script, name: str) -> bool:
    value = script.names.get(name, False)
    if not isinstance(value, bool) and not script.uses(name):
        raise script.mistake(script.line_of(name), f"write '{name} = True', or leave the line out")
    return value is True
