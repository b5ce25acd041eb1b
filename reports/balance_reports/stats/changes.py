"""Intervals for the change in a figure between two scenarios."""

import math
from dataclasses import replace

import numpy as np

from balance_reports.stats.distributions import student_quantile
from balance_reports.stats.estimates import ALPHA, FEW_GAMES, Estimate, Sample

# A change of 1 in this many games of a sample may, by luck, show in none of them.
_UNSEEN = -math.log(ALPHA / 2)


def paired_change(differences: Sample, *, is_share: bool = False) -> Estimate:
    """Student's interval; but no difference seen is not no difference, so it never closes."""
    change = differences.mean("share_change" if is_share else "change")
    if not differences.count or (change.value and not change.half_width and differences.count < FEW_GAMES):
        return replace(change, low=-math.inf, high=math.inf)
    return _at_least(change, _UNSEEN / differences.count)


def _at_least(change: Estimate, reach: float) -> Estimate:
    if change.half_width >= reach:
        return change
    return replace(change, low=change.value - reach, high=change.value + reach)


def unpaired_change(after: Sample, before: Sample, *, is_share: bool = False) -> Estimate:
    """For games that share no luck: Newcombe's interval for shares, and Welch's for the rest."""
    if is_share:
        return _newcombe(after.share(), before.share())
    change, errors = after.average - before.average, np.array([after.error, before.error]) ** 2
    fewer = min(after.count, before.count)
    if errors.sum() == math.inf or (not errors.sum() and fewer < FEW_GAMES):
        return Estimate(change, -math.inf, math.inf, "change")
    if not errors.sum():
        return _at_least(Estimate(change, change, change, "change"), _UNSEEN / fewer)
    df = errors.sum() ** 2 / (errors**2 / [after.count - 1, before.count - 1]).sum()
    reach = student_quantile(df, 1 - ALPHA / 2) * math.sqrt(errors.sum())
    return Estimate(change, change - reach, change + reach, "change", float(df))


def _newcombe(after: Estimate, before: Estimate) -> Estimate:
    change = after.value - before.value
    below = math.hypot(after.value - after.low, before.high - before.value)
    above = math.hypot(after.high - after.value, before.value - before.low)
    return Estimate(change, change - below, change + above, "share_change")


def trial_effect(trials: Sample, *, is_share: bool = False) -> Estimate:
    """As any paired change; but a few trials that happen to agree prove nothing, even that none is made."""
    found = paired_change(trials, is_share=is_share)
    if trials.variance or trials.count >= FEW_GAMES:
        return found
    return replace(found, low=-math.inf, high=math.inf)
