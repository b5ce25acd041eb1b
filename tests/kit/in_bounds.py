"""Trains, searches and reviews a few games, in a process that has compiled code check its indexes."""

from balance.runs.engine.games import Engine
from tests.kit.games import CONNECT_FOUR, table
from tests.kit.test_learner import COUNCIL, OH_HELL
from tests.kit.training import expert_of, trained
from tests.watching import watch

if __name__ == "__main__":
    for game in (COUNCIL, CONNECT_FOUR, OH_HELL):
        scenario = table(game, "random")
        learned = trained(scenario, 6000)
        Engine(scenario.seated([expert_of(learned, 100)])).play(1, 1, 20)
        ((_, watched),) = watch(scenario.seated([learned]), 1)
        print(round(sum(watched.steps[0].chances), 6))
