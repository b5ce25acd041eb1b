"""Tests whether a seat's number matters, in a game where all choose at once.

If it does not, players would only use it to agree on habits, and those would pass for a seat's edge. So a
network is not told its seat at such a choice until a move is seen to fare differently from seat to seat.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_GROUPS = 61  # The moves are hashed into this many groups.
_MIN_COUNT = 30
# The seats of one game are not independent, so the test is far stricter than a chi-squared table.
_EXCESS, _MARGIN = 3, 40


class SeatTest:
    def __init__(self, players: int) -> None:
        self._counts, self._totals = np.zeros((2, _GROUPS, players))

    def add(self, experience: Any, advantages: NDArray[Any]) -> None:
        """Take in the first decisions of an experience. The advantages are in standard deviations."""
        decisions = experience["decisions"][: len(advantages)]
        keys = experience["descriptions"]["key"][experience["options"]["move"][decisions["chosen"]]]
        cells = keys % _GROUPS * self._counts.shape[1] + decisions["seat"]
        for sums, weights in ((self._counts, None), (self._totals, advantages)):
            sums += np.bincount(cells, weights, sums.size).reshape(sums.shape)

    @property
    def tells_seats_apart(self) -> bool:
        is_common = self._counts.min(axis=1) >= _MIN_COUNT
        counts, totals = self._counts[is_common], self._totals[is_common]
        between = (totals**2 / counts).sum() - (totals.sum(axis=1) ** 2 / counts.sum(axis=1)).sum()
        return bool(between > _EXCESS * (counts.size - len(counts)) + _MARGIN)
