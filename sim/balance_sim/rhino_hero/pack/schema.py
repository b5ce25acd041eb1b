"""The roofs and settings of a Rhino Hero pack, as a designer writes them."""

import re
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from balance_sim.packs.model import LIST, Flag, Model, Number, Piece, Whole, from_text
from balance_sim.rhino_hero.rules.limits import MAX_PLAYERS, MAX_ROOFS, MAX_WALLS
from balance_sim.rhino_hero.rules.settings import Collapse, Term
from balance_sim.rhino_hero.rules.vocabulary import WALL_MARKS
from balance_sim.tables.values import word


class RoofRow(Piece):
    kind_column: ClassVar[str] = "symbol"

    symbol: Annotated[Literal["none", "rhino", "reverse", "skip", "draw", "double"], from_text(word)]
    walls: Annotated[Whole, Field(ge=1, le=WALL_MARKS)]


def _without_decimal_commas(text: str) -> str:
    """A decimal comma looks just like a list of two seats."""
    numbers = re.split(r",? +|; *", text.strip())
    if text != "0,0" and any(re.fullmatch(r"[-+−]?\d+,\d+", each) for each in numbers):
        one, each = (" ".join(number.replace(",", mark) for number in numbers) for mark in ". ")
        raise ValueError(f"'{text}' could be read two ways. Write '{one}' for decimals, or '{each}' by seat")
    return text


Clumsiness = Annotated[
    tuple[Annotated[Number, Field(ge=-10, le=10)], ...],
    Field(min_length=1, max_length=MAX_PLAYERS),
    LIST,
    from_text(_without_decimal_commas),
]
HandSize = Annotated[Whole, Field(ge=1, le=MAX_ROOFS)]
Hands = Annotated[tuple[HandSize, ...], Field(min_length=1, max_length=MAX_PLAYERS), LIST]
Foundation = Annotated[Literal["easy", "expert"], from_text(word)]


class DoubtedCollapse(Collapse):
    covariance: Annotated[tuple[Term, ...], LIST]


class Doubt(Model):
    roofs_changed: Annotated[Number, Field(ge=0, le=1)]


class Settings(Model):
    since_format_2: ClassVar[tuple[str, ...]] = ("start_player",)

    hand_sizes: Annotated[tuple[HandSize, ...], LIST]
    walls: Annotated[Whole, Field(ge=WALL_MARKS, le=MAX_WALLS)]
    foundation: Foundation
    start_player: Annotated[Literal["first", "lot"], from_text(word)] = "first"
    draw_roofs: Annotated[Whole, Field(ge=0, le=MAX_ROOFS)]
    clumsiness: Clumsiness
    towers_fall: Flag
    collapse: DoubtedCollapse
    doubt: Doubt


class Options(Model):
    hand: Hands


TABLES: dict[str, type[Piece]] = {"roofs": RoofRow}
