"""The starting hands that `fairness` tries."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from balance.games.handicap import Amounts, Handicap
from balance_sim.rhino_hero.pack.validation import hands, starts_by_lot
from balance_sim.ruleset import Setup

_REACH = 3  # roofs more or fewer for a person, under a lot


def _for_early_seats(setup: Setup) -> list[Amounts]:
    """The deal as it is; one more for each number of early seats; and two more for seat 1 with that."""
    dealt, spare = hands(setup), len(setup.pack.deck("roofs")) - setup.players * hands(setup)[0]
    ones = [tuple(int(seat < early) for seat in range(setup.players)) for early in range(setup.players)]
    rules = [*ones, *((2, *each[1:]) for each in ones[1:])]
    return list(
        dict.fromkeys(
            [tuple(each - dealt[0] for each in dealt), *(each for each in rules if sum(each) <= spare)]
        )
    )


def _for_anyone(setup: Setup, most_moved: int) -> list[Amounts]:
    """Under a lot no seat is early, so any hand may grow or shrink, by `most_moved` roofs in all."""
    dealt, roofs = hands(setup), len(setup.pack.deck("roofs"))
    deals = product(*(range(max(1, hand - _REACH), hand + _REACH + 1) for hand in dealt))
    return [
        tuple(hand - dealt[0] for hand in deal)
        for deal in deals
        if sum(deal) <= roofs
        and sum(abs(new - old) for new, old in zip(deal, dealt, strict=True)) <= most_moved
    ]


def _first_tries(setup: Setup) -> list[Amounts]:
    return _for_anyone(setup, 1) if starts_by_lot(setup) else _for_early_seats(setup)


def _candidates(setup: Setup) -> NDArray[np.int64]:
    return np.array(
        _for_anyone(setup, _REACH * setup.players) if starts_by_lot(setup) else _for_early_seats(setup)
    )


HANDS = Handicap(
    key="hand",
    noun="starting hands",
    form="{}",
    searched="The early seats may get one more roof each, and seat 1 two, where the deck allows. "
    f"If the start is by lot, anyone may instead get up to {_REACH} more or fewer.",
    amounts=hands,
    change=lambda amounts: {"hand": list(amounts)},
    first_tries=_first_tries,
    candidates=_candidates,
    is_burden=True,
)
