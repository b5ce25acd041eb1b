"""A game in progress. `Game` is what the seat to move can see, and all that a strategy is given."""

from enum import IntEnum
from typing import Annotated

from pydantic import Field

from balance_sim.core.kernel import kernel
from balance_sim.core.play import Outcome
from balance_sim.core.records import Array, Tiny
from balance_sim.packs.model import Model, Number

# The sizes of the engine's arrays. Compiled code checks no bounds, so a pack is checked against these.

MIN_PLAYERS, MAX_PLAYERS = 2, 5
MAX_ROOFS = 125
MAX_WALLS = 100  # and so storeys


# What a roof can show: a symbol, and the marks for the next walls.


class Symbol(IntEnum):
    NONE = 0
    RHINO = 1
    REVERSE = 2
    SKIP = 3
    DRAW = 4
    DOUBLE = 5


WALL_MARKS = 2  # a roof asks for one wall or two
KINDS = len(Symbol) * WALL_MARKS  # of roof


# The settings that the kernels read, each with the range that they can play.

Term = Annotated[Number, Field(ge=-100, le=100)]


class Collapse(Model):
    """The collapse model. This class is also its record."""

    level: Term
    height: Term
    one_wall: Term
    rhino_move: Term
    rhino_height: Term
    clumsy: Term


# A game in progress. `Game` is what the seat to move can see, and all that a strategy is given.


class Action(IntEnum):
    """The steps of a turn."""

    DRAW = 0
    RHINO = 1
    WALLS = 2
    ROOF = 3
    SECOND_ROOF = 4
    TURN_ENDS = 5


class Ending(IntEnum):
    LAST_ROOF = 0
    COLLAPSE = 1
    WALLS_USED = 2
    NOT_YET = 3


# A kind of roof is a symbol and a number of walls. It is also the move that lays such a roof.
@kernel
def roof_kind(symbol: int, walls: int) -> int:
    return symbol * WALL_MARKS + walls - 1


@kernel
def symbol_of(roof: int) -> int:
    return roof // WALL_MARKS


@kernel
def walls_of(roof: int) -> int:
    return roof % WALL_MARKS + 1


class Components:
    """The pack as the kernels read it."""

    players: int
    walls: int
    foundation: int  # as the plain roof that asks for the same walls
    draw_roofs: int
    towers_fall: bool
    start_by_lot: bool
    collapse: Collapse
    rhino_strain: float  # of moving the rhino, against that of another action
    hands: Annotated[Array[int], MAX_PLAYERS]
    clumsiness: Annotated[Array[float], MAX_PLAYERS]
    copies: Annotated[Array[int], KINDS]
    pieces: Annotated[Array[int], KINDS]  # each kind's place among those in the deck
    roof_count: int
    roofs: Annotated[Array[int], MAX_ROOFS]
    height_terms: Annotated[Array[float], MAX_WALLS + 2]  # by storey; logarithms are slow


class Hand:
    roofs: Annotated[Array[int], KINDS]  # how many of each kind


class Game:
    round_number: int  # the storey being built, from 1
    seat: int  # to move: the builder, or a neighbour who must give a roof
    builder: int
    action: int
    ending: int
    direction: int  # 1 towards higher seats, -1 towards lower
    top: int  # the kind of the top roof
    walls_left: int
    one_wall_storeys: int
    under_rhino: int  # storeys
    pile: int  # roofs left to draw
    strain: float  # of this turn's walls, and so of its roofs
    hand: Hand  # of the seat to move
    hand_sizes: Annotated[Array[int], MAX_PLAYERS]
    laid: Annotated[Array[int], KINDS]


class Turn:
    """One storey, for the record."""

    seat: Tiny
    hand: Tiny  # after any draw
    built_on: Tiny  # a kind of roof
    roofs: Tiny  # laid, or dropped


class State:
    game: Game
    hands: Annotated[Array[Hand], MAX_PLAYERS]
    turns: Annotated[Array[Turn], MAX_WALLS]


class Chance:
    endurance: float  # the strain that the tower will still bear
    order: Annotated[Array[int], MAX_ROOFS]  # the pile is the first `Game.pile` of these, top last


class SeatResult:
    win_share: float
    roofs_left: Tiny
    symbols_left: Tiny
    toppled: bool


class Result(Outcome):
    storeys: Tiny  # completed
    turn_count: Tiny
    ending: Tiny
    last_action: Tiny
    builder: Tiny
    one_wall_storeys: Tiny
    seats: Annotated[Array[SeatResult], MAX_PLAYERS]
    turns: Annotated[Array[Turn], MAX_WALLS]
