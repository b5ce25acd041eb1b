"""Checks that what a Python caller passed for an option is of a kind that the option takes."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from numbers import Number, Real
from typing import Any

from balance.base.flags import Flag
from balance_sim.core.errors import InputError, require, shortened

_IN_ORDER = ("strategy", "hand", "set")  # whose order changes the games
_CHANGES = ("set", "with_")
_SINGLE = ("game", "pack", "against", "playtests", "out", "games", "tune_games", "target")
_TEXT = ("name", "note", "cluster")


def checked(flag: Flag, value: Any) -> Any:
    if not flag.value:
        return bool(_if(not isinstance(value, Iterable), flag, value, "True or False"))
    if flag.kind is int:
        return int(_if(re.fullmatch(r"-?\d{1,30}", str(value)), flag, value, "a whole number"))
    if flag.kind is float:
        return float(_if(isinstance(value, Real) and not isinstance(value, bool), flag, value, "a number"))
    if flag.keyword in _TEXT:
        return _if(isinstance(value, str), flag, value, "text")
    if flag.keyword in _SINGLE:
        return _if(isinstance(value, str | os.PathLike | Number), flag, value, "a single value")
    if flag.keyword in _CHANGES:
        return _changes(flag, value)
    listed = _listed(flag, value)
    if flag.kind == list[str] or flag.keyword in ("strategy", "keep"):
        kinds = (str,) if flag.kind == list[str] else (str, os.PathLike)
        _if(_holds_only(listed, kinds), flag, value, "a name, or a list of names")
    return listed


def _holds_only(value: Any, kinds: tuple[type, ...]) -> bool:
    return (
        all(_holds_only(each, kinds) for each in value)
        if isinstance(value, list)
        else isinstance(value, kinds)
    )


def _if(is_right: object, flag: Flag, value: Any, needed: str) -> Any:
    if not is_right:
        raise InputError(f"{flag.keyword} needs {needed}, not {shortened(repr(value))}.")
    return value


def _changes(flag: Flag, value: Any) -> Any:
    if isinstance(value, str | Mapping):
        return value
    changes = _listed(flag, value)
    is_texts = isinstance(changes, list) and all(isinstance(change, str) for change in changes)
    _if(is_texts, flag, value, "'KEY=VALUE', a list of those, or a dict")
    return changes


def _listed(flag: Flag, value: Any) -> Any:
    """A single value as it is, and any collection as a list."""
    if isinstance(value, str | os.PathLike | Number):
        return value
    is_list = isinstance(value, Iterable) and not isinstance(value, bytes | Mapping)
    values = [_listed(flag, each) for each in _if(is_list, flag, value, "a value, or a list of values")]
    if not isinstance(value, Set):
        return values
    require(flag.keyword not in _IN_ORDER, f"The order of {flag.keyword} matters, so give a list, not a set.")
    return sorted(values, key=str)
