"""What a network of a user's game learns to seek, and how its values turn back into chances of winning."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.kit.reading.winning import Winning
from balance_strategies.network.observer import Observer, shares_of

# A network's reward is the win, mixed with this share of a search's reward. For wins alone, a player who is
# far ahead would dawdle.
_LEAD_SHARE = 0.3
# These are a search's usual rewards for a loss and for a win: close ones among rivals, and any in a co-op.
_AMONG_RIVALS, _IN_A_CO_OP = (0.25, 0.75), (0.37, 1.0)
_MIN_CHANCE = 0.005


def with_rewards(observer: Observer, winning: Winning, solo_score: Callable[[], float]) -> Observer:
    """`solo_score` gives the rough size of a solo game's score."""
    names_winners = "has_won" in winning.functions
    lost, won = _IN_A_CO_OP if winning.is_cooperative else _AMONG_RIVALS
    loss_reward, win_reward = _mixed(0, lost), _mixed(1, won) - _mixed(0, lost)

    def rewards(results: NDArray[Any], players: int) -> NDArray[Any]:
        if players == 1 and not names_winners:
            return np.asarray(results["scores"] / solo_score())
        return np.asarray(_mixed(results["seats"]["win_share"], results["rewards"]))

    def win_chances(values: NDArray[Any], rounds_left: float) -> NDArray[Any]:
        chances = (values - loss_reward) / win_reward
        if names_winners or winning.has_sides:  # Partners' chances do not add up to 1.
            return np.asarray(chances.clip(_MIN_CHANCE, 1 - _MIN_CHANCE))
        return shares_of(chances, rounds_left)

    return replace(observer, rewards=rewards, win_chances=win_chances, win_reward=win_reward)


def _mixed(win: Any, reward: Any) -> Any:
    return win + _LEAD_SHARE * (reward - win)
