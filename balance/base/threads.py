"""Runs calls that may never return, in threads that the caller can give up on."""

import ctypes
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from balance_sim.core.errors import InputError
from balance_sim.packs.tables.values import parse_float

T = TypeVar("T")

STUCK_VARIABLE = "BALANCE_STUCK_SECONDS"
_STUCK_SECONDS = 20
_POLL_SECONDS = 0.2
_abandoned: list[threading.Thread] = []


class StuckError(Exception):
    """Raised when a call makes no progress. The message says for how long, and what to do."""


def in_background(call: Callable[[], T]) -> tuple[Future[T], threading.Thread]:
    """Start the call in a daemon thread. A pool's thread would keep the process from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return future, thread


def unless_stuck(call: Callable[[], T], progress: Callable[[], object] = lambda: None) -> T:
    """Return the call's result, or raise `StuckError` if the value of `progress()` stays the same for too
    long.
    """
    timeout = _timeout()
    future, thread = in_background(call)
    last, since = progress(), time.monotonic()
    while not wait([future], _POLL_SECONDS).done:
        if (now := progress()) != last:
            last, since = now, time.monotonic()
        elif time.monotonic() - since > timeout:
            _abandon(thread)
            raise StuckError(f"for {timeout:g} s. If it is only slow, set {STUCK_VARIABLE} higher")
    return future.result()


def _timeout() -> float:
    given = os.environ.get(STUCK_VARIABLE) or str(_STUCK_SECONDS)
    try:
        return parse_float(given)
    except ValueError:
        raise InputError(f"{STUCK_VARIABLE} needs a number of seconds, not '{given}'.") from None


def _abandon(thread: threading.Thread) -> None:
    """Ask a thread to exit.

    Plain Python stops at its next line, but compiled code runs until the process ends.
    """
    _abandoned.append(thread)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
    )


def any_abandoned() -> bool:
    return any(thread.is_alive() for thread in _abandoned)
