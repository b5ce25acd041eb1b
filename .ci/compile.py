"""Compiles every entry point into the cache. In one process, shared kernels are compiled only once."""

from balance.engine.trials import TrialEngine
from balance.games.registry import GAMES
from balance.scenarios.options import ScenarioOptions

for game in GAMES:
    scenario = ScenarioOptions(game).scenario()
    for kernel in scenario.game.roster.kernels:
        TrialEngine(
            scenario.seated([scenario.seats[0].model_copy(update={"kernel": kernel})]), (), lambda: None
        )
