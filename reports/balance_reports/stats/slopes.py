"""What one unit of a column does to a piece's effect, and the price that follows from that."""

import math
from collections.abc import Hashable, Iterable, Mapping
from itertools import pairwise
from typing import TypeVar

from balance_reports.stats.estimates import Estimate

Key = TypeVar("Key", bound=Hashable)

UNKNOWN = Estimate(math.nan, -math.inf, math.inf, "change")
_UNLIKE = 0.3  # of a slope: how much those of a column's kinds, or a kind's pieces, are taken to differ


def combined(estimates: Iterable[Estimate]) -> Estimate:
    """Their mean, weighted by precision."""
    known = [
        estimate for estimate in estimates if 0 < estimate.error < math.inf and math.isfinite(estimate.value)
    ]
    precision = sum(each.error**-2 for each in known)
    if not known:
        return UNKNOWN
    return Estimate.normal(sum(each.value / each.error**2 for each in known) / precision, precision**-0.5)


def narrowed(general: Estimate, own: Estimate) -> Estimate:
    """What is known of one member of a group, from the group's slope and its own."""
    return combined([Estimate.normal(general.value, math.hypot(general.error, _UNLIKE * general.value)), own])


def pooled_slopes(
    measured: Mapping[Key, Estimate], groups: Mapping[Key, tuple[str, str]]
) -> dict[Key, Estimate]:
    """A piece's own slope is too noisy, so it takes its kind's. `groups` has each one's column and kind.

    Unless the column surely does something, its slopes are unknown.
    """
    slopes = {}
    for column, kind in dict.fromkeys(groups.values()):
        overall = combined(each for key, each in measured.items() if groups[key][0] == column)
        of_kind = combined(each for key, each in measured.items() if groups[key] == (column, kind))
        is_only_kind = all(other == kind for each, other in groups.values() if each == column)
        slope = overall if is_only_kind else narrowed(overall, of_kind)
        slopes[column, kind] = slope if overall.excludes(0) and slope.value * overall.value > 0 else UNKNOWN
    return {key: slopes[group] for key, group in groups.items()}


def level_price(price: int, value: Estimate, slope: Estimate) -> Estimate:
    """The price at which the value would be 0, along a straight line."""
    step = -value.value / slope.value
    found = Estimate.normal(price + step, math.hypot(value.error, step * slope.error) / abs(slope.value))
    return found.shifted(0, "amount")


def break_even(values: Mapping[int, Estimate]) -> Estimate:
    """The price at which the value first falls through 0; infinite if that lies beyond the prices tried."""

    def crossing(end: str) -> float:
        points = [(price, getattr(value, end)) for price, value in values.items()]
        if not points or points[0][1] <= 0:
            return -math.inf
        for (cheaper, above), (dearer, below) in pairwise(points):
            if below <= 0:
                return float(cheaper + (dearer - cheaper) * above / (above - below))
        return math.inf

    return Estimate(crossing("value"), crossing("low"), crossing("high"))
