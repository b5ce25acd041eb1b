"""Trains a game's networks, apart from each other, in rounds of lessons.

A network plays mostly against itself. So that it does not come to rely on its own habits, that of a user's
game also sits alone among its earlier selves, among the strategies of its file, and among random players.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from balance.runs.engine.executor import Executor
from balance.runs.engine.lessons import Lesson
from balance.scenarios.scenario import Scenario
from balance_strategies.core.restriction import Restriction
from balance_strategies.kit.roster import OwnRoster
from balance_strategies.network.files import networks_file, read_network, read_networks, values_moves
from balance_strategies.network.layers import Network
from balance_strategies.roster import Strategy
from balance_strategies.training.averaging import averaged
from balance_strategies.training.recipe import RECIPE, Recipe

NETWORKS = 4  # This many are trained apart, so that a finding that rests on one's habits shows as doubt.
_EARLIER_SELVES = 6  # A network spars with no more of them, spread over its training.
# Replicas learn less from a game than one network does, so a training has this many rounds for each of them.
_ROUNDS_PER_REPLICA = 8
_LEAGUE_SPARRING = 0.6  # With rivals who have beaten them, the networks spar in this share of their games.

Networks = tuple[Network, ...]


def networks_in(scenario: Scenario, player: Strategy) -> Networks:
    """A player's networks, if it has any that self-play can go on from."""
    game, content = scenario.game, player.network_file
    if content and game.roster.observer:
        return (read_network(content, game.name, game.roster.observer),)
    return read_networks(content, game.name) if content and not values_moves(content) else ()


def plays_for_stakes(scenario: Scenario, networks: Networks) -> bool:
    """Whether the networks seek the most from their rivals, and not the win."""
    return scenario.players > 1 and bool(networks) and networks[0].traits.get("win_weight") == 0


def seconds_to_train_on(scenario: Scenario, games: int) -> float:
    """Roughly how long that many games of training take on one core."""
    return games * scenario.costs.seconds_per_game(scenario.setup) * scenario.costs.training_factor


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
    league: tuple[
        Strategy, ...
    ] = ()  # These have beaten the networks, and are their chief sparring partners.
    restriction: Restriction | None = None  # The networks play under this, and their rivals do not.
    # Given a lesson's round and seed, this returns the scenarios that it plays in place of `scenario`.
    variants: Callable[[int, int], Sequence[Scenario]] | None = None

    @property
    def _networks(self) -> int:
        return len(self.start) or self.count

    @property
    def total_seconds(self) -> float:
        return self.seconds * self._networks

    @property
    def games_played(self) -> int:
        """About how many games all the networks play, if those are as long as games of random moves."""
        return round(self.total_seconds / seconds_to_train_on(self.scenario, 1))

    @cached_property
    def decisions(self) -> int:
        """How many decisions each network learns from."""
        games = self.seconds / seconds_to_train_on(self.scenario, 1)
        return round(games * self.scenario.costs.decisions_per_seat * self.scenario.players)

    @property
    def replicas(self) -> int:
        """A long training plays each lesson on this many seeds at once, and averages the weights."""
        lessons = self.seconds / self.recipe.lesson_seconds
        return max(self.recipe.least_replicas, math.isqrt(int(lessons / _ROUNDS_PER_REPLICA)))

    @property
    def rounds(self) -> int:
        return max(1, round(self.seconds / self.recipe.lesson_seconds / self.replicas))

    def _replicas_in(self, step: int) -> int:
        """Networks that begin from different random weights cannot be averaged."""
        return self.replicas if step or self.start else 1

    def in_steps(self, steps: int, least_batch: int) -> "SelfPlay":
        """The same training, with smaller batches if it is too short for that many steps."""
        most, recipe = max(least_batch, self.decisions // (steps * self.replicas)), self.recipe
        return replace(
            self, recipe=replace(recipe, batch=min(recipe.batch, most), survey=min(recipe.survey, most))
        )

    def player(self, networks: Sequence[Network], about: str = "") -> Strategy:
        """`learned`, with those networks."""
        return self.scenario.game.roster.for_self_play().with_network(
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
            for step in range(len(done), self.rounds):
                networks, replicas = [], self._replicas_in(step)
                for _, (network, games) in executor.in_order(self._lessons(history)):
                    networks.append(network)
                    on_lesson(games, self.seconds / self.rounds / replicas)
                firsts = range(0, len(networks), replicas)
                history.append(tuple(averaged(networks[first : first + replicas]) for first in firsts))
                yield history[-1]

    def _lessons(self, history: Sequence[Networks]) -> Iterator[Lesson]:
        step, first = len(history), self.recipe.adapting_from if self.start else 0
        span = [first + (1 - first) * done / self.rounds for done in (step, step + 1)]
        stages = [self.start, *history] if self.start else list(history)
        sparring = 1 if self.rival else _LEAGUE_SPARRING if self.league else self.recipe.sparring
        decisions = self.decisions // (self.rounds * self.replicas)
        for number in range(self._networks):
            selves = [stage[number] for stage in stages]
            network, rivals = selves[-1] if selves else None, self._rivals(selves)
            seeds = np.random.SeedSequence([self.seed, number, step]).generate_state(self._replicas_in(step))
            for seed in map(int, seeds):
                lesson = Lesson(
                    self.scenario, network, seed, decisions, (span[0], span[1]), rivals, sparring, self.recipe
                )
                variants = self.variants(step, seed) if self.variants else ()
                yield replace(lesson, restriction=self.restriction, variants=variants)

    def _rivals(self, selves: Sequence[Network]) -> list[list[Strategy]]:
        if self.rival:
            return [[self.rival]]
        if not self.scenario.contest.has_rivals(self.scenario.players):
            return []
        # A shipped network has had its sparring. At a table of stakes, weak players lose so much that a
        # network would learn to prey on them.
        if not self.scenario.game.source or plays_for_stakes(self.scenario, tuple(selves)):
            return [list(self.league)] if self.league else []
        stride = -(-len(selves) // _EARLIER_SELVES) or 1
        groups = [
            [self.scenario.strategy("random")],
            [self.scenario.strategy(name) for name in cast(OwnRoster, self.scenario.game.roster).rules],
            [self.player([network]) for network in selves[::-stride]],
        ]
        usual = [group for group in groups if group]
        # The groups take turns, so the league has every other turn.
        return [turn for group in usual for turn in (list(self.league), group) if turn]
