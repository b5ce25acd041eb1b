"""Has a network value the moves and the positions of a game that is being replayed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from balance.runs.engine.games import OnCompile
from balance.runs.engine.stepping import Adviser
from balance.scenarios.scenario import Scenario
from balance_sim.core.kernel import RuleError
from balance_sim.core.stepping import Stepper
from balance_strategies.network.files import networks_file, read_networks, values_moves
from balance_strategies.network.observer import shares_of
from balance_strategies.network.tree import UNTRIED
from balance_strategies.network.valuing import EVERY_MOVE
from balance_strategies.roster import Strategy

if TYPE_CHECKING:
    from balance_strategies.kit.roster import OwnRoster

# The moves of one game share this many passes of the network, or fewer if the rules run uncompiled.
_PASSES, _PLAIN_PASSES = 80_000, 4_000
_PASSES_A_MOVE = 2, 1500
_MIN_CHANCE = 0.005


@dataclass(frozen=True)
class Forecast:
    finished: float  # This share of the rollouts reached the end of the game.
    wins: NDArray[Any]  # These are each seat's wins in the finished rollouts, as a share of all the rollouts.
    values: NDArray[Any]  # These are each seat's mean values in the unfinished rollouts.


WinChances = Callable[[NDArray[Any], float], NDArray[Any]]


@dataclass(frozen=True)
class Judge:
    """The strategy that reviews a game, and what its values mean."""

    strategy: Strategy
    unit: float  # This much value is one point, or else one win.
    counts_points: bool
    # This takes each seat's value and the rounds left. Without it, a replay shows no chances of winning.
    win_chances: WinChances | None


def judge_of(scenario: Scenario, number: int, moves: int) -> Judge | None:
    """The network for the review of a game that has this number and this many moves.

    It is one that played and may know the pack best, or else the shipped one.
    """
    from balance_sim.compiler.entries import is_compiling  # slow to import

    roster = scenario.game.roster
    content = next((seat.network_file for seat in scenario.seats if seat.network), None) or roster.network
    if not content:
        return None
    # Uncompiled, the rollouts of one game would take minutes.
    if not values_moves(content):
        return _by_policy(scenario, content, number, moves) if is_compiling() else None
    observer = roster.observer or cast("OwnRoster", roster).valuing_observer
    can_forecast = (
        observer.rollouts and is_compiling() and not scenario.contest.is_for_score(scenario.players)
    )
    return Judge(
        roster.for_self_play().with_network(content),
        observer.unit if observer.counts_points else observer.win_reward,
        observer.counts_points,
        observer.win_chances if can_forecast else None,
    )


def _by_policy(scenario: Scenario, content: bytes, number: int, moves: int) -> Judge:
    """`expert`, with the network that played this game. It values wins alone, or else points alone."""
    game, players = scenario.game, scenario.players
    networks = read_networks(content, game.name)
    network = networks[number % len(networks)]
    seeks_wins = bool(network.traits["win_weight"])
    network = network._replace(traits=network.traits | {"lead_weight": float(not seeks_wins)})
    budget = _PLAIN_PASSES if game.source and game.source.plain else _PASSES
    passes = np.clip(budget // max(1, moves), *_PASSES_A_MOVE)
    expert = game.roster.for_self_play().with_network(networks_file(game.name, [network], "")).looking_ahead()
    expert = expert.with_weights({"rollouts": float(passes)})
    if not seeks_wins:
        # What a seat wins in stakes its rivals lose, so its lead over their average grows by more.
        return Judge(expert, players / max(1, players - 1) / network.traits["lead_unit"], True, None)
    is_by_side = scenario.contest.sides or scenario.contest.names_winners
    return Judge(expert, 1, False, _as_they_are if is_by_side else shares_of)


def _as_they_are(values: NDArray[Any], rounds_left: float) -> NDArray[Any]:
    return values.clip(_MIN_CHANCE, 1 - _MIN_CHANCE)


class Reviewer:
    def __init__(self, scenario: Scenario, judge: Judge, on_compile: OnCompile) -> None:
        self.judge, self._players = judge, scenario.players
        self._adviser, self._forecaster = (Adviser(scenario, judge.strategy, on_compile) for _ in range(2))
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
        # A user's rules may list one move twice, as for two copies of a card.
        distinct = {move: value for move, value in valued if value != UNTRIED}
        return sorted(distinct.items(), key=lambda pair: -pair[1])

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
