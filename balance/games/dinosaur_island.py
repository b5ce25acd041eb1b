"""Dinosaur Island: its rules, strategies and reports, tied together."""

from balance.games import Game
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.ruleset import Setup
from balance_strategies.dinosaur_island.roster import ROSTER

_SECONDS_A_SEAT = {"short": 40e-6, "medium": 55e-6, "long": 72e-6}


def _seconds_a_game(setup: Setup) -> float:
    return setup.players * _SECONDS_A_SEAT[setup.options["objectives"]]


GAME = Game(
    RULESET,
    ROSTER,
    chunk_games=2_500,
    decisions_a_seat=90,
    tuning_games=1_400_000,
    seconds_a_game=_seconds_a_game,
    reports_module="balance_reports.dinosaur_island",
)
