"""A replay's chances of winning. A game is so short that `balanced` can play each position to the end."""

from typing import Protocol

from balance_sim.chance import Stream
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.rhino_hero.rules.determinization import redraw_luck
from balance_sim.rhino_hero.rules.game import apply, is_over, legal_moves, play_on
from balance_sim.rhino_hero.rules.state import Chance, Components, State
from balance_strategies.choosing import best_move
from balance_strategies.network.observer import Rollouts
from balance_strategies.rhino_hero.balanced import score_moves
from balance_strategies.rhino_hero.weights import AgentState


class _Workspace(Protocol):
    state: State
    chance: Chance
    moves: Moves


@kernel
def _roll_out(
    pack: Components, agent: AgentState, layers: object, workspace: _Workspace, stream: Stream
) -> bool:
    state, chance, moves = workspace.state, workspace.chance, workspace.moves
    if is_over(state.game):
        return False
    redraw_luck(state, pack, chance, stream)
    play_on(state, pack, chance)
    while not is_over(state.game):
        legal_moves(state.game, pack, moves)
        score_moves(state.game, pack, moves, agent)
        apply(state, pack, chance, moves.codes[best_move(agent.scores, moves.count, agent.context.rng)])
    return True


ROLLOUTS = Rollouts(lambda value_moves: _roll_out, count=500)
