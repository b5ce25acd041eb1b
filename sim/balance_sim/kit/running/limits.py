"""Refuses the Python that cannot be compiled, and says how to write it instead."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping

from balance_sim.core.errors import InputError
from balance_sim.kit.reading.calls import assigned_in
from balance_sim.kit.reading.questions.rewriting import is_nested
from balance_sim.kit.reading.script import Script
from balance_sim.kit.running.program import Program
from balance_sim.kit.running.simplifying import METHOD

_TEXT = "Use an IntEnum in its place"
_SET = ("a set, whose order may differ,", "Write sorted(set(...)) or len(set(...))")
_SYNTAX: dict[type, tuple[str, str]] = {
    **dict.fromkeys((ast.Dict, ast.DictComp), ("a dict", "Use a list, such as counts = [0] * 6")),
    **dict.fromkeys((ast.Set, ast.SetComp), _SET),
    **dict.fromkeys((ast.Import, ast.ImportFrom), ("an import here", "Move it to the top of the file")),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), ("a yield of anything but moves", "Return a list")),
    ast.JoinedStr: ("text", _TEXT),
    ast.Try: ("try", "Test with an if first"),
    ast.With: ("with", "Leave it out"),
    ast.Global: ("a global variable", "Make it a field of Game"),
    ast.Lambda: ("a lambda here", "Write x = sorted(x, key=...), or define a function at the top level"),
}
_CALLS = {
    "print": ("print()", "To see what happens, use 'balance replay'"),
    "str": ("text", _TEXT),
    "set": _SET,
    "tuple": ("tuple()", "Use list()"),
    **{name: (f"{name}()", "Use a comprehension") for name in ("map", "filter")},
    **{name: (f"{name}()", "Use a list, such as counts = [0] * 6") for name in ("dict", "Counter")},
}
_NUMBA_SAYS = (  # Each pattern in Numba's messages comes with its meaning in plain words.
    (r"Cannot unify (.*) and (.*) for '(\w+)", r"\3 holds both \1 and \2. Use a variable for each type"),
    (
        r"Can't unify return type from the following types: (.*)",
        r"it returns different types: \1. Keep to one",
    ),
    (
        r"Variable '(\w+)' is not defined",
        r"\1 is set only later in the loop. Give it a value before the loop",
    ),
    (r"NameError: name '(\w+)' is not defined", r"there is no '\1'"),
    (
        r"Unknown attribute '(\w+)' of type int64",
        r"a number has no '\1'. For a card, write pack.cards[card].\1",
    ),
    (r"Unknown attribute '(\w+)' of type (.*)", r"\2 has no '\1'"),
    (
        r"imprecise type|Cannot infer the type",
        "an empty list must be appended to in the function that makes it",
    ),
    (
        r"Type of variable '\S+' cannot be determined",
        "a list that begins empty is read before it is appended to. Give it a first entry, such as NONE",
    ),
    (r"No implementation of function \w+ found for signature:\s*(?:>>> )?(.*)", r"there is no \1"),
)
_TYPE_NAMES = {
    r"\b(\w+?)_\d+__\b": r"\1",
    r"Literal\[(\w+)\]\(-?\w*\)": r"\1",
    r"ConstantListType": "constant list",
    r"\bint64\b": "int",
    r"\bfloat64\b": "float",
}


def uncompilable(script: Script, reasons: Mapping[int | None, str]) -> InputError:
    """Return one error for all the `reasons`, whose keys are line numbers."""
    problems = (
        str(script.mistake(line, reasons[line])) for line in sorted(reasons, key=lambda line: line or 0)
    )
    advice = "Mend that, or add --plain-python to run the same games uncompiled, far more slowly."
    return InputError("\n".join([*problems, advice]))


def in_plain_words(reason: str) -> str:
    for pattern, meaning in _NUMBA_SAYS:
        if found := re.search(pattern, reason):
            reason = found.expand(meaning)
            break
    for pattern, name in _TYPE_NAMES.items():
        reason = re.sub(pattern, name, reason)
    return f"this cannot be compiled: {reason}"


def reached_from(program: Program, names: Iterable[str]) -> dict[str, ast.FunctionDef]:
    """Return the named functions and all that they call. Refuse every line that is sure not to compile."""
    script, found, reasons = program.game.script, dict[str, ast.FunctionDef](), dict[int | None, str]()

    def visit(*callers: str) -> None:
        function = found[callers[-1]] = program.functions[callers[-1]]
        reasons.update(program.refusals[callers[-1]])
        reasons.update(_refusals(function, script))
        for node in (part for part in ast.walk(function) if isinstance(part, ast.Name)):
            is_method = node.id.startswith(METHOD)
            if node.id in callers and node.id not in assigned_in([function]):
                reasons[node.lineno] = "a function that calls itself cannot be compiled. Use a loop"
            for name in program.methods[node.id.removeprefix(METHOD)] if is_method else [node.id]:
                if name in program.functions and name not in found:
                    visit(*() if is_nested(name) else callers, name)

    for name in set(names) & program.functions.keys():
        visit(name)
    if reasons:
        raise uncompilable(script, reasons)
    return found


def _refusals(function: ast.FunctionDef, script: Script) -> Iterator[tuple[int, str]]:
    for node in ast.walk(function):
        what, instead = _SYNTAX.get(type(node), ("", ""))
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            what, instead = "text", _TEXT
        elif isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in _CALLS:
            what, instead = ("", "") if script.is_own(script.names.get(name)) else _CALLS[name]
        if what:
            yield getattr(node, "lineno", function.lineno), f"{what} cannot be compiled. {instead}"
