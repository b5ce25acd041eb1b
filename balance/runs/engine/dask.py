"""An executor on a Dask cluster. Jobs carry all that they need, so no disk is shared."""

import inspect
import pickle
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from balance.base.threads import in_background
from balance.runs.engine import worker
from balance.runs.engine.executor import Executor, Job
from balance.runs.engine.fingerprint import engine_build
from balance_sim.core.errors import InputError, require, shortened

_CONNECTING, _CLOSING = 4, 1  # seconds
_FIRST_WORKER, _NO_WORKER = 5, 60  # seconds to wait for one: at the start, and once all are lost
_SILENT = 30  # seconds for which a scheduler may not answer
_LOOK_EVERY = 1.0
# Python's own `eval` is sent by name. A function of ours would go as bytecode, which crashes another Python.
_CALL = "(exec(source, names := {}), names[function](*arguments))[1]"


class DaskExecutor(Executor):
    chunks_per_job = 16  # about 10 MB of rows, beside which the cost of handing out a job is small

    def __init__(self, address: str) -> None:
        self._address, self._client = address, _connect(address)
        self._needs, self._source = (worker.python_version(), engine_build()), inspect.getsource(worker)
        try:
            self.threads: int = self._while_alive(self._count_threads)
        except BaseException:
            self.close()
            raise

    def _on_worker(self, function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        given = {
            "source": self._source,
            "function": function.__name__,
            "arguments": (*self._needs, *arguments),
        }
        return partial(eval, _CALL, given)

    def _count_threads(self) -> int:
        """Refuse any worker that would play other games, and count the threads."""
        try:
            self._client.wait_for_workers(1, _FIRST_WORKER)
        except TimeoutError:
            raise InputError(
                f"The cluster has no worker. Start one with: dask worker {self._address}"
            ) from None
        lacks = self._client.run(self._on_worker(worker.lack))
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        refusals = [
            _refusal(about["name"], lacks[each]) for each, about in workers.items() if lacks.get(each)
        ]
        require(not refusals, "\n".join(sorted(refusals)))
        return max(1, sum(int(about["nthreads"]) for about in workers.values()))

    def _submit(self, job: Job[Any]) -> Any:
        try:
            # As bytes, so that the scheduler has nothing of ours to load.
            attempt = self._on_worker(worker.attempt, pickle.dumps(job))
            return self._client.submit(attempt, key=f"balance-{uuid4().hex}")
        except Exception as error:  # a closed client raises a bare one
            if self._client.status == "running":
                raise
            raise self._lost("the scheduler is gone") from error

    def _result(self, future: Any) -> Any:
        """Dask gives a lost worker's jobs to the others by itself."""
        name, lacking, result = self._while_alive(future.result)
        if lacking:  # a worker that joined later
            raise ConnectionError(_refusal(name, lacking))
        return result

    def _while_alive(self, call: Callable[[], Any]) -> Any:
        """A call has no time limit, since a result may take long to play or to fetch. The cluster has."""
        from distributed import KilledWorker

        answer, ping = in_background(call)[0], None
        heard = worker_seen = time.monotonic()
        while not wait([answer], _LOOK_EVERY).done:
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
        except Exception as error:  # Dask's own are of many kinds
            if self._client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise self._lost("the scheduler is gone") from error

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


def _refusal(name: str, lacking: str) -> str:
    return f"The worker '{name}' {lacking}. Install the same there."
