"""The network's one entry point, which is compiled once for each game.

It plays as `learned` or `expert`, explores in training, and forecasts a replay's positions.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from balance_sim.core.chance import branch
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import Outcome, Verbs
from balance_sim.core.records import GameRecord, PackRecord, clear_record, copy_start
from balance_strategies.core.choosing import AgentRecord, best_move
from balance_strategies.network.experience import experience_at, has_room
from balance_strategies.network.exploring import explorer
from balance_strategies.network.layers import Layers, layers_at
from balance_strategies.network.observer import Observer
from balance_strategies.network.valuing import LookAheadWorkspace, NetworkWorkspace, look_ahead, valuer

# Every forecast uses this stream, so that two neighbouring positions differ only by what happened between
# them.
_STREAM = np.uint64(1)
# Near the end a rollout is cheap, and gives only a win or a loss, so a few would make a lead look certain.
_ENDGAME_ROLLOUTS = 100


class ForecastWorkspace(LookAheadWorkspace, Protocol):
    @property
    def result(self) -> Outcome: ...


@kernel
def _no_forecast(pack: PackRecord, agent: AgentRecord, layers: Layers, workspace: object) -> None:
    return


def forecaster(verbs: Verbs, roll_out: Callable[..., bool], count: int) -> Callable[..., None]:
    """Build the kernel that fills `search_context.forecast` with every seat's prospects, as the mean of some
    rollouts.
    """
    is_over, result = verbs.is_over, verbs.result

    @kernel
    def forecast(pack: PackRecord, agent: AgentRecord, layers: Layers, workspace: ForecastWorkspace) -> None:
        found, played, finished = workspace.search_context.forecast, 0, 0
        clear_record(found.wins)
        clear_record(found.values)
        has_chance = True
        while has_chance and (played < count or finished == played < _ENDGAME_ROLLOUTS):
            copy_start(workspace.state, found.state, found.length)
            has_chance = roll_out(pack, agent, layers, workspace, branch(_STREAM, 0, played))
            played += 1
            if is_over(workspace.state.game):
                finished += 1
                result(workspace.state, pack, workspace.result)
                for seat in range(pack.players):
                    found.wins[seat] += workspace.result.seats[seat].win_share
            else:
                for seat in range(pack.players):
                    found.values[seat] += found.latest[seat]
        found.finished = finished / played
        for seat in range(pack.players):
            found.wins[seat] /= played
            found.values[seat] /= max(1, played - finished)

    return forecast


@kernel
def _best_as_it_stands(
    game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, layers: Layers, workspace: object
) -> int:
    return best_move(agent.scores, moves.count, agent.context.rng)


def network_player(name: str, verbs: Verbs, observer: Observer) -> Callable[..., int]:
    kernels, horizon, question_of = valuer(observer), observer.horizon, observer.question_of
    value_moves, explore = kernels.value_moves, explorer(observer, kernels)
    look = look_ahead(verbs, observer, horizon, value_moves) if horizon else _best_as_it_stands
    rollouts, unit = observer.rollouts, observer.unit
    forecast = forecaster(verbs, rollouts.build(value_moves), rollouts.count) if rollouts else _no_forecast

    def choose(
        game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, workspace: NetworkWorkspace
    ) -> int:
        search_context = workspace.search_context
        entrant = search_context.entrants[game.seat]
        layers, is_expert = layers_at(entrant.networks[0]), entrant.looks_ahead
        if search_context.forecast.length:
            forecast(pack, agent, layers, workspace)
            return 0
        if entrant.is_learning and has_room(experience_at(search_context.experience)):
            return explore(game, pack, moves, agent, layers, workspace)
        effort = layers.efforts[question_of(game)]
        reach = (effort.expert_reach if is_expert else effort.reach) + search_context.extra_reach
        value_moves(game, pack, moves, layers, workspace, reach, False)
        blend = effort.blend * unit
        for index in range(moves.count):
            agent.scores[index] = search_context.values[index] + blend * search_context.logits[index]
        if not is_expert:
            return best_move(agent.scores, moves.count, agent.context.rng)
        return look(game, pack, moves, agent, layers, workspace)

    choose.__qualname__ = f"network_{name}"  # Numba names its cache files after the function.
    return choose
