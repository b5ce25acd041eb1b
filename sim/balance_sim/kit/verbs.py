"""The engine's verbs, which are the same for every user's game and call its rules by address."""

from balance_sim.core.chance import Stream, below, branch
from balance_sim.core.kernel import RuleError, call_rule, kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import Verbs
from balance_sim.core.records import copy_start
from balance_sim.kit.dealing import deal_rows
from balance_sim.kit.public.cards import shuffle_cards
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.records import (
    Chance,
    Components,
    Game,
    GameState,
    Pool,
    State,
    cards_at,
    deck_at,
)
from balance_sim.kit.results import ask_rule, margin, result
from balance_sim.kit.running.dispatch import Rule

# Each source of chance has its own branch of the game's stream.
_DICE, _DECKS, _UNSEEN, _CHOICES, _LOTS = range(5)
# A `RuleError` from the verbs has one of these messages.
NO_MOVE, NO_SEAT, NO_END = "no move", "no seat", "no end"


@kernel
def _seed_streams(game: GameState, pack: Components, stream: Stream) -> None:
    game.kit.dice, game.kit.choices = branch(stream, _DICE, 0), branch(stream, _CHOICES, 0)
    for index in range(pack.hidden_count):
        if pack.hidden[index].owner == NONE:
            deck_at(game, pack.hidden[index].offset).stream = branch(stream, _DECKS, index)


@kernel
def new_game(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    chance.stream = stream
    copy_start(state.game, pack.start, pack.position_bytes)
    _seed_streams(state.game, pack, stream)
    deal_rows(state.game, pack, branch(stream, _LOTS, 0))
    _play(state.game, pack, Rule.SET_UP.value, 0)


@kernel
def _play(game: GameState, pack: Components, rule: int, move: int) -> None:
    game.kit.is_over = ask_rule(game, pack, rule, move) != 0
    _require_seat(game, pack)


@kernel
def _require_seat(game: GameState, pack: Components) -> None:
    if not (game.kit.is_over or 0 <= game.seat < pack.players):
        raise RuleError(NO_SEAT)


@kernel
def make_move(game: GameState, pack: Components, move: int) -> None:
    game.kit.last_round = game.round_number
    _play(game, pack, Rule.MAKE_MOVE.value, move)
    game.kit.moves_made += 1


@kernel
def apply(state: State, pack: Components, chance: Chance, move: int) -> None:
    make_move(state.game, pack, move)
    if state.game.kit.moves_made >= pack.most_moves and not state.game.kit.is_over:
        raise RuleError(NO_END)


@kernel
def legal_moves(game: Game, pack: Components, moves: Moves) -> None:
    moves.count = 0
    call_rule(pack.rules, game, pack, moves, Rule.LIST_MOVES.value, 0)
    if moves.count == 0:
        raise RuleError(NO_MOVE)


@kernel
def at_random(game: Game, moves: Moves, agent: object) -> int:
    return below(game.kit.choices, game.kit.moves_made, moves.count)


@kernel
def play_out(state: State, pack: Components) -> int:
    """Play on at random within the game's compiled code, and return the number of decisions.

    The playout stops short of any mistake, so that the other verbs meet the mistake and name it.
    """
    if not pack.is_compiled:
        return 0
    decisions = ask_rule(state.game, pack, Rule.PLAY_OUT.value, pack.most_moves - 1)
    _require_seat(state.game, pack)
    return int(decisions)


@kernel
def is_over(game: Game) -> bool:
    return game.kit.is_over


@kernel
def piece_of(game: Game, pack: Components, move: int) -> int:
    return int(ask_rule(game, pack, Rule.PIECE.value, move))


@kernel
def determinize(state: State, pack: Components, chance: Chance, seen: Game, stream: Stream) -> None:
    chance.stream = stream
    determinize_position(state.game, pack, seen, state.game.pool, stream)


@kernel
def determinize_position(
    copy: GameState, pack: Components, seen: GameState, pool: Pool, stream: Stream
) -> None:
    """Copy the position with new random streams, and deal again the cards that the seat to move cannot see.

    The copy depends on nothing but the stream and what that seat sees.
    """
    copy_start(copy, seen, pack.position_bytes)
    _seed_streams(copy, pack, stream)
    first = 0
    for end in range(1, pack.hidden_count + 1):
        if end == pack.hidden_count or pack.hidden[end].pool != pack.hidden[first].pool:
            count = _gather(copy, pack, first, end, pool)
            shuffle_cards(pool.cards, count, branch(stream, _UNSEEN, first))
            _deal(copy, pack, first, end, pool)
            first = end


@kernel
def _gather(game: GameState, pack: Components, first: int, end: int, pool: Pool) -> int:
    """Collect the unseen cards in `pool`, and return their count. They are sorted, to hide where each lay."""
    top = count = 0
    for index in range(first, end):
        cards = cards_at(game, pack.hidden[index].offset)
        for place in range(0 if pack.hidden[index].owner == game.seat else cards.length):
            pool.copies[cards.cells[place]] += 1
            top = max(top, int(cards.cells[place]))
    for card in range(top + 1):
        for _ in range(pool.copies[card]):
            pool.cards[count] = card
            count += 1
        pool.copies[card] = 0
    return count


@kernel
def _deal(game: GameState, pack: Components, first: int, end: int, pool: Pool) -> None:
    dealt = 0
    for index in range(first, end):
        cards = cards_at(game, pack.hidden[index].offset)
        for place in range(0 if pack.hidden[index].owner == game.seat else cards.length):
            cards.cells[place] = pool.cards[dealt]
            dealt += 1


VERBS = Verbs(
    new_game, legal_moves, apply, is_over, result, determinize, piece_of, None, at_random, play_out, margin
)
