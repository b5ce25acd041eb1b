"""Training a network: steps of self-play, each followed by one step of the optimiser."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce

from threadpoolctl import threadpool_limits

from balance.engine.executor import Executor
from balance.engine.self_play import SelfPlay
from balance.scenarios.scenario import Scenario
from balance_strategies.learning.gradient import Gradient
from balance_strategies.learning.learner import Learner, random_weights
from balance_strategies.network.files import network_file, read_network
from balance_strategies.roster import Strategy

_ADAPTING_RATE, _STARTING_RATE = 1.2e-3, 4e-3
_STARTING_TRACE_DECAYS = 0.85, 0.1
_DECISIONS_A_JOB = 400, 2200  # the least and the most
_FEWEST_JOBS = 4  # in a step
_FEWEST_STEPS, _MOST_STEPS = 400, 2000  # as far as the size of a job allows
_STAGES = 4
_STEPS_A_CHECKPOINT = 100
_WARM_UP_STEPS = 20
_DECAYING_SHARE = 0.7  # of the steps, at the end, over which the rate falls
_LAST_RATE = 0.03  # as a share of the highest


@dataclass(frozen=True)
class Schedule:
    """None of it depends on the threads, so neither does the result."""

    steps: int
    jobs: int  # in a step
    games_a_job: int
    rate: float  # the highest
    seed: int
    # λ, at the first step and at the last. More reaches the early moves sooner, and less is steadier.
    trace_decays: tuple[float, float] = (0.8, 0.8)

    @property
    def games_a_step(self) -> int:
        return self.jobs * self.games_a_job

    def trace_decay_at(self, step: int) -> float:
        first, last = self.trace_decays
        return first + (last - first) * step / self.steps

    def rate_at(self, step: int) -> float:
        left = min(1, (1 - step / self.steps) / _DECAYING_SHARE)
        return self.rate * min(1, (step + 1) / _WARM_UP_STEPS) * (_LAST_RATE + (1 - _LAST_RATE) * left)


@dataclass(frozen=True)
class Training:
    """Adapts a strategy's network to one scenario. With none, it starts from random weights."""

    scenario: Scenario
    start: Strategy
    games: int  # that were asked for
    seed: int

    @cached_property
    def schedule(self) -> Schedule:
        """A short training has small steps, so as to have enough. A long one's can fill a cluster."""
        decisions = self.scenario.players * self.scenario.costs.decisions_a_seat
        least, most = (max(1, each // decisions) for each in _DECISIONS_A_JOB)
        games_a_job = min(most, max(least, self.games // (_FEWEST_JOBS * _FEWEST_STEPS)))
        jobs = max(_FEWEST_JOBS, self.games // (games_a_job * _MOST_STEPS))
        steps = max(1, self.games // (jobs * games_a_job))
        if not self.start.network:
            return Schedule(steps, jobs, games_a_job, _STARTING_RATE, self.seed, _STARTING_TRACE_DECAYS)
        return Schedule(steps, jobs, games_a_job, _ADAPTING_RATE, self.seed)

    @property
    def games_played(self) -> int:
        return self.schedule.steps * self.schedule.games_a_step

    @property
    def seconds_a_game(self) -> float:
        costs = self.scenario.costs
        return costs.seconds_a_game(self.scenario.setup) * costs.training_factor

    @property
    def seconds(self) -> float:
        """Roughly how long it takes on one core."""
        return self.games_played * self.seconds_a_game

    @property
    def stages(self) -> list[int]:
        """The steps after which the network is kept and measured, ending with the last."""
        return sorted({max(1, self.schedule.steps * stage // _STAGES) for stage in range(1, _STAGES + 1)})

    @property
    def stops(self) -> list[int]:
        """The steps after which there is a checkpoint."""
        return sorted({*self.stages, *range(_STEPS_A_CHECKPOINT, self.schedule.steps, _STEPS_A_CHECKPOINT)})

    @cached_property
    def self_play(self) -> Scenario:
        return self.scenario.seated([self.scenario.game.roster.for_self_play()])

    def new_learner(self) -> Learner:
        game, observer = self.scenario.game, self.scenario.game.roster.require_observer()
        if not self.start.network:
            return Learner.starting_from(random_weights(observer, self.seed))
        return Learner.starting_from(read_network(self.start.network_file, game.name, observer))

    def network_file(self, learner: Learner) -> bytes:
        game, played = self.scenario.game, learner.steps * self.schedule.games_a_step
        about = f"{self.start.name}, trained on {played:,} games with {self.scenario.describe()}"
        return network_file(game.name, game.roster.require_observer(), learner.average.quantized(), about)


def train_until(
    learner: Learner,
    last_step: int,
    schedule: Schedule,
    scenario_of: Callable[[int], Scenario],
    executor: Executor,
    on_step: Callable[[], None] = lambda: None,
) -> None:
    """`scenario_of` gives each job's, by its number.

    A step's games begin before the step before it is taken, so that no core waits for the optimiser.
    """

    def jobs_of(step: int) -> list[SelfPlay]:
        player, games = learner.average.quantized(), schedule.games_a_job
        decay = schedule.trace_decay_at(step)
        numbers = range(step * schedule.jobs, (step + 1) * schedule.jobs)
        return [
            SelfPlay(
                scenario_of(each), player, learner.weights, schedule.seed, 1 + each * games, games, decay
            )
            for each in numbers
        ]

    # The jobs fill the cores already, and a product's last bits depend on how many threads share it.
    with threadpool_limits(1):
        for gradients in executor.in_waves(map(jobs_of, range(learner.steps, last_step))):
            learner.step(reduce(Gradient.plus, gradients), schedule.rate_at(learner.steps))
            on_step()
