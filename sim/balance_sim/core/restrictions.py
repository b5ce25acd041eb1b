"""Restricted play, for any game: a seat that may never take some pieces or make some moves, or that must.

A restriction only narrows the legal moves from which a strategy chooses. If all of them are barred, the seat
may make any, so a game never gets stuck.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from balance_sim.core.chance import Stream, branch, fraction
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.records import Array, pointer_to

MAX_PIECES, MAX_KINDS = 4096, 4096
MAX_REQUIREMENTS = 62
BARRED = 1  # Each requirement has one of the bits above this one.
_LOTS = -9  # This is a source of chance within the seat's own stream.


class RestrictionRecord:
    # Each piece and each kind of move has its bits: `BARRED`, and those of the requirements that it meets.
    pieces: Annotated[Array[int], MAX_PIECES]
    kinds: Annotated[Array[int], MAX_KINDS]
    kind_shift: int
    kind_mask: int
    always: bool
    own_rule: bool
    by_lot: float
    most_decisions: int


class Compliance:
    """How far a seat has got with its restriction in one game."""

    restriction: int  # This is the address of a `RestrictionRecord`, or 0 for a seat that plays freely.
    decisions: int
    met: int  # Each requirement that the seat has met has its bit here.
    lots: np.uint64


_record_at = pointer_to(RestrictionRecord)


@kernel
def no_piece(game: object, pack: object, move: int) -> int:
    """The `piece_of` of a game that has no pieces."""
    return -1


@kernel
def _keep_all(game: object, pack: object, moves: Moves) -> None:
    return


def restrictor(
    piece_of: Callable[[Any, Any, int], int], own_rule: Callable[[Any, Any, Moves], None] | None
) -> tuple[Callable[..., None], Callable[..., None]]:
    """Build the kernel that narrows a seat's moves, and the one that notes which of them it made."""
    narrow_by_own_rule = own_rule or _keep_all

    @kernel
    def bits_of(game: object, pack: object, move: int, compliance: Compliance) -> int:
        record = _record_at(compliance.restriction)
        piece, kind = piece_of(game, pack, move), move >> record.kind_shift & record.kind_mask
        bits = (record.pieces[piece] if piece >= 0 else 0) | (record.kinds[kind] if kind < MAX_KINDS else 0)
        if record.by_lot > 0 and kind < MAX_KINDS:
            index = piece if piece >= 0 else MAX_PIECES + kind
            draw = fraction(compliance.lots, index)
            if draw < record.by_lot:
                bits |= BARRED
            elif draw < 2 * record.by_lot:
                bits |= 2 * BARRED << index % MAX_REQUIREMENTS
        return bits

    @kernel
    def narrow(game: object, pack: object, moves: Moves, compliance: Compliance, stream: Stream) -> None:
        """Keep the required moves, or failing those the free ones, or failing those all."""
        record = _record_at(compliance.restriction)
        if compliance.decisions == 0:
            compliance.lots = branch(stream, _LOTS, 0)
        compliance.decisions += 1
        if compliance.decisions > record.most_decisions:
            return
        if record.own_rule:
            narrow_by_own_rule(game, pack, moves)
        best = count = 0
        for index in range(moves.count):
            bits = bits_of(game, pack, moves.codes[index], compliance)
            rank = 0 if bits & BARRED else 2 if bits & ~compliance.met else 1
            if rank > best:
                best, count = rank, 0
            if rank == best:
                moves.codes[count] = moves.codes[index]
                count += 1
        moves.count = count

    @kernel
    def note_move(game: object, pack: object, move: int, compliance: Compliance) -> None:
        if not _record_at(compliance.restriction).always:
            compliance.met |= bits_of(game, pack, move, compliance)

    return narrow, note_move
