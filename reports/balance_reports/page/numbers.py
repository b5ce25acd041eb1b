"""Formats estimates, with no more decimals than their intervals support."""

import math
from dataclasses import replace

from balance_reports.stats.estimates import ROUNDING_ERROR, Estimate

DIGITS = 10  # A figure keeps this many significant digits: see `settled`.
_MAX_EXTRA_DECIMALS = 2  # Up to this many decimals are added to tell two figures apart.
_UNITS = {"share": "%", "share_change": "\N{NO-BREAK SPACE}pp"}
_TINY = 0.01  # A sentence does not spell out a percentage that is nearer than this to 0 or 100.
_POINTS = " percentage points"
_LOPSIDED = 0.25  # An interval is written as a range if its arms differ by more than this fraction.


def shown(estimate: Estimate) -> str:
    """The value, and its interval in brackets."""
    return f"{rounded(estimate)} ({interval(estimate)})"


def rounded(estimate: Estimate) -> str:
    """The value alone, for a table or a chart."""
    if not math.isfinite(estimate.value):
        return "–"
    return _number(estimate, estimate.value, _sign(estimate)) + _UNITS.get(estimate.kind, "")


def settled(number: float) -> float:
    """Drop a number's last bits, which depend on the order of adding and could tip a half when rounded."""
    return float(f"{number:.{DIGITS}g}")


def brief(estimate: Estimate, more: int = 0) -> str:
    """The value for a sentence, rounded to what a player would notice, plus `more` decimals."""
    value = settled(estimate.value * estimate.scale)
    if not math.isfinite(value):
        return "unknown"
    if estimate.kind == "share" and 0 < _size(estimate) < _TINY:
        return _near_an_end(estimate.value)
    decimals = min(_decimals(estimate), max(_significant_decimals(estimate), _min_decimals(estimate)))
    decimals = (0 if value.is_integer() else decimals) + more
    text = f"{value:{_sign(estimate)}z,.{decimals}f}".replace("-", "−")
    return text + {"share": "%", "share_change": _POINTS}.get(estimate.kind, "")


def hedged(estimate: Estimate) -> str:
    """The value for a sentence, or its range if the interval is wide."""
    if not estimate.is_vague:
        return brief(estimate)
    if not math.isfinite(estimate.half_width):
        return "an unknown amount"
    low, high = ends(estimate)
    return f"between {low.removesuffix(_POINTS)} and {high}"


def ends(estimate: Estimate) -> tuple[str, str]:
    """The two ends of the interval, for a sentence."""
    low, high = (brief(replace(estimate, value=end)) for end in (estimate.low, estimate.high))
    return low, high


def percent(share: float) -> str:
    """Format a share that has no interval. Only exactly 0 reads as 0%, and only exactly 1 as 100%."""
    exact = Estimate(share, share, share, "share")
    if 0 < _size(exact) < _TINY:
        return _near_an_end(share)
    return f"{round(settled(100 * share), _significant_decimals(exact)):z.{DIGITS}g}%"


def _near_an_end(share: float) -> str:
    return f"under {_TINY}%" if share < 1 / 2 else f"over {100 - _TINY}%"


def from_to(before: Estimate, after: Estimate) -> str:
    """The phrase "from A to B", with as many decimals as it takes to tell the two apart."""
    extra = range(_MAX_EXTRA_DECIMALS + 1)
    more = next((count for count in extra if brief(before, count) != brief(after, count)), 0)
    return f"from {brief(before, more)} to {brief(after, more)}"


def _sign(estimate: Estimate) -> str:
    return "+" if estimate.kind.endswith("change") else ""


def interval(estimate: Estimate) -> str:
    if not math.isfinite(estimate.half_width):
        return "too few games for an interval"
    decimals = _decimals(estimate)
    if _seems_to_reach_zero(estimate, decimals):
        limits = (estimate.low * estimate.scale, estimate.high * estimate.scale)
        return " to ".join(_never_zero(end, decimals + 1) for end in limits)
    lean = abs(estimate.high + estimate.low - 2 * estimate.value)
    if lean > _LOPSIDED * estimate.half_width + ROUNDING_ERROR:
        return f"{_number(estimate, estimate.low)} to {_number(estimate, estimate.high)}"
    # The half-width is rounded up, so that a narrow interval never reads as zero.
    step = 10.0**-decimals / estimate.scale
    return f"±{_number(estimate, math.ceil(estimate.half_width / step - ROUNDING_ERROR) * step)}"


def _seems_to_reach_zero(estimate: Estimate, decimals: int) -> bool:
    """Whether a change that is clear of 0 would, once rounded, read as if it were not."""
    if not (estimate.kind.endswith("change") and estimate.half_width and estimate.excludes(0)):
        return False
    steps = estimate.scale * 10**decimals
    nearer = min(abs(estimate.low), abs(estimate.high)) * steps
    return round(abs(estimate.value) * steps) <= math.ceil(estimate.half_width * steps) or not round(nearer)


def _never_zero(number: float, decimals: int) -> str:
    decimals = max(decimals, -math.floor(math.log10(abs(number))))
    return f"{number:,.{decimals}f}".replace("-", "−")


def _size(estimate: Estimate) -> float:
    """How far the figure is from 0, in display units.

    For a share, it is the distance to the nearer of 0% and 100%.
    """
    size = min(estimate.value, 1 - estimate.value) if estimate.kind == "share" else estimate.value
    return settled(abs(size) * estimate.scale) if abs(size) > ROUNDING_ERROR else 0.0


def _decimals_for(size: float, digits: int) -> int:
    """The decimals that give a number of that size so many significant digits."""
    return max(0, digits - 1 - math.floor(math.log10(size))) if 0 < size < math.inf else 0


def _significant_decimals(estimate: Estimate) -> int:
    """The decimals for two significant digits, or three for an amount from 10 up, since 10.9 rounds are not
    11.
    """
    size = _size(estimate)
    return _decimals_for(size, 3 if size >= 10 and estimate.scale == 1 else 2)


def _min_decimals(estimate: Estimate) -> int:
    """The fewest decimals that keep a figure from reading as 0, or a share as 100%."""
    is_something = estimate.excludes(0) or not estimate.kind.endswith("change")
    return _decimals_for(_size(estimate), 1) if is_something else 0


def _decimals(estimate: Estimate) -> int:
    size, width = _size(estimate), estimate.half_width * estimate.scale
    if not 0 < width < math.inf:
        wanted = range(max(1, _decimals_for(size, 3)) + 1)
        return next(
            (count for count in wanted if round(size, count) == size), _significant_decimals(estimate)
        )
    # A second decimal is clutter on a large figure, while a tiny one may need more than two.
    most = 1 if size >= 10 else 2
    if size or estimate.kind == "share":
        most = max(most, _decimals_for(max(size, width), 2 if size else 1))
    return max(_min_decimals(estimate), min(most, math.ceil(-math.log10(width / 2))))


def _number(estimate: Estimate, number: float, sign: str = "") -> str:
    return f"{settled(number * estimate.scale):{sign}z,.{_decimals(estimate)}f}".replace("-", "−")
