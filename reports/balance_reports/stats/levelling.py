"""Finds the simplest handicap that levels the seats, from the handicaps tried so far.

A seat's chance is modelled as a softmax of its own edge plus a rising curve in its handicap. The fit only
proposes: whatever it picks is played again on fresh seeds.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from balance_reports.stats.estimates import Sample

Extras = tuple[int, ...]  # what each seat gets over seat 1's usual amount
Trials = Mapping[Extras, Sequence[Sample]]  # each seat's wins
Floats = NDArray[np.float64]

_KNOTS = np.array([-1000, -8, -3, 0, 3, 7, 12, 20, 30, 1000])
_SMOOTHNESS = 3000.0  # holds the curve's slope steady where there are few trials
_NEAR = 0.06  # of win share; trials further than this from level count for less
_SAFETY = 0.6  # the part of the margin that a proposal may use, leaving the rest for luck


def _terms(handicaps: NDArray[np.int64]) -> Floats:
    low, high = _KNOTS[:-1], _KNOTS[1:]
    return np.asarray(np.clip(handicaps[..., None], low, high) - np.clip(0, low, high), float)


def predicted(trials: Trials, candidates: NDArray[np.int64]) -> Floats:
    """Each candidate's win shares."""
    terms, players = _terms(np.array(list(trials))), candidates.shape[1]
    shares = np.array([[seat.average for seat in seats] for seats in trials.values()])
    gaps = np.abs(shares - 1 / players).max(axis=1)
    weights = np.array([seats[0].count for seats in trials.values()]) / (
        1 + ((gaps - gaps.min()) / _NEAR) ** 2
    )
    wins = shares * weights[:, None]

    def cost(values: Floats) -> tuple[float, Floats]:
        slopes = values[players:]
        logs = log_softmax(values[:players] + terms @ slopes, axis=1)
        misses, bends = np.exp(logs) * weights[:, None] - wins, np.diff(slopes)
        by_slope = np.einsum("ts,tsk->k", misses, terms) - 2 * _SMOOTHNESS * np.diff(
            bends, prepend=0, append=0
        )
        total = -(wins * logs).sum() + _SMOOTHNESS * bends @ bends
        return total / weights.sum(), np.concatenate([misses.sum(axis=0), by_slope]) / weights.sum()

    bounds = [(None, None)] * players + [(0, None)] * terms.shape[-1]
    fit = minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-13).x
    amounts = np.arange(candidates.min(), candidates.max() + 1)
    curve = _terms(amounts) @ fit[players:]
    return np.asarray(softmax(fit[:players] + curve[candidates - amounts[0]], axis=1))


def complexity(handicaps: NDArray[np.int64]) -> Floats:
    """How much a rulebook would have to say: nothing, one step, one amount, or more. Then, how large."""
    ordered = np.sort(handicaps, axis=1)
    amounts = (np.diff(ordered, axis=1) != 0).sum(axis=1)
    stepped = (np.diff(handicaps, n=2, axis=1) == 0).all(axis=1)
    words = np.where(stepped, np.minimum(amounts, 1), amounts + 0.5)
    return np.asarray(words * 1e6 + np.abs(handicaps).sum(axis=1))


def propose(setups: Sequence[Trials], candidates: NDArray[np.int64], margin: float) -> Extras:
    """The simplest candidate that should be inside the margin in every set-up, or else the most level."""
    fair, listed = (
        1 / candidates.shape[1],
        [tuple(each) for each in candidates[: len(setups[0]) + 1].tolist()],
    )
    gaps = np.zeros(len(candidates))
    for trials in setups:
        all_tried = len(listed) == len(candidates) and all(each in trials for each in listed)
        shares = (
            np.array([[seat.average for seat in trials[each]] for each in listed])
            if all_tried
            else predicted(trials, candidates)
        )
        gaps = np.maximum(gaps, np.abs(shares - fair).max(axis=1))
    # Where nothing qualifies, a far larger handicap is not worth a sliver.
    good = gaps <= max(_SAFETY * margin, gaps.min() + 0.1 * margin)
    return tuple(candidates[good][np.argmin(complexity(candidates[good]) + gaps[good])].tolist())
