"""Draws a command's charts in a process pool, which imports Matplotlib while the games are played."""

from __future__ import annotations

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from balance_reports.page.charts import Chart
    from balance_reports.page.drawing import Drawing

_MAX_PROCESSES = 3
_pool: ContextVar[ProcessPoolExecutor | None] = ContextVar("drawing_pool", default=None)


@contextmanager
def drawing_pool(cores: int) -> Iterator[None]:
    """Run a pool that draws charts.

    Enter this before any thread starts, since on Linux the workers are forked.
    """
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = None
    with suppress(OSError, NotImplementedError):  # Without a pool, this process draws.
        # One core is left to this process, which writes the replays meanwhile.
        pool = ProcessPoolExecutor(max(1, min(_MAX_PROCESSES, cores - 1)), context, _start_worker)
        pool.submit(int)  # The first job starts the workers.
        _pool.set(pool)
    try:
        yield
    finally:
        if _pool.get():  # No report was made, and a refused command must not wait for Matplotlib to load.
            for worker in multiprocessing.active_children():
                worker.kill()
        _pool.set(None)
        if pool:
            pool.shutdown(cancel_futures=True)


def begin_drawing(charts: Mapping[str, Chart]) -> Callable[[], dict[str, Drawing]]:
    """Start on the charts, and return a function that waits for the drawings."""
    import cloudpickle  # slow to import

    pool, futures = _pool.get(), {}
    _pool.set(None)
    if pool:
        with suppress(BrokenExecutor):
            # A chart holds a closure, which the pool's own pickler cannot send.
            futures = {
                name: pool.submit(_draw_pickled, cloudpickle.dumps(charts[name]), name) for name in charts
            }

    def drawings() -> dict[str, Drawing]:
        with suppress(BrokenExecutor):
            if futures:
                return {name: future.result() for name, future in futures.items()}
        return {name: _draw(chart, name) for name, chart in charts.items()}

    return drawings


def _draw(chart: Chart, name: str) -> Drawing:
    from balance_reports.page import drawing  # slow to import

    return drawing.draw(chart, name, "svg")


def _draw_pickled(chart: bytes, name: str) -> Drawing:
    return _draw(pickle.loads(chart), name)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process handles Ctrl-C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    logging.disable()  # Matplotlib complains if there is no home folder, but works without one.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # OpenBLAS's idle threads would spin.
    gc.disable()
    from balance_reports.page.charts import Chart  # slow to import

    _draw(Chart(lambda axes: None), "warm-up")


def _exit_with_parent() -> None:
    """End this worker when its parent ends, since a pool's workers would outlive a command that is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
