"""Compiles every entry point of the games named into the cache."""

import sys

from balance.runs.engine.trials import TrialEngine
from balance.scenarios.options import ScenarioOptions

for game in sys.argv[1:]:
    scenario = ScenarioOptions(game).scenario()
    for kernel in scenario.game.roster.kernels:
        TrialEngine(
            scenario.seated([scenario.seats[0].model_copy(update={"kernel": kernel})]), (), lambda: None
        )
