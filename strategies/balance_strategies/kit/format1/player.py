"""The kernel that chooses by a network of format 1, which values every move."""

from dataclasses import replace

from balance_sim.core.chance import next_below
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.kit.memory.following import copy_memory
from balance_sim.kit.records import Components, Game
from balance_sim.kit.verbs import VERBS, determinize_to_play_out
from balance_strategies.kit.format1.observer import OBSERVER
from balance_strategies.kit.records import AgentState, Workspace
from balance_strategies.network.player import network_player

_network = kernel(network_player("kit", replace(VERBS, determinize=determinize_to_play_out), OBSERVER))


def by_valuing(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: Workspace) -> int:
    """Choose by the network.

    One that has learnt little may pass for ever, so play turns random halfway to the limit on moves.
    """
    if workspace.search_context.forecast.length:
        copy_memory(workspace.memory, game.memory, pack)
    if 2 * game.kit.moves_made > pack.most_moves:
        return next_below(agent.context.rng, moves.count)
    return _network(game, pack, moves, agent, workspace)
