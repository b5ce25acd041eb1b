"""The amounts that `fairness` tries, for a setting of a user's game that has one for each seat."""

import numpy as np
from numpy.typing import NDArray

from balance.games.handicap import Groups, Handicap, rising, rules_up_to
from balance_sim.own_game.packing import for_each_seat
from balance_sim.own_game.wording import spaced
from balance_sim.ruleset import Setup

_LEAST_REACH, _MOST_REACH = 12, 30
_FIRST_STEPS = (1, 2, 5, -1, -3)


def handicap_of(key: str) -> Handicap:
    def amounts(setup: Setup) -> list[int]:
        return for_each_seat(getattr(setup.pack.settings, key), setup.players)

    def reach(setup: Setup) -> int:
        return min(_MOST_REACH, max(_LEAST_REACH, amounts(setup)[0]))

    def candidates(setup: Setup, _: Groups) -> NDArray[np.int64]:
        now = amounts(setup)
        return np.array([tuple(each - now[0] for each in now), *rules_up_to(setup.players, reach(setup))])

    return Handicap(
        lever=key,
        key=key,
        noun=spaced(key),
        form="{}",
        searched=f"One seat keeps seat 1's amount, and any other may get up to {_LEAST_REACH} more, or "
        f"as much again, up to {_MOST_REACH}.",
        amounts=amounts,
        first_tries=lambda setup, _: [
            *dict.fromkeys(rising(setup.players, step, reach(setup)) for step in _FIRST_STEPS)
        ],
        candidates=candidates,
        step=2,
        gift=1,
    )
