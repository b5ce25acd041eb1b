"""The functions that a cluster's workers run. Dask sends them by name."""

import pickle
import sys
from typing import Any

from balance.runs.engine.fingerprint import engine_build


def installation() -> str:
    """What a worker must have in common with the run, to play the same games."""
    return f"build {engine_build()} on Python {sys.version_info.major}.{sys.version_info.minor}"


def attempt(needed: str, job: bytes) -> tuple[str, str, Any]:
    """Return the worker's name, its installation, and the job's result if that is the needed one."""
    from distributed import get_worker  # slow to import

    found = installation()
    result = pickle.loads(job)(lambda: print("Compiling.", flush=True)) if found == needed else None
    return get_worker().name, found, result
