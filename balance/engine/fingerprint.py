"""Names this build of the engine, so that a cluster's workers can be told to have the same one."""

import hashlib
from functools import cache
from pathlib import Path

import balance_reports
import balance_sim
import balance_strategies

_KINDS = (".py", ".csv", ".toml")
# Those of our own folders that decide which games a job plays, and what their rows hold.
_OWN = ("games", "scenarios", "engine", "experiments")


@cache
def engine_build() -> str:
    """A hash of the rules, the strategies and the shipped packs. A version number could be forgotten."""
    folders = [Path(__file__).parents[1] / name for name in _OWN]
    folders += [Path(package.__path__[0]) for package in (balance_sim, balance_strategies)]
    folders.append(Path(balance_reports.__path__[0], "measure"))  # which makes the sums
    files = []
    for folder in folders:
        found = (path for path in folder.rglob("*") if path.suffix in _KINDS)
        files += sorted((path for path in found if not path.name.startswith(".")), key=Path.as_posix)
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # as Git checks them out on Windows
    return digest.hexdigest()[:12]
