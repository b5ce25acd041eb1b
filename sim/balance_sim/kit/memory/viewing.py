"""Reads in plain Python what `see` gives a seat, for `State.view` and for the checks of secrecy."""

import ctypes
from collections import Counter, defaultdict
from typing import Any

from balance_sim.core.records import address_of, new_structure
from balance_sim.core.stepping import Stepper
from balance_sim.kit.knowledge import ROW, UNSEEN
from balance_sim.kit.memory.imagining import is_unknown, see
from balance_sim.kit.memory.packing import hidden_leaves, value_type, value_types
from balance_sim.kit.public.cards import MAX_CARDS
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import PILES
from balance_sim.kit.records import GameState
from balance_sim.kit.wording import value_json
from balance_sim.packs.model import Pack


class SeatView:
    """What one seat knows of a game in progress. It is a snapshot, and holds nothing else of the game."""

    def __init__(self, game: Definition, stepper: Stepper, seat: int) -> None:
        pack, record = stepper.pack, new_structure(GameState)
        known: Any = see(record, pack, stepper.state.game, seat)
        if pack.stack and seat != stepper.seat:  # The question and its variables are the asked seat's alone.
            ctypes.memset(address_of(record) + int(pack.stack), 0, int(pack.position_bytes - pack.stack))
        self.position: Any = game.position_struct.from_buffer(record)
        self.leaves = hidden_leaves(game, int(pack.players))
        piles, starts = int(pack.pile_count), list(known.starts[: pack.pile_count + 2])
        # The slots of each pile that is hidden from the seat are kept by the offset of its leaf.
        self.slots: dict[int, list[int]] = {
            leaf.offset: list(known.slots[starts[pile] : starts[pile + 1]])
            for pile, leaf in enumerate(self.leaves[:piles])
            if not known.sees[pile]
        }
        self.loose: list[int] = list(known.slots[known.first : starts[0]])[::-1]
        self.boxed: list[int] = list(known.slots[starts[piles] : starts[piles + 1]])
        self.cards = Counter(divmod(entry, MAX_CARDS) for entry in known.cards[: known.count])
        self._tables = {lot: value_types(game)[known.tables[lot]] for lot, _ in self.cards}
        events = stepper.state.game.memory.loose
        self._loose_tables = [value_types(game)[events[take].table] for take in range(len(self.loose))]
        self._rows = {leaf.offset for pile, leaf in enumerate(self.leaves) if pack.hidden[pile].kind == ROW}
        self.unknown = {
            leaf.offset
            for place, leaf in enumerate(self.leaves)
            if place >= piles and is_unknown(record, pack, known, place)
        }

    def value(self, leaf: Leaf) -> Any:
        """Return a leaf as the seat sees it: a hidden pile is its count, and an unknown secret is None."""
        value = leaf.value_in(self.position)
        if leaf.shape.kind in PILES:
            return len(value) if leaf.offset in self.slots else value
        is_unseen = leaf.offset in self.unknown or (leaf.offset in self.slots and value == UNSEEN)
        return None if is_unseen else value

    def whole(self) -> tuple[Any, ...]:
        """Return all that the view holds, in a form that does not depend on how the lots are numbered."""
        slots = [*(slot for pile in self.slots.values() for slot in pile), *self.loose, *self.boxed]
        lots = defaultdict[int, list[int]](list)
        for lot, card in sorted(self.cards.elements()):
            lots[lot].append(card)
        where = [([slot > 0 and slot >> lot & 1 for slot in slots], cards) for lot, cards in lots.items()]
        return bytes(self.position), [min(0, slot) for slot in slots], sorted(where), self.unknown

    def remembered(self, leaf: Leaf) -> dict[str, list[int]]:
        """Return what the seat knows of a hidden pile, beyond its count.

        `holds` has the cards that are surely there, and `lacks` the unseen cards that surely are not.
        `places` has each card in order, with NONE for an unknown one, if any has a known place.
        """
        slots = self.slots.get(leaf.offset, [])
        others = (pile for offset, pile in self.slots.items() if offset != leaf.offset)
        here, elsewhere = (
            _union(slots),
            _union([*self.loose, *self.boxed, *(s for pile in others for s in pile)]),
        )
        known = [~slot for slot in slots if slot < 0]
        holds = known + [card for lot, card in self.cards.elements() if (here & ~elsewhere) >> lot & 1]
        possible = {*known, *(card for lot, card in self.cards if here >> lot & 1)}
        unseen = {card for lot, card in self.cards if self._tables[lot] == value_type(leaf.shape)}
        found = {
            "holds": sorted(holds),
            "lacks": sorted(unseen - possible) if len(holds) < len(slots) else [],
            "places": [max(NONE, ~slot) for slot in slots] if known and leaf.offset in self._rows else [],
        }
        return {name: cards for name, cards in found.items() if cards}

    def held(self, pack: Pack) -> list[str]:
        """Return the ids of the cards that the seat sees in no pile, while a question waits."""
        cards = zip(self._loose_tables, self.loose, strict=True)
        return [pack.tables[str(table)][~slot].id for table, slot in cards if slot < 0]

    def memories(self, seat: int, pack: Pack) -> dict[str, Any]:
        """Return what is remembered of each pile of a seat, or of the table, with cards by id."""
        piles = (leaf for leaf in self.leaves if leaf.seat == seat and leaf.shape.kind in PILES)
        found = {
            leaf.name.removeprefix("players."): {
                name: [None if card == NONE else value_json(leaf.shape, [card], pack)[0] for card in cards]
                for name, cards in self.remembered(leaf).items()
            }
            for leaf in piles
        }
        return {name: memory for name, memory in found.items() if memory}


def _union(slots: list[int]) -> int:
    lots = 0
    for slot in slots:
        lots |= max(0, slot)
    return lots
