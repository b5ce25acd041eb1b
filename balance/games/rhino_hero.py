"""Rhino Hero: its rules, strategies and reports, tied together."""

from balance.games import Game
from balance_sim.rhino_hero.ruleset import RULESET
from balance_strategies.rhino_hero.roster import ROSTER

_SECONDS_A_GAME = 2e-6

GAME = Game(
    RULESET,
    ROSTER,
    chunk_games=25_000,
    decisions_a_seat=4,
    tuning_games=20_000_000,
    seconds_a_game=lambda _: _SECONDS_A_GAME,
    reports_module="balance_reports.rhino_hero",
)
