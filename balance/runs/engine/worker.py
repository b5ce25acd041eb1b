"""What a cluster's worker runs.

It travels as text and imports nothing of ours at first, so that any worker can at least say what it lacks.
"""

import pickle
import sys
from importlib import import_module
from typing import Any


def python_version() -> str:
    return f"{sys.version_info.major}.{sys.version_info.minor}"


def lack(python: str, build: str) -> str:
    """How this worker differs from what a run needs, if it does."""
    if python_version() != python:
        return f"has Python {python_version()}, and this run needs Python {python}"
    try:
        own = f"build {import_module('balance.runs.engine.fingerprint').engine_build()} of the engine"
    except ImportError:
        own = "no engine"
    return "" if build in own else f"has {own}, and this run needs build {build}"


def attempt(python: str, build: str, job: bytes) -> tuple[str, str, Any]:
    """The worker's name, what it lacks, and if that is nothing, the job's result."""
    name, lacking = import_module("distributed").get_worker().name, lack(python, build)
    return name, lacking, None if lacking else pickle.loads(job)(lambda: print("Compiling.", flush=True))
