"""A supply of face-up piles, each of which holds the copies of one card."""

import operator
from typing import Any

from balance_sim.core.kernel import kernel
from balance_sim.kit.public.fields import Bracketed

MAX_COUNT = 9999


class Supply(Bracketed):
    """Face-up piles, one for each card. The brackets name the class of a table's rows.

    `for`, `in` and `len` go by the piles that are not empty, in the table's order.

    Example:
        class Game(Position):
            supply: Supply[Card]

        def set_up(game, pack):
            game.supply.fill(pack.cards)

        def list_moves(game, pack):
            for card in game.supply:
                yield Move(Action.BUY, card)

        def is_over(game, pack):
            return game.supply.count(pack.cards.castle) == 0
    """

    length: int
    cells: Any  # These are the cards of which any are left.
    counts: Any

    def fill(self, table: Any) -> None:
        """Add every copy of every card in `table`, such as `pack.cards`."""
        for card in range(len(table)):
            change_count(self, card, table[card].copies)

    def add(self, card: int, count: int = 1) -> None:
        """Put `count` copies of `card` on its pile."""
        if operator.index(count) < 0:
            raise ValueError("a count cannot be negative. Use remove()")
        change_count(self, card, count)

    def remove(self, card: int, count: int = 1) -> None:
        """Take `count` copies of `card` off its pile, which must hold that many."""
        if operator.index(count) < 0:
            raise ValueError("a count cannot be negative. Use add()")
        change_count(self, card, -count)

    def clear(self) -> None:
        """Remove every card."""
        while self.length:
            change_count(self, self.cells[0], -self.counts[self.cells[0]])

    def count(self, card: int) -> int:
        """Return how many copies of `card` are left."""
        return int(self.counts[card]) if 0 <= card < len(self.counts) else 0


@kernel
def change_count(supply: Supply, card: int, change: int) -> None:
    if not 0 <= card < len(supply.counts):
        raise ValueError("that is no card")
    before = supply.counts[card]
    if not -before <= change <= MAX_COUNT - before:
        raise ValueError("a supply's pile cannot go below 0 cards, or above 9,999. Ask count() first")
    supply.counts[card] = before + change
    if before == 0 and change > 0:
        place = supply.length
        while place > 0 and supply.cells[place - 1] > card:
            supply.cells[place] = supply.cells[place - 1]
            place -= 1
        supply.cells[place] = card
        supply.length += 1
    elif before > 0 and before + change == 0:
        supply.length -= 1
        for place in range(supply.length):
            if supply.cells[place] >= card:
                supply.cells[place] = supply.cells[place + 1]
        # The freed cell is zeroed, so that equal supplies have the same bytes.
        supply.cells[supply.length] = 0
