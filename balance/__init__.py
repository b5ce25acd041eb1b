"""Monte Carlo balance and strategy analysis for board games.

Each study is a function here, with the command's options as keywords. Nothing heavy loads until one is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable

    from balance.runs.result import Result
    from balance.tools.replay import replay
    from balance.tools.report import report
    from balance.tools.resume import resume
    from balance.tools.runs import list_runs
    from balance_sim.core.errors import InputError

    calibrate: Callable[..., Result]
    collapse: Callable[..., Result]
    compare: Callable[..., Result]
    components: Callable[..., Result]
    fairness: Callable[..., Result]
    length: Callable[..., Result]
    rebalance: Callable[..., Result]
    simulate: Callable[..., Result]
    tournament: Callable[..., Result]
    train: Callable[..., Result]
    tune: Callable[..., Result]
    twists: Callable[..., Result]

__all__ = [
    "InputError",
    "Result",
    "calibrate",
    "collapse",
    "compare",
    "components",
    "fairness",
    "length",
    "list_runs",
    "rebalance",
    "replay",
    "report",
    "resume",
    "simulate",
    "tournament",
    "train",
    "tune",
    "twists",
]

_HOMES = {  # of the names that are not studies
    "InputError": "balance_sim.core.errors",
    "Result": "balance.runs.result",
    "list_runs": "balance.tools.runs",
    "replay": "balance.tools.replay",
    "report": "balance.tools.report",
    "resume": "balance.tools.resume",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'balance' has no attribute '{name}'")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    return import_module("balance.studies.calls").public_function(name)


def __dir__() -> list[str]:
    return __all__
