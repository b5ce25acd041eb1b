"""What a user is told about their input: mistakes, and notices of what was not used."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

# What a user supplied that is not used, or is read in a way that they should know of.

_collecting: ContextVar[list[str] | None] = ContextVar("notices", default=None)


def warn(notice: str) -> None:
    """With nobody collecting it, a notice is logged, so that none is lost."""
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
    """`1, 2 and 3`; past `most` of them, how many more there are."""
    shown = [str(name) for name in names[:most]]
    if len(shown) < len(names):
        shown.append(f"{len(names) - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


# Mistakes in what a user typed or saved, told in their terms.

_MAX_LISTED = 16
_TELLING_WORD = 4  # letters; a shorter one, such as `all`, is part of names by chance
_NEAR = 0.65  # how alike two names must be for one to be offered for the other


class InputError(ValueError):
    """Something is wrong with an option, a pack or a file. The message says what and where."""


class GameStoppedError(InputError):
    """A game could not be played to its end: its rules failed, or it went on for ever."""


def shortened(text: str, most: int = 80) -> str:
    """A user's text on one line, with the middle cut out if it would swamp a message."""
    line = "".join(char if char.isprintable() else " " for char in text)
    return line if len(line) <= most else f"{line[: most // 2]}...{line[-(most // 2) :]}"


def suggestion(name: str, valid: Iterable[str]) -> str:
    """A valid name that is near; or else all of them, or the first few."""
    names, name = list(dict.fromkeys(valid)), shortened(name).lower()
    close = get_close_matches(name, names, n=1, cutoff=_NEAR)
    close += [each for each in names if len(name) >= _TELLING_WORD and name in each.split("_")]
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
    """For a check that lists every problem, where `require` would stop at the first."""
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
    """Add what goes wrong to the list, and go on."""
    try:
        yield
    except InputError as error:
        problems += getattr(error, "problems", [str(error)])


def refuse(problems: Iterable[str]) -> None:
    if found := list(problems):
        raise PackError(found)
