"""Turns what a seat sees into a network's inputs, by the tables that `inputs.py` generates for the game."""

from enum import IntEnum
from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, Small, pointer_to
from balance_sim.core.vectors import add_lanes, clear_lanes
from balance_sim.kit.copying import stack_at
from balance_sim.kit.knowledge import MAX_HIDDEN, Desk, Knowledge
from balance_sim.kit.memory.imagining import is_unknown
from balance_sim.kit.public.cards import MAX_CARDS, cards_at, wide
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.moves import MAX_DETAILS
from balance_sim.kit.reading.questions.saving import Kind
from balance_sim.kit.reading.questions.stack import Stack
from balance_sim.kit.records import Components, GameState, flag_at, real_at, whole_at
from balance_strategies.network.layers import MAX_INPUTS, MAX_MOVE_INPUTS

BLOCK_LANES = 16
MAX_BLOCKS = 1 << 19
MAX_FEATURES = 1 << 15
MAX_STOPS, MAX_VARIABLES = 1 << 11, 1 << 14
MAX_KINDS = 62
# A number has a row of its scale's table: below this size its own, and beyond it one with as many digits.
EXACT_SIZES, MAX_SIZE = 128, 1 << 20
REAL_SCALE = 8  # A real number is read in eighths.
_KIND_MASK = 255
_NOTHING, _REAL, _RANGE, _TUPLE, _LIST = (
    kind.value for kind in (Kind.NOTHING, Kind.REAL, Kind.RANGE, Kind.TUPLE, Kind.LIST)
)
_IN_POSITION = Kind.IN_POSITION.value


class Source(IntEnum):
    """Where a feature of the position gets its values."""

    NUMBER = 0
    FLAG = 1
    REAL = 2
    SEAT = 3
    CHOICE = 4  # The value is an enum's member or a card.
    SECRET = 5  # The value counts only if the seat knows it.
    PILE = 6
    PILE_SIZE = 7
    PILE_PLACE = 8  # The value is the card at one index of a pile.


class Feature:
    """A run of inputs, and how a value adds to them.

    A number adds a row of its scale. A seat adds 1 to the input of its place after the seat to move. A choice
    adds 1 to an input of its own, and a card also adds a row that tells its columns.
    """

    source: int
    coding: int  # This is NUMBER, SEAT or CHOICE.
    offset: int
    stride: int  # This many bytes separate one seat's field from the next seat's.
    place: int  # The field is that of the seat this many places after the seat to move.
    index: int  # This is the index of a PILE_PLACE, or the first of a SECRET's places in `Encoder.secrets`.
    first: int
    low: int
    count: int
    copies: int  # A choice has this many inputs. Each counts one copy, but the last counts all the rest.
    rows: int  # The rows begin at this block.
    blocks: int  # A row has this many blocks.
    first_column: int


class Block:
    cells: Annotated[Array[Small], BLOCK_LANES]


class Variable:
    feature: int  # This may be NONE.
    flag: int  # Unless this is NONE, the variable is saved only if the stop's variable of this index is true.


class Stop:
    input: int
    is_sealed: bool
    first_variable: int  # The variables come in the order in which they are restored.
    end_variable: int


class Remembered:
    """The features for the cards that a hidden pile surely holds, and for those that it surely lacks."""

    holds: int
    lacks: int


class SeatPiles:
    piles: Annotated[Array[Remembered], MAX_HIDDEN]


class MoveKind:
    """The features of one kind of move, as indexes. A detail that has none has NONE."""

    input: int
    details: Annotated[Array[int], MAX_DETAILS]
    gain: int
    rivals_gain: int
    sequel: int


class Encoder:
    blocks: Annotated[Array[Block], MAX_BLOCKS]
    features: Annotated[Array[Feature], MAX_FEATURES]  # Those that read the position come first.
    position_features: int
    lanes: int  # These two are the counts of the inputs, rounded up for vector code.
    move_lanes: int
    # These are indexes of features.
    own_seat: int
    turn: int
    starter: int
    lead: int
    scores: Annotated[Array[int], MAX_SEATS]
    unseen: Annotated[Array[int], MAX_HIDDEN]  # Each type of value has one, or NONE.
    remembered: Annotated[Array[SeatPiles], MAX_SEATS]
    secrets: Annotated[
        Array[int], MAX_HIDDEN * MAX_SEATS
    ]  # These are places in `Components.hidden`, by seat.
    stops: Annotated[Array[Stop], MAX_STOPS]
    variables: Annotated[Array[Variable], MAX_VARIABLES]
    kind_detail: int  # This detail gives a move's kind. With NONE, all moves are of one kind.
    lowest_kind: int
    kinds: Annotated[Array[MoveKind], MAX_KINDS]
    seat_details: int  # Each detail that is a seat has a bit here.
    is_deterministic: bool  # Nothing is hidden, and there is no luck.
    has_secrets: bool  # Some seat knows what another does not, or seats choose at once.
    score_peeks: bool  # A score may depend on what is hidden.


encoder_at = pointer_to(Encoder)


class Sight:
    """Working space in which one seat looks at a position."""

    inputs: Annotated[Array[Small], MAX_INPUTS + BLOCK_LANES * 4]
    move_inputs: Annotated[Array[Small], MAX_MOVE_INPUTS + BLOCK_LANES * 4]
    seen: GameState
    trial: GameState
    desk: Desk
    encoder: int  # This is the address of the `Encoder`.
    own: int
    players: int
    seats: Annotated[Array[int], MAX_SEATS]  # These are the seats in turn order, from the one that looks.
    scores: Annotated[Array[float], MAX_SEATS]
    sides: Annotated[Array[int], MAX_SEATS]
    pile_lots: Annotated[Array[int], MAX_HIDDEN]
    saved: Annotated[Array[int], MAX_VARIABLES]


@kernel
def whole(real: float) -> int:
    """Round a real number, and keep it within the scales. What is no number gives 0."""
    return int(max(-MAX_SIZE, min(MAX_SIZE, real + (0.5 if real > 0 else -0.5)))) if real == real else 0


@kernel
def _add_row(cells: Array[int], encoder: Encoder, feature: Feature, row: int) -> None:
    start, blocks, first = feature.rows + row * feature.blocks, feature.blocks, feature.first_column
    for block in range(blocks):
        add_lanes(cells, first + block * BLOCK_LANES, encoder.blocks[start + block].cells)


@kernel
def add_number(cells: Array[int], encoder: Encoder, feature: Feature, number: int) -> None:
    size, doublings = abs(max(1 - MAX_SIZE, min(MAX_SIZE - 1, number))), 0
    while size >= EXACT_SIZES:
        size, doublings = size >> 1, doublings + 1
    _add_row(cells, encoder, feature, 2 * (size + doublings * (EXACT_SIZES // 2)) + int(number < 0))


@kernel
def add_seat(cells: Array[int], sight: Sight, feature: Feature, seat: int) -> None:
    is_seat = int(seat >= 0) & int(seat < sight.players)  # A branch here would often be guessed wrong.
    cells[feature.first + is_seat * (seat - sight.own + sight.players * int(seat < sight.own))] += is_seat


@kernel
def add_choice(cells: Array[int], encoder: Encoder, feature: Feature, value: int) -> None:
    row = value - feature.low
    if 0 <= row < feature.count:
        if feature.copies:
            place = feature.first + row * feature.copies
            if feature.copies > 1:
                place += min(feature.copies - 1, int(cells[place]) + int(cells[place + 1]))
            cells[place] += 1
        _add_row(cells, encoder, feature, row)


@kernel
def add_value(cells: Array[int], sight: Sight, encoder: Encoder, feature: Feature, value: int) -> None:
    if feature.coding == Source.NUMBER:
        add_number(cells, encoder, feature, value)
    elif feature.coding == Source.SEAT:
        add_seat(cells, sight, feature, value)
    else:
        add_choice(cells, encoder, feature, value)


@kernel
def encode_view(sight: Sight, encoder: Encoder, pack: Components, known: Knowledge, sees_seat: bool) -> None:
    """Fill the inputs from `sight.seen` and from what the seat remembers. The scores are left to add."""
    view, cells = sight.seen, sight.inputs
    clear_lanes(cells, encoder.lanes)
    for index in range(encoder.position_features):
        feature = encoder.features[index]
        seat, source = sight.seats[feature.place], feature.source
        offset = feature.offset + seat * feature.stride
        if source == Source.NUMBER:
            add_number(cells, encoder, feature, whole_at(view, offset).value)
        elif source == Source.FLAG:
            cells[feature.first] = int(flag_at(view, offset).value)
        elif source == Source.SEAT:
            add_seat(cells, sight, feature, whole_at(view, offset).value)
        elif source == Source.PILE:
            cards = cards_at(view, offset)
            for place in range(cards.length):
                add_choice(cells, encoder, feature, wide(cards.cells[place]))
        elif source != Source.SECRET or not is_unknown(
            view, pack, known, encoder.secrets[feature.index + seat]
        ):
            add_value(cells, sight, encoder, feature, _value_at(view, offset, feature))
    if known.count:
        _encode_memory(sight, encoder, pack, known)
    is_sealed, turn = False, sight.own
    if pack.stack and stack_at(view, pack.stack).used:
        is_sealed = _encode_question(sight, encoder, stack_at(view, pack.stack))
        turn = stack_at(view, pack.stack).mover
    if sees_seat or not is_sealed:
        add_choice(cells, encoder, encoder.features[encoder.own_seat], sight.own)
        add_seat(cells, sight, encoder.features[encoder.turn], turn)
        add_seat(cells, sight, encoder.features[encoder.starter], view.kit.first_seat)


@kernel
def _value_at(view: GameState, offset: int, feature: Feature) -> int:
    if feature.source == Source.REAL:
        return whole(REAL_SCALE * real_at(view, offset).value)
    if feature.source == Source.PILE_SIZE:
        return int(cards_at(view, offset).length)
    if feature.source == Source.PILE_PLACE:
        cards = cards_at(view, offset)
        index = feature.index + int(cards.length) * int(feature.index < 0)
        return wide(cards.cells[index]) if 0 <= index < cards.length else NONE
    return whole_at(view, offset).value


@kernel
def _encode_memory(sight: Sight, encoder: Encoder, pack: Components, known: Knowledge) -> None:
    """Add each unseen card to the pile that must hold it, or else to the unseen cards of its table."""
    piles, remembered, once, twice = pack.pile_count, encoder.remembered[sight.own].piles, 0, 0
    for pile in range(-1, piles + 1):  # The first and the last stand for the cards that are in no pile.
        lots = 0
        for place in range(known.starts[pile] if pile >= 0 else known.first, known.starts[pile + 1]):
            lots |= max(0, known.slots[place])
        once, twice = once | lots, twice | once & lots
        if 0 <= pile < piles:
            sight.pile_lots[pile] = lots
    first = 0
    while first < known.count:
        lot = known.cards[first] // MAX_CARDS
        is_spread, is_placed = twice >> lot & 1 == 1, False
        for pile in range(piles):
            lots = sight.pile_lots[pile]
            if lots >> lot & 1:
                if not is_spread:
                    is_placed = True
                    _add_lot(sight, encoder, remembered[pile].holds, known, first)
            elif is_spread and lots & twice and pack.hidden[pile].table == known.tables[lot]:
                _add_lot(sight, encoder, remembered[pile].lacks, known, first)
        if not is_placed:
            _add_lot(sight, encoder, encoder.unseen[known.tables[lot]], known, first)
        first += known.sizes[lot]


@kernel
def _add_lot(sight: Sight, encoder: Encoder, feature: int, known: Knowledge, first: int) -> None:
    if feature != NONE:
        for place in range(first, first + known.sizes[known.cards[first] // MAX_CARDS]):
            add_choice(sight.inputs, encoder, encoder.features[feature], known.cards[place] & MAX_CARDS - 1)


@kernel
def _encode_question(sight: Sight, encoder: Encoder, stack: Stack) -> bool:
    """Add the functions that wait for the answer, with their variables. Return whether it is sealed."""
    top, is_sealed = stack.used, False
    while top > stack.count:
        stop, top = encoder.stops[stack.codes[top - 1] - 1], top - 1
        sight.inputs[stop.input], is_sealed = 1, stop.is_sealed
        for index in range(stop.first_variable, stop.end_variable):
            variable = encoder.variables[index]
            if variable.flag == NONE or sight.saved[variable.flag]:
                sight.saved[index] = stack.codes[top - 2] if top > 1 else 0
                top = _encode_saved(sight, encoder, variable.feature, stack, top)
    return is_sealed


@kernel
def _encode_saved(sight: Sight, encoder: Encoder, feature: int, stack: Stack, top: int) -> int:
    """Add every number within the value that ends at `top`, and return where that value begins."""
    left = 1
    while left:
        kind, left = stack.codes[top - 1] & _KIND_MASK, left - 1
        top -= 1 if kind == _NOTHING else 4 if kind == _RANGE else 2
        if kind == _TUPLE or kind == _LIST:
            left += stack.codes[top]
        elif feature != NONE and _NOTHING < kind < _IN_POSITION:
            value = stack.codes[top + int(kind == _RANGE)]  # Of a range, only the end counts.
            if kind == _REAL:
                sight.saved[MAX_VARIABLES - 1] = value
                value = whole(REAL_SCALE * real_at(sight.saved, 8 * (MAX_VARIABLES - 1)).value)
            add_value(sight.inputs, sight, encoder, encoder.features[feature], value)
    return top
