"""Every seat's value in a position of a replay.

The network knows a position only as a seat sees it at its own choice. So it plays on until each has had one.
"""

from collections.abc import Callable
from typing import Protocol

from balance_sim.chance import Stream, branch
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.own_game.kit.cards import shuffle_deck
from balance_sim.own_game.kit.fields import NONE
from balance_sim.own_game.records import Chance, Components, Game, State, deck_at
from balance_sim.own_game.verbs import apply, is_over, legal_moves
from balance_strategies.network.layers import Layers
from balance_strategies.network.observer import Rollouts
from balance_strategies.network.valuing import NetworkWorkspace, first_best

_DICE, _DECKS = range(2)


class _Workspace(NetworkWorkspace, Protocol):
    state: State
    chance: Chance
    moves: Moves


@kernel
def _redraw_luck(game: Game, pack: Components, stream: Stream) -> None:
    """Every hand stays as it is, since a spectator sees them all."""
    game.kit.dice = branch(stream, _DICE, 0)
    for index in range(pack.hidden_count):
        if pack.hidden[index].owner == NONE:
            deck = deck_at(game, pack.hidden[index].offset)
            deck.stream = branch(stream, _DECKS, index)
            shuffle_deck(deck)


def _build(value_moves: Callable[..., None]) -> Callable[..., bool]:
    @kernel
    def roll_out(
        pack: Components, agent: object, layers: Layers, workspace: _Workspace, stream: Stream
    ) -> bool:
        game, moves, thinking = workspace.state.game, workspace.moves, workspace.thinking
        if is_over(game):
            return False
        _redraw_luck(game, pack, stream)
        waiting, is_noting = (1 << pack.players) - 1, not thinking.forecast.is_before_move
        while not is_over(game):
            legal_moves(game, pack, moves)
            best = 0
            if moves.count > 1:
                value_moves(game, pack, moves, layers, workspace, 0.0, True)
                best = first_best(thinking.values, moves.count)
                if is_noting and waiting >> game.seat & 1:
                    thinking.forecast.latest[game.seat] = thinking.values[best]
                    waiting -= 1 << game.seat
                if not waiting:
                    break
            apply(workspace.state, pack, workspace.chance, moves.codes[best])
            is_noting = True
        return True

    return roll_out


ROLLOUTS = Rollouts(_build, count=24)
