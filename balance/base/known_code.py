"""The Python that this user has run, by its hash, so that they are asked only about other people's."""

import hashlib
from contextlib import suppress
from pathlib import Path

from balance_sim.compiler.cache import cache_root


def _mark(code: str) -> Path:
    return cache_root() / "known-code" / hashlib.sha256(code.encode(errors="replace")).hexdigest()


def is_known(code: str) -> bool:
    with suppress(OSError, RuntimeError):
        return _mark(code).exists()
    return False


def remember(code: str) -> None:
    with suppress(OSError, RuntimeError):  # with no home, they are asked again
        _mark(code).parent.mkdir(parents=True, exist_ok=True)
        _mark(code).touch()
