"""Puts the values and the moves of a user's game into words, using the names in its file."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import Any

from balance_sim.kit.public.fields import NONE, Seat
from balance_sim.kit.reading.moves import MoveForm
from balance_sim.kit.reading.questions.stack import DECLINED
from balance_sim.kit.reading.shapes import CARD, Shape
from balance_sim.packs.model import Pack, Piece
from balance_sim.ruleset import Setup

_TEXT_COLUMNS = ("text", "card_text", "rules_text", "description")
_WORDS_FOR_A_SEAT = ("who", "whom", "seat", "player")


def spaced(name: str) -> str:
    return name.replace("_", " ").lower()


def value_text(shape: Shape, value: Any, pack: Pack) -> str:
    if isinstance(value, list):
        counts = Counter(value).items()
        names = (
            _card_text(shape, card, pack) + (f" ×{count}" if count > 1 else "") for card, count in counts
        )
        return ", ".join(names) or "none"
    if shape.kind is IntEnum:
        return next((spaced(member.name) for member in shape.cls if member == value), str(value))
    if shape.kind is Seat:
        return "nobody" if value == NONE else f"seat {value + 1}"
    if shape.kind == CARD:
        return "none" if value == NONE else _card_text(shape, value, pack)
    return plain_text(bool(value) if shape.kind is bool else value)


def value_json(shape: Shape, value: Any, pack: Pack) -> Any:
    """Return a value for JSON, with cards by id and seats from 1."""
    if isinstance(value, list):
        return [_card_id(shape, card, pack) for card in value]
    if shape.kind == CARD:
        return _card_id(shape, value, pack)
    if shape.kind is Seat:
        return None if value == NONE else value + 1
    if shape.kind is IntEnum:
        return next((member.name.lower() for member in shape.cls if member == value), value)
    return bool(value) if shape.kind is bool else value if math.isfinite(value) else None


def _card_id(shape: Shape, card: int, pack: Pack) -> str | None:
    rows = pack.tables[shape.table]
    return rows[card].id if 0 <= card < len(rows) else None


def plain_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return " ".join(map(plain_text, value))
    return f"{value:g}" if isinstance(value, float) else str(value).replace("_", " ")


def _card_text(shape: Shape, card: int, pack: Pack) -> str:
    rows = pack.tables[shape.table]
    return str(rows[card].label) if 0 <= card < len(rows) else f"the unknown card {card}"


def move_text(
    form: MoveForm, code: int, pack: Pack, hidden: Collection[str] = (), chosen: Collection[str] = ()
) -> str:
    """Describe a move, leaving out the details that are NONE, at their defaults, or named in `hidden`.

    One that is named in `chosen` is given even at its default. An enum or a card among the first two details
    is clear without its label, and so is a chosen seat whose label adds nothing.
    """
    words: list[str] = []
    for (name, detail), value in zip(form.details.items(), form.values_of(code), strict=True):
        if name in hidden:
            continue
        text = value_text(detail.shape, value, pack)
        if (words and value == detail.default and name not in chosen) or (
            value == NONE and (detail.shape.kind in (CARD, Seat) or code & DECLINED)
        ):
            continue
        is_clear = detail.shape.kind in (IntEnum, CARD) and len(words) <= 1
        is_clear |= detail.shape.kind is Seat and name in chosen and name in _WORDS_FOR_A_SEAT
        words.append(text if is_clear else f"{spaced(name)} {text}")
    text = ", ".join([" ".join(words[:2]), *words[2:]])
    return (f"do not {text}" if text else "decline") if code & DECLINED else text or "none"


def choice_text(form: MoveForm, code: int, legal: Iterable[int], pack: Pack) -> str:
    """Describe a move that was picked from others. A bid of 0 keeps its number if another could be bid."""
    own, names = form.values_of(code), list(form.details)
    alike = [values for values in map(form.values_of, legal) if values[0] == own[0]]
    chosen = [
        name
        for place, name in enumerate(names)
        if form.details[name].shape.kind in (int, IntEnum, Seat)
        and own[place] != NONE
        and (name in _WORDS_FOR_A_SEAT or any(values[place] != own[place] for values in alike))
    ]
    return move_text(form, code, pack, chosen=chosen)


def column_text(row: Piece, column: str) -> str:
    value = row.cell(column)
    return type(row).tell(value) if column in row.clause_columns else plain_text(value)


def _is_text(column: str, value: Any) -> bool:
    is_sentence = isinstance(value, str) and " " in value and value.endswith((".", "!", "?"))
    return is_sentence or (column in _TEXT_COLUMNS and isinstance(value, str) and bool(value))


def has_text(row: Piece) -> bool:
    own = row.model_dump(exclude=set(Piece.model_fields))
    return any(value if name in row.clause_columns else _is_text(name, value) for name, value in own.items())


def explain(row: Piece, told: Mapping[str, str] | None = None, *, blank: str = "nothing") -> str:
    """Describe a row by its columns, except those that are 0, empty or none. Sentences come last.

    `told` has words to use in place of some cells.
    """
    own: Mapping[str, Any] = {**row.model_dump(exclude=set(Piece.model_fields)), **(told or {})}
    values, sentences = [], []
    for name, value in own.items():
        if name in row.clause_columns:
            sentences += [f"“{column_text(row, name)}”"] if value else []
        elif _is_text(name, value):
            sentences.append(f"“{value}”")
        elif value and value != "none" and not re.fullmatch(r"copies_\d", name):
            values.append(f"{spaced(name)} {plain_text(value)}")
    return ", ".join(values + sentences) or blank


def describe(setup: Setup) -> dict[str, str]:
    players = "solo" if setup.players == 1 else f"{setup.players} players"
    return {
        "players": players,
        **{name: f"{spaced(name)} {plain_text(option)}" for name, option in setup.options.items()},
    }
