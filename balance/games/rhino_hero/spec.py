"""Rhino Hero: its rules, strategies and reports, tied together."""

from balance.games.rhino_hero.handicap import HANDS, house_rules
from balance.games.spec import Costs, GameSpec
from balance_sim.rhino_hero.ruleset import RULESET
from balance_strategies.rhino_hero.roster import ROSTER

_SECONDS_A_GAME = 2e-6

SPEC = GameSpec(
    RULESET,
    ROSTER,
    Costs(
        chunk_games=25_000,
        bytes_a_seat={"games": 3, "seats": 6, "turns": 7},
        decisions_a_seat=4,
        tuning_games=12_000_000,
        learned_factor=8,
        expert_factor=10,
        training_factor=100,
        games_factor=10,
        seconds_a_game=lambda _: _SECONDS_A_GAME,
    ),
    handicaps=(HANDS,),
    house_rules=house_rules,
    measures_at="balance_reports.measure.rhino_hero.figures:MEASURES",
    report_at="balance_reports.studies.rhino_hero.game:REPORT",
)
