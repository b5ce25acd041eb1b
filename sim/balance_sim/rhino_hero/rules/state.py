"""The limits and records of Rhino Hero, and the kinds of roof.

`Game` is what the seat to move can see, and all that a strategy is given. A kind of roof is a symbol and a
number of walls, and is also the move that lays such a roof.
"""

from enum import IntEnum
from typing import Annotated

from pydantic import Field

from balance_sim.core.kernel import kernel
from balance_sim.core.play import Outcome
from balance_sim.core.records import Array, Tiny
from balance_sim.packs.model import Model, Number

# These are the sizes of the engine's arrays. Compiled code checks no bounds, so a pack is checked against
# them.

MIN_PLAYERS, MAX_PLAYERS = 2, 5
MAX_ROOFS = 125
MAX_WALLS = 100  # This also limits the storeys.


class Symbol(IntEnum):
    """The symbol on a roof. A plain roof has `NONE`.

    Example:
        >>> symbol_of(roof_kind(Symbol.SKIP, 2)) == Symbol.SKIP
        True
    """

    NONE = 0
    RHINO = 1
    REVERSE = 2
    SKIP = 3
    DRAW = 4
    DOUBLE = 5


WALL_MARKS = 2  # A roof asks for one wall or two.
KINDS = len(Symbol) * WALL_MARKS  # There are this many kinds of roof.


Term = Annotated[Number, Field(ge=-100, le=100)]


class Collapse(Model):
    """The collapse model. This class is also its record."""

    level: Term
    height: Term
    one_wall: Term
    rhino_move: Term
    rhino_height: Term
    clumsy: Term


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


@kernel
def roof_kind(symbol: int, walls: int) -> int:
    """The number of a kind of roof, which indexes `game.hand.roofs`.

    Args:
        symbol: A `Symbol`.
        walls: The walls that the roof asks for, 1 or 2.

    Example:
        >>> roof_kind(Symbol.RHINO, 2)
        3
    """
    return symbol * WALL_MARKS + walls - 1


@kernel
def symbol_of(roof: int) -> int:
    """The symbol on a kind of roof, as the number of a `Symbol`.

    Args:
        roof: A kind of roof, such as `game.top`.

    Example:
        >>> symbol_of(roof_kind(Symbol.DRAW, 1)) == Symbol.DRAW
        True
    """
    return roof // WALL_MARKS


@kernel
def walls_of(roof: int) -> int:
    """The number of walls that a kind of roof asks the next builder for.

    Args:
        roof: A kind of roof, such as `game.top`.

    Example:
        >>> walls_of(roof_kind(Symbol.DRAW, 1))
        1
    """
    return roof % WALL_MARKS + 1


class Components:
    """The pack as the kernels read it."""

    players: int
    walls: int
    foundation: int  # The foundation is stored as the plain roof that asks for the same walls.
    draw_roofs: int
    towers_fall: bool
    start_by_lot: bool
    collapse: Collapse
    rhino_strain: float  # Moving the rhino causes this many times the strain of another action.
    hands: Annotated[Array[int], MAX_PLAYERS]
    clumsiness: Annotated[Array[float], MAX_PLAYERS]
    copies: Annotated[Array[int], KINDS]
    pieces: Annotated[Array[int], KINDS]  # Each kind has its place among the kinds in the deck.
    roof_count: int
    roofs: Annotated[Array[int], MAX_ROOFS]
    # Each storey's term is stored, since logarithms are slow.
    height_terms: Annotated[Array[float], MAX_WALLS + 2]


class Hand:
    roofs: Annotated[Array[int], KINDS]  # The hand holds this many roofs of each kind.


class Game:
    round_number: int  # This is the storey being built, counted from 1.
    seat: int  # The seat to move is the builder, or a neighbour who must give a roof.
    builder: int
    action: int
    ending: int
    direction: int  # Play runs towards higher seats at 1, and towards lower seats at -1.
    top: int  # This is the kind of the top roof.
    walls_left: int
    one_wall_storeys: int
    under_rhino: int  # This many storeys are under the rhino.
    pile: int  # This many roofs are left to draw.
    strain: float  # This turn's walls cause this strain, and so does each of its roofs.
    hand: Hand  # This is the hand of the seat to move.
    hand_sizes: Annotated[Array[int], MAX_PLAYERS]
    laid: Annotated[Array[int], KINDS]


class Turn:
    """One storey, as the result records it."""

    seat: Tiny
    hand: Tiny  # This is the size of the builder's hand after any draw.
    built_on: Tiny  # This is the kind of the roof below.
    roofs: Tiny  # This many roofs were laid or dropped.


class State:
    game: Game
    hands: Annotated[Array[Hand], MAX_PLAYERS]
    turns: Annotated[Array[Turn], MAX_WALLS]


class Chance:
    endurance: float  # The tower will still bear this much strain.
    # The pile is the first `Game.pile` of these, with its top card last.
    order: Annotated[Array[int], MAX_ROOFS]


class SeatResult:
    win_share: float
    roofs_left: Tiny
    symbols_left: Tiny
    toppled: bool


class Result(Outcome):
    storeys: Tiny  # Only completed storeys count.
    turn_count: Tiny
    ending: Tiny
    last_action: Tiny
    builder: Tiny
    one_wall_storeys: Tiny
    seats: Annotated[Array[SeatResult], MAX_PLAYERS]
    turns: Annotated[Array[Turn], MAX_WALLS]
