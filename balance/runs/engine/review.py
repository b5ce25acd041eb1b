"""Has a network go through a game that was played, and value its moves and its positions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.engine.games import NO_TRACE, Engine, OnCompile
from balance.scenarios.scenario import Scenario
from balance_strategies.network.valuing import UNTRIED
from balance_strategies.roster import LEARNED, Strategy


@dataclass(frozen=True)
class ReviewedMove:
    value: float | None  # of the move made; None if another is sure to be as good, so that it was not valued
    best: dict[int, float]  # the values of the best moves, the very best first


@dataclass(frozen=True)
class Forecast:
    finished: float  # This share of the rollouts reached the end of the game.
    wins: NDArray[Any]  # Each seat's wins in those are given as a share of all the rollouts.
    values: NDArray[Any]  # Each seat's mean value is from the rest.


def reviewer_of(scenario: Scenario) -> Strategy | None:
    """A network that played in it, which may know its pack best; or else the shipped one."""
    own = next((seat.network_file for seat in scenario.seats if seat.network), None)
    roster = scenario.game.roster
    if own:
        return roster.for_self_play().with_network(own)
    return scenario.strategy(LEARNED) if roster.has(LEARNED) else None


class Reviewer:
    def __init__(self, scenario: Scenario, strategy: Strategy, on_compile: OnCompile) -> None:
        self.observer, self._players = scenario.game.roster.require_observer(), scenario.players
        self._engine = Engine(scenario.seated([strategy]), on_compile)
        self._scratch = self._engine.scratch()
        self._search_context = self._scratch.workspace["search_context"]
        self._forecasts: dict[tuple[bytes, bool], Forecast] = {}

    def choices(self, seed: int, number: int, moves: Sequence[int]) -> dict[int, ReviewedMove]:
        """By the move's place, from 0, without those that were forced."""
        review = self._search_context["review"]
        review["is_on"], reviewed = True, review["moves"][: len(moves)]
        reviewed["made"] = moves
        self._engine.run(seed, number, 1, NO_TRACE, self._scratch)
        return {
            int(place): ReviewedMove(
                None if move["value"] == UNTRIED else float(move["value"]),
                dict(zip(move["best"][: move["ranked"]].tolist(), move["values"].tolist(), strict=False)),
            )
            for place in np.flatnonzero(reviewed["ranked"])
            for move in [reviewed[place]]
        }

    @property
    def can_forecast(self) -> bool:
        """Uncompiled, the rollouts of one game would take minutes."""
        from balance_sim.compiler.entries import is_compiling  # slow to import

        return self._players > 1 and self.observer.rollouts is not None and is_compiling()

    @cached_property
    def _ask(self) -> Callable[[], int]:
        return self._engine.first_strategy(self._scratch)

    def forecast(self, state: bytes, *, is_before_move: bool = False) -> Forecast:
        """`state` is the start of the game's state, as a narrator gives it."""
        if (state, is_before_move) not in self._forecasts:
            found = self._search_context["forecast"]
            found["state"]["cells"][: len(state)] = np.frombuffer(state, np.uint8)
            found["length"], found["is_before_move"] = len(state), is_before_move
            self._ask()
            found["length"] = 0
            wins, values = (found[name][: self._players].copy() for name in ("wins", "values"))
            self._forecasts[state, is_before_move] = Forecast(float(found["finished"]), wins, values)
        return self._forecasts[state, is_before_move]
