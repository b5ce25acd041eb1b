"""Gives what a seat sees, and from that alone imagines a whole position."""

from balance_sim.core.chance import Stream, below, branch, number
from balance_sim.core.kernel import RuleError, kernel
from balance_sim.kit.copying import copy_position, stack_at
from balance_sim.kit.knowledge import (
    HAND,
    MAX_LOTS,
    SECRET_CARD,
    UNSEEN,
    Desk,
    Hidden,
    Knowledge,
    luck_at,
)
from balance_sim.kit.memory.lots import count_masks, lots_in, lowest_lot
from balance_sim.kit.memory.places import forget, note_sides
from balance_sim.kit.public.cards import MAX_CARDS, cards_at, shuffle_cards
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.public.secrets import concealed_at
from balance_sim.kit.reading.questions.stack import unseal
from balance_sim.kit.records import Components, Game, GameState
from balance_sim.kit.results import ask_rule

# Each source of chance has its own branch of a game's stream.
_DICE, _DECKS, _UNSEEN, _CHOICES, DEALS, _SORTING, _HANDS, _NUMBERS, _TRIES = range(9)
NOT_POSSIBLE = "not possible"  # A `RuleError` has this message.
MAX_TRIES = 200_000
_FAIR_TRIES = 20_000  # After this many, low numbers are tried more often, as most narrow ranges hold those.
_CARDS_EVERY = 16  # After this many tries, the cards are dealt again only this often, since that is slower.
_SWAPS_PER_SLOT = 3


@kernel
def seed_streams(game: GameState, pack: Components, stream: Stream) -> None:
    game.kit.dice, game.kit.choices = branch(stream, _DICE, 0), branch(stream, _CHOICES, 0)
    for index in range(pack.pile_count):
        if pack.hidden[index].luck:
            luck_at(game, pack.hidden[index].luck).stream = branch(stream, _DECKS, index)


@kernel
def _write(game: GameState, hidden: Hidden, index: int, card: int) -> None:
    if hidden.kind == SECRET_CARD:
        concealed_at(game, hidden.offset).value = card
    else:
        cards_at(game, hidden.offset).cells[index] = card


@kernel
def is_unknown(view: GameState, pack: Components, known: Knowledge, place: int) -> bool:
    """Return whether a secret number is hidden. All can see a NONE that is outside its range."""
    secret = concealed_at(view, pack.hidden[place].offset)
    is_empty = secret.value == NONE and not secret.low <= NONE <= secret.high
    return not (known.sees[place] or known.was_shown[place] or is_empty)


@kernel
def see(view: GameState, pack: Components, game: Game, seat: int) -> Knowledge:
    """Fill `view` with the position as the seat sees it, and return what the seat knows of the rest.

    This is all that any player is given. A card that the seat does not know is UNSEEN, and such a number has
    its lowest value. The luck to come and the sealed answers are gone.
    """
    known = game.memory.seats[seat]
    if not game.memory.is_kept and pack.hidden_count:
        note_sides(game, pack, game.desk, True)
        forget(known, game, pack, game.desk, seat)
    copy_position(view, game, pack)
    view.kit.dice = view.kit.choices = view.kit.dice ^ view.kit.dice
    if pack.stack:
        unseal(stack_at(view, pack.stack))
        stack_at(view, pack.stack).answer = 0
    for pile in range(pack.pile_count):
        hidden, first = pack.hidden[pile], known.starts[pile]
        if hidden.luck:
            luck_at(view, hidden.luck).stream = view.kit.dice
        for place in range(first, known.starts[pile + 1]):
            _write(view, hidden, place - first, ~known.slots[place] if known.slots[place] < 0 else UNSEEN)
    for place in range(pack.pile_count, pack.hidden_count):
        if is_unknown(view, pack, known, place):
            secret = concealed_at(view, pack.hidden[place].offset)
            secret.value = secret.low
    return known


@kernel
def mark_unknown(view: GameState, pack: Components, known: Knowledge) -> None:
    """Give each secret number that the seat does not know a value that it could never have."""
    for place in range(pack.pile_count, pack.hidden_count):
        if is_unknown(view, pack, known, place):
            secret = concealed_at(view, pack.hidden[place].offset)
            secret.value = min(NONE, secret.low - 1)


@kernel
def add_remembered(view: GameState, pack: Components, known: Knowledge) -> None:
    """Write into a view's piles the cards that are surely in them, though in no known place."""
    piles, once, twice = pack.pile_count, 0, 0
    for pile in range(-1, piles + 1):
        lots = lots_in(known, known.starts[pile] if pile >= 0 else known.first, known.starts[pile + 1])
        once, twice = once | lots, twice | once & lots
    for pile in range(piles):
        first = place = known.starts[pile]
        lots = lots_in(known, first, known.starts[pile + 1]) & ~twice
        for index in range(known.count if lots else 0):
            if lots >> known.cards[index] // MAX_CARDS & 1:
                while known.slots[place] < 0:
                    place += 1
                _write(view, pack.hidden[pile], place - first, known.cards[index] & MAX_CARDS - 1)
                place += 1


@kernel
def imagine(view: GameState, pack: Components, known: Knowledge, desk: Desk, stream: Stream) -> None:
    """Turn a view into a position that its seat cannot tell from the true one, with new luck to come."""
    seed_streams(view, pack, stream)
    for attempt in range(MAX_TRIES if pack.hidden_count else 0):
        own = branch(stream, _TRIES, attempt) if attempt else stream
        if attempt < _CARDS_EVERY or attempt % _CARDS_EVERY == 0 or pack.pile_count == pack.hidden_count:
            _deal(view, pack, known, desk, own)
        _guess_numbers(view, pack, known, branch(own, _NUMBERS, 0), attempt // _FAIR_TRIES)
        if pack.possibility == NONE or ask_rule(view, pack, pack.possibility, 0):
            return
    if pack.hidden_count:
        raise RuleError(NOT_POSSIBLE)


@kernel
def _guess_numbers(view: GameState, pack: Components, known: Knowledge, stream: Stream, skew: int) -> None:
    for place in range(pack.pile_count, pack.hidden_count):
        if is_unknown(view, pack, known, place):
            hidden, own = pack.hidden[place], number(stream, place)
            secret = concealed_at(view, hidden.offset)
            count = hidden.end - hidden.first if hidden.end else secret.high - secret.low + 1
            for draw in range(1 + skew):
                count = 1 + below(own, draw, count)
            secret.value = pack.members[hidden.first + count - 1] if hidden.end else secret.low + count - 1


@kernel
def _deal(view: GameState, pack: Components, known: Knowledge, desk: Desk, stream: Stream) -> None:
    piles = pack.pile_count
    if known.overlaps:
        _sort_slots(known, piles, desk, branch(stream, _SORTING, 0))
    first = lots = 0
    while first < known.count:
        lot = known.cards[first] // MAX_CARDS
        end = first + known.sizes[lot]
        for place in range(first, end):
            desk.cards[place] = known.cards[place] & MAX_CARDS - 1
        shuffle_cards(desk.cards, first, end, branch(stream, _UNSEEN, lots))
        desk.left[lot], first, lots = first, end, lots + 1
    slot = lot = 0
    for pile in range(piles):
        hidden, first, end = pack.hidden[pile], known.starts[pile], known.starts[pile + 1]
        is_alike = True
        for place in range(first, end):
            is_alike &= known.slots[place] == known.slots[first]
        if is_alike and first + 1 < end and known.slots[first] > 0 and not known.overlaps:
            _deal_from(view, hidden, desk, lowest_lot(known.slots[first]), end - first)
            continue
        for place in range(first, end):
            card = ~known.slots[place]
            if card < 0:
                if known.overlaps:
                    lot = desk.lots[place]
                elif known.slots[place] != slot:
                    slot = known.slots[place]
                    lot = lowest_lot(slot)
                card = desk.cards[desk.left[lot]]
                desk.left[lot] += 1
            _write(view, hidden, place - first, card)
        if hidden.kind == HAND and not is_alike:
            hand = cards_at(view, hidden.offset)
            shuffle_cards(hand.cells, 0, int(hand.length), branch(stream, _HANDS, pile))


@kernel
def _deal_from(view: GameState, hidden: Hidden, desk: Desk, lot: int, count: int) -> None:
    """Fill a whole pile from one lot, which is the usual case."""
    cards, first = cards_at(view, hidden.offset), desk.left[lot]
    for index in range(count):
        cards.cells[index] = desk.cards[first + index]
    desk.left[lot] += count


@kernel
def _bits(lots: int) -> int:
    count = 0
    while lots:
        lots, count = lots & lots - 1, count + 1
    return count


@kernel
def _sort_slots(known: Knowledge, piles: int, desk: Desk, stream: Stream) -> None:
    """Give each unknown slot one of the lots that it allows, so that every lot is used up.

    The slots with the fewest lots draw first, which is exactly uniform if any two slots' lots are nested or
    apart. Otherwise a dead end is mended by shifting cards along, and random swaps even out the bias.
    """
    kinds, first, end, count = count_masks(known, piles, desk), known.first, known.starts[piles + 1], 0
    for lot in range(MAX_LOTS):
        desk.left[lot] = known.sizes[lot]
    is_nested = True
    for kind in range(kinds):
        desk.counts[kind] = _bits(desk.masks[kind])
        for other in range(kind):
            shared = desk.masks[kind] & desk.masks[other]
            is_nested &= shared in (0, desk.masks[kind], desk.masks[other])
    for _ in range(kinds):
        kind = 0
        for other in range(kinds):
            kind = other if desk.counts[other] < desk.counts[kind] else kind
        desk.counts[kind] = MAX_LOTS + 1
        for place in range(first, end):
            if known.slots[place] == desk.masks[kind]:
                _draw_lot(known, desk, place, count, stream)
                desk.chosen[count] = place
                count += 1
    for swap in range(0 if is_nested else _SWAPS_PER_SLOT * count):
        one = desk.chosen[below(stream, count + 2 * swap, count)]
        two = desk.chosen[below(stream, count + 2 * swap + 1, count)]
        if known.slots[one] >> desk.lots[two] & known.slots[two] >> desk.lots[one] & 1:
            desk.lots[one], desk.lots[two] = desk.lots[two], desk.lots[one]


@kernel
def _draw_lot(known: Knowledge, desk: Desk, place: int, filled: int, stream: Stream) -> None:
    lots, total, lot = known.slots[place], 0, 0
    while lots >> lot:
        total += desk.left[lot] * (lots >> lot & 1)
        lot += 1
    if total == 0:
        _shift_along(known, desk, place, filled)
        return
    total, lot = below(stream, filled, total), -1
    while total >= 0:
        lot += 1
        total -= desk.left[lot] * (lots >> lot & 1)
    desk.lots[place] = lot
    desk.left[lot] -= 1


@kernel
def _shift_along(known: Knowledge, desk: Desk, place: int, filled: int) -> None:
    """Find a chain of filled slots, of which each can give up its lot for the next: an augmenting path."""
    reached, before = known.slots[place], 0
    for lot in range(MAX_LOTS):
        desk.links[lot] = place
    while reached != before:
        before = reached
        for index in range(filled):
            other = desk.chosen[index]
            fresh = known.slots[other] & ~reached if reached >> desk.lots[other] & 1 else 0
            reached |= fresh
            while fresh:
                lot = lowest_lot(fresh)
                desk.links[lot], fresh = other, fresh & fresh - 1
                if desk.left[lot]:
                    desk.left[lot] -= 1
                    while other != place:
                        desk.lots[other], lot = lot, desk.lots[other]
                        other = desk.links[lot]
                    desk.lots[place] = lot
                    return
    raise RuleError(NOT_POSSIBLE)
