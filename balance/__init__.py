"""Monte Carlo balance and strategy analysis for board games.

Each study is a function here, with the command's options as keywords. Nothing heavy loads until one is used.
"""

from importlib import import_module
from typing import Any

from balance.runs.studies import STUDIES

_MODULES = {  # Each public name that is not a study comes from this module.
    "InputError": "balance_sim.core.errors",
    "Move": "balance.tools.start",
    "Result": "balance.runs.result",
    "State": "balance.tools.start",
    "list_runs": "balance.tools.runs",
    "replay": "balance.tools.replay",
    "report": "balance.tools.report",
    "resume": "balance.tools.resume",
    "start": "balance.tools.start",
}

__all__ = sorted([*_MODULES, *STUDIES])


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    if name in STUDIES:
        return import_module("balance.runs.request").public_function(STUDIES[name])
    raise AttributeError(f"module 'balance' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
