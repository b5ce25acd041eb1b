"""Has a network value the moves and the positions of a game that is being replayed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.engine.games import OnCompile
from balance.runs.engine.stepping import Adviser
from balance.scenarios.scenario import Scenario
from balance_sim.core.kernel import RuleError
from balance_sim.core.stepping import Stepper
from balance_strategies.network.tree import UNTRIED
from balance_strategies.network.valuing import EVERY_MOVE
from balance_strategies.roster import LEARNED, Strategy


@dataclass(frozen=True)
class Forecast:
    finished: float  # This share of the rollouts reached the end of the game.
    wins: NDArray[Any]  # These are each seat's wins in the finished rollouts, as a share of all the rollouts.
    values: NDArray[Any]  # These are each seat's mean values in the unfinished rollouts.


def reviewer_of(scenario: Scenario) -> Strategy | None:
    """The network for a review: one that played and may know the pack best, or else the shipped one."""
    own = next((seat.network_file for seat in scenario.seats if seat.network), None)
    roster = scenario.game.roster
    if own:
        return roster.for_self_play().with_network(own)
    return scenario.strategy(LEARNED) if roster.has(LEARNED) else None


class Reviewer:
    def __init__(self, scenario: Scenario, strategy: Strategy, on_compile: OnCompile) -> None:
        self.observer, self._players = scenario.game.roster.require_observer(), scenario.players
        self._is_for_score = scenario.contest.is_for_score(scenario.players)
        self._adviser, self._forecaster = (Adviser(scenario, strategy, on_compile) for _ in range(2))
        self._adviser.workspace["search_context"]["extra_reach"] = EVERY_MOVE
        self._values = self._adviser.workspace["search_context"]["values"]
        self.games: Mapping[bytes, Stepper] = {}  # A narrator may keep the whole game of each state's bytes.
        self._forecasts: dict[tuple[bytes, bool], Forecast] = {}

    def move_values(self, position: Stepper) -> list[tuple[int, float]]:
        """The legal moves with their values, best first. There are none if the move is forced.

        A move is left out if another is sure to be as good.
        """
        self._values[:] = UNTRIED
        with suppress(RuleError):  # A user's rules may fail in a move that nobody made.
            self._adviser.choose_afresh(position)
        legal = self._adviser.game.legal
        valued = zip(legal.codes[: legal.count], self._values[: legal.count].tolist(), strict=True)
        return sorted((pair for pair in valued if pair[1] != UNTRIED), key=lambda pair: -pair[1])

    @property
    def can_forecast(self) -> bool:
        """Whether win chances can be forecast. Uncompiled, the rollouts of one game would take minutes."""
        from balance_sim.compiler.entries import is_compiling  # slow to import

        return not self._is_for_score and self.observer.rollouts is not None and is_compiling()

    def forecast(self, state: bytes, *, is_before_move: bool = False) -> Forecast:
        """Roll out from a position.

        `state` is the leading bytes of the game's state, as a narrator gives them.
        """
        if (state, is_before_move) not in self._forecasts:
            found = self._forecaster.workspace["search_context"]["forecast"]
            found["state"]["cells"][: len(state)] = np.frombuffer(state, np.uint8)
            found["length"], found["is_before_move"] = len(state), is_before_move
            if state in self.games:
                self._forecaster.game.copy_from(self.games[state])
            self._forecaster.call()
            wins, values = (found[name][: self._players].copy() for name in ("wins", "values"))
            self._forecasts[state, is_before_move] = Forecast(float(found["finished"]), wins, values)
        return self._forecasts[state, is_before_move]
