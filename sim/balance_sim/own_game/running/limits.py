"""The Python that cannot be compiled, each with the way to write it."""

import ast
import re
from collections.abc import Iterator

from balance_sim.errors import InputError
from balance_sim.own_game.reading.script import Script
from balance_sim.own_game.running.simplifying import METHOD, Simplified

_LIST = "Loop over the items, or use sum, any, all, min or max. For counts, begin a function with x = [0] * 6"
_TEXT = "Use an IntEnum in its place"
_SYNTAX: dict[type, tuple[str, str]] = {
    **dict.fromkeys((ast.List, ast.ListComp), ("a list that is made during play", _LIST)),
    **dict.fromkeys((ast.Dict, ast.DictComp), ("a dict", "Use a tuple; or for counts, x = [0] * 6")),
    **dict.fromkeys((ast.Set, ast.SetComp), ("a set", "Begin with seen = [0] * 6, and mark each item in it")),
    **dict.fromkeys((ast.Import, ast.ImportFrom), ("an import here", "Move it to the top of the file")),
    **dict.fromkeys(
        (ast.Yield, ast.YieldFrom), ("a yield of anything but moves", "Write the loop where it is used")
    ),
    ast.GeneratorExp: ("a generator outside sum, any, all, min and max", "Write a for loop"),
    ast.NamedExpr: (":= in this place", "Set the variable on a line of its own"),
    ast.Slice: ("a slice", "Loop over a range of places"),
    ast.JoinedStr: ("text", _TEXT),
    ast.Try: ("try", "Test with an if first"),
    ast.With: ("with", "Leave it out"),
    ast.Global: ("a global variable", "Make it a field of Game"),
    ast.Delete: ("del", "Use pop(place) on a pile"),
}
_CALLS = {
    "print": "To see what happens, use 'balance replay'",
    "sorted": "Use min or max, with a key if need be",
    "reversed": "Loop over range(len(x) - 1, -1, -1)",
    "str": _TEXT,
    **dict.fromkeys(("list", "tuple", "set", "dict", "map", "filter", "Counter"), _LIST),
}
_NUMBA_SAYS = (  # and what that means
    (
        r"Cannot unify .* for '(best|top)__",
        "min and max compare numbers only. Use a key, on a range of places",
    ),
    (r"Cannot unify (.*) and (.*) for '(\w+)", r"\3 holds both \1 and \2. Use a variable for each type"),
    (
        r"Can't unify return type from the following types: (.*)",
        r"it returns different types: \1. Keep to one",
    ),
    (
        r"Untyped global name '(\w+)'",
        r"\1 cannot be used in play. Use numbers, tuples, math and own functions",
    ),
    (r"NameError: name '(\w+)' is not defined", r"there is no '\1'"),
    (
        r"Unknown attribute '(\w+)' of type int64",
        r"a number has no '\1'. For a card, write pack.cards[card].\1",
    ),
    (r"Unknown attribute '(\w+)' of type (.*)", r"\2 has no '\1'"),
    (r"NRT required", f"a list or a text cannot be made during play. {_LIST}"),
    (r"No implementation of function \w+ found for signature:\s*(?:>>> )?(.*)", r"there is no \1"),
)
_TYPE_NAMES = {r"Literal\[(\w+)\]\(-?\w*\)": r"\1", r"\bint64\b": "int", r"\bfloat64\b": "float"}


def uncompilable(script: Script, line: int | None, reason: str) -> InputError:
    problem = script.mistake(line, reason)
    return InputError(
        f"{problem}\nMend that, or add --plain-python to run the same games uncompiled, far more slowly."
    )


def in_plain_words(reason: str) -> str:
    for pattern, meaning in _NUMBA_SAYS:
        if found := re.search(pattern, reason):
            reason = found.expand(meaning)
            break
    for pattern, name in _TYPE_NAMES.items():
        reason = re.sub(pattern, name, reason)
    return f"this cannot be compiled: {reason}"


def reached(whole: Simplified, callers: tuple[str, ...], found: dict[str, ast.FunctionDef]) -> None:
    """Add the last of the callers to `found`, with all that it calls. Refuses what is sure not to compile."""
    script, function = whole.game.script, whole.functions[callers[-1]]
    found[callers[-1]] = function
    for line, reason in _refusals(function, script):
        raise uncompilable(script, line, reason)
    for node in (each for each in ast.walk(function) if isinstance(each, ast.Name)):
        is_method = node.id.startswith(METHOD)
        called = (
            whole.methods[node.id.removeprefix(METHOD)] if is_method else {node.id} & whole.functions.keys()
        )
        for name in called:
            if name in callers and not is_method:
                raise uncompilable(
                    script, node.lineno, "a function that calls itself cannot be compiled. Use a loop"
                )
            if name not in found:
                reached(whole, (*callers, name), found)


def _refusals(function: ast.FunctionDef, script: Script) -> Iterator[tuple[int, str]]:
    for node in ast.walk(function):
        what, instead = _SYNTAX.get(type(node), ("", ""))
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            what, instead = "text", _TEXT
        elif isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in _CALLS:
            what, instead = "" if script.is_own(script.names.get(name)) else f"{name}()", _CALLS[name]
        if what:
            yield getattr(node, "lineno", function.lineno), f"{what} cannot be compiled. {instead}"
