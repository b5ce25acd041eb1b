"""How the values of a network of format 1 turn back into chances of winning."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.kit.reading.winning import Winning
from balance_strategies.network.observer import Observer, shares_of

# Such a network's reward was the win, mixed with this share of a search's reward.
_LEAD_SHARE = 0.3
# These are a search's usual rewards for a loss and for a win: close ones among rivals, and any in a co-op.
_AMONG_RIVALS, _IN_A_CO_OP = (0.25, 0.75), (0.37, 1.0)
_MIN_CHANCE = 0.005


def with_win_chances(observer: Observer, winning: Winning) -> Observer:
    lost, won = _IN_A_CO_OP if winning.is_cooperative else _AMONG_RIVALS
    loss_reward, win_reward = _mixed(0, lost), _mixed(1, won) - _mixed(0, lost)

    def win_chances(values: NDArray[Any], rounds_left: float) -> NDArray[Any]:
        chances = (values - loss_reward) / win_reward
        if "has_won" in winning.functions or winning.has_sides:  # Partners' chances do not add up to 1.
            return np.asarray(chances.clip(_MIN_CHANCE, 1 - _MIN_CHANCE))
        return shares_of(chances, rounds_left)

    return replace(observer, win_chances=win_chances, win_reward=win_reward)


def _mixed(win: float, reward: float) -> float:
    return win + _LEAD_SHARE * (reward - win)
