"""Monte Carlo balance and strategy analysis for board games.

Each study is a function here, with the command's options as keywords. Nothing heavy loads until one is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from balance.runs.result import Result
    from balance.studies import report
    from balance.studies.compare import compare
    from balance.studies.components import components
    from balance.studies.dinosaur_island.length import length
    from balance.studies.dinosaur_island.twists import twists
    from balance.studies.fairness import fairness
    from balance.studies.rhino_hero.calibrate import calibrate
    from balance.studies.rhino_hero.collapse import collapse
    from balance.studies.simulate import simulate
    from balance.studies.tournament import tournament
    from balance.studies.tune import tune
    from balance.tools.replay import replay
    from balance.tools.resume import resume
    from balance_sim.errors import InputError

__all__ = [
    "InputError",
    "Result",
    "calibrate",
    "collapse",
    "compare",
    "components",
    "fairness",
    "length",
    "replay",
    "report",
    "resume",
    "simulate",
    "tournament",
    "tune",
    "twists",
]

_HOMES = {
    "InputError": "balance_sim.errors",
    "Result": "balance.runs.result",
    "replay": "balance.tools.replay",
    "report": "balance.studies",
    "resume": "balance.tools.resume",
    "length": "balance.studies.dinosaur_island.length",
    "twists": "balance.studies.dinosaur_island.twists",
    "collapse": "balance.studies.rhino_hero.collapse",
    "calibrate": "balance.studies.rhino_hero.calibrate",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'balance' has no attribute '{name}'")
    return getattr(import_module(_HOMES.get(name, f"balance.studies.{name}")), name)


def __dir__() -> list[str]:
    return __all__
