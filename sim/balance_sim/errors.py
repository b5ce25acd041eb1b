"""Mistakes in what a user typed or saved, told in their terms."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 8


class InputError(ValueError):
    """Something is wrong with an option, a pack or a file. The message says what and where."""


def shortened(text: str, most: int = 80) -> str:
    """A user's text on one line, with the middle cut out if it would swamp a message."""
    line = "".join(char if char.isprintable() else " " for char in text)
    return line if len(line) <= most else f"{line[: most // 2]}...{line[-(most // 2) :]}"


def suggestion(name: str, valid: Iterable[str]) -> str:
    """The nearest valid name, or all of them when they are few."""
    names, name = list(dict.fromkeys(valid)), shortened(name).lower()
    close = get_close_matches(name, names, n=1, cutoff=0.6)
    if close:
        return f"Did you mean '{close[0]}'?"
    if not names:
        return "There is none to choose from."
    if len(names) <= _MOST_LISTED:
        return f"Choose from {', '.join(names)}."
    return f"The nearest is '{get_close_matches(name, names, n=1, cutoff=0)[0]}'."


def unknown(what: str, name: str, valid: Iterable[str]) -> InputError:
    return InputError(f"Unknown {what} '{shortened(name)}'. {suggestion(name, valid)}")


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise InputError(problem)
