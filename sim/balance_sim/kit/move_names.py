"""Reads a move from its name, which is the text that a replay shows, or the same with cards by id."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from balance_sim.kit.public.fields import NONE, Seat
from balance_sim.kit.reading.moves import MAX_DETAIL, MIN_DETAIL, MoveForm
from balance_sim.kit.reading.questions.stack import DECLINED
from balance_sim.kit.reading.shapes import CARD, NO_DEFAULT, Field, Shape
from balance_sim.kit.wording import value_text
from balance_sim.ruleset import Setup

Words = tuple[str, ...]


def moves_called(form: MoveForm, name: str, setup: Setup) -> set[int]:
    """Return every move, legal or not, that the name may mean.

    A detail may have its label before it. One that is left out is at its default, or NONE. A
    move that has a NONE in it also stands for declining the question that offers that detail.
    """
    details, words = list(form.details.items()), _words(name)
    moves = {form.code_of(values) for values in _readings(details, words, setup)}
    if words[:2] == ("do", "not") or words == ("decline",):
        declined = _readings(details, words[2:], setup, may_lack=True)
        moves |= {form.code_of(values) | DECLINED for values in declined}
    return moves | {move | DECLINED for move in moves}


def _words(text: str) -> Words:
    return tuple(re.findall(r"(?<!\w)-\d+|[^\s,_-]+", text.casefold()))


def _readings(
    details: Sequence[tuple[str, Field]], words: Words, setup: Setup, *, may_lack: bool = False
) -> Iterator[tuple[int, ...]]:
    if not details:
        yield from () if words else [()]
        return
    detail, label = details[0][1], _words(details[0][0])
    options = [(int(detail.default), words)] if detail.default is not NO_DEFAULT else []
    options += [(NONE, words)] if may_lack or detail.shape.kind in (CARD, Seat) else []
    for start in {words, words[len(label) :] if words[: len(label)] == label else words}:
        for value, spelling in _spellings(detail.shape, start, setup):
            if spelling and start[: len(spelling)] == spelling:
                options.append((value, start[len(spelling) :]))
    for value, rest in options:
        yield from ((value, *others) for others in _readings(details[1:], rest, setup, may_lack=may_lack))


def _spellings(shape: Shape, words: Words, setup: Setup) -> Iterator[tuple[int, Words]]:
    values: Sequence[int] = (0, 1)
    if shape.kind == CARD:
        rows = setup.pack.tables[shape.table]
        yield from ((card, _words(row.id)) for card, row in enumerate(rows))
        values = range(NONE, len(rows))
    elif shape.kind is Seat:
        values = range(NONE, setup.players)
    elif shape.kind is IntEnum:
        values = list(shape.cls)
    elif shape.kind is int:
        numbers = [int(word) for word in words[:1] if re.fullmatch(r"-?\d{1,4}", word)]
        values = [number for number in numbers if MIN_DETAIL <= number <= MAX_DETAIL]
    yield from ((int(value), _words(value_text(shape, value, setup.pack))) for value in values)
