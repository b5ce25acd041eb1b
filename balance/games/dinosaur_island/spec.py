"""Dinosaur Island: its rules, strategies and reports, tied together."""

import numpy as np
from numpy.typing import NDArray

from balance.games.handicap import Amounts, Handicap
from balance.games.spec import Costs, GameSpec
from balance_sim.dinosaur_island.pack.schema import LENGTHS
from balance_sim.dinosaur_island.pack.validation import SOLO, objective_choice
from balance_sim.dinosaur_island.rules.limits import MAX_AMOUNT
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.ruleset import Setup
from balance_strategies.dinosaur_island.roster import ROSTER

_STEPS = (2, 4, 7, 12, 30)  # dollars a seat
_MOST_LESS, _MOST_EXTRA, _ODD_ONE = 15, 60, 10
_SECONDS_A_SEAT = {"short": 40e-6, "medium": 55e-6, "long": 76e-6, SOLO: 100e-6}


def _seconds_a_game(setup: Setup) -> float:
    return setup.players * _SECONDS_A_SEAT[objective_choice(setup)[0]]


def _steps(setup: Setup) -> list[Amounts]:
    """Even steps, and then the same for all later seats or for the last alone, which tell the seats apart."""
    later = setup.players - 1
    even = [tuple(seat * min(step, _MOST_EXTRA // later) for seat in range(later + 1)) for step in _STEPS]
    return list(dict.fromkeys([*even, (0, *[_ODD_ONE] * later), (*[0] * later, _ODD_ONE)]))


def _every_rule(setup: Setup) -> NDArray[np.int64]:
    first = setup.pack.settings.start_money[0]
    extras = range(-min(first, _MOST_LESS), min(_MOST_EXTRA, MAX_AMOUNT - first) + 1)
    grid = np.meshgrid([0], *[extras] * (setup.players - 1))
    return np.stack([each.ravel() for each in grid], axis=1)


_MONEY = Handicap(
    key="start_money",
    noun="start money",
    form="${}",
    searched=f"Seat 1 keeps its money; a later seat may get from ${_MOST_LESS} less to ${_MOST_EXTRA} more.",
    amounts=lambda setup: setup.pack.settings.by_seat("start_money", setup.players),
    change=lambda amounts: {"changes": [f"start_money={[min(each, MAX_AMOUNT) for each in amounts]}"]},
    first_tries=_steps,
    candidates=_every_rule,
    gift=4,
)

SPEC = GameSpec(
    RULESET,
    ROSTER,
    Costs(
        chunk_games=2_500,
        bytes_a_seat={"games": 13, "seats": 56, "rounds": 17, "claims": 5},
        decisions_a_seat=90,
        tuning_games=1_400_000,
        seconds_a_game=_seconds_a_game,
    ),
    variants={"objectives": LENGTHS},
    handicap=_MONEY,
    kinds={"lab_board": "lab_upgrade"},
    measures_at="balance_reports.measure.dinosaur_island.figures:MEASURES",
    report_at="balance_reports.studies.dinosaur_island.game:REPORT",
)
