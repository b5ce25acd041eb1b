"""What a roof can show: a symbol, and the marks for the next walls."""

from enum import IntEnum


class Symbol(IntEnum):
    NONE = 0
    RHINO = 1
    REVERSE = 2
    SKIP = 3
    DRAW = 4
    DOUBLE = 5


WALL_MARKS = 2  # a roof asks for one wall or two
KINDS = len(Symbol) * WALL_MARKS  # of roof
