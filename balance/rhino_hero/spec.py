"""The `GameSpec` of Rhino Hero: its rules, strategies, costs, and the hands that `fairness` tries."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from balance.scenarios.game_spec import Amounts, Costs, GameSpec, Groups, Handicap, HouseRule
from balance_reports.rhino_hero.figures import MEASURES
from balance_reports.rhino_hero.game import REPORT
from balance_sim.rhino_hero.pack.schema import by_seat, hands, starts_by_lot
from balance_sim.rhino_hero.ruleset import RULESET
from balance_sim.ruleset import Setup
from balance_strategies.rhino_hero.roster import ROSTER

# For unequal players, about this many deals are tried, and a hand changes by at most this many roofs.
_MAX_DEALS, _MAX_HAND_CHANGE = 150, 6
# The whole deal, and each hand, keeps at least this fraction of its roofs. With tiny hands the seats are
# level only because nothing happens.
_MIN_DEAL, _MIN_HAND = 0.7, 0.5


def _for_early_seats(setup: Setup) -> list[Amounts]:
    """The present deal, and one more roof for any number of early seats, perhaps two for seat 1."""
    dealt, spare = hands(setup), len(setup.pack.deck("roofs")) - setup.players * hands(setup)[0]
    ones = [tuple(int(seat < early) for seat in range(setup.players)) for early in range(setup.players)]
    candidates = [*ones, *((2, *one[1:]) for one in ones[1:])]
    return list(
        dict.fromkeys(
            [
                tuple(hand - dealt[0] for hand in dealt),
                *(extras for extras in candidates if sum(extras) <= spare),
            ]
        )
    )


def _for_each_group(setup: Setup, groups: Groups) -> list[Amounts]:
    """The deals in which like players get like hands, which may grow or shrink."""
    dealt, roofs, firsts = hands(setup), len(setup.pack.deck("roofs")), sorted(set(groups))
    max_change = min(_MAX_HAND_CHANGE, max(1, int((_MAX_DEALS ** (1 / len(firsts)) - 1) / 2)))
    sizes = product(
        *(
            range(
                max(math.ceil(_MIN_HAND * dealt[seat]), dealt[seat] - max_change),
                dealt[seat] + max_change + 1,
            )
            for seat in firsts
        )
    )
    deals = [tuple(dealt), *(tuple(size[firsts.index(group)] for group in groups) for size in sizes)]
    deals = [deal for deal in dict.fromkeys(deals) if _MIN_DEAL * sum(dealt) <= sum(deal) <= roofs]
    return [tuple(hand - dealt[0] for hand in deal) for deal in deals]


def _extras_to_play(setup: Setup, groups: Groups) -> list[Amounts]:
    """The deals to play. A roof's worth depends on the other hands, so none can be predicted from a curve."""
    return _for_each_group(setup, groups) if any(groups) or starts_by_lot(setup) else _for_early_seats(setup)


def _clumsiness(setup: Setup) -> Sequence[float]:
    return by_seat(setup.pack.settings.clumsiness, setup.players, "clumsiness")


def house_rules(setup: Setup) -> list[HouseRule]:
    """A lot for who starts, but only for unequal players.

    Among like ones it would just hide seat 1's edge.
    """
    lot = HouseRule("order", ("start_player=lot",), "Draw lots for who starts.")
    return [lot] if len(set(_clumsiness(setup))) > 1 else []


HANDS = Handicap(
    lever="hand",
    key="hand",
    noun="starting hands",
    form="{}",
    searched="Among like players, the early seats may get one more roof each, and seat 1 two, where the deck "
    "allows. Unequal players may each get more or fewer, and like players get like hands.",
    amounts=hands,
    first_tries=_extras_to_play,
    candidates=lambda setup, groups: np.array(_extras_to_play(setup, groups)),
    traits=_clumsiness,
)


_SECONDS_PER_GAME = 2e-6

SPEC = GameSpec(
    RULESET,
    ROSTER,
    Costs(
        chunk_games=25_000,
        bytes_per_seat={"games": 3, "seats": 6, "turns": 7},
        decisions_per_seat=4,
        tuning_games=12_000_000,
        learned_factor=8,
        expert_factor=10,
        training_factor=100,
        games_factor=10,
        seconds_per_game=lambda _: _SECONDS_PER_GAME,
    ),
    handicaps=(HANDS,),
    house_rules=house_rules,
    measures=MEASURES,
    report=REPORT,
)
