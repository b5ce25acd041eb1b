"""Reads a game's class `Move`, and decodes the integer by which the engine knows each move."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from balance_sim.kit.reading.script import Script
from balance_sim.kit.reading.shapes import CARD, NO_DEFAULT, WHOLE, Field, Shape, ShapeReader

MAX_DETAILS = 5
DETAIL_BITS = 12
DETAIL_MASK = (1 << DETAIL_BITS) - 1
MIN_DETAIL = -(1 << DETAIL_BITS - 1)
MAX_DETAIL = MIN_DETAIL + DETAIL_MASK


@dataclass(frozen=True)
class MoveForm:
    """`Move` is either an IntEnum, which counts as a move with the one detail `kind`, or a NamedTuple."""

    cls: Any
    details: dict[str, Field]

    @property
    def is_enum(self) -> bool:
        return issubclass(self.cls, IntEnum)

    def values_of(self, code: int) -> list[int]:
        places = range(len(self.details))
        return [(code >> place * DETAIL_BITS & DETAIL_MASK) + MIN_DETAIL for place in places]

    def code_of(self, move: Any) -> int:
        """Return the integer for a move, which is an enum's member or a tuple of details."""
        values = move if isinstance(move, tuple) else (move,)
        return sum(int(value) - MIN_DETAIL << place * DETAIL_BITS for place, value in enumerate(values))


def read_moves(script: Script, reader: ShapeReader) -> MoveForm:
    cls, line = script.names.get("Move"), script.line_of("Move")
    if isinstance(cls, type) and issubclass(cls, IntEnum) and len(cls):
        return MoveForm(cls, {"kind": Field(Shape(IntEnum, cls), NO_DEFAULT, line)})
    if not isinstance(cls, type) or not getattr(cls, "_fields", ()):
        problem = "define the moves as 'class Move(IntEnum)', or with details as 'class Move(NamedTuple)'"
        raise script.mistake(line, problem)
    details = dict(reader.object(cls).fields)
    if len(details) > MAX_DETAILS:
        raise script.mistake(
            line, f"a move has {MAX_DETAILS} details at most, not {len(details)}. Split it in two"
        )
    for name, detail in details.items():
        if detail.shape.is_secret:
            problem = "a move's detail is no Secret. It goes unseen if the rules put it into a Secret of Game"
            raise script.mistake(detail.line, problem)
        if detail.shape.kind not in WHOLE:
            problem = f"a move's {name} must be an int, a bool, an IntEnum, a Seat or a {CARD}"
            raise script.mistake(detail.line, problem)
        if detail.default is not NO_DEFAULT and not isinstance(detail.default, int):
            raise script.mistake(detail.line, "for a detail that does not apply, use NONE or a number")
    return MoveForm(cls, details)
