"""What a card is worth, by intervention, for any game.

Each game is played once as it comes. One of its offers is picked at random, and it is played on from there
twice more: with the card taken, and with it barred to that seat alone. All three meet the same luck.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from balance_sim.chance import Stream, below, branch, game_stream
from balance_sim.kernel import kernel
from balance_sim.moves import Moves
from balance_sim.play import SEAT_SOURCES, Verbs, ask, seat_players, take_seat
from balance_sim.records import Array, clear_record, copy_record

MAX_PIECES = 512
NO_PIECE = -1
_SAMPLING = SEAT_SOURCES - 2  # a source of chance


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
    offered: Annotated[Array[int], MAX_PIECES]  # the last decision at which it was
    owners: Annotated[Array[int], MAX_PIECES]  # a bit for each seat
    first_round: Annotated[Array[int], MAX_PIECES]


@kernel
def _note_arm(arm: Arm, result: Any, seat: int, players: int) -> None:
    best = 0.0 if players == 1 else -np.inf
    for rival in range(players):
        best = best if rival == seat else max(best, result.scores[rival])
    arm.win_share, arm.score, arm.margin = (
        result.seats[seat].win_share,
        result.scores[seat],
        result.scores[seat] - best,
    )


@kernel
def _add_up(tallies: Any, ledger: Ledger, result: Any, players: int) -> None:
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


def trial_loop(name: str, verbs: Verbs) -> Callable[..., int]:
    """The entry point for one game. Play goes on at `table`, and `saved` keeps the offer.

    Each of the two has a `state`, `chance`, `result` and `agents`. It returns 0, or if a strategy gave no
    legal move, minus the count of games begun.
    """
    new_game, legal_moves, apply = verbs.new_game, verbs.legal_moves, verbs.apply
    is_over, result, piece_of, on_show = verbs.is_over, verbs.result, verbs.piece_of, verbs.on_show

    @kernel
    def narrow(game: Any, pack: Any, moves: Moves, piece: int, keep: bool) -> None:
        """To the moves that take the piece, or to those that do not, if there are any."""
        count = 0
        for index in range(moves.count):
            if (piece_of(game, pack, moves.codes[index]) == piece) == keep:
                moves.codes[count] = moves.codes[index]
                count += 1
        moves.count = count if count > 0 else moves.count

    @kernel
    def choose(strategies: Any, table: Any, pack: Any, moves: Moves, workspace: Any, stream: Stream) -> int:
        game, index = table.state.game, 0
        if moves.count > 1:
            entrant = table.result.entrants[game.seat]
            take_seat(table.agents[entrant].context, stream, game.seat, game.round_number)
            index = ask(strategies[entrant], game, pack, moves, table.agents[entrant], workspace)
        return moves.codes[index] if 0 <= index < moves.count else -1

    @kernel
    def pick_offer(
        game: Any, pack: Any, moves: Moves, ledger: Ledger, wanted: Any, decision: int, stream: Stream
    ) -> int:
        """Reservoir sampling: the piece that now takes the place of the offer picked so far, if any."""
        picked = NO_PIECE
        for index in range(moves.count):
            piece = piece_of(game, pack, moves.codes[index])
            if piece != NO_PIECE and on_show(moves.codes[index]) and ledger.offered[piece] != decision:
                ledger.offered[piece] = decision
                if wanted[piece] and moves.count > 1:
                    ledger.offers += 1
                    picked = piece if below(stream, ledger.offers, ledger.offers) == 0 else picked
        return picked

    @kernel
    def play_as_it_comes(
        strategies: Any,
        table: Any,
        saved: Any,
        pack: Any,
        moves: Moves,
        workspace: Any,
        ledger: Ledger,
        wanted: Any,
        trial: Trial,
        stream: Stream,
    ) -> bool:
        game, sampling, decision = table.state.game, branch(stream, _SAMPLING, 0), 0
        while not is_over(game):
            legal_moves(game, pack, moves)
            decision += 1
            picked = pick_offer(game, pack, moves, ledger, wanted, decision, sampling)
            if picked != NO_PIECE:
                copy_record(saved, table)
            move = choose(strategies, table, pack, moves, workspace, stream)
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
            apply(table.state, pack, table.chance, move)
        result(table.state, pack, table.result)
        return True

    @kernel
    def play_arm(
        strategies: Any,
        table: Any,
        pack: Any,
        moves: Moves,
        workspace: Any,
        trial: Trial,
        take: bool,
        stream: Stream,
    ) -> bool:
        game, first = table.state.game, True
        while not is_over(game):
            legal_moves(game, pack, moves)
            if game.seat == trial.seat and (first or not take):
                narrow(game, pack, moves, trial.piece, take)
            move, first = choose(strategies, table, pack, moves, workspace, stream), False
            if move < 0:
                return False
            apply(table.state, pack, table.chance, move)
        result(table.state, pack, table.result)
        _note_arm(trial.taken if take else trial.barred, table.result, trial.seat, pack.players)
        return True

    def run(
        strategies: Any,
        table: Any,
        saved: Any,
        pack: Any,
        moves: Moves,
        workspace: Any,
        ledger: Ledger,
        wanted: Any,
        seed: np.uint64,
        first_game: int,
        trials: Any,
        tallies: Any,
    ) -> int:
        for row in range(len(trials)):
            stream, trial = game_stream(seed, first_game + row), trials[row]
            new_game(table.state, pack, table.chance, stream)
            seat_players(table.result, table.agents, len(strategies), pack.players, stream)
            clear_record(ledger)
            trial.piece = NO_PIECE
            if not play_as_it_comes(
                strategies, table, saved, pack, moves, workspace, ledger, wanted, trial, stream
            ):
                return -(row + 1)
            _add_up(tallies, ledger, table.result, pack.players)
            if trial.piece != NO_PIECE:
                _note_arm(trial.taken, table.result, trial.seat, pack.players)
                for arm in range(1 if trial.chosen else 2):
                    copy_record(table, saved)
                    if not play_arm(strategies, table, pack, moves, workspace, trial, arm == 1, stream):
                        return -(row + 1)
        return 0

    run.__qualname__ = f"trials_{name.replace('-', '_')}"  # Numba names its cache files after it
    return run
