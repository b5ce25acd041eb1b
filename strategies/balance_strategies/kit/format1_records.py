"""The records through which a network of format 1 reads a position."""

from enum import IntEnum
from typing import Annotated

from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, Small
from balance_sim.kit.knowledge import Desk
from balance_sim.kit.reading.moves import MAX_DETAILS
from balance_sim.kit.records import GameState

MAX_INPUTS = 704  # The layout of the inputs depends on this.


class FeatureSource(IntEnum):
    """Where a feature's number comes from."""

    FIELD = 0
    SEAT_FIELD = 1  # The feature says whether a field names a given seat.
    CARD_FIELD = 2  # The feature is a column of the card that a field holds.
    PILE_SIZE = 3
    PILE_SUM = 4  # The feature is the sum of a column over a pile.
    IS_THERE = 5  # The feature says whether a given seat is playing.
    SCORE = 6
    LEAD = 7
    OWN_SEAT = 8
    WHOSE_FIELD = 9  # The feature is 1 if a field names the seat to move, -1 for another, and 0 for none.
    PILE_TOP = 10  # The feature is a column of a pile's top card.


class Storage(IntEnum):
    WHOLE = 0
    REAL = 1
    FLAG = 2
    BYTE = 3  # The byte has a sign.


class Feature:
    """How to read one number off a position or a move, and which inputs it is spread over."""

    source: int
    offset: int
    stride: int  # This many bytes separate one seat's field from the next seat's.
    place: int  # The feature is about the seat this many places after the seat to move.
    named: int  # A SEAT_FIELD is compared with the seat at this place.
    storage: int  # This is the `Storage` of the field or the column.
    is_test: bool  # A test gives 1 if the number is `wanted`, and otherwise 0.
    wanted: int
    column: int  # This is the column's offset in the pack, in the table's first row.
    row_size: int
    first_input: int
    end_input: int


class Bucket:
    """The range of a feature that one input holds."""

    low: int
    high: int
    divisor: int


class Details:
    values: Annotated[Array[int], MAX_DETAILS]


class Inputs:
    """The position's inputs, then in a game with chance how a random move changes them, then the move's
    inputs, and last what the seat remembers.
    """

    cells: Annotated[Array[Small], MAX_INPUTS]


class Scratch:
    # The position's features come first, then the move's, and then those of what the seat remembers.
    features: Annotated[Array[Feature], MAX_INPUTS]
    buckets: Annotated[Array[Bucket], MAX_INPUTS]
    position_features: int
    move_end: int
    tops_end: int  # Of the last group, those that need a card's place come first.
    feature_count: int
    position_inputs: int
    change_inputs: int  # Only this many of the position's inputs have a second one for their change.
    has_chance: bool
    seen: GameState
    trial: GameState
    desk: Desk
    details: Details
    scores: Annotated[Array[float], MAX_SEATS]
    tried: Inputs
