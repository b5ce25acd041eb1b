"""Rhino Hero: its rules, strategies and reports, tied together."""

import numpy as np

from balance.games.handicap import Amounts, Handicap
from balance.games.spec import Costs, GameSpec
from balance_sim.rhino_hero.pack.validation import hands
from balance_sim.rhino_hero.ruleset import RULESET
from balance_sim.ruleset import Setup
from balance_strategies.rhino_hero.roster import ROSTER

_SECONDS_A_GAME = 2e-6


def _extra_cards(setup: Setup) -> list[Amounts]:
    """The deal as it is; one more for each number of early seats; and two more for seat 1 with that."""
    dealt, spare = hands(setup), len(setup.pack.deck("roofs")) - setup.players * hands(setup)[0]
    ones = [tuple(int(seat < early) for seat in range(setup.players)) for early in range(setup.players)]
    rules = [*ones, *((2, *each[1:]) for each in ones[1:])]
    return list(
        dict.fromkeys(
            [tuple(each - dealt[0] for each in dealt), *(each for each in rules if sum(each) <= spare)]
        )
    )


_CARDS = Handicap(
    key="hand",
    noun="starting hands",
    form="{}",
    searched="The early seats may get one more roof each, and seat 1 two, where the deck allows.",
    amounts=hands,
    change=lambda amounts: {"hand": list(amounts)},
    first_tries=_extra_cards,
    candidates=lambda setup: np.array(_extra_cards(setup)),
)

SPEC = GameSpec(
    RULESET,
    ROSTER,
    Costs(
        chunk_games=25_000,
        bytes_a_seat={"games": 3, "seats": 6, "turns": 7},
        decisions_a_seat=4,
        tuning_games=12_000_000,
        games_factor=10,
        seconds_a_game=lambda _: _SECONDS_A_GAME,
    ),
    handicap=_CARDS,
    measures_at="balance_reports.measure.rhino_hero.figures:MEASURES",
    report_at="balance_reports.studies.rhino_hero.game:REPORT",
)
