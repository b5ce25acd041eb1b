"""The roofs and settings of a Rhino Hero pack, as a designer writes them, and the engine's limits."""

from enum import IntEnum
from typing import Annotated, Literal

from pydantic import Field

from balance_sim.packs.model import LIST, Flag, Model, Number, Piece, Whole, from_text
from balance_sim.tables import word

MIN_PLAYERS, MAX_PLAYERS = 2, 5
MAX_ROOFS = 125
MAX_WALLS = 100  # and so storeys
WALL_MARKS = 2  # a roof asks for one wall or two


class Symbol(IntEnum):
    NONE = 0
    RHINO = 1
    REVERSE = 2
    SKIP = 3
    DRAW = 4
    DOUBLE = 5


KINDS = len(Symbol) * WALL_MARKS  # of roof


class RoofRow(Piece):
    symbol: Annotated[Literal["none", "rhino", "reverse", "skip", "draw", "double"], from_text(word)]
    walls: Annotated[Whole, Field(ge=1, le=WALL_MARKS)]


Term = Annotated[Number, Field(ge=-100, le=100)]
Clumsiness = Annotated[
    tuple[Annotated[Number, Field(ge=-10, le=10)], ...], Field(min_length=1, max_length=MAX_PLAYERS), LIST
]
HandSize = Annotated[Whole, Field(ge=1, le=MAX_ROOFS)]
Hands = Annotated[tuple[HandSize, ...], Field(min_length=1, max_length=MAX_PLAYERS), LIST]
Foundation = Annotated[Literal["easy", "expert"], from_text(word)]


class Collapse(Model):
    """The collapse model. This class is also its record."""

    level: Term
    height: Term
    one_wall: Term
    rhino_move: Term
    rhino_height: Term
    clumsy: Term


class DoubtedCollapse(Collapse):
    covariance: Annotated[tuple[Term, ...], LIST]


class Doubt(Model):
    roofs_changed: Annotated[Number, Field(ge=0, le=1)]


class Settings(Model):
    hand_sizes: Annotated[tuple[HandSize, ...], LIST]
    walls: Annotated[Whole, Field(ge=WALL_MARKS, le=MAX_WALLS)]
    foundation: Foundation
    draw_roofs: Annotated[Whole, Field(ge=0, le=MAX_ROOFS)]
    clumsiness: Clumsiness
    towers_fall: Flag
    collapse: DoubtedCollapse
    doubt: Doubt


class Options(Model):
    hand: Hands


TABLES: dict[str, type[Piece]] = {"roofs": RoofRow}
