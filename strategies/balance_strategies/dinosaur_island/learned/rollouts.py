"""Every seat's value in a position of a replay.

The network knows a position only as a seat sees it at its own choice, so it plays on until each has had one.
From the park to the next roll that takes luck. In the worker phase all choose at once, so nothing is played.
"""

from collections.abc import Callable
from typing import Protocol

from balance_sim.chance import Stream
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import shuffle_stack
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.game import apply, is_over, legal_moves, make_move, play_on
from balance_sim.dinosaur_island.rules.owed import next_owed
from balance_sim.dinosaur_island.rules.state import Chance, Game, Phase, Question, State
from balance_sim.dinosaur_island.rules.vocabulary import DECKS
from balance_sim.enum_sets import is_in
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.records import clear_record
from balance_strategies.dinosaur_island.learned.follow_up import follow_up
from balance_strategies.network.layers import Layers
from balance_strategies.network.observer import Rollouts
from balance_strategies.network.valuing import NetworkWorkspace, first_best

_REACH = 0.35  # The network weighs as many moves as `learned` does.


class _Workspace(NetworkWorkspace, Protocol):
    state: State
    chance: Chance
    moves: Moves


@kernel
def _is_between_roll_and_park(game: Game, pack: Components) -> bool:
    is_rolled = game.phase == Phase.RESEARCH and game.turn > pack.players
    return is_rolled or game.phase == Phase.MARKET or game.phase == Phase.WORKERS


@kernel
def _ask_to_work(game: Game, pack: Components, place: int) -> None:
    """Make it that seat's turn. One that has finished is left with the move that stops."""
    game.seat = game.order[place]
    player = game.players[game.seat]
    if place >= game.turn:
        player.turns.workers_left = max(0, workers(pack, player) + player.turns.extra_workers)
    elif player.turns.stopped:
        player.turns.workers_left = 0
    owed = next_owed(pack, player)
    game.question = Question.WORK if owed == Question.NOTHING else owed


def _build(value_moves: Callable[..., None]) -> Callable[..., bool]:
    @kernel
    def best_move(pack: Components, layers: Layers, workspace: _Workspace, is_noted: bool) -> int:
        """With `is_noted`, the move's value becomes the seat's."""
        game, moves, thinking = workspace.state.game, workspace.moves, workspace.thinking
        legal_moves(game, pack, moves)
        if moves.count == 1 and not is_noted:
            return moves.codes[0]
        value_moves(game, pack, moves, layers, workspace, _REACH, is_noted)
        best = first_best(thinking.values, moves.count)
        if is_noted:
            thinking.forecast.latest[game.seat] = thinking.values[best]
        return moves.codes[best]

    @kernel
    def roll_out(
        pack: Components, agent: object, layers: Layers, workspace: _Workspace, stream: Stream
    ) -> bool:
        state, chance = workspace.state, workspace.chance
        game, waiting = state.game, (1 << pack.players) - 1
        if is_over(game):
            return False
        clear_record(state.history)
        needs_luck = not _is_between_roll_and_park(game, pack)
        if needs_luck:
            chance.stream = stream
            for deck in range(DECKS):
                shuffle_stack(game, pack, chance, deck)
        if workspace.thinking.forecast.is_before_move and game.question != Question.NOTHING:
            make_move(state, pack, best_move(pack, layers, workspace, False))
        if game.phase == Phase.WORKERS and game.turn > 0:
            follow_up(state, pack)
            game.event.times = 0
        else:
            play_on(state, pack, chance)
        while waiting and game.phase != Phase.WORKERS and not is_over(game):
            is_noted = is_in(game.seat, waiting) and _is_between_roll_and_park(game, pack)
            waiting -= int(is_noted) << game.seat
            apply(state, pack, chance, best_move(pack, layers, workspace, is_noted))
        for place in range(pack.players if game.phase == Phase.WORKERS else 0):
            if is_in(game.order[place], waiting):
                _ask_to_work(game, pack, place)
                best_move(pack, layers, workspace, True)
        return needs_luck

    return roll_out


ROLLOUTS = Rollouts(_build, count=12)
