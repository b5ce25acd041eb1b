"""Compiles every entry point into the cache. In one process, shared kernels are compiled only once."""

from pathlib import Path

from balance.engine.trials import TrialEngine
from balance.games.registry import GAMES
from balance.scenarios.options import ScenarioOptions

# All games of users share their entry points, so any one with pieces and a strategy compiles them.
for game in (*GAMES, Path(__file__).parents[1] / "examples/games/harbour/harbour.py"):
    scenario = ScenarioOptions(game).scenario()
    for kernel in scenario.game.roster.kernels:
        TrialEngine(
            scenario.seated([scenario.seats[0].model_copy(update={"kernel": kernel})]), (), lambda: None
        )
