"""Intervals for the change in a figure between two scenarios."""

import math
from dataclasses import replace

import numpy as np

from balance_reports.stats.distributions import student_quantile
from balance_reports.stats.estimates import ALPHA, FEW_GAMES, MIN_GAMES, Estimate, Sample


def paired_change(differences: Sample, *, is_share: bool = False) -> Estimate:
    """Student's interval; but no difference seen is not no difference, so it never closes."""
    change = differences.mean("share_change" if is_share else "change")
    if not differences.count:
        return replace(change, low=-math.inf, high=math.inf)
    return change if is_share else change.widened(*[differences.hidden_effect(0)] * 2)


def unpaired_change(after: Sample, before: Sample, *, is_share: bool = False) -> Estimate:
    """For games that share no luck: Newcombe's interval for shares, and Welch's for the rest."""
    fewer = min(after.count, before.count)
    if is_share and 0 < fewer < MIN_GAMES:
        return paired_change(Sample.of_equal(after.average - before.average, fewer), is_share=True)
    if is_share:
        return _newcombe(after.share(), before.share())
    change, errors = after.average - before.average, np.array([after.error, before.error]) ** 2
    if errors.sum() == math.inf:
        return Estimate(change, -math.inf, math.inf, "change")
    if not errors.sum():
        return paired_change(Sample.of_equal(change, fewer))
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
    if is_share or trials.variance or trials.count >= FEW_GAMES:
        return found
    return replace(found, low=-math.inf, high=math.inf)
