"""Trials, which measure what a card is worth by intervention, for any game.

Each game is played once without intervention. One of its offers is picked at random, and the game is played
on from there twice more: with the card taken, and with it barred to that seat alone. All three use common
random numbers.

One game can serve several trials. The pieces are then dealt into groups, and an offer is picked from each. No
piece is tried twice in a game, so its trials stay independent.
"""

from collections.abc import Callable
from typing import Annotated, Protocol

import numpy as np

from balance_sim.core.chance import Stream, below, branch, game_stream
from balance_sim.core.kernel import is_in, kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import SEAT_SOURCES, Outcome, Seated, Verbs, chooser, seat_players, take_seat
from balance_sim.core.records import (
    Array,
    GameRecord,
    Items,
    PackRecord,
    StateRecord,
    clear_record,
    copy_record,
    same_record,
)
from balance_sim.core.restrictions import MAX_PIECES

MAX_GROUPS = 8
NO_PIECE = NO_GROUP = -1
_NOT_ASKED = -1  # This stands in for the count of random draws when a move was forced.
_SAMPLING = SEAT_SOURCES - 2  # This source of chance picks the offers to try.


class Fingerprint:
    """A fingerprint of a game's moves so far.

    Two games with the same fingerprint are in the same position.
    """

    decisions: int
    checksum: np.uint64  # The checksum covers the moves, and how many random numbers their players drew.


class Snapshot(Protocol):
    """All that must be saved in order to play on from a decision again."""

    state: StateRecord
    chance: object
    result: Outcome
    fingerprint: Fingerprint
    agents: Items[Seated]


class Arm:
    """How the game ended for the seat on trial."""

    win_share: float
    score: float
    margin: float  # By default this is the lead over the best rival, or in a solo game, the score.


class Trial:
    """One offer of a piece, and how the game ended with the piece taken and with it barred."""

    piece: int  # This is NO_PIECE if the game never offered a piece of the group.
    seat: int
    round_number: int
    chosen: bool  # The strategy took the piece of its own accord.
    weight: float  # The weight is the group's share of the game's offers, so that grouping biases nothing.
    # This is the game just after the last decision at which the seat could take the piece.
    last_offer: Fingerprint
    taken: Arm
    barred: Arm


class PieceTally:
    """One piece's totals over the games played without intervention.

    `offered` and `taken` count games. The other fields are sums over the games in which the piece was taken.
    """

    offered: int
    taken: int
    first_round: int
    first_round_squares: int
    owners_won: float  # Each game adds the mean win share of the piece's owners.
    owners_won_squares: float


class Ledger:
    """What one game did with each piece."""

    offers: Annotated[Array[int], MAX_GROUPS]  # Each group's pieces have been offered this often so far.
    all_offers: int
    legal: Annotated[Array[int], MAX_PIECES]  # This is the last decision at which each piece could be taken.
    offered: Annotated[Array[int], MAX_PIECES]  # This is the last decision at which each piece was on show.
    owners: Annotated[Array[int], MAX_PIECES]  # Each seat that took the piece has a bit here.
    first_round: Annotated[Array[int], MAX_PIECES]


@kernel
def _lead(result: Outcome, pack: PackRecord, seat: int) -> float:
    best = 0.0 if pack.players == 1 else -np.inf
    for rival in range(pack.players):
        best = best if rival == seat else max(best, result.scores[rival])
    return result.scores[seat] - best


@kernel
def _note_arm(arm: Arm, result: Outcome, seat: int, margin: float) -> None:
    arm.win_share, arm.score, arm.margin = result.seats[seat].win_share, result.scores[seat], margin


@kernel
def _clear(ledger: Ledger, pieces: int) -> None:
    """Clear the entries that are in use. Clearing the whole ledger would take longer than a short game."""
    clear_record(ledger.offers)
    ledger.all_offers = 0
    for piece in range(pieces):
        ledger.legal[piece] = ledger.offered[piece] = ledger.owners[piece] = ledger.first_round[piece] = 0


@kernel
def _add_up(tallies: Items[PieceTally], ledger: Ledger, result: Outcome, players: int) -> None:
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
def _copy_beside_state(target: Snapshot, source: Snapshot, entrants: int) -> None:
    copy_record(target.chance, source.chance)
    copy_record(target.result, source.result)
    copy_record(target.fingerprint, source.fingerprint)
    for entrant in range(entrants):
        copy_record(target.agents[entrant], source.agents[entrant])


@kernel
def _follow(trial: Trial, snapshot: Snapshot, ledger: Ledger) -> None:
    """Update `trial.last_offer` after a choice in the game that is played without intervention."""
    is_own = trial.piece != NO_PIECE and trial.seat == snapshot.state.game.seat
    if is_own and ledger.legal[trial.piece] == snapshot.fingerprint.decisions:
        copy_record(trial.last_offer, snapshot.fingerprint)


@kernel
def _note_result(trial: Trial, group: int, ledger: Ledger, result: Outcome, margin: float) -> None:
    """Record the game's result in both arms. An arm that has to be played overwrites it later."""
    trial.weight = ledger.offers[group] / ledger.all_offers
    _note_arm(trial.taken, result, trial.seat, margin)
    copy_record(trial.barred, trial.taken)


@kernel
def _note_owner(ledger: Ledger, game: GameRecord, piece: int) -> None:
    if not ledger.owners[piece]:
        ledger.first_round[piece] = game.round_number
    ledger.owners[piece] |= 1 << game.seat


@kernel
def _always_on_show(move: int) -> bool:
    return True


def trial_loop(name: str, verbs: Verbs) -> Callable[..., int]:
    """Build one game's entry point for trials. Play goes on in `snapshot`, and `saved` keeps the offers.

    `groups` gives each piece's group, and `trials` has a row for each game and a column for each group.
    It returns 0, or if a strategy gave no legal move, minus the count of games begun.
    """
    new_game, legal_moves, apply = verbs.new_game, verbs.legal_moves, verbs.apply
    is_over, result, choice_of = verbs.is_over, verbs.result, chooser(verbs)
    piece_of, on_show, copy = verbs.piece_of, verbs.on_show or _always_on_show, verbs.copy
    margin_of = verbs.margin or _lead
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
        snapshot: Snapshot,
        pack: PackRecord,
        moves: Moves,
        workspace: object,
        stream: Stream,
    ) -> int:
        game, fingerprint, index, draws = snapshot.state.game, snapshot.fingerprint, 0, _NOT_ASKED
        if moves.count > 1:
            entrant = snapshot.result.entrants[game.seat]
            agent = snapshot.agents[entrant]
            take_seat(agent.context, stream, game.seat, game.round_number)
            index = choice_of(strategies[entrant], game, pack, moves, agent, workspace)
            draws = agent.context.rng.draws
        move = moves.codes[index] if 0 <= index < moves.count else -1
        fingerprint.decisions, fingerprint.checksum = (
            fingerprint.decisions + 1,
            branch(fingerprint.checksum, move, draws),
        )
        return move

    @kernel
    def pick_offers(
        game: GameRecord,
        pack: PackRecord,
        moves: Moves,
        ledger: Ledger,
        groups: Items[int],
        trials: Items[Trial],
        decision: int,
        stream: Stream,
    ) -> int:
        """Pick offers by reservoir sampling.

        Returns a bit for each group whose trial now uses an offer of this decision.
        """
        picked = 0
        for index in range(moves.count):
            piece = piece_of(game, pack, moves.codes[index])
            if piece == NO_PIECE:
                continue
            ledger.legal[piece] = decision
            if not on_show(moves.codes[index]) or ledger.offered[piece] == decision:
                continue
            ledger.offered[piece], group = decision, groups[piece]
            ledger.all_offers += moves.count > 1
            if group != NO_GROUP and moves.count > 1:
                ledger.offers[group] += 1
                if below(branch(stream, _SAMPLING, group), ledger.offers[group], ledger.offers[group]) == 0:
                    trial = trials[group]
                    trial.piece, trial.seat, trial.round_number = piece, game.seat, game.round_number
                    picked |= 1 << group
        return picked

    @kernel
    def play_unchanged(
        strategies: Items[object],
        snapshot: Snapshot,
        saved: Items[Snapshot],
        pack: PackRecord,
        moves: Moves,
        workspace: object,
        ledger: Ledger,
        groups: Items[int],
        trials: Items[Trial],
        stream: Stream,
    ) -> bool:
        game = snapshot.state.game
        while not is_over(game):
            legal_moves(game, pack, moves)
            picked = pick_offers(
                game, pack, moves, ledger, groups, trials, snapshot.fingerprint.decisions + 1, stream
            )
            for group in range(len(saved) if picked else 0):
                if is_in(group, picked):
                    copy(saved[group].state, snapshot.state, pack)
                    _copy_beside_state(saved[group], snapshot, len(strategies))
            move = choose(strategies, snapshot, pack, moves, workspace, stream)
            if move < 0:
                return False
            piece = piece_of(game, pack, move)
            for group in range(len(saved)):
                _follow(trials[group], snapshot, ledger)
                if is_in(group, picked):
                    trials[group].chosen = piece == trials[group].piece
            if piece != NO_PIECE:
                _note_owner(ledger, game, piece)
            apply(snapshot.state, pack, snapshot.chance, move)
        result(snapshot.state, pack, snapshot.result)
        return True

    @kernel
    def play_arm(
        strategies: Items[object],
        snapshot: Snapshot,
        pack: PackRecord,
        moves: Moves,
        workspace: object,
        trial: Trial,
        take: bool,
        stream: Stream,
    ) -> bool:
        game, first = snapshot.state.game, True
        while not is_over(game):
            legal_moves(game, pack, moves)
            if game.seat == trial.seat and (first or not take):
                narrow(game, pack, moves, trial.piece, take)
            move, first = choose(strategies, snapshot, pack, moves, workspace, stream), False
            if move < 0:
                return False
            if not take and same_record(snapshot.fingerprint, trial.last_offer):
                return True  # Barring the piece has changed nothing, and never will.
            apply(snapshot.state, pack, snapshot.chance, move)
        result(snapshot.state, pack, snapshot.result)
        margin = margin_of(snapshot.result, pack, trial.seat)
        _note_arm(trial.taken if take else trial.barred, snapshot.result, trial.seat, margin)
        return True

    def run(
        strategies: Items[object],
        snapshot: Snapshot,
        saved: Items[Snapshot],
        pack: PackRecord,
        moves: Moves,
        workspace: object,
        ledger: Ledger,
        groups: Items[int],
        seed: np.uint64,
        first_game: int,
        trials: Items[Items[Trial]],
        tallies: Items[PieceTally],
    ) -> int:
        for row in range(len(trials)):
            stream, own = game_stream(seed, first_game + row), trials[row]
            new_game(snapshot.state, pack, snapshot.chance, stream)
            seat_players(snapshot.result, snapshot.agents, len(strategies), pack.players, stream)
            for entrant in range(len(strategies)):
                context = snapshot.agents[entrant].context
                context.row, context.game_number = row, first_game + row
            _clear(ledger, len(tallies))
            clear_record(snapshot.fingerprint)
            for group in range(len(saved)):
                own[group].piece = NO_PIECE
            if not play_unchanged(
                strategies, snapshot, saved, pack, moves, workspace, ledger, groups, own, stream
            ):
                return -(row + 1)
            _add_up(tallies, ledger, snapshot.result, pack.players)
            for group in range(len(saved)):
                if own[group].piece != NO_PIECE:
                    margin = margin_of(snapshot.result, pack, own[group].seat)
                    _note_result(own[group], group, ledger, snapshot.result, margin)
            for group in range(len(saved)):
                trial = own[group]
                for arm in range(0 if trial.piece == NO_PIECE else 1 if trial.chosen else 2):
                    copy(snapshot.state, saved[group].state, pack)
                    _copy_beside_state(snapshot, saved[group], len(strategies))
                    if not play_arm(strategies, snapshot, pack, moves, workspace, trial, arm == 1, stream):
                        return -(row + 1)
        return 0

    run.__qualname__ = f"trials_{name.replace('-', '_')}"  # Numba names its cache files after the function.
    return run
