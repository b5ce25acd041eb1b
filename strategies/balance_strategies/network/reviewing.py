"""Goes through a game that others played: the network values every legal move, and then makes theirs."""

from collections.abc import Callable

from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.protocols import GameRecord, PackRecord
from balance_strategies.choosing import AgentRecord
from balance_strategies.network.layers import Layers
from balance_strategies.network.records import MOST_RANKED
from balance_strategies.network.valuing import EVERY_MOVE, UNTRIED, NetworkWorkspace, first_best


def reviewer(value_moves: Callable[..., None]) -> Callable[..., int]:
    @kernel
    def review(
        game: GameRecord,
        pack: PackRecord,
        moves: Moves,
        agent: AgentRecord,
        layers: Layers,
        workspace: NetworkWorkspace,
    ) -> int:
        values, noted = workspace.thinking.values, workspace.thinking.review.moves[agent.context.moves_made]
        value_moves(game, pack, moves, layers, workspace, EVERY_MOVE, True)
        made = 0
        for index in range(moves.count):
            made = index if moves.codes[index] == noted.made else made
        noted.seat, noted.value = game.seat, values[made]
        for rank in range(MOST_RANKED):
            best = first_best(values, moves.count)
            if values[best] != UNTRIED:
                noted.best[rank], noted.values[rank] = moves.codes[best], values[best]
                noted.ranked, values[best] = rank + 1, UNTRIED
        return made

    return review
