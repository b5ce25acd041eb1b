"""Optimises a strategy's weights with CMA-ES, against rivals that include its own earlier results."""

import json
import math
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.engine.games import Engine, OnCompile
from balance.runs.engine.jobs import Checksum
from balance.runs.run import Run
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.matches import places_in
from balance_sim.core.errors import require, unknown
from balance_strategies.core.weights import meanings
from balance_strategies.roster import Strategy

Floats = NDArray[np.float64]
# Given a generation's number and its candidates, this returns their fitnesses.
Evaluate = Callable[[int, Sequence["Candidate"]], list[float]]

POPULATION = 32
_GENERATIONS = 200  # There are fewer generations if the games do not allow this many.
_MIN_GAMES = 12  # A candidate plays at least this many games in a generation.
# These are the step sizes at the start and the end, as fractions of each weight's range.
_STEPS = (0.07, 0.035)
_LEARNING_RATE = 0.6  # This is below 1, so that the luck of one generation moves the weights less.
_AVERAGED = 0.25  # The result is the mean over this last share of the generations.
_JOINS_POOL_EVERY = 10  # The result joins the pool of rivals every so many generations.
_POOL_MEMORY = 3
_OWN_KIND = 0.6  # This share of the rivals is drawn from the earlier results.
_DIGITS = 4


@dataclass(frozen=True)
class Tuning:
    scenario: Scenario  # The scenario's seats are the first rivals.
    start: Strategy
    games: int
    seed: int
    keep: Collection[str] = ()  # These weights are left alone.

    @cached_property
    def names(self) -> list[str]:
        """The weights that are tuned."""
        guide, alone = meanings(self.scenario.game.roster.weights), self.scenario.players == 1
        free = [name for name, meaning in guide.items() if meaning.tuned and (alone or not meaning.solo)]
        return [name for name in free if name not in self.keep]

    @property
    def seconds(self) -> float:
        """Roughly how long it takes on one core."""
        return self.games * self.scenario.seconds_per_game

    @property
    def _places(self) -> int:
        """A candidate takes this many places in turn: each seat, each side, or the whole table of a co-op."""
        return len(places_in(self.scenario.contest, self.scenario.players))

    @property
    def games_per_generation(self) -> int:
        seatings = POPULATION * self._places
        return seatings * max(1, self.games // (self.generations * seatings))

    @property
    def games_played(self) -> int:
        return self.games_per_generation * self.generations

    @property
    def generations(self) -> int:
        return max(1, min(_GENERATIONS, self.games // (POPULATION * max(_MIN_GAMES, self._places))))

    @property
    def warm_up(self) -> list[Batch]:
        """Batches that, between them, compile all that the tuning needs."""
        return [
            Batch("", table, self.seed, 1) for table in (self.scenario, self.scenario.seated([self.start]))
        ]

    def run(self, evaluate: Evaluate) -> Iterator[Strategy]:
        """Yield the result as it stands after each generation."""
        random = np.random.default_rng(self.seed)
        optimiser = _optimiser(self._position(self.start), random)
        games = self.games_per_generation // (POPULATION * self._places)
        means: list[Floats] = []
        earlier: list[Strategy] = []
        for number in range(self.generations):
            optimiser.sigma = float(np.interp(number, [0, self.generations], _STEPS))
            positions = optimiser.ask()
            rivals = [self._rivals(earlier, random) for _ in range(self._places)]
            first_game = (number * games + 1) * self._places
            candidates = [
                Candidate(self.strategy(position), self.seed, first_game, games, self.scenario, rivals)
                for position in positions
            ]
            optimiser.tell(positions, [-fitness for fitness in evaluate(number, candidates)])
            means.append(optimiser.mean.copy())
            result = self.strategy(np.mean(means[-math.ceil(_AVERAGED * len(means)) :], axis=0))
            if (number + 1) % _JOINS_POOL_EVERY == 0:
                earlier = [*earlier[1 - _POOL_MEMORY :], result]
            yield result

    def _rivals(self, earlier: Sequence[Strategy], random: np.random.Generator) -> list[Strategy]:
        return [
            earlier[int(random.integers(len(earlier)))] if earlier and random.random() < _OWN_KIND else given
            for given in self.scenario.seats
        ]

    @cached_property
    def _ranges(self) -> Floats:
        guide = meanings(self.scenario.game.roster.weights)
        return np.array([(guide[name].low, guide[name].high) for name in self.names]).T

    def _position(self, strategy: Strategy) -> Floats:
        low, high = self._ranges
        return np.asarray((np.array([strategy.weights[name] for name in self.names]) - low) / (high - low))

    def strategy(self, position: Floats) -> Strategy:
        """The strategy at a position.

        One outside the ranges is reflected back in, so that no weight drifts off.
        """
        low, high = self._ranges
        values = low + (high - low) * (1 - np.abs(np.abs(position) % 2 - 1))
        return self.start.with_weights(
            {name: float(f"{value:.{_DIGITS}g}") for name, value in zip(self.names, values, strict=True)}
        )


def valid_tuning(scenario: Scenario, start: Strategy, games: int, seed: int, keep: list[str]) -> Tuning:
    scenario.game.roster.require_tunable(start)
    for name in keep:
        if name not in start.weights:
            raise unknown("weight to keep", name, start.weights)
    tuning = Tuning(scenario, start, games, seed, keep)
    require(len(tuning.names) > 1, "--keep must leave at least two weights to tune.")
    return tuning


@dataclass(frozen=True)
class Candidate:
    """The job of evaluating one set of weights.

    All candidates of a generation meet the same rivals and luck.
    """

    strategy: Strategy
    seed: int
    first_game: int
    games: int  # The candidate plays this many games in each place.
    # Stored fitnesses are found by the text of the fields above.
    scenario: Scenario = field(repr=False)
    # There is a table for each place that the candidate takes.
    rivals: Sequence[Sequence[Strategy]] = field(repr=False)

    def __call__(self, on_compile: OnCompile) -> float:
        total, places = 0.0, places_in(self.scenario.contest, self.scenario.players)
        for number, (place, rivals) in enumerate(zip(places, self.rivals, strict=True)):
            seats = [self.strategy if seat in place else rival for seat, rival in enumerate(rivals)]
            engine = Engine(self.scenario.seated(seats), on_compile)
            results = engine.play(self.seed, self.first_game + number * self.games, self.games)
            total += float(results["rewards"][:, place[0]].mean())  # Partners have the same reward.
        return total


def _optimiser(start: Floats, random: np.random.Generator) -> Any:
    with warnings.catch_warnings(action="ignore"):  # cma complains if it has no screen to plot on.
        import cma  # slow to import

    def mirrored(count: int, size: int) -> Floats:
        """Draw each step together with its opposite, which cancels much of the noise."""
        steps = random.standard_normal((math.ceil(count / 2), size))
        return np.concatenate([steps, -steps])[:count]

    # With results this noisy, the step size and the correlations would adapt to luck alone.
    options = {"popsize": POPULATION, "CMA_diagonal": True, "AdaptSigma": False, "CMA_cmean": _LEARNING_RATE}
    options |= {"CMA_on": 0.2, "CMA_mirrors": 0, "seed": math.nan, "verbose": -9}
    return cma.CMAEvolutionStrategy(start, _STEPS[0], {**options, "randn": mirrored})


def tune_in(run: Run, tuning: Tuning) -> list[Strategy]:
    """Tune within a run, and return the result after each generation.

    A stopped run is retraced from stored fitnesses.
    """
    number = run.next_number("tuning")
    work = tuning.games_per_generation, tuning.seconds / tuning.generations

    def evaluate(generation: int, candidates: Sequence[Candidate]) -> list[float]:
        purpose = f"{tuning.scenario.text} {candidates}"
        address = (number, generation), purpose
        if kept := run.folder.generations.read(*address):
            fitnesses: list[float] = json.loads(kept)
            run.progress.found(*work)
            return fitnesses
        fitnesses = run.executor.results(candidates)
        run.folder.generations.write(*address, json.dumps(fitnesses).encode())
        run.progress.played(*work)
        return fitnesses

    run.executor.results(map(Checksum, tuning.warm_up))
    with run.progress.playing():
        return list(tuning.run(evaluate))
