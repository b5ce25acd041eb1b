"""Trains a network for a run, with checkpoints from which a stopped run goes on."""

from balance.base.progress import Progress
from balance.engine.executor import Executor
from balance.engine.jobs import Checksum
from balance.experiments.training import Training, train_until
from balance.scenarios.batch import Batch
from balance.store.folder import RunFolder
from balance_strategies.learning.learner import Learner
from balance_strategies.roster import Strategy


def train_in(
    folder: RunFolder, number: int, training: Training, executor: Executor, progress: Progress
) -> dict[int, Strategy]:
    """The player as it stood at each stage, by the games played. `number` tells a run's trainings apart."""
    schedule, scenario = training.schedule, training.self_play
    purpose = f"{scenario.game.rules.version} {scenario.address} {training.start.network} {schedule}"
    folder.keep_network(training.start)
    stages = {step: folder.stages.read((number, step), purpose) for step in training.stages}
    learner = _latest(folder, number, training, stages, purpose)
    done = schedule.steps if learner is None else learner.steps
    progress.found(done * schedule.games_a_step, training.seconds * done / schedule.steps)
    if learner is not None:
        player = training.start.with_network(training.network_file(learner))
        executor.results([Checksum(Batch("", training.scenario.seated([player]), schedule.seed, 1))])
        work = schedule.games_a_step, training.seconds / schedule.steps
        with progress.playing():
            for stop in (each for each in training.stops if each > done):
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
        step * schedule.games_a_step: training.start.with_network(content or b"")
        for step, content in stages.items()
    }


def _latest(
    folder: RunFolder, number: int, training: Training, stages: dict[int, bytes | None], purpose: str
) -> Learner | None:
    """Where to go on from; None if every stage is stored. A checkpoint after a lost stage is of no use."""
    missing = [step for step, content in stages.items() if not content]
    if not missing:
        return None
    for stop in reversed(training.stops):
        if stop < missing[0] and (content := folder.checkpoints.read((number, stop), purpose)):
            return Learner.from_checkpoint(content)
    return training.new_learner()
