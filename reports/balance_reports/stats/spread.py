"""How a figure varies between plausible packs, and whether a verdict survives that."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from balance_reports.stats.estimates import ALPHA, Estimate, Z, chi_squared_tail
from balance_reports.stats.verdicts import holm


@dataclass(frozen=True)
class Spread:
    """How a figure varies between packs, with the sampling error taken out."""

    deviation: float
    p_value: float  # This tests the hypothesis that the packs differ by sampling error alone.
    extent: Estimate  # The value is the mean, and the ends are the lowest and the highest pack.


def spread_of(packs: Sequence[Estimate]) -> Spread:
    """Estimate the spread.

    Each pack had its own seed, so the observed variance is the packs' plus that of sampling.
    """
    known = [pack for pack in packs if math.isfinite(pack.half_width) and math.isfinite(pack.value)]
    if len(known) < 2:
        return Spread(0.0, 1.0, replace(packs[0], low=-math.inf, high=math.inf))
    values = np.array([pack.value for pack in known])
    noise, seen = float(np.mean([(pack.half_width / Z) ** 2 for pack in known])), float(values.var(ddof=1))
    p_value = (
        chi_squared_tail(len(values) - 1, (len(values) - 1) * seen / noise) if noise else float(seen == 0)
    )
    real = max(0.0, seen - noise) if p_value < ALPHA else 0.0
    shrunk = values.mean() + (values - values.mean()) * math.sqrt(real / seen if real else 0)
    extent = Estimate(float(values.mean()), float(shrunk.min()), float(shrunk.max()), packs[0].kind)
    return Spread(math.sqrt(real), p_value, extent)


def survives(found: Estimate, packs: Sequence[Estimate], thresholds: Sequence[float]) -> tuple[str, int]:
    """Whether the verdict holds on every pack, and how many packs clearly agree.

    One pack that clearly disagrees, after Holm's correction, breaks the verdict.
    """
    side = _side(found, thresholds)
    if side is None:
        apart = [_apart(found, pack) if _side(pack, thresholds) is not None else 1.0 for pack in packs]
        return "does not hold" if any(holm(apart)) else "cannot tell", 0
    agree = sum(_side(pack, thresholds) == side for pack in packs)
    beyond = [
        min(
            pack.shifted(-edge, "change").p_value
            for edge in thresholds
            if min(found.value, pack.value) <= edge <= max(found.value, pack.value)
        )
        if bisect(thresholds, pack.value) != side
        else 1.0
        for pack in packs
    ]
    return "does not hold" if any(holm(beyond)) else "holds" if agree == len(packs) else "cannot tell", agree


def _side(estimate: Estimate, thresholds: Sequence[float]) -> int | None:
    """The index of the gap between thresholds in which the interval lies, or None if it reaches one."""
    return bisect(thresholds, estimate.value) if all(map(estimate.excludes, thresholds)) else None


def _apart(one: Estimate, other: Estimate) -> float:
    """The p-value of the difference between two estimates."""
    gap, reach = one.value - other.value, math.hypot(one.half_width, other.half_width)
    return Estimate(gap, gap - reach, gap + reach).p_value
