"""Sets each piece against its own deck, and sorts the pieces into tiers by that."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from balance_reports.stats.estimates import FEW_GAMES, NO_GAMES, Estimate, Sample, trial_effect
from balance_reports.stats.verdicts import holm

# Shares out further trials among the pieces whose tier is still in doubt.

_SAFE = 4.5  # standard errors from the edge of a tier, beyond which another seed would agree
_MIDDLING = 1.5  # standard errors from the deck's median, within which a piece helps to set it


def in_doubt(values: Mapping[str, Estimate], tolerance: float) -> list[str]:
    """Those near the edge of a tier, and those that the others are measured from."""
    return [
        name
        for name, value in values.items()
        if not (
            abs(abs(value.value) - tolerance) > _SAFE * value.error
            and abs(value.value) > _MIDDLING * value.error
        )
    ]


def shared_out(effects: Mapping[str, Sample], trials: int) -> dict[str, float]:
    """How many more each needs for all to be equally well known (Neyman's allocation)."""
    counts = np.array([each.count for each in effects.values()], float)
    variances = np.array([each.variance for each in effects.values()])
    is_known = (counts >= FEW_GAMES) & (variances > 0)
    variances[~is_known] = np.median(variances[is_known]) if is_known.any() else 1

    def more(precision: float) -> NDArray[np.float64]:
        return np.asarray(np.maximum(0, variances * precision - counts))

    enough = 2 * (trials + counts.sum()) / variances.sum()
    return dict(zip(effects, more(brentq(lambda each: more(each).sum() - trials, 0, enough)), strict=True))


# Sets each piece against its own deck, and sorts the pieces into tiers by that.

SELDOM = 0.05  # of the games that offer a piece
_SMALLEST_DECK = 3  # the pieces of a smaller one are set against all the others
_DRAWS = 1000


class Tier(StrEnum):
    """The values are those of `summary.json`."""

    TOO_GOOD = "too good"
    SOUND = "sound"
    WEAK = "weak"
    NEVER = "never worth taking"  # weak, and also seldom taken
    UNDECIDED = "undecided"
    UNTRIED = "never offered"


OUT_OF_LINE = (Tier.TOO_GOOD, Tier.WEAK, Tier.NEVER)


def pooled(effects: Mapping[str, Sample], twins: Mapping[str, str]) -> dict[str, Sample]:
    """Pieces that do just the same share their trials."""
    sums: dict[str, Sample] = defaultdict(lambda: NO_GAMES)
    for name, effect in effects.items():
        sums[twins.get(name, name)] += effect
    return {name: sums[twins.get(name, name)] for name in effects}


def against_decks(
    effects: Mapping[str, Sample], decks: Mapping[str, str], twins: Mapping[str, str]
) -> dict[str, Estimate]:
    """Each effect less the median of its deck. The intervals allow for the median's luck, by resampling."""
    found = {name: trial_effect(each) for name, each in pooled(effects, twins).items()}
    known = [name for name, each in pooled(effects, twins).items() if each.count >= FEW_GAMES]
    rng = np.random.default_rng(0)
    luck = {twin: rng.standard_normal(_DRAWS) for twin in sorted({twins.get(name, name) for name in known})}
    draws = {name: found[name].value + found[name].error * luck[twins.get(name, name)] for name in known}
    sizes, values = Counter(decks.values()), {}
    for deck in sizes:
        peers = [name for name in effects if decks[name] == deck or sizes[deck] < _SMALLEST_DECK]
        measured = [name for name in peers if name in draws]
        if 2 * len(measured) <= len(peers):  # a few pieces cannot stand for their deck
            continue
        median, medians = 0.0, np.zeros(_DRAWS)
        if len(peers) >= _SMALLEST_DECK:
            median = float(np.median([found[name].value for name in measured]))
            medians = np.median([draws[name] for name in measured], axis=0)
        for name in (each for each in measured if decks[each] == deck):
            # The median piece is 0 in most draws, and yet it is no better known than the rest.
            error = max(found[name].error, float(np.std(draws[name] - medians)))
            values[name] = Estimate.normal(found[name].value - median, error)
    return {name: values.get(name, Estimate(math.nan, -math.inf, math.inf, "change")) for name in effects}


def surely_above(values: Mapping[str, Estimate], bar: float) -> list[str]:
    """After Holm's correction."""
    p_values = [
        value.shifted(-bar, "change").p_value if value.value > bar else 1.0 for value in values.values()
    ]
    return [name for name, sure in zip(values, holm(p_values), strict=True) if sure]


def is_seldom(taken: Sample) -> bool:
    return taken.share().high < SELDOM


def tiers(
    values: Mapping[str, Estimate],
    effects: Mapping[str, Sample],
    taken: Mapping[str, Sample],
    tolerance: float,
) -> dict[str, Tier]:
    """`values` are against the deck. To be out of line, one must surely be beyond the tolerance."""
    sizes = {name: each.times(-1 if each.value < 0 else 1) for name, each in values.items()}
    beyond = surely_above(sizes, tolerance)

    def tier(name: str, value: Estimate) -> Tier:
        if not taken[name].count:
            return Tier.UNTRIED
        if name not in beyond:
            return Tier.SOUND if sizes[name].high <= tolerance else Tier.UNDECIDED
        if value.value > 0:
            return Tier.TOO_GOOD
        return Tier.NEVER if is_seldom(taken[name]) and effects[name].mean().high < 0 else Tier.WEAK

    return {name: tier(name, each) for name, each in values.items()}
