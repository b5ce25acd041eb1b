"""Where compiled code is kept between runs.

Numba notices an edit only in an entry point's own file, so each folder is named by a hash of its sources.
"""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

CACHE_VARIABLE = "BALANCE_CACHE_DIR"
_OUR_FOLDER = re.compile(r"[0-9a-f]{16}-.+")
_CHECKSUM = ".sha256"
_KEEP_NEWEST = 12
_KEEP_SECONDS = 24 * 60 * 60


def modules_in(folder: Path) -> list[Path]:
    """A folder's own modules, without those of its subfolders."""
    return _visible(folder.glob("*.py"))


def _visible(files: Iterable[Path]) -> list[Path]:
    """The files in order, without the hidden ones that editors leave."""
    return sorted(path for path in files if not path.name.startswith("."))


def _files(sources: Iterable[Path]) -> dict[Path, str]:
    """Each module once, with a name that does not depend on where it is installed."""
    files: dict[Path, str] = {}
    for source in sources:
        if source.is_dir():
            for path in _visible(source.rglob("*.py")):
                files.setdefault(path, path.relative_to(source).as_posix())
        else:
            files.setdefault(source, source.name)
    return files


def sources_hash(sources: Iterable[Path]) -> str:
    """A hash of modules, and of folders of them with their subfolders."""
    digest = hashlib.sha256()
    for path, name in _files(sources).items():
        digest.update(name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def edited_since(moment: float, sources: Iterable[Path]) -> bool:
    """Whether a source changed after `moment`.

    The code in memory may then differ from the code that is hashed, and must stay out of the cache.
    """
    return any(moment < path.stat().st_mtime <= time.time() for path in _files(sources))


def cache_root() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("boardgame-balance"))


def cache_folder(key: str) -> Path | None:
    """A writable folder for this version of the sources, or None if there can be none."""
    try:
        root = cache_root() / "kernels"
        folder = root / key
        folder.mkdir(parents=True, exist_ok=True)
        # The probe proves that the folder is writable, and marks it as recently used.
        probe = folder / uuid4().hex
        probe.touch()
        probe.unlink()
    except (OSError, RuntimeError):
        return None
    with suppress(OSError):  # Another run may be pruning too.
        _prune(root)
    return folder


def _prune(root: Path) -> None:
    ours = (folder for folder in root.iterdir() if _OUR_FOLDER.fullmatch(folder.name))
    newest_first = sorted(ours, key=lambda folder: -folder.stat().st_mtime)
    for folder in newest_first[_KEEP_NEWEST:]:
        if time.time() - folder.stat().st_mtime > _KEEP_SECONDS and _holds_only_code(folder):
            shutil.rmtree(folder, ignore_errors=True)


def _holds_only_code(folder: Path) -> bool:
    files = (path for path in folder.rglob("*") if not path.is_dir())
    return not folder.is_symlink() and folder.is_dir() and all(".nb" in file.name for file in files)


def note_checksum(code: Path) -> None:
    code.with_name(code.name + _CHECKSUM).write_bytes(hashlib.sha256(code.read_bytes()).digest())


def is_intact(code: Path) -> bool:
    """Whether a file matches its checksum.

    Damaged machine code may still unpickle, and then crashes the process that runs it.
    """
    try:
        return (
            code.with_name(code.name + _CHECKSUM).read_bytes() == hashlib.sha256(code.read_bytes()).digest()
        )
    except OSError:
        return False
