"""Reads the hidden places of a position, and starts a seat's knowledge from what it sees."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record
from balance_sim.kit.knowledge import LOOSE, MAX_LOTS, SECRET_CARD, Desk, Hidden, Knowledge
from balance_sim.kit.memory.lots import add_card, insert_slot, spare_lot
from balance_sim.kit.public.cards import cards_at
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
    known.first, known.count, known.overlaps, known.is_lost = LOOSE + 1, 0, False, False
    clear_record(known.sizes)
    for pile in range(pack.pile_count + 2):
        known.starts[pile] = LOOSE + 1
    for place in range(pack.hidden_count):
        hidden = pack.hidden[place]
        known.sees[place], known.was_shown[place] = can_see(hidden, desk, seat), False
        if place < pack.pile_count and not known.sees[place]:
            for index in range(length_of(game, hidden)):
                add_unknown(known, pack.pile_count, place, card_in(game, hidden, index), hidden.table)
