"""What a game offers for levelling its seats: an amount for each seat, such as money or cards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.ruleset import Setup

Amounts = tuple[int, ...]


@dataclass(frozen=True)
class Handicap:
    key: str  # in summary.json
    noun: str
    form: str  # of one amount
    searched: str  # a sentence on what is tried
    amounts: Callable[[Setup], Sequence[int]]
    change: Callable[[Sequence[int]], dict[str, Any]]  # the keywords of `Scenario.but` that set them
    first_tries: Callable[[Setup], list[Amounts]]  # each as what every seat gets over seat 1's present amount
    candidates: Callable[[Setup], NDArray[np.int64]]  # likewise
    gift: int = 0  # how much to give a seat in order to price one unit; 0 for not at all
