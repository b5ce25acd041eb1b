"""Where compiled code is kept between runs.

Numba notices an edit only in an entry point's own file, so each folder is named by a hash of all the sources.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

CACHE_VARIABLE = "BALANCE_CACHE_DIR"
_KEEP_NEWEST = 12
_KEEP_SECONDS = 24 * 60 * 60


def _sources(folder: Path) -> list[Path]:
    """With those of its subfolders, and without the hidden files that editors leave."""
    return sorted(path for path in folder.rglob("*.py") if not path.name.startswith("."))


def sources_hash(folders: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for source in _sources(folder):
            digest.update(source.relative_to(folder).as_posix().encode() + b"\0" + source.read_bytes())
    return digest.hexdigest()[:16]


def edited_since(moment: float, folders: Iterable[Path]) -> bool:
    """Then the code in memory may not be the code that is hashed, and must stay out of the cache."""
    sources = (source for folder in folders for source in _sources(folder))
    return any(moment < source.stat().st_mtime <= time.time() for source in sources)


def cache_folder(key: str) -> Path | None:
    """A writable folder for this version of the sources, or None if there can be none."""
    try:
        root = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("boardgame-balance")) / "kernels"
        folder = root / key
        folder.mkdir(parents=True, exist_ok=True)
        # Proves that we can write here, and marks the folder as lately used.
        probe = folder / uuid4().hex
        probe.touch()
        probe.unlink()
    except (OSError, RuntimeError):
        return None
    with suppress(OSError):  # another run may be pruning too
        _prune(root)
    return folder


def _prune(root: Path) -> None:
    newest_first = sorted(root.iterdir(), key=lambda folder: -folder.stat().st_mtime)
    for folder in newest_first[_KEEP_NEWEST:]:
        if time.time() - folder.stat().st_mtime > _KEEP_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
