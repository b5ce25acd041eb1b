"""Piles, hands and decks. A card is the number of its row in a table, from 0, so copies are equal."""

import operator
from typing import Annotated, Any

from balance_sim.core.chance import Stream, below, number
from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, Medium, Small, address_of, reader_of
from balance_sim.kit.public.fields import Bracketed
from balance_sim.kit.public.journal import (
    ANYWHERE,
    COPY,
    COPY_KEPT,
    DROP,
    GIVE,
    LACKS,
    NEW,
    PICK,
    PUT,
    PUT_OVER,
    RECEIVE,
    REPLACED,
    SHUFFLE,
    TAKE,
    Place,
    is_noted,
    note,
    place_at,
    position_at,
)
from balance_sim.kit.public.position import Position

MAX_CARDS = 2048  # A table may have this many rows, since a move's detail must hold a card.
MAX_ROOM = 8192  # A pile may hold this many cards.
EVERY = -2  # This default stands for every card or seat. It is not NONE, which the rules may give by mistake.
_FULL = "this pile is full. Give it more room where it is declared, as in Pile[Card, 500]"
_roll = kernel(Position.roll)


class Cards(Place, Bracketed):
    """A list of cards, with the top one last. In a game's position it has only the cells that it needs."""

    length: Small
    room: Small
    spared: Medium  # The cells take this many bytes fewer than they do here.
    cells: Annotated[Array[Small], MAX_ROOM]

    def add(self, card: int) -> None:
        """Put `card` on top."""
        put(self, card, PUT)

    def add_under(self, card: int) -> None:
        """Put `card` at the bottom."""
        require_room(self, card)
        for place in range(self.length, 0, -1):
            self.cells[place] = self.cells[place - 1]
        self.cells[0] = card
        self.length += 1
        note(place_at(self, 0), PUT, card, 0, 0)

    def remove(self, card: int) -> None:
        """Remove the copy of `card` that is nearest the bottom. There must be one."""
        take_copy(self, card, TAKE)

    def pop(self, index: int = -1) -> int:
        """Remove and return the card at `index`. The default is the top card."""
        if not -self.length <= index < self.length:
            raise IndexError("there is no card at that place")
        place = index + self.length if index < 0 else index + 0
        return take(self, place, TAKE if index == -1 else PICK, place)

    def move_to(self, pile: Any, card: int = EVERY) -> None:
        """Move `card` to the top of `pile`, or without a card, move them all in their order."""
        if card == EVERY and pile.room:  # Reading the room refuses anything but a pile.
            move_all(cards_at(self, 0), cards_at(pile, 0))
        else:
            put(pile, take_copy(self, card, GIVE), RECEIVE)

    def top(self, count: int = 1) -> list[int]:
        """Return a list of the top `count` cards, or as many as there are, with the top one first."""
        cards = []
        for place in range(self.length - 1, max(0, self.length - operator.index(count)) - 1, -1):
            cards.append(self.cells[place])
        return cards

    def count(self, card: int) -> int:
        """Return how many copies of `card` there are."""
        copies = 0
        for index in range(self.length):
            copies += self.cells[index] == card
        return copies

    def clear(self) -> None:
        """Remove every card. Cards that were hidden leave the game unseen."""
        clear(cards_at(self, 0))


class Pile(Cards):
    """A list of cards that everyone can see. The brackets name the class of a table's rows.

    A pile supports `len`, `for`, `in`, `==` and indexing. Its top card is the last. It has room for all the
    table's copies, and for at least 255. `Pile[Card, 10]` has room for ten.

    Example:
        class Game(Position):
            market: Pile[Card]

        def set_up(game, pack):
            game.market.add(0)
    """

    def draw(self) -> int:
        """Remove and return a card at random."""
        return draw_at_random(self)

    def deal(self, pile: Any, count: int = 1) -> None:
        """Move `count` cards at random to `pile`. If there are fewer, move them all."""
        for _ in range(min(operator.index(count), self.length)):
            put(pile, draw_at_random(self), PUT)


class Hand(Pile):
    """A pile that only its owner can see. The brackets name the class of a table's rows.

    A hand needs an owner, so it must be within `Players[...]`. The other seats remember the cards that they
    saw go into it. The brackets may also give its room, and a `SeenBy`.

    Example:
        class Player:
            hand: Hand[Card]

        class Game(Position):
            players: Players[Player]
    """

    def rule_out(self, cards: Any, place: int = ANYWHERE) -> None:
        """Tell every seat that the hand holds none of `cards`, which is a card or a comprehension of cards.

        With `place`, only the card at that index is none of them. It costs nothing in a random playout.

        Example:
            me.hand.rule_out(card for card in range(len(pack.cards)) if pack.cards[card].suit == led)
        """
        if is_noted(place_at(self, 0)):
            rule_out(cards_at(self, 0), operator.index(cards), place + 0)

    def is_noted__(self) -> bool:
        return is_noted(place_at(self, 0))


class Deck(Cards):
    """A list of cards that nobody can see. The brackets name the class of a table's rows.

    Its field `discards` is a face-up `Pile`, which is shuffled in when the deck runs out.

    Example:
        class Game(Position):
            deck: Deck[Card]
            market: Pile[Card]

        def set_up(game, pack):
            game.deck.fill(pack.cards)
            game.deck.deal(game.market, 4)
    """

    stream: Stream
    shuffles: int
    discards: Pile

    def fill(self, table: Any) -> None:
        """Add every copy of every card in `table`, such as `pack.cards`, and shuffle."""
        first = length = self.length
        for card in range(len(table)):
            if length + table[card].copies > self.room:
                raise ValueError(_FULL)
            for _ in range(table[card].copies):
                self.cells[length] = card
                length += 1
        self.length = length
        note_from(cards_at(self, 0), NEW, first)
        shuffle_deck(self, 0)

    def shuffle(self) -> None:
        """Shuffle the deck. The discards stay where they are."""
        shuffle_deck(self, 0)

    def stack_discards(self) -> None:
        """Shuffle the discards, and put them on top of the deck."""
        stack_discards(self)

    def can_draw(self) -> bool:
        """Return whether a card is left in the deck or in its discards."""
        return self.length + self.discards.length > 0

    def draw(self) -> int:
        """Remove and return the top card. If the deck is empty, the discards are shuffled in first."""
        return draw_from(self, TAKE)

    def deal(self, pile: Any, count: int = 1) -> None:
        """Draw `count` cards into `pile`, which may be a hand or a deck. If fewer are left, draw them all."""
        count = operator.index(count)
        if count > 1 and pile.room and _deal_at_once(cards_at(self, 0), cards_at(pile, 0), count):
            return
        for _ in range(min(count, self.length + self.discards.length)):
            put(pile, draw_from(self, GIVE), RECEIVE)

    def discard(self, card: int) -> None:
        """Put `card` on top of the discards. This does not remove it from anywhere else."""
        put(self.discards, card, PUT)


cards_at = reader_of(Cards)


@kernel
def wide(number: int) -> int:
    """Return a narrow integer in 64 bits, so that a kernel which takes it is compiled only once."""
    return int(number) + 0


@kernel
def require_room(cards: Cards, card: int) -> None:
    if not 0 <= card < MAX_CARDS:
        raise ValueError("that is no card")
    if cards.length == cards.room:
        raise ValueError(_FULL)


@kernel
def put(cards: Cards, card: int, kind: int) -> None:
    require_room(cards, card)
    length = cards.length
    cards.cells[length] = card
    cards.length = length + 1
    note(place_at(cards, 0), kind, card + 0, length, 0)


@kernel
def place_of(cards: Cards, card: int) -> int:
    for index in range(cards.length):
        if cards.cells[index] == card:
            return index
    raise ValueError("that card is not there to remove")


@kernel
def take(cards: Cards, index: int, kind: int, noted_index: int) -> int:
    card, last = cards.cells[index], cards.length - 1
    for place in range(index, last):
        cards.cells[place] = cards.cells[place + 1]
    return _shorten(cards, card, kind, noted_index)


@kernel
def take_copy(cards: Cards, card: int, kind: int) -> int:
    """Search and close the gap in one pass. The processor would guess wrongly where a search ends."""
    cells, last, passed = cards_at(cards, 0).cells, cards.length - 1, 0
    for place in range(last):
        passed |= int(cells[place] == card)
        cells[place] = cells[place + passed]
    if last < 0 or not passed | int(cells[last] == card):
        raise ValueError("that card is not there to remove")
    return _shorten(cards, operator.index(card), kind, ANYWHERE)


@kernel
def _shorten(cards: Cards, card: int, kind: int, noted_index: int) -> int:
    last = cards.length - 1
    # The freed cell is zeroed, so that adding a card and removing it leaves the same bytes.
    cards.cells[last] = 0
    cards.length = last
    note(place_at(cards, 0), kind, card, noted_index, 0)
    return card


@kernel
def draw_at_random(cards: Cards) -> int:
    if cards.length == 0:
        raise ValueError("there is no card to draw")
    place = _roll(position_at(cards, -cards.offset), cards.length) - 1
    return take(cards, place, PICK, place)


@kernel
def note_from(cards: Cards, kind: int, first: int) -> None:
    """Note that the cards from `first` up have entered the pile."""
    if is_noted(place_at(cards, 0)):
        for index in range(first, cards.length):
            note(place_at(cards, 0), kind, wide(cards.cells[index]), index, 0)


@kernel
def clear(cards: Cards) -> None:
    for index in range(wide(cards.length)):
        note(place_at(cards, 0), DROP, wide(cards.cells[index]), 0, index)
        cards.cells[index] = 0
    cards.length = 0


@kernel
def copy_kind(target: Place, source: Place) -> int:
    """A snapshot keeps its offset, but lies outside the position."""
    is_within = address_of(source) - int(source.offset) == address_of(target) - int(target.offset)
    return COPY if is_within else COPY_KEPT


@kernel
def _append(target: Cards, source: Cards) -> None:
    first, kind = int(target.length), copy_kind(place_at(target, 0), place_at(source, 0))
    if first + source.length > target.room:
        raise ValueError(_FULL)
    for index in range(wide(source.length)):
        target.cells[first + index] = source.cells[index]
        note(place_at(target, 0), kind, wide(source.cells[index]), index, wide(source.number))
    target.length += source.length


@kernel
def move_all(source: Cards, target: Cards) -> None:
    first, count = wide(target.length), wide(source.length)
    if address_of(source) == address_of(target):
        return
    if first + count > target.room or is_noted(place_at(target, 0)):
        _append(target, source)
        clear(source)
        return
    for index in range(count):
        target.cells[first + index], source.cells[index] = source.cells[index], 0
    target.length, source.length = first + count, 0


@kernel
def assign(target: Cards, source: Cards) -> None:
    if address_of(source) != address_of(target):
        clear(target)
        _append(target, source)


@kernel
def replace_card(cards: Cards, index: int, card: int) -> None:
    if not 0 <= card < MAX_CARDS:
        raise ValueError("that is no card")
    old, cards.cells[index] = cards.cells[index], card
    note(place_at(cards, 0), PUT_OVER, card, index + 1, 0)
    note(place_at(cards, 0), REPLACED, old, index, 0)


@kernel
def rule_out(cards: Cards, card: int, place: int) -> None:
    if not 0 <= card < MAX_CARDS:
        raise ValueError("that is no card")
    if not ANYWHERE <= place < cards.length:
        raise IndexError("there is no card at that place")
    for index in range(wide(cards.length)):
        if cards.cells[index] == card and place in (ANYWHERE, index):
            raise ValueError("the hand holds a card that is ruled out")
    note(place_at(cards, 0), LACKS, card, place, 0)


@kernel
def shuffle_cards(cells: Array[int], first: int, end: int, stream: Stream) -> None:
    """Shuffle by Fisher-Yates from the bottom up, so that one more card on top changes few places."""
    for count in range(1, end - first):
        index, place = first + count, first + below(stream, count, count + 1)
        cells[index], cells[place] = cells[place], cells[index]


@kernel
def shuffle_deck(deck: Deck, first: int) -> None:
    deck.shuffles += 1
    shuffle_cards(cards_at(deck, 0).cells, first, deck.length, number(deck.stream, deck.shuffles))
    note(place_at(deck, 0), SHUFFLE, 0, first, 0)


@kernel
def stack_discards(deck: Deck) -> None:
    first = deck.length
    move_all(cards_at(deck.discards, 0), cards_at(deck, 0))
    shuffle_deck(deck, first)


@kernel
def _deal_at_once(deck: Cards, pile: Cards, count: int) -> bool:
    """Deal in one short loop and return True, if there is nothing to note, to shuffle or to refuse."""
    top, first = wide(deck.length) - 1, wide(pile.length)
    is_itself = address_of(deck) == address_of(pile)
    if count > top + 1 or first + count > pile.room or is_itself or is_noted(place_at(deck, 0)):
        return False
    for index in range(count):
        pile.cells[first + index], deck.cells[top - index] = deck.cells[top - index], 0
    deck.length, pile.length = top + 1 - count, first + count
    return True


@kernel
def draw_from(deck: Deck, kind: int) -> int:
    if deck.length == 0:
        if deck.discards.length == 0:
            raise ValueError("the deck and its discards are both empty. Ask can_draw() first")
        stack_discards(deck)
    return take(deck, deck.length - 1, kind, deck.length - 1)
