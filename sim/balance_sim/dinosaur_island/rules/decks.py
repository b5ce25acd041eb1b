"""Stacks, discards and the market's rows.

A shuffle orders every card of its kind in the pack, and a draw skips those that are not in the stack. So the
order never depends on what the players took.
"""

from balance_sim.core.chance import branch, shuffle
from balance_sim.core.kernel import kernel
from balance_sim.dinosaur_island.rules.components import Components, face_up
from balance_sim.dinosaur_island.rules.state import Cards, Chance, Game, Place, Source
from balance_sim.dinosaur_island.rules.vocabulary import NONE


@kernel
def shuffle_stack(game: Game, pack: Components, chance: Chance, deck: int) -> None:
    stack = chance.stacks[deck]
    stream = branch(chance.stream, Source.DECKS + deck, game.decks[deck].shuffles)
    shuffle(stack.order, pack.decks[deck].count, stream)
    stack.drawn = 0


@kernel
def draw(game: Game, pack: Components, chance: Chance, deck: int) -> int:
    """Turn up the top card. An empty stack is remade from its discards; with none, there is no card."""
    cards, stack = game.decks[deck], chance.stacks[deck]
    if cards.in_stack == 0:
        for card in range(pack.decks[deck].count):
            if cards.place[card] == Place.DISCARDS:
                cards.place[card] = Place.STACK
                cards.in_stack += 1
        if cards.in_stack == 0:
            return NONE
        cards.shuffles += 1
        shuffle_stack(game, pack, chance, deck)
    while cards.place[stack.order[stack.drawn]] != Place.STACK:
        stack.drawn += 1
    card = stack.order[stack.drawn]
    cards.place[card] = Place.SHOWING
    cards.in_stack -= 1
    return card


@kernel
def fill_gaps(game: Game, pack: Components, chance: Chance, deck: int) -> None:
    showing = game.decks[deck].showing
    for row in range(face_up(pack, deck)):
        if showing[row] == NONE:
            showing[row] = draw(game, pack, chance, deck)


@kernel
def take(cards: Cards, row: int) -> int:
    card = cards.showing[row]
    cards.showing[row] = NONE
    cards.place[card] = Place.TAKEN
    return card


@kernel
def take_from_stack(cards: Cards, card: int) -> None:
    cards.place[card] = Place.TAKEN
    cards.in_stack -= 1


@kernel
def discard(cards: Cards, row: int) -> None:
    if cards.showing[row] != NONE:
        cards.place[cards.showing[row]] = Place.DISCARDS
        cards.showing[row] = NONE


@kernel
def slide_to_cheapest(cards: Cards, rows: int) -> None:
    filled = 0
    for row in range(rows):
        card = cards.showing[row]
        if card != NONE:
            cards.showing[row] = NONE
            cards.showing[filled] = card
            filled += 1
