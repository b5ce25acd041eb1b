"""Runs work on every core, with a bounded amount in flight, and hands back the results in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Done = TypeVar("Done")

_QUEUED_A_THREAD = 4


def in_order(work: Callable[[Job], Done], jobs: Iterable[Job], threads: int) -> Generator[Done, None, None]:
    """Kernels release the interpreter's lock, so threads are enough. Leaving early drops the queued jobs."""
    pool = ThreadPoolExecutor(threads, "balance")
    pending: deque[Future[Done]] = deque()
    try:
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) >= threads * _QUEUED_A_THREAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
