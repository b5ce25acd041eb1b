"""An executor on a Dask cluster. Jobs carry all that they need, so no disk is shared."""

import pickle
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from balance.engine.executor import Executor, Job
from balance.engine.fingerprint import engine_build
from balance_sim.errors import InputError, require, shortened

_CONNECTING, _CLOSING = 4, 1  # seconds
_FIRST_WORKER, _NO_WORKER = 5, 60  # seconds to wait for one: at the start, and once all are lost
_LOOK_EVERY = 1.0


class DaskExecutor(Executor):
    def __init__(self, address: str) -> None:
        self._address, self._client = address, _connect(address)
        self._attempt = _attempt(engine_build())
        try:
            self.threads = self._count_threads()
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
        refusals = self._client.run(self._attempt, None).values()
        require(not any(refusals), "\n".join(sorted(filter(None, refusals))))
        return max(1, int(sum(self._client.nthreads().values())))

    def _submit(self, job: Job[Any]) -> Any:
        try:
            # As bytes, so that the scheduler has nothing of ours to load.
            return self._client.submit(self._attempt, pickle.dumps(job), pure=False)
        except Exception as error:  # a closed client raises a bare one
            if self._client.status == "running":
                raise
            raise self._lost("the scheduler is gone") from error

    def _result(self, future: Any) -> Any:
        """Dask gives a lost worker's jobs to the others by itself."""
        from distributed import KilledWorker

        last_worker_seen = time.monotonic()
        while time.monotonic() - last_worker_seen < _NO_WORKER:
            try:
                with suppress(TimeoutError):
                    refusal, result = future.result(_LOOK_EVERY)
                    break
                if self._client.status == "running" and self._client.nthreads():
                    last_worker_seen = time.monotonic()
            except KilledWorker as error:
                raise self._lost("one job has brought down several workers in turn") from error
            except (CancelledError, OSError) as error:
                raise self._lost("the scheduler is gone") from error
        else:
            raise self._lost(f"it has had no worker for {_NO_WORKER} s")
        if refusal:  # by a worker that joined later
            raise ConnectionError(refusal)
        return result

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
    except (OSError, ValueError, OverflowError):
        raise InputError(
            f"No Dask scheduler answers at {shortened(address)}. Start one with: dask scheduler"
        ) from None


def _attempt(build: str) -> Callable[..., Any]:
    """What a worker runs. It is a closure, which travels whole, so a worker without us can still say so."""

    def attempt(job: bytes | None, dask_worker: Any = None) -> Any:
        """Why this worker is refused, if it is; and with a job, also the result."""
        from importlib import import_module

        try:
            own = f"build {import_module('balance.engine.fingerprint').engine_build()} of the engine"
        except ImportError:
            own = "no engine"
        name = (dask_worker or import_module("distributed").get_worker()).name
        refusal = f"The worker '{name}' has {own}, and this run needs build {build}. Install the same there."
        refusal = "" if build in own else refusal
        if job is None:
            return refusal
        return refusal, None if refusal else pickle.loads(job)(lambda: print("Compiling.", flush=True))

    return attempt
