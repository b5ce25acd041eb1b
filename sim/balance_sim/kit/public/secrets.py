"""Secret fields, who sees a hand or a secret, and how one is shown."""

import operator
from enum import Enum

from balance_sim.core.kernel import kernel
from balance_sim.core.records import address_of, reader_of
from balance_sim.kit.public.cards import EVERY, MAX_CARDS, Cards, copy_kind, place_of, wide
from balance_sim.kit.public.fields import NONE, Bracketed
from balance_sim.kit.public.journal import (
    ANYWHERE,
    DROP,
    PUT,
    PUT_OVER,
    REPLACED,
    SEEN,
    WRITE,
    Place,
    note,
    place_at,
    position_at,
)


class SeenBy(Enum):
    """Who sees a `Hand` or a `Secret` within `Players[...]`. It goes last in the brackets.

    Attributes:
        OWNER: Only its owner, which is the default.
        SIDE: The seats for which `side` gives the same as for its owner.
        OTHERS: Every seat but its owner.

    Example:
        class Player:
            hand: Hand[Card, SeenBy.OTHERS]
    """

    OWNER = 0
    SIDE = 1
    OTHERS = 2


class Secret(Bracketed):
    """The type of a field that is read and assigned as any other, but that the players cannot see.

    The brackets hold `bool`, `Seat`, an IntEnum, the class of a table's rows, `Dealt[...]`, or `int` with its
    lowest and highest values. Within `Players[...]` its owner sees it. `game.show` shows it to others, until
    it is next assigned. Everyone can tell whether a secret is NONE, as they would see an empty place.

    Example:
        class Player:
            role: Secret[Role]
            bid: Secret[int, 0, 20]
            dice: Array[Secret[int, 1, 6], 5]

        def is_possible(game, pack):  # Players imagine only the secrets for which this is true.
            return all(player.bid <= player.coins for player in game.players)
    """


class Concealed(Place):
    """A secret, as a position holds it."""

    value: int
    low: int
    high: int
    is_card: bool


concealed_at = reader_of(Concealed)


@kernel
def store(secret: Concealed, value: int) -> None:
    if value != NONE and not secret.low <= value <= secret.high:
        raise ValueError("this secret is given a value outside those that its type allows")
    old, secret.value, place = secret.value, value, place_at(secret, 0)
    if not secret.is_card:
        note(place, WRITE, 0, 0, 0)
        return
    if value != NONE:
        note(place, PUT if old == NONE else PUT_OVER, value, int(old != NONE), 0)
    if old != NONE:
        note(place, REPLACED, old, 0, 0)


@kernel
def assign_secret(target: Concealed, source: Concealed) -> None:
    """Copy a secret as a part of an object or an array, which keeps track of a card as a pile does."""
    place = place_at(target, 0)
    if address_of(target) == address_of(source):
        return
    if not target.is_card:
        store(target, source.value)
        return
    if target.value != NONE:
        note(place, DROP, target.value, 0, 0)
    target.value = source.value
    if target.value != NONE:
        note(place, copy_kind(place, place_at(source, 0)), target.value, 0, wide(source.number))


@kernel
def _audience(place: Place, seat: int) -> int:
    """Return a bit for each seat that is shown something."""
    players = position_at(place, -place.offset).kit.players
    if seat != EVERY and not 0 <= seat < players:
        raise ValueError("show it to one of the seats, from 0, or leave the seat out to show everyone")
    return (1 << players) - 1 if seat == EVERY else 1 << seat


@kernel
def show_secret(secret: Concealed, seat: int) -> None:
    audience = _audience(place_at(secret, 0), seat)
    if secret.value != NONE or not secret.is_card:
        note(place_at(secret, 0), SEEN, secret.value, 0, audience)


@kernel
def show_place(cards: Cards, index: int, seat: int) -> None:
    if not -cards.length <= index < cards.length:
        raise IndexError("there is no card at that place")
    place, start = index + int(cards.length) if index < 0 else index, place_at(cards, 0)
    note(start, SEEN, wide(cards.cells[place]), place, _audience(start, seat))


@kernel
def show_cards(cards: Cards, seat: int, card: int, top: int) -> None:
    """Cards that are shown together have their count so far above MAX_CARDS, to tell two copies apart."""
    start = place_at(cards, 0)
    audience = _audience(start, seat)
    if card != EVERY:
        place_of(cards, card)
        note(start, SEEN, card, ANYWHERE, audience)
        return
    first = 0 if top == EVERY else max(0, int(cards.length) - operator.index(top))
    for index in range(first, cards.length):
        note(start, SEEN, wide(cards.cells[index]) + (index - first) * MAX_CARDS, index, audience)
