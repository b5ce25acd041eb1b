"""Follows the true game, and brings each seat's knowledge up to date after every move."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import address_of, copy_record, copy_start
from balance_sim.kit.copying import WORD_BYTES, stack_at
from balance_sim.kit.knowledge import HAND, LOOSE, SECRET_CARD, Desk, Knowledge, Memory
from balance_sim.kit.memory.lots import (
    NOWHERE,
    any_of,
    exclude,
    find,
    insert_slot,
    mix,
    mix_range,
    remove_slot,
    reveal,
    tidy,
)
from balance_sim.kit.memory.places import add_unknown, can_see, card_in, forget, length_of, note_sides
from balance_sim.kit.memory.routes import BLIND, BOXED, DIRECT, MIXED, OPEN, UNPAIRED, WHOLE, find_routes
from balance_sim.kit.public.cards import MAX_CARDS
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.public.journal import (
    ANYWHERE,
    COPY,
    COPY_KEPT,
    DROP,
    FACE_UP,
    LACKS,
    MAX_EVENTS,
    NEW,
    PICK,
    REPLACED,
    SEEN,
    SHUFFLE,
    TAKE,
    Event,
    Journal,
)
from balance_sim.kit.records import Components, Game, whole_at

_BITS = 62


@kernel
def begin(game: Game, pack: Components) -> None:
    """Start the seats' knowledge, just before `set_up`. Roles that were not dealt stay unseen."""
    memory, desk = game.memory, game.desk
    memory.held = memory.lapses = 0
    note_sides(game, pack, desk, False)
    for seat in range(pack.followers):
        forget(memory.seats[seat], game, pack, desk, seat)
        for place in range(pack.pile_count):
            hidden = pack.hidden[place]
            for copy in range(hidden.first, hidden.end if hidden.kind == SECRET_CARD else 0):
                is_spare = True
                for deal in range(pack.deal_count):
                    is_spare &= game.dealt[deal] != copy
                if is_spare:
                    piles = pack.pile_count
                    add_unknown(memory.seats[seat], piles, piles, int(pack.dealable[copy]), hidden.table)


@kernel
def open_journal(game: Game) -> int:
    """Let the rules write to the journal. Return a number that changes whenever a die is rolled."""
    game.memory.journal.count = game.memory.held
    for take in range(game.memory.held):
        copy_record(game.memory.journal.events[take], game.memory.loose[take])
    game.kit.journal = address_of(game.memory.journal) - address_of(game)
    return _rolls(game)


@kernel
def _rolls(game: Game) -> int:
    rolls = 0
    for seat in range(game.kit.players):
        rolls += game.kit.rolls[seat]
    return rolls


@kernel
def _is_visible(known: Knowledge, pile: int) -> bool:
    return pile == FACE_UP or known.sees[pile]


@kernel
def _is_unordered(pack: Components, desk: Desk, pile: int) -> bool:
    """Once a card has been taken early from a pile, its places no longer match those of the events."""
    return pack.hidden[pile].kind == HAND or desk.owed[pile] > 0


@kernel
def _take(known: Knowledge, pack: Components, desk: Desk, journal: Journal, take: int) -> None:
    """Move a slot from its pile to the loose cards."""
    event, piles = journal.events[take], pack.pile_count
    pile, card, table, route = event.pile, event.card, event.table, event.route
    if _is_visible(known, pile):
        known.slots[LOOSE - take] = ~card
        return
    goal = journal.events[event.pair].pile if route in (DIRECT, WHOLE) else FACE_UP
    is_seen = route <= WHOLE and _is_visible(known, goal)
    first, end = known.starts[pile], known.starts[pile + 1]
    if not is_seen and event.index == ANYWHERE:
        known.missed |= 1 << min(table, _BITS)
    is_unordered, place = _is_unordered(pack, desk, pile), first + event.index
    is_next = 0 < take == event.pair + 1 and journal.events[event.pair].pile != pile and event.kind != DROP
    is_astray = event.is_early and route != WHOLE and not is_next
    if not is_unordered and (is_astray or event.index == ANYWHERE):
        mix_range(known, piles, desk, first, end, table)
        is_unordered = True
    desk.owed[pile] += is_astray
    if first == end:
        place = NOWHERE
    elif not is_unordered:
        if is_seen and place < end:
            reveal(known, piles, place, card)
    elif is_seen:
        place = find(known, piles, desk, first, end, card, table)
    elif route == WHOLE and pack.hidden[goal].kind == HAND:
        place = first
    else:
        place = any_of(known, piles, desk, first, end, table)
    if first <= place < end:
        known.slots[LOOSE - take] = remove_slot(known, piles, pile, place)
    else:
        known.is_lost = True


@kernel
def _catch_up(known: Knowledge, pack: Components, desk: Desk, event: Event) -> None:
    """The time has come at which a card that was taken early really leaves its pile."""
    pile = event.pile
    if not _is_visible(known, pile) and desk.owed[pile] and event.route != WHOLE:
        desk.owed[pile] -= 1
        if pack.hidden[pile].kind != HAND:
            mix_range(known, pack.pile_count, desk, known.starts[pile], known.starts[pile + 1], event.table)


@kernel
def _mix_loose(
    known: Knowledge, pack: Components, desk: Desk, journal: Journal, table: int, is_handler: bool
) -> None:
    """Mix the loose cards of a table. A seat that knows them all, and moves them itself, keeps track."""
    count, knows_all = 0, True
    for take in range(journal.count):
        event = journal.events[take]
        if known.slots[LOOSE - take] and event.route >= MIXED and event.table == table:
            desk.chosen[count] = LOOSE - take
            knows_all &= known.slots[LOOSE - take] < 0
            count += 1
    if not (is_handler and knows_all):
        mix(known, pack.pile_count, desk, count, table)


@kernel
def _put(
    known: Knowledge, pack: Components, desk: Desk, journal: Journal, put: int, is_handler: bool
) -> None:
    event, piles = journal.events[put], pack.pile_count
    pile, take, slot = event.pile, event.pair, ~event.card
    if take != UNPAIRED and (take < put or journal.events[take].is_early):
        if take > put:
            _take(known, pack, desk, journal, take)
        if journal.events[take].route >= MIXED:
            _mix_loose(known, pack, desk, journal, event.table, is_handler)
        if _is_visible(known, pile):
            reveal(known, piles, LOOSE - take, event.card)
        slot, known.slots[LOOSE - take] = known.slots[LOOSE - take], 0
    elif event.kind == COPY and _is_visible(known, pile) and not _is_visible(known, event.other):
        _see(known, pack, desk, event.other, event.card, event.index, event.index, event.table)
    if not _is_visible(known, pile):
        first, end = known.starts[pile], known.starts[pile + 1]
        is_on_top = event.kind in (COPY, COPY_KEPT) or _is_unordered(pack, desk, pile)
        insert_slot(known, piles, pile, end if is_on_top else min(end, first + event.index), slot)


@kernel
def _see(
    known: Knowledge, pack: Components, desk: Desk, pile: int, card: int, index: int, shown: int, table: int
) -> None:
    """Learn a card of a hidden pile, after `shown` others that were shown with it."""
    first, end, piles = known.starts[pile], known.starts[pile + 1], pack.pile_count
    if index == ANYWHERE and not _is_unordered(pack, desk, pile):
        mix_range(known, piles, desk, first, end, table)
    if index != ANYWHERE and not _is_unordered(pack, desk, pile):
        if first + index < end:
            reveal(known, piles, first + index, card)
        return
    place = find(known, piles, desk, first + shown, end, card, table)
    if place != NOWHERE:
        known.slots[place], known.slots[first + shown] = known.slots[first + shown], known.slots[place]
        if pack.hidden[pile].kind != HAND:
            mix_range(known, piles, desk, first, end, table)


@kernel
def _learn(known: Knowledge, pack: Components, desk: Desk, event: Event, seat: int) -> None:
    """Follow an event in which no card moves."""
    pile, piles = event.pile, pack.pile_count
    if pile == FACE_UP or (event.kind == SEEN and not event.other >> seat & 1):
        return
    if pile >= piles:
        known.was_shown[pile] = event.kind == SEEN
        known.missed |= 0 if event.kind == SEEN or known.sees[pile] else 1 << min(event.table, _BITS)
        return
    if known.sees[pile]:
        return
    first, end = known.starts[pile], known.starts[pile + 1]
    is_unordered = _is_unordered(pack, desk, pile)
    if event.kind == SHUFFLE:
        mix_range(known, piles, desk, first if is_unordered else first + event.index, end, event.table)
    elif event.kind == SEEN:
        shown, card = divmod(event.card, MAX_CARDS)
        _see(known, pack, desk, pile, card, event.index, shown, event.table)
    elif event.kind == LACKS and event.index == ANYWHERE:
        exclude(known, piles, desk, first, end, event.card)
    elif event.kind == LACKS and not is_unordered:
        exclude(known, piles, desk, first + event.index, min(end, first + event.index + 1), event.card)


@kernel
def _settle(
    known: Knowledge, pack: Components, desk: Desk, journal: Journal, take: int, is_seen: bool
) -> None:
    """Deal with a card that ends the move in no pile, and that nobody goes on holding."""
    event, piles = journal.events[take], pack.pile_count
    if is_seen:
        reveal(known, piles, LOOSE - take, event.card)
    elif known.slots[LOOSE - take] > 0:
        insert_slot(known, piles, piles, known.starts[piles + 1], known.slots[LOOSE - take])
    known.slots[LOOSE - take] = 0


@kernel
def _follow(game: Game, pack: Components, seat: int, is_handler: bool) -> None:
    memory, desk = game.memory, game.desk
    known, journal = memory.seats[seat], memory.journal
    known.first, known.missed, has_picked = LOOSE + 1 - journal.count, 0, False
    for index in range(memory.held, journal.count):
        known.slots[LOOSE - index] = 0
    for pile in range(pack.pile_count):
        desk.owed[pile] = 0
    for index in range(memory.held, journal.count):
        event = journal.events[index]
        if known.is_lost:
            return
        if event.kind > NEW:
            _learn(known, pack, desk, event, seat)
        elif event.kind > REPLACED:
            _put(known, pack, desk, journal, index, is_handler)
        elif event.is_early:
            _catch_up(known, pack, desk, event)
        elif event.route != BLIND:
            _take(known, pack, desk, journal, index)
            if event.route == BOXED or (event.route == OPEN and event.pair < index):
                _settle(known, pack, desk, journal, index, False)
        elif not has_picked:
            # The order of blind picks must not show, so all of them are made at once.
            has_picked = True
            for take in range(index, journal.count):
                if journal.events[take].route == BLIND and not journal.events[take].is_early:
                    _take(known, pack, desk, journal, take)


@kernel
def _is_held(game: Game, pack: Components, take: int, mover: int) -> bool:
    """Return whether a card that ends the move in no pile is still hidden from all but the asked seat.

    That is so if it came from a deck, or if the seat that took it is asked. Once another is, it is face up.
    """
    memory, event = game.memory, game.memory.journal.events[take]
    if event.kind > PICK or event.pair != UNPAIRED or event.pile == FACE_UP:
        return False
    if take < memory.held:
        return game.seat == memory.holder
    return game.seat == mover or pack.hidden[event.pile].owner == NONE


@kernel
def _finish(game: Game, pack: Components, seat: int, mover: int, is_asking: bool, is_handler: bool) -> None:
    """Settle the cards that are left in no pile, and keep the slots of those that are held."""
    desk, known, journal = game.desk, game.memory.seats[seat], game.memory.journal
    mixed = NONE
    for take in range(journal.count):
        if known.slots[LOOSE - take] and journal.events[take].table != mixed:
            mixed = journal.events[take].table
            _mix_loose(known, pack, desk, journal, mixed, is_handler)
    held = 0
    for take in range(journal.count):
        event = journal.events[take]
        if known.slots[LOOSE - take] and not (is_asking and _is_held(game, pack, take, mover)):
            _settle(known, pack, desk, journal, take, event.kind in (TAKE, PICK))
        elif known.slots[LOOSE - take]:
            if seat == game.seat:
                reveal(known, pack.pile_count, LOOSE - take, event.card)
            slot, known.slots[LOOSE - take] = known.slots[LOOSE - take], 0
            known.slots[LOOSE - held] = slot
            held += 1
    known.first = LOOSE + 1 - held


@kernel
def _look_again(game: Game, pack: Components, seat: int) -> None:
    """Follow a change of sides, by which the seat may begin or cease to see a hand."""
    desk, known, piles = game.desk, game.memory.seats[seat], pack.pile_count
    for pile in range(pack.hidden_count):
        hidden = pack.hidden[pile]
        if known.sees[pile] == can_see(hidden, desk, seat):
            continue
        known.was_shown[pile] = True
        for index in range(length_of(game, hidden) if pile < piles else 0):
            card = card_in(game, hidden, index)
            if known.sees[pile]:
                insert_slot(known, piles, pile, known.starts[pile + 1], ~card)
            else:
                _see(known, pack, desk, pile, card, index, index, hidden.table)
        while pile < piles and not known.sees[pile] and known.starts[pile] < known.starts[pile + 1]:
            remove_slot(known, piles, pile, known.starts[pile])
        known.sees[pile] = not known.sees[pile]


@kernel
def _sort_shown(journal: Journal, pack: Components) -> None:
    """Sort the cards of each hand that is shown whole, so that their order does not show."""
    for index in range(1, journal.count):
        event = journal.events[index]
        if event.kind == SEEN and 0 <= event.pile < pack.pile_count and pack.hidden[event.pile].kind == HAND:
            for later in range(index, index - event.card // MAX_CARDS, -1):
                low, high = journal.events[later - 1], journal.events[later]
                step = high.card % MAX_CARDS - low.card % MAX_CARDS
                if step < 0:
                    low.card, high.card = low.card + step, high.card - step


@kernel
def _sort_hands(known: Knowledge, pack: Components) -> None:
    for pile in range(pack.pile_count):
        first = known.starts[pile]
        for end in range(first + 1, known.starts[pile + 1] if pack.hidden[pile].kind == HAND else 0):
            slot, place = known.slots[end], end
            while place > first and known.slots[place - 1] > slot:
                known.slots[place] = known.slots[place - 1]
                place -= 1
            known.slots[place] = slot


@kernel
def close_journal(game: Game, pack: Components, mover: int, rolls: int) -> None:
    """Tell each seat what it saw of the move. `rolls` is what `open_journal` gave."""
    memory, desk, journal = game.memory, game.desk, game.memory.journal
    game.kit.journal = 0
    is_asking = pack.stack != 0 and stack_at(game, pack.stack).used != 0
    note_sides(game, pack, desk, not (is_asking and stack_at(game, pack.stack).is_setting_up))
    is_whole, has_rolled = journal.count <= MAX_EVENTS, _rolls(game) != rolls
    journal.count = journal.count if is_whole else 0
    find_routes(journal, memory.held if is_whole else 0, has_rolled)
    _sort_shown(journal, pack)
    for take in range(journal.count if is_asking else 0):
        if _is_held(game, pack, take, mover):
            journal.events[take].route = MIXED
    held = 0
    for seat in range(pack.followers):
        known = memory.seats[seat]
        known.missed, known.is_lost = 0, not is_whole
        if journal.count:
            _follow(game, pack, seat, seat == mover and not has_rolled)
        if journal.count and not known.is_lost:
            _finish(game, pack, seat, mover, is_asking, seat == mover and not has_rolled)
        if pack.sides_see and not known.is_lost:
            _look_again(game, pack, seat)
        if journal.count or pack.sides_see:
            known.is_lost |= not _fits(game, pack, known)
        if not known.is_lost and (journal.count or pack.sides_see):
            tidy(known, pack.pile_count, desk)
            _sort_hands(known, pack)
    for take in range(journal.count if is_asking else 0):
        if _is_held(game, pack, take, mover):
            copy_record(memory.loose[held], journal.events[take])
            held += 1
    memory.held, memory.holder = held, game.seat
    for seat in range(pack.followers):
        if memory.seats[seat].is_lost:
            memory.lapses += 1
            start_again(game, pack, seat)


@kernel
def _fits(game: Game, pack: Components, known: Knowledge) -> bool:
    for pile in range(pack.pile_count):
        slots = known.starts[pile + 1] - known.starts[pile]
        if not known.sees[pile] and slots != length_of(game, pack.hidden[pile]):
            return False
    return True


@kernel
def start_again(game: Game, pack: Components, seat: int) -> None:
    """Leave a seat with what it sees now. `note_sides` must have been called."""
    memory, known = game.memory, game.memory.seats[seat]
    forget(known, game, pack, game.desk, seat)
    known.missed = -1
    for take in range(memory.held):
        event, piles = memory.loose[take], pack.pile_count
        slot = ~event.card
        if seat != memory.holder:
            add_unknown(known, piles, piles, event.card, event.table)
            slot = remove_slot(known, piles, piles, known.starts[piles])
        known.first -= 1
        known.slots[known.first] = slot


@kernel
def _copy_words(target: Knowledge, source: Knowledge, offset: int, words: int) -> None:
    copy_start(whole_at(target, offset), whole_at(source, offset), words * WORD_BYTES)


@kernel
def copy_knowledge(target: Knowledge, source: Knowledge, pack: Components) -> None:
    """Copy the parts that are in use, which are a small share of the record."""
    start, end = address_of(source), source.starts[pack.pile_count + 1]
    flags = -(-pack.hidden_count // WORD_BYTES)
    _copy_words(target, source, 0, (address_of(source.starts) - start) // WORD_BYTES + pack.pile_count + 2)
    _copy_words(target, source, address_of(source.sees) - start, flags)
    _copy_words(target, source, address_of(source.was_shown) - start, flags)
    _copy_words(target, source, address_of(source.cards) - start, source.count)
    _copy_words(
        target, source, address_of(source.slots) - start + source.first * WORD_BYTES, end - source.first
    )


@kernel
def copy_memory(target: Memory, source: Memory, pack: Components) -> None:
    copy_memory_of(target, source, pack, 0, pack.followers)


@kernel
def copy_memory_of(target: Memory, source: Memory, pack: Components, first: int, end: int) -> None:
    """Copy what the seats from `first` up to `end` know, and the cards that are held."""
    target.is_kept, target.held, target.holder = source.is_kept, source.held, source.holder
    target.lapses = source.lapses
    for seat in range(first, end if source.is_kept else 0):
        copy_knowledge(target.seats[seat], source.seats[seat], pack)
    for take in range(source.held if source.is_kept else 0):
        copy_record(target.loose[take], source.loose[take])
