"""Finds every seat's chance of winning in a position of a replay, as a spectator would judge it."""

from balance_sim.core.chance import Stream, branch, fraction, number
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.kit.knowledge import luck_at
from balance_sim.kit.memory.following import copy_memory
from balance_sim.kit.public.cards import cards_at, shuffle_cards
from balance_sim.kit.records import Components, Game
from balance_sim.kit.verbs import VERBS, apply, is_over, legal_moves
from balance_strategies.kit.expert import by_expert
from balance_strategies.kit.policy import drawn, find_logits, layers_of, look, softmax
from balance_strategies.kit.records import AgentState, Workspace
from balance_strategies.network.layers import Layers, output_of, prepare_value
from balance_strategies.network.player import forecaster

_DICE, _DECKS, _LOOKS, _CHOICES = range(4)  # These are sources of chance within a rollout's stream.
_MAX_PASSES = 40  # A seat that has had no choice after this many passes is judged by a rival.
_ROLLOUTS = 16


@kernel
def redraw_chance(game: Game, pack: Components, stream: Stream) -> None:
    """Draw the dice and the decks' order afresh.

    Every hand stays as it is, since a spectator sees them all.
    """
    game.kit.dice = branch(stream, _DICE, 0)
    for index in range(pack.pile_count):
        if pack.hidden[index].luck:
            luck = luck_at(game, pack.hidden[index].luck)
            luck.stream = branch(stream, _DECKS, index)
            luck.shuffles += 1
            _shuffle_unknown(game, pack, index, number(luck.stream, luck.shuffles))


@kernel
def _shuffle_unknown(game: Game, pack: Components, pile: int, stream: Stream) -> None:
    """Shuffle each run of a deck's cards that no seat can tell apart."""
    deck, first = cards_at(game, pack.hidden[pile].offset), 0
    for end in range(1, deck.length + 1):
        is_alike = end < deck.length
        for seat in range(pack.players if is_alike and game.memory.is_kept else 0):
            slots, start = game.memory.seats[seat].slots, game.memory.seats[seat].starts[pile]
            is_alike &= slots[start + end] == slots[start + first]
        if not is_alike:
            shuffle_cards(deck.cells, first, end, number(stream, first) if first else stream)
            first = end


@kernel
def _roll_out(
    pack: Components, agent: AgentState, layers: Layers, workspace: Workspace, stream: Stream
) -> bool:
    """Play on until each seat has judged its own chance at a choice, since only it knows its hand."""
    game, moves, context = workspace.state.game, workspace.moves, workspace.search_context
    if is_over(game):
        return False
    copy_memory(game.memory, workspace.memory, pack)
    redraw_chance(game, pack, stream)
    waiting, passes, is_noting = (1 << pack.players) - 1, 0, not context.forecast.is_before_move
    while not is_over(game):
        legal_moves(game, pack, moves)
        index = 0
        if moves.count > 1:
            passes += 1
            look(game, pack, layers, workspace, branch(stream, _LOOKS, passes))
            if is_noting:
                waiting = _note_wins(waiting, layers, workspace)
                if not waiting or passes >= _MAX_PASSES:
                    break
            find_logits(pack, moves, layers, workspace, False)
            traits = layers.traits
            softmax(context.chances, context.logits, moves.count, traits.sharpness)
            index = drawn(context.chances, moves.count, fraction(branch(stream, _CHOICES, 0), passes))
        apply(workspace.state, pack, workspace.chance, moves.codes[index])
        is_noting = True
    return True


@kernel
def _note_wins(waiting: int, layers: Layers, workspace: Workspace) -> int:
    """Note the wins of each seat whose bit is in `waiting`, and strike off the seat that has just looked."""
    sight, context = workspace.sight, workspace.search_context
    prepare_value(layers.heads[0], context.activations)
    for place in range(sight.players):
        if waiting >> sight.seats[place] & 1:
            context.forecast.latest[sight.seats[place]] = output_of(
                layers.heads[0], place, context.activations
            )
    return waiting & ~(1 << sight.own)


_forecast = forecaster(VERBS, _roll_out, _ROLLOUTS)
_search = kernel(by_expert)


def by_expert_or_forecast(
    game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: Workspace
) -> int:
    """Choose as `expert`, or fill `search_context.forecast` if one is wanted. One compile serves both."""
    if not workspace.search_context.forecast.length:
        return _search(game, pack, moves, agent, workspace)
    copy_memory(workspace.memory, game.memory, pack)
    workspace.state.game.cut_off = pack.most_moves
    _forecast(pack, agent, layers_of(agent, workspace), workspace)
    return 0
