"""Draws a command's charts in a second process, which imports Matplotlib while the first plays."""

from __future__ import annotations

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from balance_reports.page.charts import Chart
    from balance_reports.page.drawing import Drawing

_MAX_PROCESSES = 4
_NICENESS = 5  # so that the replays, which cannot be shared out, have a core to themselves
_waiting: list[subprocess.Popen[bytes]] = []


@contextmanager
def second_process() -> Iterator[None]:
    """It draws the charts of the next report. If it cannot, they are drawn here."""
    process = None
    with suppress(OSError):
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # its idle threads would spin
        )
        _waiting.append(process)
    try:
        yield
    finally:
        _waiting.clear()
        if process:
            process.kill()


def begin_drawing(charts: Mapping[str, Chart]) -> Callable[[], dict[str, Drawing]]:
    """Returns what waits for the drawings."""
    if not _waiting:
        return lambda: _drawn(charts)
    import cloudpickle  # slow to import

    process, pool = _waiting.pop(), ThreadPoolExecutor(1)
    answer = pool.submit(process.communicate, cloudpickle.dumps(charts))
    pool.shutdown(wait=False)

    def drawings() -> dict[str, Drawing]:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return dict(pickle.loads(answer.result()[0]))
        return _drawn(charts)

    return drawings


def _drawn(charts: Mapping[str, Chart]) -> dict[str, Drawing]:
    from balance_reports.page import drawing  # slow to import

    return {name: drawing.draw(chart, name, "svg") for name, chart in charts.items()}


def _drawn_in_parallel(charts: Mapping[str, Chart]) -> dict[str, Drawing]:
    """Copies of this process draw a share each. Only Linux can safely copy one that has loaded NumPy."""
    processes = min(_MAX_PROCESSES, len(os.sched_getaffinity(0))) if sys.platform == "linux" else 1
    own, *others = (dict(list(charts.items())[first::processes]) for first in range(processes))
    pipes = [_drawn_in_a_copy(share) for share in others if share]
    drawn = _drawn(own)
    for pipe in pipes:
        drawn |= pickle.load(pipe)
    for _ in pipes:
        os.wait()
    return {name: drawn[name] for name in charts}


def _drawn_in_a_copy(charts: Mapping[str, Chart]) -> BinaryIO:
    reading, writing = os.pipe()
    if os.fork() == 0:
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(_drawn(charts), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    return os.fdopen(reading, "rb")


def _serve() -> None:
    from balance_reports.page.charts import Chart  # slow to import

    gc.disable()
    _drawn({"warm-up": Chart(lambda axes: None)})
    charts = pickle.loads(sys.stdin.buffer.read())
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    sys.stdout.buffer.write(pickle.dumps(_drawn_in_parallel(charts)))
    sys.stdout.flush()
    os._exit(0)  # the first process waits for this, and there is nothing to tidy


if __name__ == "__main__":
    _serve()
