"""Decides whether a user's Python may run.

Python has all the rights of whoever runs it, and a run may come from anyone. So code is refused unless it is
known: the user named its file, or agreed to run it, now or earlier. Code is recognised by the hash of its
text.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from balance.base.flags import command_line
from balance_sim.compiler.cache import cache_root
from balance_sim.core.errors import InputError, shortened

INPUTS = "inputs"  # A run keeps its copies of the user's files in this folder.
MANIFEST = "run.json"

# Known hashes are kept in memory too, since the marker files on disk may be impossible to write.
_known_here: set[str] = set()


class UntrustedCodeError(InputError):
    """Raised instead of running Python that the user neither wrote nor agreed to run."""


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="surrogatepass")).hexdigest()


def _mark(code: str) -> Path:
    return cache_root() / "known-code" / _digest(code)


def is_known(code: str) -> bool:
    with suppress(OSError, RuntimeError):
        return _digest(code) in _known_here or _mark(code).exists()
    return False


def require_known(file: str, code: str) -> None:
    """Refuse code that is not known. Every place that executes a user's file calls this first."""
    if not is_known(code):
        raise UntrustedCodeError(
            f"{shortened(file)} is Python from a run, which you have not run before. Nothing was run."
        )


def allow_in_this_process(code: str) -> None:
    _known_here.add(_digest(code))


def remember(code: str) -> None:
    allow_in_this_process(code)
    with suppress(OSError, RuntimeError):  # A user with no home folder is asked again the next time.
        _mark(code).parent.mkdir(parents=True, exist_ok=True)
        _mark(code).touch()


def admit(path: Path, code: str) -> None:
    """Allow a file that the user named, since naming it is consent to run it.

    A run's copy of a file is the exception, because the user may only have pasted a command from its report.
    """
    run = run_holding(path)
    if run is None:
        remember(code)
    elif not is_known(code):
        raise UntrustedCodeError(
            f"{path} is Python from a run, which you have not run before. It can do all that you can on this "
            "machine, so nothing was run.\nIf you trust it, copy it out of the run, or first allow it with: "
            + command_line("report", run.as_posix(), trust=True)
        )


def run_holding(path: Path) -> Path | None:
    """Return the run among whose copies of the user's files the path lies, if there is one."""
    runs = (folder.parent for folder in path.absolute().parents if folder.name == INPUTS)
    return next((run for run in runs if (run / MANIFEST).is_file()), None)
