"""Plays the chunks that a run's folder lacks, and stores their rows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from balance.base.progress import Progress
from balance.engine.executor import Executor
from balance.engine.jobs import PlayChunk, PlayChunks
from balance.store.folder import RunFolder

_JOBS_A_THREAD = 16  # at least, so that all end together


def play_into(folder: RunFolder, chunks: Sequence[PlayChunk], executor: Executor, progress: Progress) -> None:
    in_all = sum(each.chunk.seconds for each in chunks)
    seconds = min(executor.job_seconds, in_all / executor.threads / _JOBS_A_THREAD)
    jobs = _grouped(_unplayed(folder, chunks, progress), seconds)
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


def _grouped(chunks: Iterable[PlayChunk], seconds: float) -> Iterator[PlayChunks]:
    group: list[PlayChunk] = []
    for job in chunks:
        group.append(job)
        if sum(each.chunk.seconds for each in group) >= seconds:
            yield PlayChunks(tuple(group))
            group = []
    if group:
        yield PlayChunks(tuple(group))
