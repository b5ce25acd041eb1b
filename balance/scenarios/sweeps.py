"""Sweeps in a value of `--with`: `0..4`, `-4..-2:0.5`, or as entries of a list, `[5..9,5,5]`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from balance_sim.errors import require

MOST_CHANGES = 200
_NUMBER = r"[+-]?\d{1,9}(?:\.\d{1,6})?"
_ENTRY = re.compile(rf"({_NUMBER})(?: ?\.\. ?({_NUMBER})(?: ?: ?({_NUMBER}))?)?")
_LIST = re.compile(rf"\[ *{_ENTRY.pattern}(?:[ ,]+{_ENTRY.pattern})*[ ,]*\]")
_FIGURES = re.compile(r"[-+$\d.,: \[\]]+")


@dataclass(frozen=True)
class Sweep:
    values: list[str]
    entry: int | None  # its place in a list, from 1


def is_figures(value: str) -> bool:
    """Whether it is made of numbers, lists and sweeps alone, with no word."""
    return bool(_FIGURES.fullmatch(value))


def sweeps_in(value: str, where: str) -> list[Sweep]:
    is_list = bool(_LIST.fullmatch(value))
    if not is_list and not _ENTRY.fullmatch(value):
        require(
            not (is_figures(value) and ".." in value),
            f"{where}: write a sweep as 0..4 or 0..2:0.5, and a list with one as [5..9,5,5].",
        )
        return []
    return [
        Sweep(_values(entry, where), place if is_list else None)
        for place, entry in enumerate(_ENTRY.finditer(value), start=1)
        if entry[2]
    ]


def filled(value: str, chosen: Sequence[str]) -> str:
    """The value, with a number in place of each of its sweeps."""
    numbers = iter(chosen)
    return _ENTRY.sub(lambda entry: next(numbers) if entry[2] else entry[0], value) if chosen else value


def _values(sweep: re.Match[str], where: str) -> list[str]:
    first, last, step = Decimal(sweep[1]), Decimal(sweep[2]), abs(Decimal(sweep[3] or 1))
    require(step > 0, f"{where}: a sweep's step cannot be 0.")
    count = int(abs(last - first) / step) + 1
    require(count <= MOST_CHANGES, f"{where}: that sweeps {count:,} values; the most is {MOST_CHANGES}.")
    values = sorted(first + index * step.copy_sign(last - first) for index in range(count))
    return [f"{value.normalize():f}" for value in values]
