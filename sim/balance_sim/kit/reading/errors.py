"""Describes an exception from a game's own code in terms that its author knows."""

import ast
import traceback
from contextlib import suppress
from types import FrameType

from balance_sim.core.errors import shortened, suggestion

_FLOAT_FOR_INT = "'float' object cannot be interpreted as an integer"
_BAD_INDEX = "invalid index"  # A ctypes array says no more than this about a bad index.
ADDED = "effects__"  # Each function that runs the cards' cells has this in its name.


class LineError(Exception):
    """A mistake that shows only after its line has run."""

    def __init__(self, line: int | None, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def is_added(function: str) -> bool:
    """Return whether the kit added this function to the game's code, so that no message should name it."""
    return ADDED in function


def error_text(error: BaseException, file: str, tree: ast.Module) -> str:
    if isinstance(error, LineError):
        return str(error)
    frames = [
        entry for entry in traceback.walk_tb(error.__traceback__) if entry[0].f_code.co_filename == file
    ]
    message = shortened(str(error), 200).rstrip(".")
    if message == _FLOAT_FOR_INT:
        message = "a whole number is needed here, and this is a float. Divide with //, or use round()"
    elif message == _BAD_INDEX and frames:
        message = _bad_index(tree, *frames[-1]) or message
    elif isinstance(error, AttributeError) and hasattr(error.obj, "_fields_"):
        names = [*dict(error.obj._fields_), *getattr(error.obj, "methods__", ())]
        message += f". {suggestion(error.name or '', names)}"
    lines = list(dict.fromkeys(line for frame, line in frames if not is_added(frame.f_code.co_name)))
    caller = (
        f" (called from line {lines[-2]})" if len(lines) > 1 and not isinstance(error, RecursionError) else ""
    )
    return f"{type(error).__name__}{caller}{f': {message}' if message else ''}"


def _bad_index(tree: ast.Module, frame: FrameType, line: int) -> str:
    """Describe the bad index on a line. Each index is evaluated again, unless that would call a function."""
    for node in ast.walk(tree):
        is_there = isinstance(node, ast.Subscript) and node.lineno == line
        if is_there and not any(isinstance(child, ast.Call) for child in ast.walk(node)):
            parts = [
                ast.unparse(child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
            ]
            with suppress(Exception):
                items, index = (eval(part, frame.f_globals, frame.f_locals) for part in parts)
                if not -len(items) <= index < len(items):
                    return f"{parts[0]} has {len(items)} entries, and none at {index}"
    return ""
