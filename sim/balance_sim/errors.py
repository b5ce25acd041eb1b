"""Mistakes in what a user typed or saved, told in their terms."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 8


class InputError(ValueError):
    """Something is wrong with an option, a pack or a file. The message says what and where."""


def suggestion(name: str, valid: Iterable[str]) -> str:
    """The nearest valid name, or all of them when they are few."""
    names = list(dict.fromkeys(valid))
    close = get_close_matches(name.lower(), names, n=1, cutoff=0.6)
    if close:
        return f"Did you mean '{close[0]}'?"
    if not names:
        return "There is none to choose from."
    if len(names) <= _MOST_LISTED:
        return f"Choose from {', '.join(names)}."
    return f"The nearest is '{get_close_matches(name.lower(), names, n=1, cutoff=0)[0]}'."


def unknown(what: str, name: str, valid: Iterable[str]) -> InputError:
    return InputError(f"Unknown {what} '{name}'. {suggestion(name, valid)}")
