"""`learned`, `expert`, the player of training and the reviewer: one entry point, which is compiled once."""

from collections.abc import Callable

from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.play import Verbs
from balance_sim.protocols import GameRecord, PackRecord
from balance_strategies.choosing import AgentRecord, best_move
from balance_strategies.network.exploring import explorer
from balance_strategies.network.forecasting import forecaster
from balance_strategies.network.layers import Layers
from balance_strategies.network.look_ahead import look_ahead
from balance_strategies.network.observer import Observer
from balance_strategies.network.reviewing import reviewer
from balance_strategies.network.valuing import NetworkWorkspace, valuer

# How far below the highest a move's logit may be, for it to be valued. More is stronger, and slower.
_REACH, _EXPERT_REACH = 0.35, 2.5


@kernel
def _best_as_it_stands(
    game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, layers: Layers, workspace: object
) -> int:
    return best_move(agent.scores, moves.count, agent.context.rng)


def network_player(name: str, verbs: Verbs, observer: Observer) -> Callable[..., int]:
    value_moves, horizon = valuer(observer), observer.horizon
    explore, review = explorer(observer, value_moves), reviewer(value_moves)
    look = look_ahead(verbs, horizon, observer.unit, value_moves) if horizon else _best_as_it_stands
    forecast = forecaster(verbs, observer.rollouts, value_moves)

    def choose(
        game: GameRecord, pack: PackRecord, moves: Moves, agent: AgentRecord, workspace: NetworkWorkspace
    ) -> int:
        thinking = workspace.thinking
        layers, is_expert = thinking.networks[thinking.network_of[game.seat]], thinking.looks_ahead[game.seat]
        if thinking.forecast.length:
            forecast(pack, agent, layers, workspace)
            return 0
        if thinking.review.is_on:
            return review(game, pack, moves, agent, layers, workspace)
        if thinking.log.is_kept:
            return explore(game, pack, moves, agent, layers, workspace)
        value_moves(game, pack, moves, layers, workspace, _EXPERT_REACH if is_expert else _REACH, False)
        if not is_expert:
            return best_move(thinking.values, moves.count, agent.context.rng)
        for index in range(moves.count):  # the look-ahead writes over the values
            agent.scores[index] = thinking.values[index]
        return look(game, pack, moves, agent, layers, workspace)

    choose.__qualname__ = f"network_{name}"  # Numba names its cache files after it
    return choose
