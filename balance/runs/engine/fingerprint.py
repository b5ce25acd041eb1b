"""Identifies this build of the product, so that one run never mixes the games of two builds."""

import hashlib
from functools import cache
from pathlib import Path

import balance_reports
import balance_sim
import balance_strategies

_SUFFIXES = (".py", ".csv", ".toml", ".npz")


@cache
def engine_build() -> str:
    """A hash of the code, packs, styles and networks in all four of the product's packages.

    The hash changes with every edit, whereas someone must remember to raise a version number.
    """
    packages = (balance_sim, balance_strategies, balance_reports)
    folders = [Path(__file__).parents[2], *(Path(package.__path__[0]) for package in packages)]
    files = []
    for folder in folders:
        found = (path for path in folder.rglob("*") if path.suffix in _SUFFIXES)
        files += sorted((path for path in found if not path.name.startswith(".")), key=Path.as_posix)
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # Git may change line endings on Windows.
    return digest.hexdigest()[:12]
