"""Identifies this build of the engine, so that one run never mixes the games of two builds."""

import hashlib
from functools import cache
from pathlib import Path

import balance_reports
import balance_sim
import balance_strategies

_KINDS = (".py", ".csv", ".toml", ".npz")


@cache
def engine_build() -> str:
    """A hash of the product's code, packs, styles and networks.

    Unlike a version number, it cannot be forgotten.
    """
    packages = (balance_sim, balance_strategies, balance_reports)
    folders = [Path(__file__).parents[2], *(Path(package.__path__[0]) for package in packages)]
    files = []
    for folder in folders:
        found = (path for path in folder.rglob("*") if path.suffix in _KINDS)
        files += sorted((path for path in found if not path.name.startswith(".")), key=Path.as_posix)
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # Git may change line endings on Windows.
    return digest.hexdigest()[:12]
