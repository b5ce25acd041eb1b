"""The loop that plays games, written once over the verbs that every game has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Protocol

import numpy as np

from balance_sim.core.chance import Rng, Stream, branch, game_stream, next_below, shuffle
from balance_sim.core.kernel import ask, kernel
from balance_sim.core.moves import Moves
from balance_sim.core.records import (
    Array,
    Items,
    PackRecord,
    SeatRecord,
    Single,
    StateRecord,
    Tiny,
    clear_record,
    copy_record,
)
from balance_sim.core.restrictions import Compliance, no_piece, restrictor

MAX_SEATS = 8
MAX_POOL = 2 * MAX_SEATS  # The seats of a mixed game are drawn from at most this many strategies.
# The seats' strategies use the sources of chance from here on. A game's own sources lie below.
SEAT_SOURCES = 100
_SEATING = SEAT_SOURCES - 1
AT_RANDOM = 0  # This stands in for a strategy's address.
MAX_PARTS = 16  # A trace follows this many parts of the score.


class TracedMove:
    """The circumstances in which a move was made."""

    row: int  # This is the game's row in the results.
    seat: int
    round_number: int
    piece: int  # The move took this piece, or none if it is negative.
    is_forced: bool


class Standing:
    """How a game stood just after a move."""

    scores: Annotated[Array[float], MAX_SEATS]  # These are as if it ended there, and higher is better.
    parts: Annotated[Array[Single], MAX_PARTS]  # Each part of the score is summed over the seats.
    # If a network chose the move, these are the seats' chances of winning as it judged them beforehand.
    has_chances: bool
    chances: Annotated[Array[Single], MAX_SEATS]


@kernel
def _copy_whole(target: object, source: object, pack: object) -> None:
    copy_record(target, source)


@dataclass(frozen=True)
class Verbs:
    """A game's kernels. Each takes that game's own records, which follow the protocols in `records.py`."""

    # `new_game(state, pack, chance, stream)` sets up a game.
    new_game: Callable[[Any, Any, Any, Stream], None]
    legal_moves: Callable[[Any, Any, Moves], None]  # `legal_moves(game, pack, moves)` fills `moves`.
    # `apply(state, pack, chance, move)` makes a move and plays on to the next choice.
    apply: Callable[[Any, Any, Any, int], None]
    is_over: Callable[[Any], bool]  # `is_over(game)` says whether the game has ended.
    result: Callable[[Any, Any, Any], None]  # `result(state, pack, outcome)` fills `outcome`.
    # `determinize(state, pack, chance, seen, stream)` fills `state` and `chance` to fit the game as seen.
    determinize: Callable[[Any, Any, Any, Any, Stream], None]
    # Trials need the next two verbs, which are None in a game with no pieces to put on trial.
    # `piece_of(game, pack, move)` gives the piece that the move takes, or -1.
    piece_of: Callable[[Any, Any, int], int] | None = None
    # `on_show(move)` says whether such a move counts as an offer. By default, every move does.
    on_show: Callable[[int], bool] | None = None
    # The other verbs are optional, and only add speed. `at_random(game, moves, agent)` stands in for
    # `random`. `play_out(state, pack)` makes the same choices for as long as it can, and returns the count of
    # decisions.
    at_random: Callable[[Any, Moves, Any], int] | None = None
    play_out: Callable[[Any, Any], int] | None = None
    # `copy(target, source, pack)` overwrites a state. A game gives its own to skip spare room.
    copy: Callable[[Any, Any, Any], None] = _copy_whole
    # `margin(outcome, pack, seat)` is what a trial measures. By default it is the lead over the best rival.
    margin: Callable[[Any, Any, int], float] | None = None
    # `standing(state, pack, standing)` fills a cleared `Standing`. Without it, nobody is known to lead.
    standing: Callable[[Any, Any, Any], None] | None = None
    # `narrow(game, pack, moves)` drops some moves, but never all, for a restriction that has `own_rule`.
    narrow: Callable[[Any, Any, Moves], None] | None = None


class Outcome:
    """The base of every game's result."""

    decisions: int
    # The reward to learn from is the win share, or a smoother stand-in.
    rewards: Annotated[Array[float], MAX_SEATS]
    scores: Annotated[Array[float], MAX_SEATS]  # A higher score is better.
    entrants: Annotated[Array[Tiny], MAX_POOL]  # This is the index of each seat's strategy.

    @property
    def seats(self) -> Items[SeatRecord]:
        """A field that each game declares, as an array of its own record for a seat."""
        raise NotImplementedError


class SeatContext:
    """The part of an agent's state that the loop keeps, and starts afresh each round."""

    rng: Rng
    round_number: int
    decisions: int  # This counts the seat's decisions in this round.
    noted: int  # The strategy marks here how fresh its cached estimates are. It is 0 as a round begins.
    row: int  # This is the game's row in the results that are being filled.
    game_number: int
    answer: int  # The strategy's answer is kept only if it was not a legal move.
    compliance: Compliance  # This lasts for the whole game.


class Seated(Protocol):
    """An agent's state, as far as the loops read it."""

    context: SeatContext


@kernel
def take_seat(context: SeatContext, stream: Stream, seat: int, round_number: int) -> None:
    if context.round_number != round_number or context.decisions == 0:
        context.round_number = round_number
        context.rng.stream = branch(stream, SEAT_SOURCES + seat, round_number)
        context.rng.draws = context.decisions = context.noted = 0
    context.decisions += 1


def chooser(verbs: Verbs) -> Callable[..., int]:
    """Build the kernel that gets a seat's choice. It first narrows the `moves` of a restricted seat."""
    at_random = verbs.at_random or _from_own_stream
    narrow, note_move = restrictor(verbs.piece_of or no_piece, verbs.narrow)

    @kernel
    def choice_of(
        strategy: object, game: object, pack: object, moves: Moves, agent: Seated, workspace: object
    ) -> int:
        compliance, index = agent.context.compliance, 0
        if compliance.restriction:
            narrow(game, pack, moves, compliance, agent.context.rng.stream)
        if strategy == AT_RANDOM:  # This costs less than a call by address.
            index = at_random(game, moves, agent)
        elif moves.count > 1:
            index = ask(strategy, game, pack, moves, agent, workspace)
        if compliance.restriction and 0 <= index < moves.count:
            note_move(game, pack, moves.codes[index], compliance)
        return index

    return choice_of


@kernel
def _from_own_stream(game: object, moves: Moves, agent: Seated) -> int:
    return next_below(agent.context.rng, moves.count)


@kernel
def play_none(state: object, pack: object) -> int:
    """The `play_out` of a game that has none, which makes no decision."""
    return 0


@kernel
def _all_level(state: object, pack: object, standing: Standing) -> None:
    return


@kernel
def _all_at_random(strategies: Items[object], agents: Items[Seated]) -> bool:
    for entrant in range(len(strategies)):
        if strategies[entrant] != AT_RANDOM or agents[entrant].context.compliance.restriction:
            return False
    return True


@kernel
def seat_players(
    outcome: Outcome, agents: Items[Seated], entrants: int, players: int, stream: Stream
) -> None:
    """Give each seat a strategy: in order, or by lot where there are more strategies than seats."""
    for entrant in range(entrants):
        outcome.entrants[entrant] = entrant
        context = agents[entrant].context
        restriction = context.compliance.restriction
        clear_record(context)
        context.compliance.restriction = restriction
    if entrants > players:
        shuffle(outcome.entrants, entrants, branch(stream, _SEATING, 0))


def play_loop(name: str, verbs: Verbs) -> Callable[..., int]:
    """Build one game's entry point, which fills `results`, and `trace` with as many moves as fit.

    With a trace, it returns how many moves were made. `traced_moves` and `standings` are each empty, or as
    long as the trace. If a strategy's answer is no legal move, it stops there, and returns minus the count of
    games begun.
    """
    new_game, legal_moves, apply = verbs.new_game, verbs.legal_moves, verbs.apply
    is_over, result, choice_of = verbs.is_over, verbs.result, chooser(verbs)
    play_out = verbs.play_out or play_none
    piece_of, standing = verbs.piece_of or no_piece, verbs.standing or _all_level

    def play(
        strategies: Items[object],
        agents: Items[Seated],
        pack: PackRecord,
        state: StateRecord,
        chance: object,
        moves: Moves,
        workspace: object,
        seed: np.uint64,
        first_game: int,
        results: Items[Outcome],
        trace: Array[int],
        traced_moves: Items[TracedMove],
        standings: Items[Standing],
    ) -> int:
        game = state.game
        played, plays_out = 0, len(trace) == 0 and _all_at_random(strategies, agents)
        for row in range(len(results)):
            # 1. Set up, with no memory of the game before.
            stream = game_stream(seed, first_game + row)
            new_game(state, pack, chance, stream)
            seat_players(results[row], agents, len(agents), pack.players, stream)
            decisions = play_out(state, pack) if plays_out else 0
            while not is_over(game):
                # 2. Ask the seat's strategy, unless the move is forced.
                legal_moves(game, pack, moves)
                index, is_forced = 0, moves.count == 1
                if not is_forced:
                    entrant = results[row].entrants[game.seat]
                    agent = agents[entrant]
                    take_seat(agent.context, stream, game.seat, game.round_number)
                    agent.context.row, agent.context.game_number = row, first_game + row
                    index = choice_of(strategies[entrant], game, pack, moves, agent, workspace)
                    decisions += 1
                    if not 0 <= index < moves.count:
                        agent.context.answer, results[row].decisions = index, decisions
                        return -(row + 1)
                # 3. Make the move, and play on to the next choice.
                if played < len(trace):
                    trace[played] = moves.codes[index]
                    if played < len(traced_moves):
                        noted = traced_moves[played]
                        noted.row, noted.seat, noted.round_number = row, game.seat, game.round_number
                        noted.piece = piece_of(game, pack, moves.codes[index])
                        noted.is_forced = is_forced
                apply(state, pack, chance, moves.codes[index])
                if played < len(standings):
                    clear_record(standings[played])
                    standing(state, pack, standings[played])
                played += 1
            # 4. Score.
            result(state, pack, results[row])
            results[row].decisions = decisions
        return played

    # Numba names its cache files and symbols after the function.
    play.__qualname__ = f"play_{name.replace('-', '_')}"
    return play
