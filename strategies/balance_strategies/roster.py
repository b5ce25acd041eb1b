"""A game's built-in strategies, and a strategy as a run records it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from balance_sim.errors import unknown
from balance_sim.packs.model import Model
from balance_sim.packs.settings import read_toml
from balance_sim.play import MAX_SEATS
from balance_sim.records import new_records
from balance_sim.tables import word


class Strategy(Model):
    """All that is needed to play a seat again: which kernel chooses, and with what weights."""

    name: str
    base: str
    weights: dict[str, float]


@dataclass(frozen=True)
class Builtin:
    choose: Callable[..., int]
    about: str


@dataclass(frozen=True)
class Roster:
    mind: type  # the record of a seat's weights and notes
    weights: type[Model]
    builtins: Mapping[str, Builtin]
    sources: Path  # the folder of its kernels, with the shipped weights under `styles/`

    def strategy(self, name: str) -> Strategy:
        if word(name) not in self.builtins:
            raise unknown("strategy", name, self.builtins)
        weights = read_toml(self.sources / "styles" / "balanced.toml")["weights"]
        return Strategy(name=word(name), base=word(name), weights=weights)

    def minds(self, seats: Sequence[Strategy]) -> NDArray[Any]:
        minds = new_records(self.mind, MAX_SEATS)
        for seat, strategy in enumerate(seats):
            minds["weights"][seat] = tuple(strategy.weights[name] for name in self.weights.model_fields)
        return minds
