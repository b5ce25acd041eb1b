"""A game in progress. `Game` is what the seat to move can see, and all that a strategy is given."""

from enum import IntEnum
from typing import Annotated

from balance_sim.kernel import kernel
from balance_sim.play import Outcome
from balance_sim.records import Array, Tiny
from balance_sim.rhino_hero.rules.limits import MAX_PLAYERS, MAX_ROOFS, MAX_WALLS
from balance_sim.rhino_hero.rules.settings import Collapse
from balance_sim.rhino_hero.rules.vocabulary import KINDS, WALL_MARKS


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
