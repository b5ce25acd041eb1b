"""Estimates what one unit of a column does to a piece's effect, and the price that follows from that."""

import math
from collections.abc import Hashable, Iterable, Mapping
from itertools import pairwise
from typing import TypeVar

from balance_reports.stats.estimates import Estimate

Key = TypeVar("Key", bound=Hashable)

UNKNOWN = Estimate(math.nan, -math.inf, math.inf, "change")
# The slopes of a column's kinds, or of a kind's pieces, are assumed to differ by this fraction.
_SLOPE_SPREAD = 0.3


def combined(estimates: Iterable[Estimate]) -> Estimate:
    """The mean of the estimates, weighted by their precision."""
    known = [
        estimate for estimate in estimates if 0 < estimate.error < math.inf and math.isfinite(estimate.value)
    ]
    precision = sum(estimate.error**-2 for estimate in known)
    if not known:
        return UNKNOWN
    return Estimate.normal(
        sum(estimate.value / estimate.error**2 for estimate in known) / precision, precision**-0.5
    )


def narrowed(general: Estimate, own: Estimate) -> Estimate:
    """Combine a group's slope with that of one of its members, to estimate the member's."""
    return combined(
        [Estimate.normal(general.value, math.hypot(general.error, _SLOPE_SPREAD * general.value)), own]
    )


def pooled_slopes(
    measured: Mapping[Key, Estimate], groups: Mapping[Key, tuple[str, str]]
) -> dict[Key, Estimate]:
    """Give each piece the slope of its kind, since its own is too noisy.

    `groups` has each piece's column and kind. Unless a column surely has an effect, its slopes are unknown.
    """
    slopes = {}
    for column, kind in dict.fromkeys(groups.values()):
        overall = combined(estimate for key, estimate in measured.items() if groups[key][0] == column)
        of_kind = combined(estimate for key, estimate in measured.items() if groups[key] == (column, kind))
        is_only_kind = all(other == kind for other_column, other in groups.values() if other_column == column)
        slope = overall if is_only_kind else narrowed(overall, of_kind)
        slopes[column, kind] = slope if overall.excludes(0) and slope.value * overall.value > 0 else UNKNOWN
    return {key: slopes[group] for key, group in groups.items()}


def level_price(price: int, value: Estimate, slope: Estimate) -> Estimate:
    """The price at which the value would be 0, along a straight line."""
    step = -value.value / slope.value
    found = Estimate.normal(price + step, math.hypot(value.error, step * slope.error) / abs(slope.value))
    return found.shifted(0, "amount")


def break_even(values: Mapping[int, Estimate]) -> Estimate:
    """The price at which the value first falls through 0. It is infinite if that lies beyond the prices
    tried.
    """

    def crossing(end: str) -> float:
        points = [(price, getattr(value, end)) for price, value in values.items()]
        if not points or points[0][1] <= 0:
            return -math.inf
        for (cheaper, above), (dearer, below) in pairwise(points):
            if below <= 0:
                return float(cheaper + (dearer - cheaper) * above / (above - below))
        return math.inf

    return Estimate(crossing("value"), crossing("low"), crossing("high"))
