"""Follows the lines of a game's file as they run uncompiled."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


@contextmanager
def tracing(file: str, on_call: Callable[[FrameType], Any]) -> Iterator[None]:
    """`on_call` is given each frame of the file, and returns the function that traces its lines, or None."""
    before = sys.gettrace()
    sys.settrace(lambda frame, *_: on_call(frame) if frame.f_code.co_filename == file else None)
    try:
        yield
    finally:
        sys.settrace(before)
