"""Estimates as they are written, with no more decimals than their intervals support."""

import math

from balance_reports.stats.estimates import ROUNDING_ERROR, Estimate

DIGITS = 10  # that a figure keeps: see `settled`
_MOST_DECIMALS = 2
_LARGE, _NEARLY_ALL = 10, 0.999
_UNITS = {"share": "%", "share_change": "\N{NO-BREAK SPACE}pp"}
_LOPSIDED = 0.25  # an interval whose arms differ by more than this part is written as a range


def shown(estimate: Estimate) -> str:
    """The value, and its interval in brackets."""
    return f"{rounded(estimate)} ({interval(estimate)})"


def rounded(estimate: Estimate) -> str:
    """The value alone, for a table or a chart."""
    if not math.isfinite(estimate.value):
        return "–"
    return _number(estimate, estimate.value, _sign(estimate)) + _UNITS.get(estimate.kind, "")


def settled(number: float) -> float:
    """Without its last bits, which depend on the order of adding, and would decide how a half is rounded."""
    return float(f"{number:.{DIGITS}g}")


def brief(estimate: Estimate, more: int = 0) -> str:
    """The value for a sentence: to what a player would notice, or with `more` decimals."""
    value = settled(estimate.value * estimate.scale)
    if not math.isfinite(value):
        return "unknown"
    is_share = estimate.kind.startswith("share")
    decimals = 0 if abs(value) >= _LARGE else 1 if abs(value) >= 1 or is_share else _MOST_DECIMALS
    decimals = min(_decimals(estimate), decimals) + more
    if estimate.kind == "share" and _NEARLY_ALL * 100 - 1 / 2 < value < 100:  # which must not read as certain
        return "over 99%"
    text = f"{value:{_sign(estimate)}z,.{decimals}f}".replace("-", "−")
    return text + {"share": "%", "share_change": " percentage points"}.get(estimate.kind, "")


def from_to(before: Estimate, after: Estimate) -> str:
    """With as many decimals as tell the two apart."""
    more = next((each for each in range(_MOST_DECIMALS + 1) if brief(before, each) != brief(after, each)), 0)
    return f"from {brief(before, more)} to {brief(after, more)}"


def _sign(estimate: Estimate) -> str:
    return "+" if estimate.kind.endswith("change") else ""


def interval(estimate: Estimate) -> str:
    if not math.isfinite(estimate.half_width):
        return "too few games for an interval"
    decimals = _decimals(estimate)
    if _seems_to_reach_zero(estimate, decimals):
        ends = (estimate.low * estimate.scale, estimate.high * estimate.scale)
        return " to ".join(_never_zero(end, decimals + 1) for end in ends)
    lean = abs(estimate.high + estimate.low - 2 * estimate.value)
    if lean > _LOPSIDED * estimate.half_width + ROUNDING_ERROR:
        return f"{_number(estimate, estimate.low)} to {_number(estimate, estimate.high)}"
    # Rounded up, so that a narrow interval never reads as none.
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


def _decimals(estimate: Estimate) -> int:
    value, width = estimate.value * estimate.scale, estimate.half_width * estimate.scale
    if not 0 < width < math.inf:
        return 0 if float(value).is_integer() else 1
    # A second decimal is clutter on a large figure, unless it is what keeps a share from reading 100%.
    nearly_all = estimate.kind == "share" and estimate.value > _NEARLY_ALL
    most = _MOST_DECIMALS - 1 if abs(value) >= _LARGE and not nearly_all else _MOST_DECIMALS
    return min(most, max(0, math.ceil(-math.log10(width / 2))))


def _number(estimate: Estimate, number: float, sign: str = "") -> str:
    return f"{settled(number * estimate.scale):{sign}z,.{_decimals(estimate)}f}".replace("-", "−")
