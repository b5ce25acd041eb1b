"""The engine's verbs, which are the same for every user's game and call its rules by address."""

from balance_sim.core.chance import Stream, below, branch
from balance_sim.core.kernel import RuleError, call_rule, kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import Verbs
from balance_sim.core.records import copy_record
from balance_sim.kit.copying import copy_position
from balance_sim.kit.dealing import deal_rows
from balance_sim.kit.knowledge import Desk
from balance_sim.kit.memory.following import (
    begin,
    close_journal,
    copy_memory,
    copy_memory_of,
    open_journal,
    start_again,
)
from balance_sim.kit.memory.imagining import DEALS, imagine, see, seed_streams
from balance_sim.kit.memory.places import note_sides
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.records import (
    Chance,
    Components,
    Game,
    GameState,
    State,
)
from balance_sim.kit.results import ask_rule, margin, result, standing
from balance_sim.kit.running.dispatch import Rule

# A `RuleError` from the verbs has one of these messages.
NO_MOVE, NO_SEAT, NO_END = "no move", "no seat", "no end"


@kernel
def new_game(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    lay_out(state, pack, chance, stream)
    set_up(state.game, pack, 0)


@kernel
def lay_out(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    """Make the position that the game's own `set_up` is given."""
    chance.stream = stream
    game = state.game
    copy_position(game, pack.start, pack)
    seed_streams(game, pack, stream)
    deal_rows(game, pack, branch(stream, DEALS, 0))
    game.memory.is_kept = pack.remembers and pack.hidden_count > 0 and not game.memory.is_unwanted
    if game.memory.is_kept:
        begin(game, pack)


@kernel
def set_up(game: Game, pack: Components, part: int) -> None:
    """Play to the first move. For a scripted game, `part` may be ONLY_SET_UP or ONLY_BEGIN, in place of 0."""
    rolls = open_journal(game) if game.memory.is_kept else 0
    _play(game, pack, Rule.SET_UP.value, part)
    if game.memory.is_kept:
        close_journal(game, pack, NONE, rolls)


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
    if state.game.memory.is_kept:
        mover, rolls = state.game.seat, open_journal(state.game)
        make_move(state.game, pack, move)
        close_journal(state.game, pack, mover, rolls)
    else:
        make_move(state.game, pack, move)
    if state.game.cut_off:
        state.game.is_cut_off = state.game.kit.moves_made >= state.game.cut_off and not state.game.kit.is_over
        state.game.kit.is_over |= state.game.is_cut_off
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
    state.game.memory.is_kept = False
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
def determinize_position(copy: GameState, pack: Components, game: Game, desk: Desk, stream: Stream) -> None:
    """Fill `copy` with a position that the seat to move cannot tell from the game."""
    imagine(copy, pack, see(copy, pack, game, game.seat), desk, stream)


@kernel
def determinize_to_play_out(
    state: State, pack: Components, chance: Chance, seen: Game, stream: Stream
) -> None:
    """Determinize for a rollout, in which nobody needs to remember."""
    chance.stream, state.game.memory.is_kept = stream, False
    determinize_position(state.game, pack, seen, state.game.desk, stream)


@kernel
def determinize_for(state: State, pack: Components, seen: Game, seat: int, stream: Stream) -> None:
    """Determinize for any seat, which keeps all that it knows. The others know only what they then see."""
    game = state.game
    imagine(game, pack, see(game, pack, seen, seat), game.desk, stream)
    keep_knowledge(game, pack, seen, seat)


@kernel
def keep_knowledge(game: Game, pack: Components, seen: Game, seat: int) -> None:
    copy_memory_of(game.memory, seen.memory, pack, seat, seat + 1)
    if game.memory.is_kept:
        note_sides(game, pack, game.desk, True)
        for other in range(pack.players):
            if other != seat:
                start_again(game, pack, other)


@kernel
def determinize(state: State, pack: Components, chance: Chance, seen: Game, stream: Stream) -> None:
    chance.stream = stream
    determinize_for(state, pack, seen, seen.seat, stream)


@kernel
def copy(target: State, source: State, pack: Components) -> None:
    copy_position(target.game, source.game, pack)
    copy_memory(target.game.memory, source.game.memory, pack)
    copy_record(target.game.dealt, source.game.dealt)


VERBS = Verbs(
    new_game,
    legal_moves,
    apply,
    is_over,
    result,
    determinize,
    piece_of,
    None,
    at_random,
    play_out,
    copy=copy,
    margin=margin,
    standing=standing,
)
