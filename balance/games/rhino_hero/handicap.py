"""The starting hands that `fairness` tries."""

from itertools import product

import numpy as np

from balance.games.handicap import Amounts, Handicap
from balance_sim.rhino_hero.pack.validation import hands, starts_by_lot
from balance_sim.ruleset import Setup

# Roofs added and taken in all, under a lot. These keep the deals to about two hundred at most.
_REACH, _REACH_AT_A_LARGE_TABLE = 4, 3
_SMALL_TABLE = 3  # players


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


def _for_anyone(setup: Setup) -> list[Amounts]:
    """Under a lot no seat is early, so any hand may grow or shrink."""
    dealt, roofs = hands(setup), len(setup.pack.deck("roofs"))
    reach = _REACH if setup.players <= _SMALL_TABLE else _REACH_AT_A_LARGE_TABLE
    deals = product(*(range(max(1, hand - reach), hand + reach + 1) for hand in dealt))
    return [
        tuple(hand - dealt[0] for hand in deal)
        for deal in deals
        if sum(deal) <= roofs and sum(abs(new - old) for new, old in zip(deal, dealt, strict=True)) <= reach
    ]


def _rules(setup: Setup) -> list[Amounts]:
    """All are played: a roof's worth depends on the other hands, so no fitted curve would do."""
    return _for_anyone(setup) if starts_by_lot(setup) else _for_early_seats(setup)


HANDS = Handicap(
    key="hand",
    noun="starting hands",
    form="{}",
    searched="The early seats may get one more roof each, and seat 1 two, where the deck allows. "
    "If the start is by lot, anyone may instead get a few more or fewer.",
    amounts=hands,
    change=lambda amounts: {"hand": list(amounts)},
    first_tries=_rules,
    candidates=lambda setup: np.array(_rules(setup)),
)
