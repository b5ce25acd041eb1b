"""What a network of a user's game learns to seek: the win, and its lead, which is the less noisy."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.play import MAX_SEATS
from balance_sim.kit.reading.winning import Winning
from balance_strategies.network.layers import MAX_LEAD, Traits

_UNIT_RATE = 0.02
_CO_OP_UNITS = 3  # Good play lies many standard deviations of random play away, so a co-op's unit is larger.
_USUAL_SCORE, _LARGE_SCORE = 24, 500  # Scores that are fractions, or larger, are scaled to the first.
_TINY = 1e-6


def first_traits(results: NDArray[Any], players: int, winning: Winning) -> dict[str, float]:
    """Settle what to seek, and in which units, from games of random moves."""
    scores, leads = results["scores"][:, :players], results["leads"][:, :players]
    shown = results["progress"] if winning.is_cooperative else scores
    is_scaled = (shown != np.rint(shown)).any() or np.abs(shown).max() > _LARGE_SCORE
    is_solo = players == 1 and "has_won" not in winning.functions
    traits = dict.fromkeys(Traits.__annotations__, 0.0) | {
        "score_scale": 2.0 ** round(math.log2(_USUAL_SCORE / _size(shown))) if is_scaled else 1.0,
        "win_weight": float(not (is_solo or is_for_stakes(scores, winning))),
        "lead_unit": _size(leads),
        "sharpness": 1.0,
    }
    if winning.is_cooperative:
        traits |= {"usual_lead": float(leads.mean()), "lead_unit": _CO_OP_UNITS * _size(leads - leads.mean())}
    return traits | {"score_weight": is_solo / traits["lead_unit"]}


def is_for_stakes(scores: NDArray[Any], winning: Winning) -> bool:
    """Whether the scores are amounts that the seats win from each other, as in poker.

    A player who sought only to come out ahead would never cut a loss.
    """
    is_zero_sum = not winning.functions and bool((scores.sum(axis=1) == 0).all())
    return is_zero_sum and len(np.unique(np.abs(scores[scores != 0]))) > 1


def _size(numbers: NDArray[Any]) -> float:
    return math.sqrt(np.square(numbers).mean()) or 1.0


def write_rewards(
    rewards: NDArray[Any], results: NDArray[Any], players: int, traits: dict[str, float]
) -> None:
    """Fill a row of wins and leads for each game. Among rivals, the unit of a lead follows the play."""
    leads = results["leads"][:, :players]
    if (results["sides"][:, :players] != results["sides"][:, :1]).any():
        traits["lead_unit"] += _UNIT_RATE * (_size(leads) - traits["lead_unit"])
    leads = (leads - traits["usual_lead"]) / max(_TINY, traits["lead_unit"])
    leads = leads.clip(-MAX_LEAD, MAX_LEAD) if traits["win_weight"] else leads
    # Everyone loses a game that had to be cut off, so that nobody learns to stall.
    has_ended = ~results["is_cut_off"][:, None]
    rewards[: len(results), :players] = results["seats"]["win_share"][:, :players] * has_ended
    rewards[: len(results), MAX_SEATS : MAX_SEATS + players] = np.where(has_ended, leads, leads.min())
