"""The price at which a piece is worth just what it costs."""

import math
from collections.abc import Mapping
from itertools import pairwise

from balance_reports.stats.estimates import Estimate


def break_even(effects: Mapping[int, Estimate]) -> Estimate:
    """The price at which the effect first falls through 0; infinite if that lies beyond the prices tried."""

    def crossing(end: str) -> float:
        points = [(price, getattr(each, end)) for price, each in effects.items()]
        if not points or points[0][1] <= 0:
            return -math.inf
        for (cheaper, above), (dearer, below) in pairwise(points):
            if below <= 0:
                return float(cheaper + (dearer - cheaper) * above / (above - below))
        return math.inf

    return Estimate(crossing("value"), crossing("low"), crossing("high"))
