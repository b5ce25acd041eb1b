"""What the players of a user's game work with."""

from enum import IntEnum
from typing import Annotated

from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import MAX_SEATS, SeatContext
from balance_sim.core.records import Array, Small
from balance_sim.kit.reading.moves import MAX_DETAILS
from balance_sim.kit.records import Chance, GameState, Pool, Result, State
from balance_strategies.core.weights import SharedWeights, weight
from balance_strategies.network.layers import MAX_INPUTS
from balance_strategies.network.observer import NoMoveInputs
from balance_strategies.search import SharedWorkspace

MAX_OWN_WEIGHTS = 32


class Weights(SharedWeights):
    """A game's own are added to these."""

    lapses: float = weight(
        "share", "Of its decisions, those that the player makes at random", 0, 1, tuned=False
    )


class OwnWeights:
    values: Annotated[Array[float], MAX_OWN_WEIGHTS]


class AllWeights(Weights):
    own: OwnWeights


class AgentState:
    context: SeatContext
    weights: AllWeights
    rule: int  # of the game's strategy that it plays by
    scores: Annotated[Array[float], MAX_MOVES]


class Source(IntEnum):
    """What a reading is of."""

    FIELD = 0
    SEAT_FIELD = 1  # whether it names the reading's seat
    CARD_FIELD = 2  # a column of its card
    PILE_SIZE = 3
    PILE_SUM = 4  # of a column
    IS_THERE = 5  # whether the table has the reading's seat
    SCORE = 6
    LEAD = 7
    OWN_SEAT = 8


class Storage(IntEnum):
    WHOLE = 0
    REAL = 1
    FLAG = 2


class Feature:
    """How to read one number off a position or a move, and which inputs it is spread over."""

    source: int
    offset: int
    stride: int  # from one seat's field to the next's
    place: int  # whose, counted on from the seat to move
    named: int  # for a SEAT_FIELD, the place that it is compared with
    storage: int  # of the field, or the column
    is_test: bool  # whether it gives 1 if the number is `wanted`, and otherwise 0
    wanted: int
    column: int  # in the pack, of the table's first row
    row_size: int
    first_input: int
    end_input: int


class Bucket:
    """The part of a reading that one input holds."""

    low: int
    high: int
    divisor: int


class Details:
    values: Annotated[Array[int], MAX_DETAILS]


class Inputs:
    """Those of the position; in a game with luck, how a move that meets it changes them; and the move's."""

    cells: Annotated[Array[Small], MAX_INPUTS]


class Scratch:
    readings: Annotated[Array[Feature], MAX_INPUTS]  # of the position, and then of the move
    steps: Annotated[Array[Bucket], MAX_INPUTS]
    position_readings: int
    reading_count: int
    position_inputs: int
    has_luck: bool
    seen: GameState
    trial: GameState
    pool: Pool
    details: Details
    scores: Annotated[Array[float], MAX_SEATS]
    tried: Inputs


class Workspace(SharedWorkspace):
    before: Inputs
    after: Inputs
    state: State
    chance: Chance
    result: Result
    agents: Annotated[Array[AgentState], MAX_SEATS]
    scratch: Scratch
    move_inputs: NoMoveInputs
