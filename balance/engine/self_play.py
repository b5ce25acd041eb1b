"""The job of playing some games against oneself, and working out what to learn from them."""

from dataclasses import dataclass

from balance.engine.games import NO_TRACE, Engine, OnCompile
from balance.scenarios.scenario import Scenario
from balance_strategies.learning.examples import examples_from
from balance_strategies.learning.gradient import Gradient, gradient_of
from balance_strategies.learning.policy import surveys_from
from balance_strategies.network.weights import Matrices, seat_networks


@dataclass(frozen=True)
class SelfPlay:
    scenario: Scenario  # with `learned`, and no network, in each seat that learns
    player: Matrices  # quantized
    learner: Matrices  # whose gradient is wanted
    seed: int
    first_game: int
    games: int
    trace_decay: float

    def __call__(self, on_compile: OnCompile) -> Gradient:
        engine, observer = Engine(self.scenario, on_compile), self.scenario.game.roster.require_observer()
        scratch = engine.scratch()
        thinking = scratch.workspace["thinking"]
        seat_networks(thinking, [self.player] * self.scenario.players)
        log = thinking["log"]
        log["is_kept"] = True
        results, _ = engine.run(self.seed, self.first_game, self.games, NO_TRACE, scratch)
        rewards = observer.rewards(results, self.scenario.players)
        examples = examples_from(log, rewards, len(observer.input_names), self.trace_decay)
        return gradient_of(
            self.learner, examples, surveys_from(log, len(observer.move_input_names), observer.unit)
        )
