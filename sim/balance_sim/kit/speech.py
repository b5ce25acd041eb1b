"""Turns what a game's rules say into sentences, with seats, cards and enum members by name."""

import ast
import ctypes
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from balance_sim.kit.meanings import meanings_of
from balance_sim.kit.public.fields import NONE, Seat
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.sayings import Braces
from balance_sim.kit.reading.shapes import CARD, Shape
from balance_sim.kit.reading.structs import LABEL
from balance_sim.kit.reading.views import List, Row, Struct
from balance_sim.kit.wording import move_text, plain_text, spaced, value_text
from balance_sim.packs.model import Pack

_NUMBER = Shape(int)


class Said(NamedTuple):
    text: str
    cards: Sequence[tuple[str, int]] = ()  # Each card that the text names has its table and its row here.
    is_effect: bool = False  # A card's text says what the card does, but not all that the move did.


class UnsaidError(Exception):
    """The braces of a saying could not be filled."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def require_clear_sayings(game: Definition) -> None:
    """Refuse braces whose value could be named in two ways, or whose colon is followed by nothing known."""
    for (line, _), saying in meanings_of(game).sayings.items() if game.script.sayings else ():
        for braces in (part for part in saying if isinstance(part, Braces)):
            shapes, code = _shapes(game, braces), ast.unparse(braces.value)
            if len(shapes) > 1:
                ways = " or ".join(f"{{{code}:{_type_name(game, shape)}}}" for shape in shapes)
                raise game.script.mistake(line, f"{code} is used for more than one thing. Write {ways}")
            if not shapes:
                problem = (
                    "after the colon, write Seat, int, an enum, a class of cards, or a format such as .1f"
                )
                raise game.script.mistake(line, problem)


def _shapes(game: Definition, braces: Braces) -> list[Shape]:
    meanings = meanings_of(game)
    if not braces.spec:
        return meanings.of(braces.value) or [_NUMBER]
    return meanings.type_called(braces.spec) or [_NUMBER] * (braces.spec == "int" or _is_format(braces.spec))


def _is_format(spec: str) -> bool:
    try:
        return bool(format(1, spec))
    except ValueError:
        return False


def _type_name(game: Definition, shape: Shape) -> str:
    row = game.settings.fields[shape.table].shape.item if shape.kind == CARD else None
    return str((row.cls if row else shape.cls or shape.kind).__name__)


def sentence(
    game: Definition, pack: Pack, position: Any, key: tuple[int, int], values: Callable[[], Sequence[Any]]
) -> Said:
    """Return what the saying at `key` says. `values` works out what its braces hold."""
    words, cards = [], list[tuple[str, int]]()
    try:
        given = iter(values())
        for part in meanings_of(game).sayings[key]:
            if isinstance(part, str):
                words.append(part)
            elif part.spec and _is_format(part.spec):
                words.append(format(next(given), part.spec))
            else:
                shape, value = _shapes(game, part)[0], next(given)
                words.append(named(game, pack, position, shape, value))
                cards += [(shape.table, value)] if shape.kind == CARD and type(value) is int else []
    except Exception as error:  # The braces hold the game's own code, which may raise anything.
        raise UnsaidError(key[0], game.script.error_text(error)) from None
    text = "".join(words).strip()
    return Said(text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?", ":")) else "."), cards)


def named(game: Definition, pack: Pack, position: Any, shape: Shape, value: Any) -> str:
    """Put any value of the game's code into words. A whole number in it stands for a thing of `shape`."""
    if isinstance(value, str):
        return value
    if isinstance(value, IntEnum):
        return spaced(value.name)
    if isinstance(value, game.moves.cls):
        return move_text(game.moves, game.moves.code_of(value), pack)
    if isinstance(value, list | tuple | range | List | Row):
        items = list(value)  # type: ignore[arg-type]
        if shape.kind == CARD and all(isinstance(item, int) and item != NONE for item in items):
            return value_text(shape, items, pack)
        return ", ".join(named(game, pack, position, shape, item) for item in items) or "none"
    if isinstance(value, Struct):
        return str(value.name) if hasattr(value, LABEL) else _owner(game, pack, position, value)
    return value_text(shape, value, pack) if type(value) is int else plain_text(value)


def _owner(game: Definition, pack: Pack, position: Any, player: Any) -> str:
    """An entry of `Players[...]` goes by its seat, unless its class has a text of its own."""
    start = ctypes.addressof(player) - ctypes.addressof(position)
    seats = {leaf.seat for leaf in game.leaves if start <= leaf.offset < start + ctypes.sizeof(player)}
    if "__str__" in player.methods__ or len(seats) != 1 or NONE in seats:
        return str(player) if "__str__" in player.methods__ else spaced(type(player).__name__)
    return value_text(Shape(Seat), seats.pop(), pack)
