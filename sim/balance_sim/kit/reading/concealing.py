"""Makes the kernels that assign or show a whole object, through the piles and the secrets within it."""

import ctypes
import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from balance_sim.core.kernel import kernel
from balance_sim.kit.public.cards import EVERY, Cards, Deck, assign, cards_at
from balance_sim.kit.public.secrets import (
    Concealed,
    assign_secret,
    concealed_at,
    show_cards,
    show_place,
    show_secret,
    store,
)
from balance_sim.kit.reading.views import View

SHOW, SHOW_AT = "show__", "show_at__"  # `game.show` is rewritten to call these methods.
Offsets = tuple[int, ...]  # Offsets begin with a spare entry, since Numba cannot loop over an empty tuple.


def parts_of(struct: Any) -> Iterator[tuple[int, Any]]:
    """Yield the offset and the type of each field or entry that is an object."""
    if issubclass(struct, ctypes.Structure):
        yield from ((getattr(struct, name).offset, kind) for name, kind in struct._fields_)
    elif issubclass(struct, ctypes.Array) and issubclass(struct._type_, View):
        yield from ((place * ctypes.sizeof(struct._type_), struct._type_) for place in range(struct._length_))


def places_in(struct: Any, first: int = 0) -> Iterator[tuple[int, Any]]:
    """Yield the offset and the type of each pile, deck and secret. A deck's discards are a part of it."""
    if getattr(struct, "layout__", None) in (Cards, Deck, Concealed):
        yield first, struct
    else:
        for offset, kind in parts_of(struct):
            yield from places_in(kind, first + offset)


def _offsets(struct: Any) -> tuple[Offsets, Offsets]:
    """Return the offsets of the piles, and those of the secrets."""
    piles, secrets = [0], [0]
    for offset, kind in places_in(struct):
        (secrets if kind.layout__ is Concealed else piles).append(offset)
        if kind.layout__ is Deck:
            piles.append(offset + kind.discards.offset)
    return tuple(piles), tuple(secrets)


def teach_places(struct: Any) -> Any:
    """Give an object or a list what assigning it and showing it need."""
    places = list(places_in(struct))
    edges = [edge for offset, kind in places for edge in (offset, offset + ctypes.sizeof(kind))]
    edges = [0, *edges, ctypes.sizeof(struct)]
    spans = zip(edges[::2], edges[1::2], strict=True)
    struct.spans__ = tuple((start, end) for start, end in spans if start < end)
    if places:
        struct.assign__ = staticmethod(_assigner(*_offsets(struct)))
        methods = {SHOW: _shower(*_offsets(struct))}
        if hasattr(struct, "__len__"):
            is_array = issubclass(struct, ctypes.Array)
            item = (struct if is_array else dict(struct._fields_)["cells"])._type_
            first = 0 if is_array else struct.cells.offset
            methods[SHOW_AT] = _entry_shower(first, ctypes.sizeof(item), *_offsets(item))
        struct.methods__ = {**struct.methods__, **methods}
        for name, method in methods.items():
            setattr(struct, name, method)
    return struct


@cache
def _assigner(piles: Offsets, secrets: Offsets) -> Callable[[Any, Any], None]:
    @kernel
    def assign_places(target: Any, source: Any) -> None:
        for index in range(1, len(piles)):
            assign(cards_at(target, piles[index]), cards_at(source, piles[index]))
        for index in range(1, len(secrets)):
            assign_secret(concealed_at(target, secrets[index]), concealed_at(source, secrets[index]))

    return assign_places


@kernel
def _show(thing: Any, first: int, piles: Offsets, secrets: Offsets, seat: int, card: int, top: int) -> None:
    if len(piles) == 1 and (card != EVERY or top != EVERY):
        raise ValueError("card= and top= are for a hand or a deck")
    for index in range(1, len(piles)):
        show_cards(cards_at(thing, first + piles[index]), seat + 0, card + 0, top)
    for index in range(1, len(secrets)):
        show_secret(concealed_at(thing, first + secrets[index]), operator.index(seat))


@cache
def _shower(piles: Offsets, secrets: Offsets) -> Callable[..., None]:
    def show(self: Any, seat: int, card: int, top: int) -> None:
        _show(self, 0, piles, secrets, seat, card, top)

    return show


@cache
def _entry_shower(first: int, size: int, piles: Offsets, secrets: Offsets) -> Callable[..., None]:
    def show_at(self: Any, index: int, seat: int, card: int, top: int) -> None:
        if not -len(self) <= index < len(self):
            raise IndexError("there is no entry at that place")
        _show(self, first + operator.index(index) % len(self) * size, piles, secrets, seat, card, top)

    return show_at


@kernel
def _assign_pile(target: Any, source: Any) -> None:
    assign(cards_at(target, 0), cards_at(source, 0))


@kernel
def _assign_deck(target: Any, source: Any) -> None:
    """The deck keeps its own stream, since two copies of a deck would otherwise shuffle alike."""
    assign(cards_at(target, 0), cards_at(source, 0))
    assign(cards_at(target.discards, 0), cards_at(source.discards, 0))


def _show_pile(self: Any, seat: int, card: int, top: int) -> None:
    show_cards(cards_at(self, 0), operator.index(seat), operator.index(card), top)


def _show_pile_at(self: Any, index: int, seat: int, card: int, top: int) -> None:
    if card != EVERY or top != EVERY:
        raise ValueError("card= and top= are for a hand or a deck")
    show_place(cards_at(self, 0), operator.index(index), operator.index(seat))


@kernel
def store_secret(secret: Any, value: int) -> None:
    store(concealed_at(secret, 0), value)


ASSIGNERS = {Cards: _assign_pile, Deck: _assign_deck}
PILE_SHOWERS = {SHOW: _show_pile, SHOW_AT: _show_pile_at}
