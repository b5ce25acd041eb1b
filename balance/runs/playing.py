"""Plays the games that a run's folder lacks, and stores their rows or their sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import reduce
from itertools import islice

from balance.base.progress import Progress
from balance.runs.engine.executor import Executor
from balance.runs.engine.jobs import Found, PlayChunk, PlayChunks, Reduction, SumGames
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import Batch, Key, tasks_of
from balance_reports.evidence.adding import Reduced, added, unpacked

# Plays batches that keep no rows. Each task's sums are stored, so that it can be resumed or extended.


def summed_in(
    folder: RunFolder,
    batches: Mapping[Key, Batch],
    reduction: Reduction[Key, Found],
    executor: Executor,
    progress: Progress,
) -> Reduced[Found]:
    """The tasks are added in their order, so the result does not depend on who played them."""
    jobs = [SumGames(task, tuple(batches), reduction) for task in tasks_of(list(batches.values()))]
    with progress.playing():
        packed = _stored_or_played(folder, jobs, executor, progress)
        total = reduce(added, (unpacked(reduction.kind, each) for each in packed))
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


# Plays the chunks that a run's folder lacks, and stores their rows.

_JOBS_PER_THREAD = 16  # at least, so that all end together


def play_into(folder: RunFolder, chunks: Sequence[PlayChunk], executor: Executor, progress: Progress) -> None:
    size = max(1, min(executor.chunks_per_job, len(chunks) // executor.threads // _JOBS_PER_THREAD))
    unplayed = _unplayed(folder, chunks, progress)
    jobs = map(PlayChunks, iter(lambda: tuple(islice(unplayed, size)), ()))
    with progress.playing(), closing(executor.in_order(jobs)) as done:
        for group, results in done:
            for job, tables in zip(group.jobs, results, strict=True):
                folder.write_chunk(job.chunk, tables)
                progress.played(job.chunk.games, job.chunk.seconds)


def _unplayed(folder: RunFolder, chunks: Iterable[PlayChunk], progress: Progress) -> Iterator[PlayChunk]:
    for job in chunks:
        if folder.holds(job.chunk):
            progress.found(job.chunk.games, job.chunk.seconds)
        else:
            yield job
