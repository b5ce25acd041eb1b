"""Plays the chunks that a run's folder lacks, and stores their rows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice

from balance.base.progress import Progress
from balance.engine.executor import Executor
from balance.engine.jobs import PlayChunk, PlayChunks
from balance.store.folder import RunFolder

_JOBS_A_THREAD = 16  # at least, so that all end together


def play_into(folder: RunFolder, chunks: Sequence[PlayChunk], executor: Executor, progress: Progress) -> None:
    size = max(1, min(executor.chunks_a_job, len(chunks) // executor.threads // _JOBS_A_THREAD))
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
