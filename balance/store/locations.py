"""Where a new run goes, and the lock that keeps two processes out of one folder."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from balance.base.files import empty_folder
from balance.base.flags import command_line
from balance.base.known_code import MANIFEST
from balance.base.options import user_path
from balance_sim.errors import InputError, require

RUNS_FOLDER = "balance-runs"
LOCK = ".lock"
_LONGEST_NAME = 60


def new_folder(out: str | Path | None, name: str) -> Path:
    """A new or empty folder. Without `out`, one is named after the run."""
    if out is not None:
        path = user_path(out, "--out")
        require(
            not (path / MANIFEST).exists(),
            f"{path} already holds a run, which will not be overwritten. Give --out a new folder, "
            f"or go on with: {command_line('resume', path.as_posix())}",
        )
        return empty_folder(path, "Give --out a new folder.", but_for=LOCK)
    words = "-".join(re.findall(r"\w+", name.lower()))[:_LONGEST_NAME]
    stem = f"{time.strftime('%Y-%m-%d-%H%M')}-{words or 'run'}"
    Path(RUNS_FOLDER).mkdir(exist_ok=True)
    for attempt in count(1):
        path = Path(RUNS_FOLDER, stem if attempt == 1 else f"{stem}-{attempt}")
        with suppress(FileExistsError):
            path.mkdir()
            break
    return path


def remove_if_unused(path: Path) -> None:
    if [each.name for each in path.glob("*")] == [LOCK]:
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """One process at a time plays in a folder. The system lets go of the lock if that process is killed."""
    from filelock import FileLock, Timeout  # slow to import

    lock = FileLock(path / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another process is playing in {path}. Wait for it, or stop it.") from None
    try:
        yield
    finally:
        lock.release()  # the file stays: were it removed, two later processes could each lock their own
