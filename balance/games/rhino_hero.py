"""Rhino Hero: its rules, strategies and reports, tied together."""

from balance.games import Game
from balance_sim.rhino_hero.ruleset import RULESET
from balance_strategies.rhino_hero.roster import ROSTER

_SECONDS_A_GAME = 1.5e-6

GAME = Game(RULESET, ROSTER, 25_000, 4, lambda _: _SECONDS_A_GAME, "balance_reports.rhino_hero")
