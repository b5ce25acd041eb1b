"""The mark on a function that compiled code may call."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

IMPORTED_AT = time.time()  # before any kernel was
unregistered: list[Callable[..., Any]] = []


def kernel(function: F) -> F:
    """Leave the function as plain Python, and let the compiler know of it once something is compiled.

    So rules can be tested, debugged and replayed, and input refused, without importing Numba.
    """
    unregistered.append(function)
    return function
