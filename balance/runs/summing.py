"""Plays a batch that keeps no rows. Each task's sums are stored, so that it can be resumed or extended."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from balance.base.progress import Progress
from balance.engine.executor import Executor
from balance.engine.jobs import SumGames
from balance.runs.same_play import cannot_go_on
from balance.scenarios.batch import Batch, Chunk
from balance.store.folder import RunFolder
from balance_reports import measure

if TYPE_CHECKING:
    from balance_reports.measure.sums import Sums


def summed_in(folder: RunFolder, batch: Batch, executor: Executor, progress: Progress) -> Sums:
    """The tasks are added in their order, so the result does not depend on who played them."""
    tasks, total = list(batch.tasks()), measure.sums.Sums()
    unplayed = {task.index: SumGames(task) for task in tasks if not folder.read_sums(task)}
    if tasks[0].index not in unplayed:
        _require_same_sums(folder, tasks[0], executor)
    with progress.playing(), closing(executor.in_order(unplayed.values())) as done:
        for task in tasks:
            if task.index in unplayed:
                content = next(done)[1]
                folder.write_sums(task, content)
                progress.played(task.games, task.seconds)
            else:
                content = folder.read_sums(task)
                progress.found(task.games, task.seconds)
            total += measure.sums.Sums.unpacked(content)
    folder.note_played(batch.name, batch.games, batch.scenario.chunk_games)
    return total


def _require_same_sums(folder: RunFolder, task: Chunk, executor: Executor) -> None:
    (again,) = executor.results([SumGames(task)])
    now, then = map(measure.sums.Sums.unpacked, (again, folder.read_sums(task)))
    if now.tallies != then.tallies:
        raise cannot_go_on(folder)
