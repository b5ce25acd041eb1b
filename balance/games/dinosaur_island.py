"""Dinosaur Island: its rules, strategies and reports, tied together."""

from balance.games import Game
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.ruleset import Setup
from balance_strategies.dinosaur_island.roster import ROSTER

_SECONDS_A_SEAT = {"short": 50e-6, "medium": 70e-6, "long": 90e-6}


def _seconds_a_game(setup: Setup) -> float:
    return setup.players * _SECONDS_A_SEAT[setup.options["objectives"]]


GAME = Game(RULESET, ROSTER, 2_500, 90, _seconds_a_game, "balance_reports.dinosaur_island")
