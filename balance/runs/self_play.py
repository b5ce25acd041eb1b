"""Trains the players of a user's game: several networks, apart from each other, in rounds of lessons.

A network plays mostly against itself. So that it does not come to rely on its own habits, it also sits alone
among its earlier selves, among the strategies of the game's file, and among random players.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from balance.runs.engine.executor import Executor
from balance.runs.engine.lessons import Lesson
from balance.scenarios.scenario import Scenario
from balance_strategies.kit.roster import OwnRoster
from balance_strategies.network.files import networks_file
from balance_strategies.network.layers import Network
from balance_strategies.roster import Strategy
from balance_strategies.training.recipe import RECIPE, Recipe

NETWORKS = 4  # This many are trained apart, so that a finding that rests on one's habits shows as doubt.
_LESSON_SECONDS = 4.0
_EARLIER_SELVES = 6  # A network spars with no more of them, spread over its training.

Networks = tuple[Network, ...]


@dataclass(frozen=True)
class SelfPlay:
    """One training. Its size is counted in decisions, and so depends on no machine's speed or threads."""

    scenario: Scenario
    seconds: float  # Each network trains for about this long on one core.
    seed: int
    start: Networks = ()  # Without any, `count` networks start from random weights.
    count: int = NETWORKS
    # With a rival, the networks are challengers: they play only alone among its copies.
    rival: Strategy | None = None
    recipe: Recipe = RECIPE

    @property
    def _roster(self) -> OwnRoster:
        return cast(OwnRoster, self.scenario.game.roster)

    @cached_property
    def decisions(self) -> int:
        """How many decisions each network learns from."""
        costs = self.scenario.costs
        per_game = costs.seconds_per_game(self.scenario.setup) * costs.training_factor
        return round(self.seconds / per_game * costs.decisions_per_seat * self.scenario.players)

    @property
    def rounds(self) -> int:
        return max(1, round(self.seconds / _LESSON_SECONDS))

    def player(self, networks: Sequence[Network], about: str = "") -> Strategy:
        """`learned`, with those networks."""
        return self._roster.for_self_play().with_network(
            networks_file(self.scenario.game.name, networks, about)
        )

    def run(
        self, executor: Executor, on_lesson: Callable[[int, float], None], done: Sequence[Networks] = ()
    ) -> Iterator[Networks]:
        """Yield the networks after each round. `done` has those of the rounds that were played before.

        `on_lesson` is given the games and the seconds of each lesson.
        """
        history = list(done)
        # The jobs fill the cores already, and a matrix product's last bits depend on its threads.
        with threadpool_limits(1):
            for _ in range(len(done), self.rounds):
                networks = []
                for _, (network, games) in executor.in_order(self._lessons(history)):
                    networks.append(network)
                    on_lesson(games, self.seconds / self.rounds)
                history.append(tuple(networks))
                yield history[-1]

    def _lessons(self, history: Sequence[Networks]) -> Iterator[Lesson]:
        step, first = len(history), self.recipe.adapting_from if self.start else 0
        span = [first + (1 - first) * done / self.rounds for done in (step, step + 1)]
        stages = [self.start, *history] if self.start else list(history)
        for number in range(len(self.start) or self.count):
            selves = [stage[number] for stage in stages]
            seed = int(np.random.SeedSequence([self.seed, number, step]).generate_state(1)[0])
            lesson = Lesson(
                self.scenario,
                selves[-1] if selves else None,
                seed,
                self.decisions // self.rounds,
                (span[0], span[1]),
            )
            sparring = 1 if self.rival else self.recipe.sparring
            yield replace(lesson, rivals=self._rivals(selves), sparring=sparring, recipe=self.recipe)

    def _rivals(self, selves: Sequence[Network]) -> list[list[Strategy]]:
        if self.rival:
            return [[self.rival]]
        if not self.scenario.contest.has_rivals(self.scenario.players):
            return []
        stride = -(-len(selves) // _EARLIER_SELVES) or 1
        groups = [
            [self.scenario.strategy("random")] * self.recipe.randoms,
            [self.scenario.strategy(name) for name in self._roster.rules] * self.recipe.files,
            [self.player([network]) for network in selves[::-stride]] * self.recipe.selves,
        ]
        return [group for group in groups if group]
