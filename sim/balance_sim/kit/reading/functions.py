"""Reads and checks the functions that a game's file defines, both required and optional."""

import ast
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import IntEnum
from typing import Any

from balance_sim.kit.public.marks import FIGURE, MARK, SCORE_PART, STRATEGY
from balance_sim.kit.reading.calls import IS_POSSIBLE, PLAY_GAME
from balance_sim.kit.reading.script import Script, defined_by
from balance_sim.kit.reading.winning import Winning, read_winning

_NEEDED = {
    "list_moves": ("game", "pack"),
    "make_move": ("game", "pack", "move"),
    "is_over": ("game", "pack"),
    "score": ("game", "pack", "seat"),
}
_OPTIONAL = {"set_up": ("game", "pack"), "tie_break": ("game", "pack", "seat"), "describe": ("game", "pack")}
_OTHER_PARTS = (
    PLAY_GAME,
    IS_POSSIBLE,
    "TITLE",
    "PLAYERS",
    "HANDICAP",
    "MOST_MOVES",
    "COOPERATIVE",
    "LOWEST_WINS",
    "Settings",
    "Options",
    "Weights",
    "Game",
    "Move",
)
PARTS = (*_NEEDED, *_OPTIONAL, *_OTHER_PARTS)
_TAKEN_STRATEGIES = ("random", "novice", "search", "learned", "expert", "mixed", "own")
_TAKEN_FIGURES = (
    "game",
    "seat",
    "strategy",
    "rounds",
    "moves",
    "decisions",
    "win_share",
    "score",
    "lead",
    "seats",
    "clear",
)
_MIN_SIMILARITY = 0.8  # A name that is at least this similar to a part's name counts as a misspelling of it.


@dataclass(frozen=True)
class OwnFigure:
    name: str
    label: str
    by_seat: bool
    is_share: bool
    is_part: bool  # It is a part of the score.
    function: str
    member: int | None = None  # A function that gives a part for each member of an enum is passed this one.


@dataclass(frozen=True)
class OwnStrategy:
    name: str
    about: str
    has_weights: bool


@dataclass(frozen=True)
class Functions:
    optional: frozenset[str]  # These are the names of the optional functions that the file defines.
    strategies: tuple[OwnStrategy, ...]
    figures: tuple[OwnFigure, ...]
    takers: dict[str, str]  # This maps a table to the function that says which of its cards a move takes.
    winning: Winning


def read_functions(script: Script, tables: dict[type, str]) -> Functions:
    _refuse_misspellings(script)
    winning = read_winning(script)
    optional = frozenset(_OPTIONAL.keys() & script.names.keys())
    for name, arguments in (_NEEDED | {name: _OPTIONAL[name] for name in sorted(optional)}).items():
        if (
            name != "score"
            or name in script.names
            or not (winning.has_score or "has_won" in winning.functions)
        ):
            _arguments(script, name, arguments)
    if IS_POSSIBLE in script.names and _is_kits_own(script):
        _arguments(script, IS_POSSIBLE, ("game", "pack"))
        optional |= {IS_POSSIBLE}
    marks = {name: getattr(value, MARK, None) for name, value in script.names.items() if script.is_own(value)}
    return Functions(
        optional,
        tuple(_strategy(script, name) for name, mark in marks.items() if mark == STRATEGY),
        _figures(script, [name for name, mark in marks.items() if mark in (FIGURE, SCORE_PART)], winning),
        _takers(script, {name: mark for name, mark in marks.items() if inspect.isclass(mark)}, tables),
        winning,
    )


def _is_kits_own(script: Script) -> bool:
    """A file that has no secrets may call a helper of its own by the name `is_possible`."""
    used = {node.id for node in ast.walk(script.tree) if isinstance(node, ast.Name)}
    return "Secret" in used or not (IS_POSSIBLE in used or hasattr(script.names[IS_POSSIBLE], MARK))


def unused_names(script: Script, declared: Iterable[str] = ()) -> list[str]:
    """Return the names that the file defines and never uses, other than those that the kit itself reads."""
    names = (mention for mention in ast.walk(script.tree) if isinstance(mention, ast.Name))
    used = {mention.id for mention in names if isinstance(mention.ctx, ast.Load)}
    used |= {*PARTS, *declared}
    defined = (name for node in script.tree.body for name in defined_by(node))
    return [name for name in defined if name not in used and not hasattr(script.names.get(name), MARK)]


def _refuse_misspellings(script: Script) -> None:
    absent = {part.lower(): part for part in PARTS if part not in script.names}
    if "make_move" in script.names:
        absent.pop(PLAY_GAME, None)
    for name in unused_names(script):
        for meant in get_close_matches(name.lower(), absent, n=1, cutoff=_MIN_SIMILARITY):
            raise script.mistake(
                script.line_of(name), f"nothing uses {name}. Did you mean '{absent[meant]}'?"
            )


def _arguments(script: Script, name: str, arguments: tuple[str, ...], last: str = "") -> bool:
    """Refuse a function that does not take `arguments`. Return whether it also takes the optional `last`."""
    function: Any = script.names.get(name)
    count = function.__code__.co_argcount if inspect.isfunction(function) and script.is_own(function) else 0
    if count not in (len(arguments), len(arguments) + bool(last)):
        also = f", or with {last} after those" if last else ""
        raise script.mistake(script.line_of(name), f"define a function {name}({', '.join(arguments)}){also}")
    return count > len(arguments)


def _first_line(function: Callable[..., Any]) -> str:
    return (inspect.getdoc(function) or "").partition("\n")[0]


def _strategy(script: Script, name: str) -> OwnStrategy:
    if name in _TAKEN_STRATEGIES or name != name.lower():
        problem = f"name a strategy in lower case, and other than {', '.join(_TAKEN_STRATEGIES)}"
        raise script.mistake(script.line_of(name), problem)
    has_weights = _arguments(script, name, _NEEDED["make_move"], "weights")
    if has_weights and "Weights" not in script.names:
        raise script.mistake(script.line_of(name), "it takes weights, so define 'class Weights'")
    return OwnStrategy(name, _first_line(script.names[name]) or f"As {script.file} says.", has_weights)


def _figures(script: Script, functions: Iterable[str], winning: Winning) -> tuple[OwnFigure, ...]:
    figures: dict[str, OwnFigure] = {}
    for figure in (figure for function in functions for figure in _figures_of(script, function)):
        name = figure.name
        is_taken = name in figures or name in _TAKEN_FIGURES or winning.has_figure(name)
        if is_taken or name.removeprefix("seat_").isdecimal():
            raise script.mistake(
                script.line_of(figure.function), f"the reports have a figure '{name}' already"
            )
        figures[name] = figure
    return tuple(figures.values())


def _figures_of(script: Script, name: str) -> list[OwnFigure]:
    function = script.names[name]
    is_part = getattr(function, MARK) == SCORE_PART
    try:
        hints = function.__annotations__
    except Exception as error:  # From Python 3.14 on, an annotation is evaluated only when it is read.
        raise script.mistake(script.line_of(name), script.error_text(error)) from None
    if is_part and _arguments(script, name, _NEEDED["score"], "a member of an IntEnum"):
        last = function.__code__.co_varnames[3]
        kinds = script.names.get(hints[last]) if isinstance(hints.get(last), str) else hints.get(last)
        if not (inspect.isclass(kinds) and issubclass(kinds, IntEnum)):
            raise script.mistake(
                script.line_of(name), f"name the IntEnum of its parts, as in '{last}: Colour'"
            )
        words = {int(member): member.name.lower() for member in kinds}
        return [
            OwnFigure(f"{name}_{word}", word.replace("_", " ").capitalize(), True, False, True, name, member)
            for member, word in words.items()
        ]
    figure = OwnFigure(
        name,
        _first_line(function).rstrip(".") or name.replace("_", " ").capitalize(),
        by_seat=_arguments(script, name, ("game", "pack"), "seat"),
        is_share=hints.get("return") in (bool, "bool") and not is_part,
        is_part=is_part,
        function=name,
    )
    return [figure]


def _takers(script: Script, marked: dict[str, Any], tables: dict[type, str]) -> dict[str, str]:
    takers: dict[str, str] = {}
    for name, row in marked.items():
        _arguments(script, name, _NEEDED["make_move"])
        if row not in tables or tables[row] in takers:
            problem = "@takes needs the class of a Table in Settings, and one function for each at most"
            raise script.mistake(script.line_of(name), problem)
        takers[tables[row]] = name
    return takers
