"""An executor on a Dask cluster. Jobs carry all that they need, so no disk is shared."""

import pickle
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from typing import Any
from uuid import uuid4

from balance.base.threads import in_background
from balance.runs.engine import worker
from balance.runs.engine.executor import Executor, Job
from balance_sim.core.errors import InputError, require, shortened

_CONNECTING, _CLOSING = 4, 1  # These timeouts are in seconds.
# A worker is awaited for this many seconds at the start, and once all are lost.
_FIRST_WORKER, _NO_WORKER = 5, 60
_SILENT = 30  # A scheduler that is silent for this many seconds counts as lost.
_POLL_SECONDS = 1.0


class DaskExecutor(Executor):
    def __init__(self, address: str) -> None:
        self._address, self._client = address, _connect(address)
        self._needed = worker.installation()
        try:
            self.threads: int = self._while_alive(self._count_threads)
        except BaseException:
            self.close()
            raise

    def _count_threads(self) -> int:
        """Refuse any worker that would play other games, and count the threads."""
        try:
            self._client.wait_for_workers(1, _FIRST_WORKER)
        except TimeoutError:
            raise InputError(
                f"The cluster has no worker. Start one with: dask worker {self._address}"
            ) from None
        try:
            self._client.run_on_scheduler(worker.installation)
        except ImportError:  # Dask's scheduler loads each job's function too.
            raise InputError(self._refusal("The scheduler", None)) from None
        found = self._client.run(worker.installation, on_error="return")
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        refusals = [
            self._refusal(f"The worker '{about['name']}'", found[address])
            for address, about in workers.items()
            if found.get(address, self._needed) != self._needed
        ]
        require(not refusals, "\n".join(sorted(refusals)))
        return max(1, sum(int(about["nthreads"]) for about in workers.values()))

    def _submit(self, job: Job[Any]) -> Any:
        try:
            # The job goes as bytes, so that only a worker of the right build loads it.
            return self._client.submit(
                worker.attempt, self._needed, pickle.dumps(job), key=f"balance-{uuid4().hex}"
            )
        except Exception as error:  # A closed client raises a bare Exception.
            if self._client.status == "running":
                raise
            raise self._lost("the scheduler is gone") from error

    def _result(self, future: Any) -> Any:
        """Wait for a job's result. Dask gives a lost worker's jobs to the others by itself."""
        name, found, result = self._while_alive(future.result)
        if found != self._needed:  # This worker joined after the others were checked.
            raise ConnectionError(self._refusal(f"The worker '{name}'", found))
        return result

    def _while_alive(self, call: Callable[[], Any]) -> Any:
        """Wait for a call for as long as the cluster responds. A result may take long to play or to fetch."""
        from distributed import KilledWorker

        answer, ping = in_background(call)[0], None
        heard = worker_seen = time.monotonic()
        while not wait([answer], _POLL_SECONDS).done:
            if ping and ping.done() and not ping.exception():
                heard = time.monotonic()
                worker_seen = heard if ping.result() else worker_seen
            if not ping or ping.done():
                ping = in_background(self._client.nthreads)[0]
            if time.monotonic() - heard > _SILENT:
                raise self._lost(f"the scheduler has not answered for {_SILENT} s")
            if time.monotonic() - worker_seen > _NO_WORKER:
                raise self._lost(f"it has had no worker for {_NO_WORKER} s")
        try:
            return answer.result()
        except KilledWorker as error:
            raise self._lost("one job has brought down several workers in turn") from error
        except InputError:
            raise
        except Exception as error:  # Dask raises errors of many kinds.
            if self._client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise self._lost("the scheduler is gone") from error

    def _refusal(self, who: str, found: object) -> str:
        """Explain why a machine is refused.

        `found` is not text if our function could not even be loaded there.
        """
        has = found if isinstance(found, str) else "another version of balance, or none"
        return f"{who} has {has}, and this run needs {self._needed}. Install the same there."

    def _lost(self, cause: str) -> ConnectionError:
        return ConnectionError(f"The cluster at {self._address} stopped playing: {cause}.")

    def _cancel(self, futures: list[Any]) -> None:
        for future in futures:
            future.release()

    def close(self) -> None:
        with suppress(TimeoutError, OSError):
            self._client.close(_CLOSING)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise InputError("--cluster needs Dask. Install with the extra: pip install '.[cluster]'") from None
    example = "such as tcp://127.0.0.1:8786"
    require(
        address.rpartition(":")[2].isdecimal() and ":" in address,
        f"--cluster needs a scheduler's address with its port, {example}, not '{shortened(address)}'.",
    )
    try:
        # Dask's warning names libraries that play no part in a game. Our own check follows.
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, timeout=_CONNECTING, set_as_default=False)
    except (OSError, ValueError, OverflowError, TypeError, RuntimeError) as error:
        if address.startswith("tls://") and not isinstance(error.__cause__, TimeoutError):
            raise InputError(
                f"Cannot connect to {shortened(address)}: {shortened(str(error), 200).rstrip('.')}. "
                "TLS needs Dask's settings distributed.comm.tls.ca-file, client.cert and client.key."
            ) from None
        raise InputError(
            f"No Dask scheduler answers at {shortened(address)}. Start one with: dask scheduler"
        ) from None
