"""Reads the hidden places of a position, and starts a seat's knowledge from what it sees."""

from balance_sim.core.kernel import RuleError, kernel
from balance_sim.core.records import clear_record
from balance_sim.kit.knowledge import LOOSE, MAX_LOTS, MAX_UNSEEN, SECRET_CARD, Desk, Hidden, Knowledge
from balance_sim.kit.memory.lots import TOO_MANY, add_card, insert_slot, spare_lot
from balance_sim.kit.public.cards import MAX_CARDS, cards_at
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.public.secrets import SeenBy, concealed_at
from balance_sim.kit.records import Components, GameState
from balance_sim.kit.results import ask_rule
from balance_sim.kit.running.dispatch import Rule

_SIDE, _OTHERS = SeenBy.SIDE.value, SeenBy.OTHERS.value


@kernel
def length_of(game: GameState, hidden: Hidden) -> int:
    if hidden.kind == SECRET_CARD:
        return int(concealed_at(game, hidden.offset).value != NONE)
    return int(cards_at(game, hidden.offset).length)


@kernel
def card_in(game: GameState, hidden: Hidden, index: int) -> int:
    if hidden.kind == SECRET_CARD:
        return concealed_at(game, hidden.offset).value
    return int(cards_at(game, hidden.offset).cells[index])


@kernel
def note_sides(game: GameState, pack: Components, desk: Desk, is_set_up: bool) -> None:
    """Before the game is set up, each seat is on a side of its own."""
    for seat in range(pack.players):
        is_known = is_set_up and pack.sides_see
        desk.sides[seat] = int(ask_rule(game, pack, Rule.SIDE.value, seat)) if is_known else seat


@kernel
def can_see(hidden: Hidden, desk: Desk, seat: int) -> bool:
    if hidden.owner == NONE:
        return False
    if hidden.seen_by == _SIDE:
        return desk.sides[hidden.owner] == desk.sides[seat]
    return (hidden.owner == seat) != (hidden.seen_by == _OTHERS)


@kernel
def add_unknown(known: Knowledge, piles: int, pile: int, card: int, table: int) -> None:
    """Put a slot on top of a pile, and its card in the one lot of its table."""
    lot = 0
    while lot < MAX_LOTS and not (known.sizes[lot] and known.tables[lot] == table):
        lot += 1
    if lot == MAX_LOTS:
        lot = spare_lot(known, piles)
        known.tables[lot] = table
    add_card(known, lot, card)
    insert_slot(known, piles, pile, known.starts[pile + 1], 1 << lot)


@kernel
def forget(known: Knowledge, game: GameState, pack: Components, desk: Desk, seat: int) -> None:
    """Leave a seat with only what it sees now, and with which cards of each table are hidden from it."""
    known.first, known.overlaps, known.is_lost = LOOSE + 1, False, False
    clear_record(known.sizes)
    for place in range(pack.hidden_count):
        known.sees[place], known.was_shown[place] = can_see(pack.hidden[place], desk, seat), False
    lots = count = rows = 0
    for pile in range(pack.pile_count):
        hidden, known.starts[pile] = pack.hidden[pile], LOOSE + 1 + count
        length, lot = 0 if known.sees[pile] else length_of(game, hidden), 0
        if length == 0:
            continue
        while lot < lots and known.tables[lot] != hidden.table:
            lot += 1
        if lot == MAX_LOTS or count + length > MAX_UNSEEN:
            raise RuleError(TOO_MANY)
        for index in range(length):
            card = card_in(game, hidden, index)
            known.slots[LOOSE + 1 + count + index], desk.cards[count + index] = (
                1 << lot,
                lot * MAX_CARDS + card,
            )
            rows = max(rows, card + 1)
        known.tables[lot], lots, count = hidden.table, max(lots, lot + 1), count + length
        known.sizes[lot] += length
    known.starts[pack.pile_count] = known.starts[pack.pile_count + 1] = LOOSE + 1 + count
    known.count = count
    _sort_cards(known, desk, lots, rows)


@kernel
def _sort_cards(known: Knowledge, desk: Desk, lots: int, rows: int) -> None:
    """Fill `known.cards` from `desk.cards` by a counting sort, which has no branch to guess wrongly."""
    first = 0
    for lot in range(lots):
        for card in range(rows):
            desk.copies[card] = 0
        for index in range(known.count):
            if desk.cards[index] // MAX_CARDS == lot:
                desk.copies[desk.cards[index] & MAX_CARDS - 1] += 1
        for card in range(rows):
            desk.copies[card], first = first, first + desk.copies[card]
        for index in range(known.count):
            entry = desk.cards[index]
            if entry // MAX_CARDS == lot:
                known.cards[desk.copies[entry & MAX_CARDS - 1]] = entry
                desk.copies[entry & MAX_CARDS - 1] += 1
