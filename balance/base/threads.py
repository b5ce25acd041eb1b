"""Calls that may never return, made so that the caller can give up on them."""

import ctypes
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from balance_sim.core.errors import InputError
from balance_sim.packs.tables.values import decimal_number

Done = TypeVar("Done")

STUCK_VARIABLE = "BALANCE_STUCK_SECONDS"
_STUCK_SECONDS = 20
_LOOK_EVERY = 0.2  # seconds
_abandoned: list[threading.Thread] = []


class StuckError(Exception):
    """Its message says for how long, and what to do."""


def in_background(call: Callable[[], Done]) -> tuple[Future[Done], threading.Thread]:
    """Unlike a pool's thread, this one does not keep the process from ending."""
    future: Future[Done] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return future, thread


def unless_stuck(call: Callable[[], Done], progress: Callable[[], object] = lambda: None) -> Done:
    """The call's result, unless what `progress` gives stays the same for too long."""
    patience = _patience()
    future, thread = in_background(call)
    last, since = progress(), time.monotonic()
    while not wait([future], _LOOK_EVERY).done:
        if (now := progress()) != last:
            last, since = now, time.monotonic()
        elif time.monotonic() - since > patience:
            _abandon(thread)
            raise StuckError(f"for {patience:g} s. If it is only slow, set {STUCK_VARIABLE} higher")
    return future.result()


def _patience() -> float:
    given = os.environ.get(STUCK_VARIABLE) or str(_STUCK_SECONDS)
    try:
        return decimal_number(given)
    except ValueError:
        raise InputError(f"{STUCK_VARIABLE} needs a number of seconds, not '{given}'.") from None


def _abandon(thread: threading.Thread) -> None:
    """Plain Python stops at its next line. Compiled code cannot be stopped, and ends with the process."""
    _abandoned.append(thread)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
    )


def any_abandoned() -> bool:
    return any(thread.is_alive() for thread in _abandoned)
