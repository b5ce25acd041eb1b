"""Errors in a user's input, warnings about input that was not used, and helpers that word both."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

_collecting: ContextVar[list[str] | None] = ContextVar("notices", default=None)

_MAX_LISTED = 16
_MIN_WORD_LENGTH = 4  # A word with fewer letters, such as `all`, is part of names by chance.
_MIN_SIMILARITY = 0.65  # A name must be this similar to a mistyped one in order to be suggested.


def warn(notice: str) -> None:
    """Tell the user about input that is unused or read in an unexpected way.

    Outside `collected`, the notice is logged, so that none is lost.
    """
    notices = _collecting.get()
    if notices is None:
        logging.getLogger("balance").warning("Note: %s", notice)
    elif notice not in notices:
        notices.append(notice)


@contextmanager
def collected() -> Iterator[list[str]]:
    """Gathers this thread's notices, each once, for whoever will show them."""
    notices: list[str] = []
    token = _collecting.set(notices)
    try:
        yield notices
    finally:
        _collecting.reset(token)


def listed(names: Sequence[object], most: int | None = None) -> str:
    """Join names as `1, 2 and 3`. Beyond `most` names, only the number of the rest is given."""
    shown = [str(name) for name in names[:most]]
    if len(shown) < len(names):
        shown.append(f"{len(names) - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


class InputError(ValueError):
    """Something is wrong with an option, a pack or a file. The message says what and where.

    Example:
        try:
            balance.simulate(players=9)
        except balance.InputError as error:
            print(error)
    """


class GameStoppedError(InputError):
    """A game could not be played to its end: its rules failed, or it never ended."""


def shortened(text: str, most: int = 80) -> str:
    """A user's text on one line, with the middle cut out if it would swamp a message."""
    line = "".join(char if char.isprintable() else " " for char in text)
    return line if len(line) <= most else f"{line[: most // 2]}...{line[-(most // 2) :]}"


def suggestion(name: str, valid: Iterable[str]) -> str:
    """A hint for a mistyped name: the closest valid name, or else a list of the valid ones."""
    names, name = list(dict.fromkeys(valid)), shortened(name).lower()
    close = get_close_matches(name, names, n=1, cutoff=_MIN_SIMILARITY)
    close += [other for other in names if len(name) >= _MIN_WORD_LENGTH and name in other.split("_")]
    if close:
        return f"Did you mean '{close[0]}'?"
    if not names:
        return "There is none to choose from."
    if len(names) <= _MAX_LISTED:
        return f"Choose from {', '.join(names)}."
    return f"Choose from {', '.join(names[:_MAX_LISTED])} and {len(names) - _MAX_LISTED} more."


def unknown(what: str, name: str, valid: Iterable[str]) -> InputError:
    return InputError(f"Unknown {what} '{shortened(name)}'. {suggestion(name, valid)}")


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise InputError(problem)


def unless(holds: bool, problem: str) -> list[str]:
    """The problem as a list of one, or an empty list if the condition holds.

    Unlike `require`, this lets a check report every problem.
    """
    return [] if holds else [problem]


class PackError(InputError):
    """Everything that is wrong with a pack. The message gives the first, and how many more there are."""

    def __init__(self, problems: Iterable[str]) -> None:
        self.problems = list(problems)
        more = len(self.problems) - 1
        super().__init__(
            self.problems[0]
            + f"\nThere {'is' if more == 1 else 'are'} {more} more: 'balance pack check' lists all."
            * bool(more)
        )


@contextmanager
def noting(problems: list[str]) -> Iterator[None]:
    """Catch an `InputError` and add its problems to the list."""
    try:
        yield
    except InputError as error:
        problems += getattr(error, "problems", [str(error)])


def refuse(problems: Iterable[str]) -> None:
    if found := list(problems):
        raise PackError(found)
