"""What abilities have just done, for a replay to tell. Nothing here changes play."""

from typing import Annotated

from balance_sim.kernel import kernel
from balance_sim.records import Array, Small

JOURNAL_LENGTH = 128  # effects in one step; any more are only counted


class JournalEntry:
    seat: Small
    ability: Small
    clause: Small
    effect: Small  # an index into the clause's
    amount: Small
    given: Small  # nearer 0 than the amount if it could not all be stored or paid


class Journal:
    is_kept: bool
    count: int
    entries: Annotated[Array[JournalEntry], JOURNAL_LENGTH]


@kernel
def note_effect(
    journal: Journal, seat: int, ability: int, clause: int, effect: int, amount: int, given: int
) -> None:
    if not journal.is_kept:
        return
    if journal.count < JOURNAL_LENGTH:
        entry = journal.entries[journal.count]
        entry.seat, entry.ability, entry.clause, entry.effect = seat, ability, clause, effect
        entry.amount, entry.given = amount, given
    journal.count += 1
