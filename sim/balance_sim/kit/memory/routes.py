"""Works out from a move's journal where each card went.

The rules hand cards about as plain numbers, so a card that leaves a pile is matched by its value with one
that enters another. Two equal cards could be matched wrongly, which would tell that they are equal. So when
several are loose at once, the seats learn only that they were mixed.
"""

from balance_sim.core.kernel import kernel
from balance_sim.kit.public.journal import (
    COPY,
    COPY_KEPT,
    DROP,
    FACE_UP,
    GIVE,
    NEW,
    PICK,
    PUT,
    PUT_OVER,
    RECEIVE,
    REPLACED,
    SHUFFLE,
    TAKE,
    WRITE,
    Event,
    Journal,
)

UNPAIRED = -1
_SKIPPED = WRITE + 1  # An event of this kind is ignored.
# A card that leaves a pile takes one of these routes.
OPEN = 0  # Every seat sees it.
DIRECT = 1  # Every seat sees where it goes.
WHOLE = 2  # Likewise, and the rest of its pile goes with it.
BOXED = 3  # It leaves the game unseen.
MIXED = 4  # It is mixed with the other loose cards of its table.
BLIND = 5  # Likewise, but a die picked it from a pile that every seat sees.


@kernel
def _is_loose_take(event: Event) -> bool:
    return event.kind <= REPLACED and event.kind != GIVE and event.route != WHOLE


@kernel
def _is_loose_put(event: Event) -> bool:
    return event.kind in (PUT, PUT_OVER)


@kernel
def _link(journal: Journal, take: int, put: int, route: int) -> None:
    journal.events[take].pair, journal.events[put].pair = put, take
    journal.events[take].route = route


@kernel
def _is_match(take: Event, put: Event) -> bool:
    return (
        take.kind <= REPLACED and take.pair == UNPAIRED and (take.card, take.table) == (put.card, put.table)
    )


@kernel
def _link_copy(journal: Journal, put: int) -> None:
    """A pile that is copied has moved, if it is cleared or overwritten in the same breath."""
    events, copy = journal.events, journal.events[put]
    for take in range(put - 1 if copy.kind == COPY_KEPT else -1, -1, -1):
        event = events[take]
        if event.kind == DROP and event.pile == copy.other and event.other == copy.index:
            if _is_match(event, copy):
                _link(journal, take, put, WHOLE)
                return
            break
    for first in range(put + 1, journal.count):
        if events[first].pile == copy.other and events[first].kind <= SHUFFLE:
            take = first + copy.index
            is_cleared = events[first].kind == DROP and take < journal.count and events[take].kind == DROP
            if is_cleared and events[take].pile == copy.other and _is_match(events[take], copy):
                _link(journal, take, put, WHOLE)
                events[take].is_early = True
            return


@kernel
def _run_length(journal: Journal, first: int) -> int:
    """Count the events from `first` on that copy one whole pile, or that drop one as it moves whole."""
    start, count = journal.events[first], 0
    while first + count < journal.count:
        event = journal.events[first + count]
        ordinal = event.other if event.kind == DROP else event.index
        if (event.kind, event.pile, ordinal) != (start.kind, start.pile, count) or event.pair == UNPAIRED:
            break
        count += 1
    return count


@kernel
def _skip_stopover(journal: Journal, put: int) -> None:
    """A pile that passes through a hand on its way to another is not seen by that hand's owner."""
    events, take = journal.events, put + _run_length(journal, put)
    count = take - put
    while take < journal.count and (events[take].pile != events[put].pile or events[take].kind > SHUFFLE):
        take += 1
    if take == journal.count or events[take].kind != DROP or _run_length(journal, take) != count:
        return
    for index in range(count):
        source, goal = events[put + index].pair, events[take + index].pair
        _link(journal, source, goal, WHOLE)
        events[source].is_early = source > goal
        events[put + index].kind = events[take + index].kind = _SKIPPED


@kernel
def _is_played(journal: Journal, take: int) -> bool:
    """Return whether the same card is laid face up just after it is taken."""
    if take + 1 == journal.count:
        return False
    put = journal.events[take + 1]
    return _is_loose_put(put) and put.pile == FACE_UP and _is_match(journal.events[take], put)


@kernel
def _earlier_take(journal: Journal, put: int, spares_played: bool) -> int:
    for take in range(put - 1, -1, -1):
        if _is_match(journal.events[take], journal.events[put]) and not (
            spares_played and _is_played(journal, take)
        ):
            return take
    return UNPAIRED


@kernel
def _was_there(journal: Journal, put: int, take: int) -> bool:
    """Return whether the card that is taken later was surely in its pile at the time of `put`."""
    taken = journal.events[take]
    for index in range(put, take):
        event = journal.events[index]
        if PUT <= event.kind <= NEW and (event.pile, event.card) == (taken.pile, taken.card):
            is_swap = taken.kind == REPLACED and event.kind == PUT_OVER and index in (put, take - 1)
            if not is_swap:
                return False
    return True


@kernel
def _later_take(journal: Journal, put: int) -> int:
    found = UNPAIRED
    for take in range(put + 1, journal.count):
        event = journal.events[take]
        if _is_match(event, journal.events[put]) and not _is_played(journal, take):
            if event.kind == REPLACED and take == put + 1:
                found = take  # The card may have replaced itself, unless it is swapped with its like.
            elif journal.events[put].pile == FACE_UP or _was_there(journal, put, take):
                return take
    return found


@kernel
def _link_loose(journal: Journal, held: int, is_face_up: bool) -> None:
    for put in range(held, journal.count):
        event = journal.events[put]
        if _is_loose_put(event) and (event.pile == FACE_UP) == is_face_up:
            take = _earlier_take(journal, put, not is_face_up)
            if take == UNPAIRED:
                take = _later_take(journal, put)
            if take == UNPAIRED and not is_face_up:
                take = _earlier_take(journal, put, False)
            if take != UNPAIRED:
                _link(journal, take, put, journal.events[take].route)
                journal.events[take].is_early = take > put and not is_face_up


@kernel
def _are_adjacent(journal: Journal, one: int, other: int) -> bool:
    for index in range(min(one, other) + 1, max(one, other)):
        if _is_loose_take(journal.events[index]) or _is_loose_put(journal.events[index]):
            return False
    return True


@kernel
def _route(journal: Journal, take: int, last_hidden: int, is_crowded: bool, has_rolled: bool) -> int:
    event = journal.events[take]
    if event.pair == UNPAIRED and take > last_hidden:
        return OPEN if event.kind in (TAKE, PICK) else BOXED
    if event.pair != UNPAIRED and not event.is_early and (event.pair < take or take > last_hidden):
        return OPEN
    if event.pile == FACE_UP and event.kind == PICK and has_rolled:
        return BLIND
    if event.pair == UNPAIRED or is_crowded or not _are_adjacent(journal, take, event.pair):
        return MIXED
    return OPEN if journal.events[event.pair].pile == FACE_UP else DIRECT


@kernel
def find_routes(journal: Journal, held: int, has_rolled: bool) -> None:
    """Pair the events, and give each card its route. The first `held` were loose before the move."""
    events, loose, last_hidden = journal.events, held, -1
    for index in range(journal.count):
        events[index].pair, events[index].is_early = UNPAIRED, False
        events[index].route = MIXED if index < held else OPEN
    for index in range(held, journal.count):
        event = events[index]
        if event.kind == RECEIVE:
            _link(journal, index - 1, index, OPEN if event.pile == FACE_UP else DIRECT)
        elif event.kind in (COPY, COPY_KEPT) and event.other != FACE_UP:
            _link_copy(journal, index)
        elif _is_loose_put(event) and event.pile != FACE_UP:
            last_hidden = index
    for index in range(held, journal.count):
        if events[index].kind in (COPY, COPY_KEPT) and events[index].index == 0:
            _skip_stopover(journal, index)
        loose += _is_loose_take(events[index])
    if loose == 0:
        return
    _link_loose(journal, held, False)
    _link_loose(journal, held, True)
    loose = held
    for index in range(held, journal.count):
        event = events[index]
        is_put = _is_loose_put(event) and event.pair != UNPAIRED
        if (is_put and events[event.pair].is_early) or (_is_loose_take(event) and not event.is_early):
            take = event.pair if is_put else index
            events[take].route = _route(journal, take, last_hidden, loose > 0, has_rolled)
            loose += events[take].route >= MIXED
        if is_put:
            loose -= events[event.pair].route >= MIXED
