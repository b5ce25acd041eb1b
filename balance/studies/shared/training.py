"""Trains a network by self-play, with checkpoints from which a stopped run continues.

Each step plays some games, and then takes one step of the optimiser.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce

from threadpoolctl import threadpool_limits

from balance.runs.engine.executor import Executor
from balance.runs.engine.games import NO_TRACE, Engine, OnCompile
from balance.runs.engine.jobs import Checksum
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.runs.store.networks import keep_network
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario
from balance_strategies.network.files import network_file, read_network
from balance_strategies.network.layers import Matrices, new_layers
from balance_strategies.roster import Strategy, seat_layers
from balance_strategies.training.gradient import Gradient, examples_from, gradient_of, policy_targets_from
from balance_strategies.training.learner import Learner, random_weights

_ADAPTING_RATE, _STARTING_RATE = 1.2e-3, 4e-3
_STARTING_TRACE_DECAYS = 0.85, 0.1
_DECISIONS_PER_JOB = 400, 2200  # These are the least and the most.
_MIN_JOBS = 4  # A step has at least this many jobs.
_MIN_STEPS, _MAX_STEPS = 400, 2000  # A training keeps within these limits as far as the size of a job allows.
_STAGES = 4
_STEPS_PER_CHECKPOINT = 100
_WARM_UP_STEPS = 20
_DECAYING_SHARE = 0.7  # The learning rate falls over this last share of the steps.
_LAST_RATE = 0.03  # The final learning rate is this share of the highest.


@dataclass(frozen=True)
class SelfPlay:
    """The job of playing some games against oneself, and computing the gradient from them."""

    scenario: Scenario  # Each seat that learns has `learned`, with no network.
    player: Matrices  # These quantized weights play the games.
    learner: Matrices  # The gradient is taken at these weights.
    seed: int
    first_game: int
    games: int
    trace_decay: float

    def __call__(self, on_compile: OnCompile) -> Gradient:
        engine, observer = Engine(self.scenario, on_compile), self.scenario.game.roster.require_observer()
        scratch = engine.scratch()
        search_context = scratch.workspace["search_context"]
        layers = new_layers(self.player)
        for seat in range(self.scenario.players):
            seat_layers(search_context["entrants"][seat], [layers])
        log = search_context["log"]
        log["is_kept"] = True
        results, _ = engine.run(self.seed, self.first_game, self.games, NO_TRACE, scratch)
        rewards = observer.rewards(results, self.scenario.players)
        examples = examples_from(log, rewards, len(observer.input_names), self.trace_decay)
        return gradient_of(
            self.learner, examples, policy_targets_from(log, len(observer.move_input_names), observer.unit)
        )


@dataclass(frozen=True)
class Schedule:
    """The sizes and rates of a training. None of them depends on the threads, so neither does the result."""

    steps: int
    jobs: int  # Each step has this many jobs.
    games_per_job: int
    rate: float  # This is the highest learning rate.
    seed: int
    # This is λ of TD(λ), at the first step and at the last. More reaches the early moves sooner, and less is
    # steadier.
    trace_decays: tuple[float, float] = (0.8, 0.8)

    @property
    def games_per_step(self) -> int:
        return self.jobs * self.games_per_job

    def trace_decay_at(self, step: int) -> float:
        first, last = self.trace_decays
        return first + (last - first) * step / self.steps

    def rate_at(self, step: int) -> float:
        left = min(1, (1 - step / self.steps) / _DECAYING_SHARE)
        return self.rate * min(1, (step + 1) / _WARM_UP_STEPS) * (_LAST_RATE + (1 - _LAST_RATE) * left)


@dataclass(frozen=True)
class Training:
    """Adapts a strategy's network to one scenario.

    If the strategy has none, it starts from random weights.
    """

    scenario: Scenario
    start: Strategy
    games: int  # This many were asked for, and `games_played` is how many the schedule holds.
    seed: int

    @cached_property
    def schedule(self) -> Schedule:
        """Size the steps: small enough for a short training to have many, or large to fill a cluster."""
        decisions = self.scenario.players * self.scenario.costs.decisions_per_seat
        least, most = (max(1, limit // decisions) for limit in _DECISIONS_PER_JOB)
        games_per_job = min(most, max(least, self.games // (_MIN_JOBS * _MIN_STEPS)))
        jobs = max(_MIN_JOBS, self.games // (games_per_job * _MAX_STEPS))
        steps = max(1, self.games // (jobs * games_per_job))
        if not self.start.network:
            return Schedule(steps, jobs, games_per_job, _STARTING_RATE, self.seed, _STARTING_TRACE_DECAYS)
        return Schedule(steps, jobs, games_per_job, _ADAPTING_RATE, self.seed)

    @property
    def games_played(self) -> int:
        return self.schedule.steps * self.schedule.games_per_step

    @property
    def seconds_per_game(self) -> float:
        costs = self.scenario.costs
        return costs.seconds_per_game(self.scenario.setup) * costs.training_factor

    @property
    def seconds(self) -> float:
        """Roughly how long it takes on one core."""
        return self.games_played * self.seconds_per_game

    @property
    def stages(self) -> list[int]:
        """The steps after which the network is kept and measured, ending with the last."""
        return sorted({max(1, self.schedule.steps * stage // _STAGES) for stage in range(1, _STAGES + 1)})

    @property
    def stops(self) -> list[int]:
        """The steps after which there is a checkpoint."""
        return sorted(
            {*self.stages, *range(_STEPS_PER_CHECKPOINT, self.schedule.steps, _STEPS_PER_CHECKPOINT)}
        )

    @cached_property
    def self_play(self) -> Scenario:
        return self.scenario.seated([self.scenario.game.roster.for_self_play()])

    def new_learner(self) -> Learner:
        game, observer = self.scenario.game, self.scenario.game.roster.require_observer()
        if not self.start.network:
            return Learner.starting_from(random_weights(observer, self.seed))
        return Learner.starting_from(read_network(self.start.network_file, game.name, observer))

    def network_file(self, learner: Learner) -> bytes:
        game, played = self.scenario.game, learner.steps * self.schedule.games_per_step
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
    """Train the learner up to `last_step`. `scenario_of` gives the scenario of each job, by its number.

    A step's games begin before the previous step is taken, so that no core waits for the optimiser.
    """

    def jobs_of(step: int) -> list[SelfPlay]:
        player, games = learner.average.quantized(), schedule.games_per_job
        decay = schedule.trace_decay_at(step)
        numbers = range(step * schedule.jobs, (step + 1) * schedule.jobs)
        return [
            SelfPlay(
                scenario_of(number), player, learner.weights, schedule.seed, 1 + number * games, games, decay
            )
            for number in numbers
        ]

    # The jobs fill the cores already, and a matrix product's last bits depend on how many threads share it.
    with threadpool_limits(1):
        for gradients in executor.in_waves(map(jobs_of, range(learner.steps, last_step))):
            learner.step(reduce(Gradient.plus, gradients), schedule.rate_at(learner.steps))
            on_step()


def train_in(run: Run, training: Training) -> dict[int, Strategy]:
    """Train within a run, from a checkpoint if there is one.

    Return the player at each stage, by the games played.
    """
    folder, executor, progress, number = run.folder, run.executor, run.progress, run.next_number("training")
    schedule, scenario = training.schedule, training.self_play
    purpose = f"{scenario.game.rules.version} {scenario.text} {training.start.network} {schedule}"
    keep_network(folder.path, training.start)
    stages = {step: folder.stages.read((number, step), purpose) for step in training.stages}
    learner = _latest(folder, number, training, stages, purpose)
    done = schedule.steps if learner is None else learner.steps
    progress.found(done * schedule.games_per_step, training.seconds * done / schedule.steps)
    if learner is not None:
        player = training.start.with_network(training.network_file(learner))
        executor.results([Checksum(Batch("", training.scenario.seated([player]), schedule.seed, 1))])
        work = schedule.games_per_step, training.seconds / schedule.steps
        with progress.playing():
            for stop in (step for step in training.stops if step > done):
                train_until(
                    learner, stop, schedule, lambda _: scenario, executor, lambda: progress.played(*work)
                )
                if stop in stages:
                    stages[stop] = content = training.network_file(learner)
                    folder.stages.write((number, stop), purpose, content)
                if stop < schedule.steps:
                    folder.checkpoints.write((number, stop), purpose, learner.checkpoint())
                folder.checkpoints.keep_only([(number, stop)])
    return {
        step * schedule.games_per_step: training.start.with_network(content or b"")
        for step, content in stages.items()
    }


def _latest(
    folder: RunFolder, number: int, training: Training, stages: dict[int, bytes | None], purpose: str
) -> Learner | None:
    """The learner to continue from, or None if every stage is stored.

    A checkpoint after a lost stage is useless.
    """
    missing = [step for step, content in stages.items() if not content]
    if not missing:
        return None
    for stop in reversed(training.stops):
        if stop < missing[0] and (content := folder.checkpoints.read((number, stop), purpose)):
            return Learner.from_checkpoint(content)
    return training.new_learner()
