"""Where runs are kept: making and locking a new run's folder, listing past runs, and finding one by name."""

import hashlib
import json
import logging
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from balance.base.files import empty_folder
from balance.base.flags import command_line
from balance.base.known_code import MANIFEST
from balance.base.values import user_path
from balance.runs.store.manifest import BEFORE_EXTENSION
from balance_sim.core.errors import InputError, require, shortened, suggestion

RUNS_FOLDER = "balance-runs"
LOCK = ".lock"
SUMMARY = "summary.json"
LAST = "last"
_DAMAGE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)
_MAX_NAME_LENGTH = 60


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
    words = "-".join(re.findall(r"\w+", name.lower()))[:_MAX_NAME_LENGTH]
    stem = f"{time.strftime('%Y-%m-%d-%H%M')}-{words or 'run'}"
    Path(RUNS_FOLDER).mkdir(exist_ok=True)
    return numbered_folder(Path(RUNS_FOLDER), stem)


def numbered_folder(parent: Path, stem: str) -> Path:
    """Make the first of `stem`, `stem-2`, `stem-3` and so on that does not exist yet."""
    for attempt in count(1):
        path = parent / (stem if attempt == 1 else f"{stem}-{attempt}")
        with suppress(FileExistsError):
            path.mkdir()
            break
    return path


def remove_if_unused(path: Path) -> None:
    if {file.name for file in path.glob("*")} <= {LOCK}:
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Lock a folder, so that one process at a time plays in it.

    The system unlocks it if that process is killed.
    """
    from filelock import FileLock, Timeout  # slow to import

    lock = FileLock(path / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another process is playing in {path}. Wait for it, or stop it.") from None
    try:
        yield
    finally:
        lock.release()  # The file stays, or two later processes could each lock one of their own.


@dataclass(frozen=True)
class PastRun:
    """What a list of runs shows. It is read from the bare JSON, so that a damaged run is listed too."""

    folder: Path
    started: datetime
    name: str  # This is the user's name for it, or else its folder's.
    note: str = ""
    study: str = ""
    game: str = ""
    version: str = ""  # This is the product's version.
    arguments: tuple[str, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # These are the hashes of the user's files.
    answer: str = "It is damaged."


def started_at(folder: Path, stored: str) -> datetime:
    """A run that is old or damaged has no date but that of its file."""
    with suppress(ValueError, TypeError, OverflowError):
        return datetime.fromisoformat(stored).astimezone()
    return datetime.fromtimestamp((folder / MANIFEST).stat().st_mtime).astimezone()


def past_runs(root: Path) -> list[PastRun]:
    """The runs that lie one or two folders below `root`, the newest first."""
    found = {
        path.parent.resolve(): path.parent
        for depth in ("*", "*/*")
        for path in root.glob(f"{depth}/{MANIFEST}")
        if not (path.parent.name == BEFORE_EXTENSION and (path.parents[1] / MANIFEST).exists())
    }
    return sorted(map(_read, found.values()), key=lambda run: run.started, reverse=True)


def _read(folder: Path) -> PastRun:
    with suppress(*_DAMAGE):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        is_finished = manifest.get("timing") or (folder / BEFORE_EXTENSION).is_dir()
        return PastRun(
            folder,
            started_at(folder, manifest.get("started", "")),
            str(manifest.get("name") or folder.name),
            str(manifest.get("note", "")),
            str(manifest["study"]),
            str(manifest["game"]),
            str(manifest.get("version", "")),
            tuple(map(str, manifest["request"]["arguments"])),
            dict(manifest["request"]["keywords"]),
            _files(manifest),
            answer=_answer(folder) if is_finished else "It is not finished.",
        )
    return PastRun(folder, started_at(folder, ""), folder.name)


def _files(manifest: dict[str, Any]) -> dict[str, str]:
    """Hash the user's files. A pack's folder counts as one file, and so does a strategy with its modules."""
    request, contents = manifest["request"], dict[str, Any]()
    for given, place in request["inputs"].items():
        folder = Path(*Path(place).parts[:2])
        copies = {Path(copy): digest for copy, digest in request.get("digests", {}).items()}
        contents[Path(given).name] = {
            copy.name: digest for copy, digest in copies.items() if copy.parent == folder
        }
    for source in manifest.get("sources", [])[:1]:
        contents[source["file"]] = source["code"]
        contents |= {f"the table {name}": rows for name, rows in source["tables"].items()}
    return {
        str(name): hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
        for name, content in contents.items()
        if content
    }


def _answer(folder: Path) -> str:
    with suppress(*_DAMAGE):
        summary = json.loads((folder / SUMMARY).read_bytes())
        return str(summary.get("answer") or summary["findings"][0])
    return "Its report is missing: 'balance report' builds it."


def find_run(given: str | Path) -> Path:
    """A run's folder, from its path, the path of a file in it, its name, or `last`."""
    path = user_path(given, "The run")
    path = path.parent if path.is_file() and (path.parent / MANIFEST).is_file() else path
    if (path / MANIFEST).is_file():
        return path
    runs, wanted = past_runs(Path()), " ".join(str(given).split()).casefold()
    named = [run for run in runs if wanted in (run.name.casefold(), run.folder.name.casefold())]
    if runs and wanted == LAST:
        return runs[0].folder
    if len(named) > 1:
        logging.getLogger("balance").warning(
            "%d runs are named '%s'. This is the newest, %s.", len(named), given, named[0].folder
        )
    if named:
        return named[0].folder
    cause = (
        f"it has no {MANIFEST}" if path.is_dir() else "there is no such folder, and no run here has that name"
    )
    hint = (
        suggestion(wanted, [run.name for run in runs])
        if runs
        else f"Runs are kept under {RUNS_FOLDER}/ unless --out is given."
    )
    raise InputError(f"{shortened(str(path), 200)} is not a run: {cause}. {hint}")
