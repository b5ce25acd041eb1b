"""Names this build of the engine, so that games played by two builds are never mixed."""

import hashlib
from functools import cache
from pathlib import Path

import balance_sim
import balance_strategies

_KINDS = (".py", ".csv", ".toml")
# Those of our own modules that decide which games are played, and what their rows hold.
_OWN = ("games.py", "trials.py", "frames.py", "jobs.py")


@cache
def engine_build() -> str:
    """A hash of the rules, the strategies and the shipped packs. A version number could be forgotten."""
    files = [Path(__file__).with_name(name) for name in _OWN]
    for package in (balance_sim, balance_strategies):
        found = (path for path in Path(package.__path__[0]).rglob("*") if path.suffix in _KINDS)
        files += sorted((path for path in found if not path.name.startswith(".")), key=Path.as_posix)
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # as Git checks them out on Windows
    return digest.hexdigest()[:12]
