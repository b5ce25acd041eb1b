"""Intervals for the change in a figure between two scenarios."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from balance_reports.stats.estimates import ALPHA, Estimate, Kind, Sample

_FEW_GAMES = 30


def paired_change(differences: Sample, *, is_share: bool = False) -> Estimate:
    """Student's interval; but a few games that happen to agree on a change do not make it certain."""
    change = differences.mean("share_change" if is_share else "change")
    if change.value and not change.half_width and differences.count < _FEW_GAMES:
        return replace(change, low=-np.inf, high=np.inf)
    return change


def unpaired_change(after: Sample, before: Sample, *, is_share: bool = False) -> Estimate:
    """Welch's interval, for games that share no luck."""
    kind: Kind = "share_change" if is_share else "change"
    change, errors = after.average - before.average, np.array([after.error, before.error]) ** 2
    if change and not errors.sum() and min(after.count, before.count) < _FEW_GAMES:
        errors += np.inf
    if not 0 < errors.sum() < np.inf:
        return Estimate(change, change - errors.sum(), change + errors.sum(), kind)
    df = errors.sum() ** 2 / (errors**2 / [after.count - 1, before.count - 1]).sum()
    reach = float(stdtrit(df, 1 - ALPHA / 2) * np.sqrt(errors.sum()))
    return Estimate(change, change - reach, change + reach, kind, float(df))


def trial_effect(trials: Sample, kind: Kind = "change") -> Estimate:
    """Student's interval; but a few trials that happen to agree prove nothing, even that nothing changes."""
    found = trials.mean(kind)
    if trials.variance or trials.count >= _FEW_GAMES:
        return found
    return replace(found, low=-math.inf, high=math.inf)
