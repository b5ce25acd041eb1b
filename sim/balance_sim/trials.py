"""What a card is worth, by intervention, for any game.

Each game is played once as it comes. One of its offers is picked at random, and it is played on from there
twice more: with the card taken, and with it barred to that seat alone. All three use common random numbers.
"""

from collections.abc import Callable
from typing import Annotated, Protocol

import numpy as np

from balance_sim.chance import Stream, below, branch, game_stream
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.play import SEAT_SOURCES, Outcome, Seated, Verbs, chooser, seat_players, take_seat
from balance_sim.protocols import GameRecord, PackRecord, StateRecord
from balance_sim.records import Array, Items, clear_record, copy_record

MAX_PIECES = 512
NO_PIECE = -1
_SAMPLING = SEAT_SOURCES - 2  # a source of chance


class Position(Protocol):
    """All that must be saved in order to play on from a decision again."""

    state: StateRecord
    chance: object
    result: Outcome
    agents: Items[Seated]


class Arm:
    """How the game ended for the seat on trial."""

    win_share: float
    score: float
    margin: float  # over the best rival; alone, the score


class Trial:
    piece: int  # NO_PIECE if the game never offered one that was wanted
    seat: int
    round_number: int
    chosen: bool  # whether the strategy took it of its own accord
    weight: float  # the wanted share of the game's offers, which undoes the choice of wanted pieces
    taken: Arm
    barred: Arm


class Tally:
    """One piece, over the games as they came."""

    offered: int  # games
    taken: int
    first_round: int  # summed over the games in which it was taken, like the next three
    first_round_squares: int
    owners_won: float  # its owners' average win share
    owners_won_squares: float


class Ledger:
    """What one game did with each piece."""

    offers: int  # of wanted pieces, so far
    all_offers: int
    offered: Annotated[Array[int], MAX_PIECES]  # the last decision at which it was
    owners: Annotated[Array[int], MAX_PIECES]  # a bit for each seat
    first_round: Annotated[Array[int], MAX_PIECES]


@kernel
def _note_arm(arm: Arm, result: Outcome, seat: int, players: int) -> None:
    best = 0.0 if players == 1 else -np.inf
    for rival in range(players):
        best = best if rival == seat else max(best, result.scores[rival])
    arm.win_share, arm.score, arm.margin = (
        result.seats[seat].win_share,
        result.scores[seat],
        result.scores[seat] - best,
    )


@kernel
def _add_up(tallies: Items[Tally], ledger: Ledger, result: Outcome, players: int) -> None:
    for piece in range(len(tallies)):
        tally, won, owners = tallies[piece], 0.0, 0
        tally.offered += ledger.offered[piece] > 0
        for seat in range(players if ledger.owners[piece] else 0):
            owners += ledger.owners[piece] >> seat & 1
            won += (ledger.owners[piece] >> seat & 1) * result.seats[seat].win_share
        if owners:
            tally.taken += 1
            tally.first_round += ledger.first_round[piece]
            tally.first_round_squares += ledger.first_round[piece] ** 2
            tally.owners_won += won / owners
            tally.owners_won_squares += (won / owners) ** 2


@kernel
def _always_on_show(move: int) -> bool:
    return True


def trial_loop(name: str, verbs: Verbs) -> Callable[..., int]:
    """Build one game's entry point for trials. Play goes on in `position`, and `saved` keeps the offer.

    It returns 0, or if a strategy gave no legal move, minus the count of games begun.
    """
    new_game, legal_moves, apply = verbs.new_game, verbs.legal_moves, verbs.apply
    is_over, result, choice_of = verbs.is_over, verbs.result, chooser(verbs)
    piece_of, on_show = verbs.piece_of, verbs.on_show or _always_on_show
    if piece_of is None:
        raise ValueError(f"{name} has no pieces to put on trial")

    @kernel
    def narrow(game: GameRecord, pack: PackRecord, moves: Moves, piece: int, keep: bool) -> None:
        """Keep only the moves that take the piece, or only those that do not, unless none would be left."""
        count = 0
        for index in range(moves.count):
            if (piece_of(game, pack, moves.codes[index]) == piece) == keep:
                moves.codes[count] = moves.codes[index]
                count += 1
        moves.count = count if count > 0 else moves.count

    @kernel
    def choose(
        strategies: Items[object],
        position: Position,
        pack: PackRecord,
        moves: Moves,
        workspace: object,
        stream: Stream,
    ) -> int:
        game, index = position.state.game, 0
        if moves.count > 1:
            entrant = position.result.entrants[game.seat]
            take_seat(position.agents[entrant].context, stream, game.seat, game.round_number)
            index = choice_of(strategies[entrant], game, pack, moves, position.agents[entrant], workspace)
        return moves.codes[index] if 0 <= index < moves.count else -1

    @kernel
    def pick_offer(
        game: GameRecord,
        pack: PackRecord,
        moves: Moves,
        ledger: Ledger,
        wanted: Items[bool],
        decision: int,
        stream: Stream,
    ) -> int:
        """Reservoir sampling: the piece that now takes the place of the offer picked so far, if any."""
        picked = NO_PIECE
        for index in range(moves.count):
            piece = piece_of(game, pack, moves.codes[index])
            if piece != NO_PIECE and on_show(moves.codes[index]) and ledger.offered[piece] != decision:
                ledger.offered[piece] = decision
                ledger.all_offers += moves.count > 1
                if wanted[piece] and moves.count > 1:
                    ledger.offers += 1
                    picked = piece if below(stream, ledger.offers, ledger.offers) == 0 else picked
        return picked

    @kernel
    def play_as_it_comes(
        strategies: Items[object],
        position: Position,
        saved: Position,
        pack: PackRecord,
        moves: Moves,
        workspace: object,
        ledger: Ledger,
        wanted: Items[bool],
        trial: Trial,
        stream: Stream,
    ) -> bool:
        game, sampling, decision = position.state.game, branch(stream, _SAMPLING, 0), 0
        while not is_over(game):
            legal_moves(game, pack, moves)
            decision += 1
            picked = pick_offer(game, pack, moves, ledger, wanted, decision, sampling)
            if picked != NO_PIECE:
                copy_record(saved, position)
            move = choose(strategies, position, pack, moves, workspace, stream)
            if move < 0:
                return False
            piece = piece_of(game, pack, move)
            if picked != NO_PIECE:
                trial.piece, trial.seat, trial.round_number, trial.chosen = (
                    picked,
                    game.seat,
                    game.round_number,
                    piece == picked,
                )
            if piece != NO_PIECE:
                ledger.first_round[piece] = (
                    ledger.first_round[piece] if ledger.owners[piece] else game.round_number
                )
                ledger.owners[piece] |= 1 << game.seat
            apply(position.state, pack, position.chance, move)
        result(position.state, pack, position.result)
        return True

    @kernel
    def play_arm(
        strategies: Items[object],
        position: Position,
        pack: PackRecord,
        moves: Moves,
        workspace: object,
        trial: Trial,
        take: bool,
        stream: Stream,
    ) -> bool:
        game, first = position.state.game, True
        while not is_over(game):
            legal_moves(game, pack, moves)
            if game.seat == trial.seat and (first or not take):
                narrow(game, pack, moves, trial.piece, take)
            move, first = choose(strategies, position, pack, moves, workspace, stream), False
            if move < 0:
                return False
            apply(position.state, pack, position.chance, move)
        result(position.state, pack, position.result)
        _note_arm(trial.taken if take else trial.barred, position.result, trial.seat, pack.players)
        return True

    def run(
        strategies: Items[object],
        position: Position,
        saved: Position,
        pack: PackRecord,
        moves: Moves,
        workspace: object,
        ledger: Ledger,
        wanted: Items[bool],
        seed: np.uint64,
        first_game: int,
        trials: Items[Trial],
        tallies: Items[Tally],
    ) -> int:
        for row in range(len(trials)):
            stream, trial = game_stream(seed, first_game + row), trials[row]
            new_game(position.state, pack, position.chance, stream)
            seat_players(position.result, position.agents, len(strategies), pack.players, stream)
            for entrant in range(len(strategies)):
                position.agents[entrant].context.row = row
            clear_record(ledger)
            trial.piece = NO_PIECE
            if not play_as_it_comes(
                strategies, position, saved, pack, moves, workspace, ledger, wanted, trial, stream
            ):
                return -(row + 1)
            _add_up(tallies, ledger, position.result, pack.players)
            if trial.piece != NO_PIECE:
                trial.weight = ledger.offers / ledger.all_offers
                _note_arm(trial.taken, position.result, trial.seat, pack.players)
                for arm in range(1 if trial.chosen else 2):
                    copy_record(position, saved)
                    if not play_arm(strategies, position, pack, moves, workspace, trial, arm == 1, stream):
                        return -(row + 1)
        return 0

    run.__qualname__ = f"trials_{name.replace('-', '_')}"  # Numba names its cache files after it
    return run
