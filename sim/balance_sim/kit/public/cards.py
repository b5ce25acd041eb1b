"""Piles, hands and decks. A card is the number of its row in a table, from 0, so copies are equal."""

import operator
from typing import Annotated, Any

from balance_sim.core.chance import Stream, below, number
from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, Byte
from balance_sim.kit.public.fields import Bracketed

MAX_CARDS = 255  # This limits both the cards in a pile and the rows in a table.


class Cards(Bracketed):
    """A list of cards, with the top one last."""

    length: Byte
    cells: Annotated[Array[Byte], MAX_CARDS]


class Pile(Cards):
    """A list of cards that everyone can see. The brackets name the class of a table's rows.

    A pile supports `len`, `for`, `in`, `==` and indexing. Its top card is the last.

    Example:
        class Game(Position):
            market: Pile[Card]

        def set_up(game, pack):
            game.market.add(0)
    """

    def add(self, card: int) -> None:
        """Put `card` on top of the pile."""
        put(self, card)

    def remove(self, card: int) -> None:
        """Remove the copy of `card` that is nearest the bottom. The pile must hold one."""
        for index in range(self.length):
            if self.cells[index] == card:
                take(self, index)
                return
        raise ValueError("that card is not there to remove")

    def pop(self, index: int = -1) -> int:
        """Remove and return the card at `index`. The default is the top card."""
        if not -self.length <= index < self.length:
            raise IndexError("there is no card at that place")
        return take(self, index % self.length)

    def count(self, card: int) -> int:
        """Return how many copies of `card` the pile holds."""
        copies = 0
        for index in range(self.length):
            copies += self.cells[index] == card
        return copies

    def clear(self) -> None:
        """Remove every card."""
        for index in range(self.length):
            self.cells[index] = 0
        self.length = 0


class Hand(Pile):
    """A pile that only its owner can see. The brackets name the class of a table's rows.

    A hand needs an owner, so it must be within `Players[...]`.

    Example:
        class Player:
            hand: Hand[Card]

        class Game(Position):
            players: Players[Player]
    """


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

    discards: Pile
    stream: Stream
    shuffles: int

    def fill(self, table: Any) -> None:
        """Add every copy of every card in `table`, such as `pack.cards`, and shuffle."""
        for card in range(len(table)):
            for _ in range(table[card].copies):
                put(self, card)
        shuffle_deck(self)

    def add(self, card: int) -> None:
        """Put `card` on top of the deck."""
        put(self, card)

    def shuffle(self) -> None:
        """Shuffle the deck. The discards stay where they are."""
        shuffle_deck(self)

    def can_draw(self) -> bool:
        """Return whether a card is left in the deck or in its discards."""
        return self.length + self.discards.length > 0

    def draw(self) -> int:
        """Remove and return the top card. If the deck is empty, the discards are shuffled in first."""
        return draw_from(self)

    def deal(self, pile: Pile, count: int = 1) -> None:
        """Draw `count` cards into `pile`, which may be a hand. If fewer are left, draw them all."""
        for _ in range(min(operator.index(count), self.length + self.discards.length)):
            put(pile, draw_from(self))

    def discard(self, card: int) -> None:
        """Put `card` on top of the discards. This does not remove it from anywhere else."""
        put(self.discards, card)


@kernel
def put(cards: Cards, card: int) -> None:
    if not 0 <= card < MAX_CARDS:
        raise ValueError("that is no card")
    if cards.length == MAX_CARDS:
        raise ValueError("a pile, a hand or a deck holds 255 cards at most")
    cards.cells[cards.length] = card
    cards.length += 1


@kernel
def take(cards: Cards, index: int) -> int:
    card = cards.cells[index]
    cards.length -= 1
    for place in range(index, cards.length):
        cards.cells[place] = cards.cells[place + 1]
    # The freed cell is zeroed, so that adding a card and removing it leaves the same bytes.
    cards.cells[cards.length] = 0
    return card


@kernel
def shuffle_cards(cells: Array[int], count: int, stream: Stream) -> None:
    """Shuffle by Fisher-Yates from the bottom up, so that one more card on top changes few places."""
    for index in range(1, count):
        place = below(stream, index, index + 1)
        cells[index], cells[place] = cells[place], cells[index]


@kernel
def shuffle_deck(deck: Deck) -> None:
    deck.shuffles += 1
    shuffle_cards(deck.cells, deck.length, number(deck.stream, deck.shuffles))


@kernel
def draw_from(deck: Deck) -> int:
    if deck.length == 0:
        if deck.discards.length == 0:
            raise ValueError("the deck and its discards are both empty. Ask can_draw() first")
        for index in range(deck.discards.length):
            deck.cells[index], deck.discards.cells[index] = deck.discards.cells[index], 0
        deck.length, deck.discards.length = deck.discards.length, 0
        shuffle_deck(deck)
    return take(deck, deck.length - 1)
