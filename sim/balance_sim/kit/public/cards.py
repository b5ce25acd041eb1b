"""Piles, hands and decks. A card is the number of its row in a table, from 0, so copies are equal."""

import operator
from typing import Annotated, Any

from balance_sim.core.chance import Stream, below, number
from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, Byte
from balance_sim.kit.public.fields import Bracketed

MAX_CARDS = 255  # in a pile, and rows in a table


class Cards(Bracketed):
    """A list of cards, with the top one last."""

    length: Byte
    cells: Annotated[Array[Byte], MAX_CARDS]


class Pile(Cards):
    """Cards that everyone can see."""

    def add(self, card: int) -> None:
        put(self, card)

    def remove(self, card: int) -> None:
        for index in range(self.length):
            if self.cells[index] == card:
                take(self, index)
                return
        raise ValueError("that card is not there to remove")

    def pop(self, index: int = -1) -> int:
        """Take out the card at that place; by default, the top one."""
        if not -self.length <= index < self.length:
            raise IndexError("there is no card at that place")
        return take(self, index % self.length)

    def count(self, card: int) -> int:
        copies = 0
        for index in range(self.length):
            copies += self.cells[index] == card
        return copies

    def clear(self) -> None:
        for index in range(self.length):
            self.cells[index] = 0
        self.length = 0


class Hand(Pile):
    """Cards that only their owner can see."""


class Deck(Cards):
    """Cards that nobody can see, with their discards face up beside them."""

    discards: Pile
    stream: Stream
    shuffles: int

    def fill(self, table: Any) -> None:
        """Add every copy of every card in the table, and shuffle."""
        for card in range(len(table)):
            for _ in range(table[card].copies):
                put(self, card)
        shuffle_deck(self)

    def add(self, card: int) -> None:
        """Put a card on top."""
        put(self, card)

    def shuffle(self) -> None:
        shuffle_deck(self)

    def can_draw(self) -> bool:
        return self.length + self.discards.length > 0

    def draw(self) -> int:
        """Take the top card. If there is none, the discards are shuffled in first."""
        return draw_from(self)

    def deal(self, pile: Pile, count: int = 1) -> None:
        """Draw that many cards into a hand or a pile, or as many as there are."""
        for _ in range(min(operator.index(count), self.length + self.discards.length)):
            put(pile, draw_from(self))

    def discard(self, card: int) -> None:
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
    cards.cells[cards.length] = 0  # so that a card which is added and taken out leaves the same bytes
    return card


@kernel
def shuffle_cards(cells: Array[int], count: int, stream: Stream) -> None:
    """Fisher-Yates from the bottom up, so that one more card on top moves few."""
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
