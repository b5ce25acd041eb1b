"""Executors, which do a run's jobs on this machine's cores or on a cluster's."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from balance.runs.engine.games import OnCompile

Done = TypeVar("Done")
Job = Callable[[OnCompile], Done]  # A job can be pickled, and touches no file.

_QUEUED_PER_THREAD = 4
_POLL_SECONDS = 0.2  # Waits are this short because on Windows, Ctrl-C does not interrupt one.


class Executor(ABC):
    threads: int

    def in_order(self, jobs: Iterable[Job[Done]]) -> Generator[tuple[Any, Done], None, None]:
        """Yield each job with its result. Few jobs are in flight at once, and leaving early cancels those."""
        pending: deque[tuple[Job[Done], Any]] = deque()
        try:
            for job in jobs:
                pending.append((job, self._submit(job)))
                if len(pending) >= self.threads * _QUEUED_PER_THREAD:
                    yield self._next(pending)
            while pending:
                yield self._next(pending)
        finally:
            self._cancel([future for _, future in pending])

    def results(self, jobs: Iterable[Job[Done]]) -> list[Done]:
        return [result for _, result in self.in_order(jobs)]

    def _next(self, pending: deque[tuple[Job[Done], Any]]) -> tuple[Job[Done], Done]:
        result = self._result(pending[0][1])
        return pending.popleft()[0], result

    @abstractmethod
    def _submit(self, job: Job[Any]) -> Any: ...

    @abstractmethod
    def _result(self, future: Any) -> Any: ...

    @abstractmethod
    def _cancel(self, futures: list[Any]) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Shut down, without waiting for a job that has begun."""


class ThreadExecutor(Executor):
    """Runs jobs on threads, which is enough because kernels release the interpreter's lock.

    The threads compile too. The main thread only waits, so it hears Ctrl-C whatever a strategy is doing.
    """

    def __init__(self, threads: int, on_compile: OnCompile) -> None:
        self.threads, self._on_compile = threads, on_compile
        self._pool = ThreadPoolExecutor(threads, "balance")

    def _submit(self, job: Job[Done]) -> Future[Done]:
        return self._pool.submit(job, self._on_compile)

    def _result(self, future: Future[Done]) -> Done:
        while not future.done():
            wait([future], _POLL_SECONDS)
        return future.result()

    def _cancel(self, futures: list[Future[Any]]) -> None:
        for future in futures:
            future.cancel()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
