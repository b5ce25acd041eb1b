"""The amounts that `fairness` tries, for a setting of a user's game that has one for each seat."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from balance.games.handicap import Amounts, Handicap
from balance_sim.own_game.packing import for_each_seat
from balance_sim.own_game.wording import spaced
from balance_sim.ruleset import Setup

_LEAST_REACH, _MOST_REACH = 12, 30
_MOST_CANDIDATES = 200_000
_FIRST_STEPS = (1, 2, 5, -1, -3)  # for each later seat; below 0, for each earlier one
_PARTS = 4  # of a step, in a rule that rises evenly


def handicap_of(key: str) -> Handicap:
    def amounts(setup: Setup) -> list[int]:
        return for_each_seat(getattr(setup.pack.settings, key), setup.players)

    def reach(setup: Setup) -> int:
        return min(_MOST_REACH, max(_LEAST_REACH, amounts(setup)[0]))

    def candidates(setup: Setup) -> NDArray[np.int64]:
        now = amounts(setup)
        return np.array([tuple(each - now[0] for each in now), *_rules(setup.players, reach(setup))])

    return Handicap(
        key=key,
        noun=spaced(key),
        form="{}",
        searched=f"One seat keeps seat 1's amount, and any other may get up to {_LEAST_REACH} more, or "
        f"as much again, up to {_MOST_REACH}.",
        amounts=amounts,
        change=lambda wanted: {"changes": [f"{key}={list(wanted)}"]},
        first_tries=lambda setup: [
            *dict.fromkeys(_rising(setup.players, step, reach(setup)) for step in _FIRST_STEPS)
        ],
        candidates=candidates,
        gift=1,
    )


def _rising(players: int, step: float, reach: int) -> Amounts:
    rule = tuple(min(reach, int(abs(step) * seat)) for seat in range(players))
    return rule if step > 0 else rule[::-1]


def _rules(players: int, reach: int) -> list[Amounts]:
    """Every one; or at a large table, those that rise or fall evenly."""
    if (reach + 1) ** players <= _MOST_CANDIDATES:
        return [rule for rule in product(range(reach + 1), repeat=players) if 0 in rule]
    steps = range(-_PARTS * reach, _PARTS * reach + 1)
    return list(dict.fromkeys(_rising(players, step / _PARTS, reach) for step in steps))
