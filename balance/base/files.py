"""Finds the shipped games' folders, and writes files so that none is half-written or wrongly overwritten."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from balance_sim.core.errors import InputError, require

_PARTIAL = ".part"
_FOLDERS_SYNCED = 3


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Write a file atomically: it takes its name only once it is complete.

    With `durable`, it is also synced to the disk, so that this holds through a power cut.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}{_PARTIAL}")
    try:
        with partial.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
        if durable:
            _sync_names(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _sync_names(path: Path) -> None:
    """Sync the folders above a file.

    A file's name is stored in its folder, and a new folder's in its parent.
    """
    for folder in path.absolute().parents[:_FOLDERS_SYNCED]:
        with suppress(OSError):  # Windows cannot open a folder.
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def remove_partial_files(folder: Path) -> None:
    """Remove the half-written files that a killed process left behind."""
    for path in folder.rglob(f".*.[0-9]*{_PARTIAL}"):
        path.unlink(missing_ok=True)


def json_bytes(content: Any) -> bytes:
    return (json.dumps(content, indent=1, allow_nan=False) + "\n").encode()


def empty_folder(path: Path, advice: str, *, but_for: str = "") -> Path:
    require(path.is_dir() or not path.exists(), f"{path} is a file. {advice}")
    if path.is_dir() and any(entry.name != but_for for entry in path.iterdir()):
        raise InputError(f"{path} already holds other files, which will not be overwritten. {advice}")
    path.mkdir(parents=True, exist_ok=True)
    return path


def game_folders() -> list[Path]:
    """The folders of the shipped games, which are those of this package that have a `spec.py`."""
    return sorted(spec.parent for spec in Path(__file__).parents[1].glob("*/spec.py"))
