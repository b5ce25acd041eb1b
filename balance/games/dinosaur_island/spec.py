"""Dinosaur Island: its rules, strategies and reports, tied together."""

from balance.games.dinosaur_island import levers
from balance.games.spec import Costs, GameSpec
from balance_sim.dinosaur_island.pack.schema import LENGTHS
from balance_sim.dinosaur_island.pack.validation import SOLO, objective_choice
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.ruleset import Setup
from balance_strategies.dinosaur_island.roster import ROSTER

_SECONDS_A_SEAT = {"short": 40e-6, "medium": 55e-6, "long": 76e-6, SOLO: 100e-6}


def _seconds_a_game(setup: Setup) -> float:
    return setup.players * _SECONDS_A_SEAT[objective_choice(setup)[0]]


def _usual_variables(goal: str, setup: Setup) -> list[str]:
    length = objective_choice(setup)[0]
    return [f"objectives.{length}.threshold"] if goal == "rounds" and length != SOLO else []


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
    handicaps=(levers.MONEY, levers.POINTS, levers.DNA),
    house_rules=levers.house_rules,
    usual_variables=_usual_variables,
    kinds={"lab_board": "lab_upgrade"},
    has_round_limit=True,
    measures_at="balance_reports.measure.dinosaur_island.figures:MEASURES",
    report_at="balance_reports.studies.dinosaur_island.game:REPORT",
)
