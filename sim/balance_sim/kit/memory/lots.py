"""The steps by which a seat's lots and slots change.

Each step keeps every arrangement that is still possible. Where lots cannot say exactly which those are, it
keeps a few more, so a seat may forget but never learns too much.
"""

from balance_sim.core.kernel import RuleError, kernel
from balance_sim.kit.knowledge import MAX_LOTS, MAX_SLOTS, MAX_UNSEEN, Desk, Knowledge
from balance_sim.kit.public.cards import MAX_CARDS

TOO_MANY = "too many hidden cards"  # A `RuleError` has this message.
NOWHERE = -1


@kernel
def insert_slot(known: Knowledge, piles: int, pile: int, place: int, slot: int) -> None:
    end = known.starts[piles + 1]
    if end == MAX_SLOTS:
        raise RuleError(TOO_MANY)
    for index in range(end, place, -1):
        known.slots[index] = known.slots[index - 1]
    known.slots[place] = slot
    for later in range(pile + 1, piles + 2):
        known.starts[later] += 1


@kernel
def remove_slot(known: Knowledge, piles: int, pile: int, place: int) -> int:
    slot = known.slots[place]
    for index in range(place + 1, known.starts[piles + 1]):
        known.slots[index - 1] = known.slots[index]
    for later in range(pile + 1, piles + 2):
        known.starts[later] -= 1
    return slot


@kernel
def _sort_in(known: Knowledge, place: int, entry: int) -> None:
    """Put an entry among the sorted cards below `place`, which is free."""
    while place > 0 and known.cards[place - 1] > entry:
        known.cards[place] = known.cards[place - 1]
        place -= 1
    known.cards[place] = entry


@kernel
def add_card(known: Knowledge, lot: int, card: int) -> None:
    if known.count == MAX_UNSEEN:
        raise RuleError(TOO_MANY)
    _sort_in(known, known.count, lot * MAX_CARDS + card)
    known.count += 1
    known.sizes[lot] += 1


@kernel
def _remove_card(known: Knowledge, lot: int, card: int) -> bool:
    """Search from the top and close the gap in one pass. If the card is not there, the pass is undone."""
    entry, place, carried = lot * MAX_CARDS + card, known.count - 1, 0
    while place >= 0 and known.cards[place] > entry:
        known.cards[place], carried = carried, known.cards[place]
        place -= 1
    if place < 0 or known.cards[place] != entry:
        for later in range(place + 1, known.count):
            known.cards[later], carried = carried, known.cards[later]
        return False
    known.cards[place] = carried
    known.count -= 1
    known.sizes[lot] -= 1
    return True


@kernel
def lots_in(known: Knowledge, first: int, end: int) -> int:
    """Return the lots that any of these slots allows."""
    lots = 0
    for place in range(first, end):
        lots |= max(0, known.slots[place])
    return lots


@kernel
def lots_with(known: Knowledge, card: int) -> int:
    lots = 0
    for place in range(known.count):
        if known.cards[place] & MAX_CARDS - 1 == card:
            lots |= 1 << known.cards[place] // MAX_CARDS
    return lots


@kernel
def lowest_lot(lots: int) -> int:
    lot = 0
    while not lots >> lot & 1:
        lot += 1
    return lot


@kernel
def _allow(known: Knowledge, piles: int, lot: int, lots: int) -> None:
    """Let the cards of `lot` be in just those slots that allow one of `lots`."""
    for place in range(known.first, known.starts[piles + 1]):
        slot = known.slots[place]
        if slot > 0:
            known.slots[place] = slot | 1 << lot if slot & lots else slot & ~(1 << lot)


@kernel
def _merge(known: Knowledge, piles: int, kept: int, others: int) -> None:
    """Join to `kept` the lots whose bits are in `others`, which are all higher."""
    for place in range(known.first, known.starts[piles + 1]):
        slot = known.slots[place]
        known.slots[place] = slot & ~others | 1 << kept if max(0, slot) & others else slot
    for index in range(known.count):
        lot, card = divmod(known.cards[index], MAX_CARDS)
        if others >> lot & 1:
            _sort_in(known, index, kept * MAX_CARDS + card)
            known.sizes[lot] -= 1
            known.sizes[kept] += 1


@kernel
def _empty_lot(known: Knowledge) -> int:
    """Return the lowest lot that has no card, or else MAX_LOTS."""
    lot = 0
    while lot < MAX_LOTS and known.sizes[lot]:
        lot += 1
    return lot


@kernel
def spare_lot(known: Knowledge, piles: int) -> int:
    """Return an empty lot that no slot allows. If there is none, the smallest two of one table become one."""
    lot = _empty_lot(known)
    if lot < MAX_LOTS:
        _allow(known, piles, lot, 0)
        return lot
    kept, other, least = 0, 0, MAX_SLOTS
    for one in range(MAX_LOTS):
        for two in range(one + 1, MAX_LOTS):
            if known.tables[one] == known.tables[two] and known.sizes[one] + known.sizes[two] < least:
                kept, other, least = one, two, known.sizes[one] + known.sizes[two]
    if other == 0:
        raise RuleError(TOO_MANY)
    _merge(known, piles, kept, 1 << other)
    return other


@kernel
def mix(known: Knowledge, piles: int, desk: Desk, count: int, table: int) -> None:
    """Make the first `count` of the chosen slots alike, as if their cards were shuffled."""
    is_alike, has_card = True, False
    for index in range(count):
        is_alike &= known.slots[desk.chosen[index]] == known.slots[desk.chosen[0]]
        has_card |= known.slots[desk.chosen[index]] < 0
    if is_alike:
        return
    lot = spare_lot(known, piles) if has_card else 0
    lots = 0
    for index in range(count):
        slot = known.slots[desk.chosen[index]]
        if slot < 0:
            known.tables[lot] = table
            add_card(known, lot, ~slot)
        lots |= 1 << lot if slot < 0 else slot
    for index in range(count):
        known.slots[desk.chosen[index]] = lots
    known.overlaps |= lots & lots - 1 != 0


@kernel
def mix_range(known: Knowledge, piles: int, desk: Desk, first: int, end: int, table: int) -> None:
    for place in range(first, end):
        desk.chosen[place - first] = place
    mix(known, piles, desk, end - first, table)


@kernel
def reveal(known: Knowledge, piles: int, place: int, card: int) -> None:
    """Learn that a slot holds `card`."""
    if known.slots[place] < 0:
        known.is_lost |= known.slots[place] != ~card
        return
    lots = known.slots[place]
    if lots & lots - 1:
        lots &= lots_with(known, card)
    if lots & lots - 1:
        # Any of these lots may have given the copy. One from each is set apart, and one of those is gone.
        rest = spare_lot(known, piles)
        lots = known.slots[place] & lots_with(known, card)
        known.tables[rest] = known.tables[lowest_lot(lots)]
        _allow(known, piles, rest, lots)
        for lot in range(MAX_LOTS):
            if lots >> lot & 1:
                _remove_card(known, lot, card)
                add_card(known, rest, card)
        lots = 1 << rest
    if lots == 0 or not _remove_card(known, lowest_lot(lots), card):
        known.is_lost = True
    known.slots[place] = ~card


@kernel
def _choose_unlike(known: Knowledge, desk: Desk, first: int, end: int, lots: int) -> int:
    """Choose one of each kind of slot that allows any of `lots`, and return how many kinds there are."""
    count = 0
    for place in range(end - 1, first - 1, -1):
        slot = known.slots[place]
        is_new = slot > 0 and slot & lots != 0
        for index in range(count):
            is_new &= known.slots[desk.chosen[index]] != slot
        if is_new:
            desk.chosen[count] = place
            count += 1
    return count


@kernel
def any_of(known: Knowledge, piles: int, desk: Desk, first: int, end: int, table: int) -> int:
    """Return a slot that stands for whichever card of a hand is picked unseen.

    Only one slot of each kind is mixed, so the rest of the hand keeps all that was known of it.
    """
    count = _choose_unlike(known, desk, first, end, -1)
    if count <= 1:
        mix_range(known, piles, desk, first, end, table)
        return end - 1
    for place in range(first, end):
        if known.slots[place] < 0:
            desk.chosen[count] = place
            count += 1
    mix(known, piles, desk, count, table)
    return desk.chosen[0]


@kernel
def find(known: Knowledge, piles: int, desk: Desk, first: int, end: int, card: int, table: int) -> int:
    """Learn that a hand holds `card`, and return the slot that then has it."""
    is_alike = first < end and known.slots[first] > 0
    for place in range(end - 1, first - 1, -1):
        if known.slots[place] == ~card:
            return place
        is_alike &= known.slots[place] == known.slots[first]
    if is_alike:  # This is the usual case, and it needs no search of the lots.
        reveal(known, piles, end - 1, card)
        return end - 1
    count = _choose_unlike(known, desk, first, end, lots_with(known, card))
    if count == 0:
        known.is_lost = True
        return NOWHERE
    mix(known, piles, desk, count, table)
    reveal(known, piles, desk.chosen[0], card)
    return desk.chosen[0]


@kernel
def exclude(known: Knowledge, piles: int, desk: Desk, first: int, end: int, card: int) -> None:
    """Learn that none of these slots holds `card`."""
    lots = lots_in(known, first, end) & lots_with(known, card)
    while lots:
        if known.sizes[MAX_LOTS - 1]:
            tidy(known, piles, desk)
            spare_lot(known, piles)
            lots = lots_in(known, first, end) & lots_with(known, card)
            if not lots:
                return
        lot, apart, lots = lowest_lot(lots), _empty_lot(known), lots & lots - 1
        while _remove_card(known, lot, card):
            add_card(known, apart, card)
        known.tables[apart], known.overlaps = known.tables[lot], True
        _allow(known, piles, apart, 1 << lot)
        for place in range(first, end):
            known.slots[place] &= ~(1 << apart) if known.slots[place] > 0 else -1
        if known.sizes[MAX_LOTS - 1]:  # Another spare lot could undo this step, so the rest is forgotten.
            return


@kernel
def count_masks(known: Knowledge, piles: int, desk: Desk) -> int:
    """List each kind of unknown slot once, with how many there are. Return the length of the list."""
    kinds = kind = 0
    for place in range(known.first, known.starts[piles + 1]):
        slot = known.slots[place]
        if slot > 0:
            if kinds == 0 or desk.masks[kind] != slot:
                kind = 0
                while kind < kinds and desk.masks[kind] != slot:
                    kind += 1
                if kind == kinds:
                    desk.masks[kind], desk.counts[kind] = slot, 0
                    kinds += 1
            desk.counts[kind] += 1
    return kinds


@kernel
def _size_of(known: Knowledge, lots: int) -> int:
    size = lot = 0
    while lots >> lot:
        size += known.sizes[lot] * (lots >> lot & 1)
        lot += 1
    return size


@kernel
def _narrow(known: Knowledge, piles: int, desk: Desk, kinds: int) -> bool:
    """Find lots that just fill the slots which allow nothing else, and bar them from all other slots."""
    for kind in range(kinds):
        lots, filled, is_shared = desk.masks[kind], 0, False
        for other in range(kinds):
            if desk.masks[other] & ~lots == 0:
                filled += desk.counts[other]
            else:
                is_shared |= desk.masks[other] & lots != 0
        if is_shared and filled == _size_of(known, lots):
            for place in range(known.first, known.starts[piles + 1]):
                if known.slots[place] > 0 and known.slots[place] & ~lots:
                    known.slots[place] &= ~lots
            return True
    return False


@kernel
def _forget_the_box(known: Knowledge, piles: int) -> None:
    """Drop the cards that left the game, unless they may be confused with some that are still in it."""
    box, before = known.starts[piles], -1
    live = lots_in(known, known.first, box)
    while live != before:
        before = live
        for place in range(box, known.starts[piles + 1]):
            live |= known.slots[place] if known.slots[place] > 0 and known.slots[place] & live else 0
    end = box
    for place in range(box, known.starts[piles + 1]):
        if known.slots[place] > 0 and known.slots[place] & live:
            known.slots[end] = known.slots[place]
            end += 1
    known.starts[piles + 1], count = end, 0
    for place in range(known.count):
        lot = known.cards[place] // MAX_CARDS
        if live >> lot & 1:
            known.cards[count] = known.cards[place]
            count += 1
        else:
            known.sizes[lot] = 0
    known.count = count


@kernel
def tidy(known: Knowledge, piles: int, desk: Desk) -> None:
    """Draw the plain conclusions, and join the lots that can no longer be told apart."""
    if known.starts[piles] < known.starts[piles + 1]:
        _forget_the_box(known, piles)
    if not known.overlaps:
        return
    live = first = 0
    while first < known.count:
        lot = known.cards[first] // MAX_CARDS
        live, first = live | 1 << lot, first + known.sizes[lot]
    for place in range(known.first, known.starts[piles + 1]):
        known.slots[place] &= live if known.slots[place] > 0 else -1
    kinds = count_masks(known, piles, desk)
    while _narrow(known, piles, desk, kinds):
        kinds = count_masks(known, piles, desk)
    while live:
        lot = lowest_lot(live)
        alike = live
        for kind in range(kinds):
            alike &= desk.masks[kind] if desk.masks[kind] >> lot & 1 else ~desk.masks[kind]
        live &= ~alike
        alike &= ~(1 << lot)
        for kind in range(kinds):
            desk.masks[kind] &= ~alike
        if alike:
            _merge(known, piles, lot, alike)
    known.overlaps = False
    for kind in range(kinds):
        known.overlaps |= desk.masks[kind] & desk.masks[kind] - 1 != 0
