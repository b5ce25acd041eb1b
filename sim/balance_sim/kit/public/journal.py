"""The journal, in which piles and secrets note what happens to them during one move.

The rules only write it, which keeps each game's own code short. The engine reads it in `kit/memory/`. It is
kept only in the true game, and only if a player needs it.
"""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, Medium, Small, reader_of
from balance_sim.kit.public.position import Position

MAX_EVENTS = 1 << 14
FACE_UP = -1  # A pile that everyone sees has this number.
ANYWHERE = -1  # This index says that a card was named by what it is, and not by its place.

# In these events a card leaves a pile.
TAKE = 0  # The rules were handed the card, or named it.
PICK = 1  # The rules named its place, perhaps by a die.
GIVE = 2  # It goes straight to the pile of the next event.
DROP = 3  # The whole pile is cleared or overwritten, from the bottom. `other` counts the cards before it.
REPLACED = 4  # The card of the event before has taken its place.
# In these a card enters a pile.
PUT = 5
PUT_OVER = 6
RECEIVE = 7
COPY = 8  # It is assigned from the pile `other`, in which it has the place `index`.
COPY_KEPT = 9  # Likewise, but from a snapshot of that pile, as in a swap.
NEW = 10  # It comes from the table of cards.
# In these no card moves.
SHUFFLE = 11  # The cards from `index` up are shuffled.
SEEN = 12  # The seats whose bits are in `other` see the card.
LACKS = 13
WRITE = 14  # A secret number is assigned.


class Place:
    """The start of each pile and secret, by which it finds its position and its name in the journal."""

    offset: Medium  # It lies this many bytes into the position.
    number: Small  # This is its index in `Components.hidden`, or FACE_UP.
    table: Small  # Places have the same number here if they hold the same type of value.


class Event:
    kind: int
    pile: int
    table: int
    card: int
    index: int
    other: int
    # The engine fills the rest.
    pair: int  # The same card left, or entered, a pile in this event.
    route: int
    is_early: bool  # The card was added to its new pile before it was taken from this one.


class Journal:
    count: int  # This goes on counting when `events` is full.
    events: Annotated[Array[Event], MAX_EVENTS]


place_at, position_at, journal_at = reader_of(Place), reader_of(Position), reader_of(Journal)


@kernel
def is_noted(place: Place) -> bool:
    return position_at(place, -place.offset).kit.journal != 0


@kernel
def note(place: Place, kind: int, card: int, index: int, other: int) -> None:
    start = position_at(place, -place.offset).kit.journal
    if start:
        journal = journal_at(place, start - int(place.offset))
        if journal.count < MAX_EVENTS:
            event = journal.events[journal.count]
            event.kind, event.pile, event.table = kind, place.number, place.table
            event.card, event.index, event.other = card, index, other
        journal.count += 1
