"""Compares each piece with its own deck, sorts the pieces into tiers, and allocates further trials to those
in doubt.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from balance_reports.stats.estimates import FEW_GAMES, NO_GAMES, Estimate, Sample, trial_effect
from balance_reports.stats.verdicts import holm

_SAFE_ERRORS = 4.5  # Beyond this many standard errors from the edge of a tier, another seed would agree.
# Within this many standard errors of the deck's median, a piece helps to set that median.
_MEDIAN_ERRORS = 1.5

SELDOM = 0.05  # A piece is seldom taken if that happens in less than this share of the games that offer it.
MIN_DECK_SIZE = 3  # The pieces of a smaller deck are compared with all the other pieces.
_DRAWS = 1000


def in_doubt(values: Mapping[str, Estimate], tolerance: float) -> list[str]:
    """The pieces that need more trials: those near the edge of a tier, and those near their deck's median.

    More trials would not help a piece on which the networks disagree.
    """
    return [
        name
        for name, value in values.items()
        if not value.by_network
        and not (
            abs(abs(value.value) - tolerance) > _SAFE_ERRORS * value.error
            and abs(value.value) > _MEDIAN_ERRORS * value.error
        )
    ]


def shared_out(effects: Mapping[str, Sample], trials: int) -> dict[str, float]:
    """How many more trials each piece needs for all to be equally well known (Neyman's allocation)."""
    from scipy.optimize import brentq  # slow to import

    counts = np.array([effect.count for effect in effects.values()], float)
    variances = np.array([effect.variance for effect in effects.values()])
    is_known = (counts >= FEW_GAMES) & (variances > 0)
    variances[~is_known] = np.median(variances[is_known]) if is_known.any() else 1

    def more(precision: float) -> NDArray[np.float64]:
        return np.asarray(np.maximum(0, variances * precision - counts))

    enough = 2 * (trials + counts.sum()) / variances.sum()
    return dict(
        zip(effects, more(brentq(lambda target: more(target).sum() - trials, 0, enough)), strict=True)
    )


class Tier(StrEnum):
    """How a piece compares with its deck. The values are those of `summary.json`."""

    TOO_GOOD = "too good"
    SOUND = "sound"
    WEAK = "weak"
    NEVER = "never worth taking"  # The piece is weak, and also seldom taken.
    UNDECIDED = "undecided"
    UNTRIED = "never offered"


OUT_OF_LINE = (Tier.TOO_GOOD, Tier.WEAK, Tier.NEVER)


def pooled(effects: Mapping[str, Sample], twins: Mapping[str, str]) -> dict[str, Sample]:
    """Pool the trials of twins, which are pieces that do exactly the same."""
    sums: dict[str, Sample] = defaultdict(lambda: NO_GAMES)
    for name, effect in effects.items():
        sums[twins.get(name, name)] += effect
    return {name: sums[twins.get(name, name)] for name in effects}


def against_decks(
    effects: Mapping[str, Sample], decks: Mapping[str, str], twins: Mapping[str, str]
) -> dict[str, Estimate]:
    """Each effect minus the median of its deck.

    The intervals allow for the median's own error, by resampling.
    """
    found = {name: trial_effect(effect) for name, effect in pooled(effects, twins).items()}
    known = [name for name, effect in pooled(effects, twins).items() if effect.count >= FEW_GAMES]
    rng = np.random.default_rng(0)
    noise = {twin: rng.standard_normal(_DRAWS) for twin in sorted({twins.get(name, name) for name in known})}
    draws = {name: found[name].value + found[name].error * noise[twins.get(name, name)] for name in known}
    sizes, values = Counter(decks.values()), {}
    for deck in sizes:
        peers = [name for name in effects if decks[name] == deck or sizes[deck] < MIN_DECK_SIZE]
        measured = [name for name in peers if name in draws]
        if 2 * len(measured) <= len(peers):  # A few pieces cannot stand for their deck.
            continue
        median, medians = 0.0, np.zeros(_DRAWS)
        if len(peers) >= MIN_DECK_SIZE:
            median = float(np.median([found[name].value for name in measured]))
            medians = np.median([draws[name] for name in measured], axis=0)
        for name in (piece for piece in measured if decks[piece] == deck):
            # The median piece is 0 in most draws, and yet it is no better known than the rest.
            error = max(found[name].error, float(np.std(draws[name] - medians)))
            own = found[name].shifted(-median, "change")
            values[name] = replace(
                Estimate.normal(own.value, error), networks_df=own.networks_df, by_network=own.by_network
            )
    return {name: values.get(name, Estimate(math.nan, -math.inf, math.inf, "change")) for name in effects}


def surely_above(values: Mapping[str, Estimate], bar: float) -> list[str]:
    """The names of the values that are surely above the bar, after Holm's correction."""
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
    """Each piece's tier.

    `values` are relative to the deck, and one is out of line only if it is surely beyond the tolerance.
    """
    sizes = {name: value.times(-1 if value.value < 0 else 1) for name, value in values.items()}
    beyond = surely_above(sizes, tolerance)

    def tier(name: str, value: Estimate) -> Tier:
        if not taken[name].count:
            return Tier.UNTRIED
        if name not in beyond:
            return Tier.SOUND if sizes[name].high <= tolerance else Tier.UNDECIDED
        if value.value > 0:
            return Tier.TOO_GOOD
        return Tier.NEVER if is_seldom(taken[name]) and effects[name].mean().high < 0 else Tier.WEAK

    return {name: tier(name, value) for name, value in values.items()}
