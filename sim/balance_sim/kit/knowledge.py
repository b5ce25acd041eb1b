"""The records of a seat's knowledge.

A seat knows which cards are hidden from it, and sorts them into *lots*: cards whose whereabouts it knows
equally well. Each hidden place is a *slot*. A slot holds either a card that the seat knows to be there, or a
bit for each lot from which its card may come. So at first there is one lot, and every slot has its bit.
"""

from typing import Annotated

from balance_sim.core.chance import Stream
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, reader_of
from balance_sim.kit.public.cards import MAX_CARDS
from balance_sim.kit.public.journal import MAX_EVENTS, Event, Journal

MAX_HIDDEN = 1024  # A position may have this many hands, decks and secrets.
MAX_UNSEEN = 1 << 14  # This many cards may be hidden from one seat.
MAX_SLOTS = MAX_EVENTS + MAX_UNSEEN
MAX_LOTS = 62
MAX_MEMBERS = 4096  # The enums of all the secrets may have this many members in all.
# The slots below this one are for cards between two piles. The card of event `n` is in slot `LOOSE - n`.
LOOSE = MAX_EVENTS - 1
UNSEEN = -2  # In a view, this stands for a card that the seat does not know.

# A hidden place is of one of these kinds. The order of a hand is its owner's secret too.
HAND, ROW, SECRET_CARD, SECRET_NUMBER = range(4)


class Hidden:
    """A hand, a deck or a secret of the position."""

    offset: int
    kind: int
    table: int
    owner: int  # A deck, and a secret outside `Players`, have NONE.
    seen_by: int
    luck: int  # A deck has the offset of its `Luck` here, and all else has 0.
    # An enum's members are in `Components.members` from `first` to `end`. For the first secret that is dealt
    # from a table, the two give that table's part of `Components.dealable`.
    first: int
    end: int


class Luck:
    stream: Stream
    shuffles: int


class Knowledge:
    """What one seat knows. Nothing here depends on anything that the seat has not seen."""

    first: int  # This is the lowest slot in use.
    count: int  # This many of `cards` are in use.
    overlaps: bool  # Unless this is true, no slot has two bits.
    is_lost: bool  # An event did not fit what was known, so the seat must begin again from what it sees.
    # The last move named a card or set a secret unseen. This has a bit for each such `Place.table`.
    missed: int
    sizes: Annotated[Array[int], MAX_LOTS]
    tables: Annotated[Array[int], MAX_LOTS]
    # Each pile's slots begin here, bottom first. After the piles come the cards that left the game unseen.
    starts: Annotated[Array[int], MAX_HIDDEN + 2]
    sees: Annotated[Array[bool], MAX_HIDDEN]  # A pile that the seat sees has no slots.
    was_shown: Annotated[Array[bool], MAX_HIDDEN]  # This is for secret numbers.
    cards: Annotated[Array[int], MAX_UNSEEN]  # Each is its lot times MAX_CARDS plus its row, in rising order.
    slots: Annotated[Array[int], MAX_SLOTS]  # A known card is stored as `~card`, and an empty slot as 0.


class Memory:
    is_unwanted: bool  # No player in this batch of games would use it.
    is_kept: bool
    held: int  # This many cards are in no pile while a question waits. `loose` has their events.
    holder: int  # This seat was asked while they were.
    lapses: int  # A seat has had to begin again this often.
    seats: Annotated[Array[Knowledge], MAX_SEATS]
    loose: Annotated[Array[Event], MAX_EVENTS]
    journal: Journal


class Desk:
    """Working space."""

    chosen: Annotated[Array[int], MAX_SLOTS]
    lots: Annotated[Array[int], MAX_SLOTS]
    cards: Annotated[Array[int], MAX_UNSEEN]
    masks: Annotated[Array[int], MAX_SLOTS]
    counts: Annotated[Array[int], MAX_SLOTS]
    left: Annotated[Array[int], MAX_LOTS]
    links: Annotated[Array[int], MAX_LOTS]
    owed: Annotated[Array[int], MAX_HIDDEN]  # This many cards were taken early from each pile.
    sides: Annotated[Array[int], MAX_SEATS]
    copies: Annotated[Array[int], MAX_CARDS]


luck_at = reader_of(Luck)
