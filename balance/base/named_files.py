"""Finds the files that a study's options name, so that each can be given another name."""

import re
from collections.abc import Callable
from os import PathLike, fspath
from typing import Any

from balance_strategies.roster import FILE_KINDS, WITH_LOOK_AHEAD

_PATHS = ("pack", "playtests", "log")
_STRATEGIES = ("strategy", "against", "strategies")
_PART_OF_CHANGE = re.compile(r"((?:^|[;:])\s*(pack|strategy)\s*=\s*)([^;]*[^;\s])", re.IGNORECASE)
_STRATEGY = re.compile(rf"((?:^|,)\s*(?:{WITH_LOOK_AHEAD}\s*)?)([^,]*[^,\s])", re.IGNORECASE)


def with_files_renamed(keyword: str, value: Any, rename: Callable[[str], str]) -> Any:
    """An option's value, in which each path is replaced by what `rename` gives for it."""
    if keyword not in (*_PATHS, *_STRATEGIES, "with_"):
        return value
    if isinstance(value, list | tuple):
        return [with_files_renamed(keyword, item, rename) for item in value]
    if not isinstance(value, str | PathLike):
        return value
    if keyword in _PATHS:
        return rename(fspath(value))
    if keyword in _STRATEGIES:
        return _STRATEGY.sub(
            lambda found: found[1] + rename(found[2]) if found[2].lower().endswith(FILE_KINDS) else found[0],
            fspath(value),
        )
    return _PART_OF_CHANGE.sub(
        lambda found: found[1] + with_files_renamed(found[2].lower(), found[3], rename), fspath(value)
    )
