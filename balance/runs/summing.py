"""Plays batches that keep no rows. Each task's sums are stored, so that it can be resumed or extended."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import reduce
from typing import TYPE_CHECKING, Any

from balance.base.progress import Progress
from balance.engine.executor import Executor
from balance.engine.jobs import Found, Reduction, SumGames
from balance.runs.same_play import cannot_go_on
from balance.scenarios.batch import Batch, Key, tasks_of
from balance.store.folder import RunFolder
from balance_reports import measure

if TYPE_CHECKING:
    from balance_reports.measure.adding import Reduced


def summed_in(
    folder: RunFolder,
    batches: Mapping[Key, Batch],
    reduction: Reduction[Key, Found],
    executor: Executor,
    progress: Progress,
) -> Reduced[Found]:
    """The tasks are added in their order, so the result does not depend on who played them."""
    jobs = [SumGames(task, tuple(batches), reduction) for task in tasks_of(list(batches.values()))]
    if folder.read_sums(jobs[0].task):
        _require_same_sums(folder, jobs[0], executor)
    with progress.playing():
        packed = _stored_or_played(folder, jobs, executor, progress)
        total = reduce(
            measure.adding.added, (measure.adding.unpacked(reduction.kind, each) for each in packed)
        )
    for batch in batches.values():
        folder.note_played(batch.name, batch.games, batch.chunk_games)
    return total


def _stored_or_played(
    folder: RunFolder, jobs: list[SumGames], executor: Executor, progress: Progress
) -> Iterator[bytes]:
    unplayed = {job.task.index: job for job in jobs if not folder.read_sums(job.task)}
    with closing(executor.in_order(unplayed.values())) as done:
        for task in (job.task for job in jobs):
            work = task.games * len(task.batches), task.seconds
            if task.index in unplayed:
                content = next(done)[1]
                folder.write_sums(task, content)
                progress.played(*work)
            else:
                content = folder.read_sums(task)
                progress.found(*work)
            yield content


def _require_same_sums(folder: RunFolder, job: SumGames, executor: Executor) -> None:
    def dump(content: bytes) -> Any:
        return measure.adding.unpacked(job.reduction.kind, content).model_dump()

    (again,) = executor.results([job])
    if not measure.adding.agrees(dump(again), dump(folder.read_sums(job.task))):
        raise cannot_go_on(folder)
