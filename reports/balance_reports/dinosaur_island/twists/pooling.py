"""Win shares of combinations of cards, each borrowing from the others that share a card.

The model is a linear mixed one. A share is a constant, plus an effect for each card, plus, for several
cards, a random interaction. The size of the interactions is averaged over its restricted likelihood, so
where pairs prove unlike their cards, each keeps its own figure.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from balance_reports.stats.estimates import Estimate

Matrix = NDArray[np.float64]

# These are the standard deviations of the interactions that are averaged over.
_INTERACTIONS = np.geomspace(1e-4, 0.3, 60)
_GAMES_PER_COMBINATION = 10  # With this many games, the measured covariance gets half the weight.


@dataclass(frozen=True)
class Pooled:
    shares: list[Estimate]  # Both lists have an entry for each seat.
    changes: list[Estimate]  # The changes are from the first combination.


def pooled_shares(
    combinations: Sequence[tuple[str, ...]], shares: Matrix, covariance: Matrix, games: int
) -> list[Pooled]:
    """Pool the combinations' win shares.

    `shares` is indexed by combination and seat. `covariance` is that of a seat's win in one game, between
    combinations.
    """
    count, seats = shares.shape
    trust = games / (games + _GAMES_PER_COMBINATION * count)
    unrelated = np.eye(count) * (seats - 1) / seats**2
    noise = (trust * covariance + (1 - trust) * unrelated) / games
    cards = sorted({card for combination in combinations for card in combination})
    design = np.array([[1, *(card in combination for card in cards)] for combination in combinations], float)
    several = np.diag([float(len(combination) > 1) for combination in combinations])
    fits = [_fit(shares, noise, design, size**2 * several) for size in _INTERACTIONS]
    likelihoods, means, covariances = (np.array(column) for column in zip(*fits, strict=True))
    weights = softmax(likelihoods + np.log(_INTERACTIONS))  # The prior on the size is flat.
    # The wins of a seat that wins about half its games vary more than those of a seat that seldom wins.
    variance_ratio = (shares.mean(axis=0) * (1 - shares.mean(axis=0)) + 1 / games) * seats**2 / (seats - 1)
    variance_ratio = np.maximum(variance_ratio / variance_ratio.mean(), 1 if trust < 1 / 2 else 0)

    def estimates(contrast: Matrix) -> list[Estimate]:
        values = contrast @ means
        mean = weights @ values
        variances = (
            weights @ (contrast @ covariances @ contrast) * variance_ratio + weights @ (values - mean) ** 2
        )
        return [
            Estimate.normal(float(value), math.sqrt(max(0.0, variance)), "share_change")
            for value, variance in zip(mean, variances, strict=True)
        ]

    own = np.eye(count)
    return [
        Pooled([_as_share(estimate) for estimate in estimates(row)], estimates(row - own[0])) for row in own
    ]


def _fit(shares: Matrix, noise: Matrix, design: Matrix, interactions: Matrix) -> tuple[float, Matrix, Matrix]:
    """The restricted log-likelihood, the best linear predictions, and the covariance of their errors."""
    precision = np.linalg.inv(noise + interactions)
    information = design.T @ precision @ design
    residual = precision - precision @ design @ np.linalg.inv(information) @ design.T @ precision
    volume = np.linalg.slogdet(information)[1] - np.linalg.slogdet(precision)[1]
    free = shares.shape[1] - 1  # The seats' shares add up to 1.
    likelihood = -free * (volume + np.trace(shares.T @ residual @ shares) / shares.shape[1]) / 2
    return float(likelihood), shares - noise @ residual @ shares, noise - noise @ residual @ noise


def _as_share(found: Estimate) -> Estimate:
    value, low, high = (min(1.0, max(0.0, number)) for number in (found.value, found.low, found.high))
    return Estimate(value, low, high, "share")
