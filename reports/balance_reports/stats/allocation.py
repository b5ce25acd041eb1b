"""Shares out further trials among the pieces whose tier is still in doubt."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from balance_reports.stats.estimates import FEW_GAMES, Estimate, Sample

_SAFE = 4.5  # standard errors from the edge of a tier, beyond which another seed would agree
_MIDDLING = 1.5  # standard errors from the deck's median, within which a piece helps to set it


def in_doubt(values: Mapping[str, Estimate], tolerance: float) -> list[str]:
    """Those near the edge of a tier, and those that the others are measured from."""
    return [
        name
        for name, each in values.items()
        if not (
            abs(abs(each.value) - tolerance) > _SAFE * each.error and abs(each.value) > _MIDDLING * each.error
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
