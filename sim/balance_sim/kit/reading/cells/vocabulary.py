"""Reads the types and the text of a game's words, once its file has run."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from string import Formatter
from typing import Any

from balance_sim.core.errors import suggestion
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.effects.interpreter import Declared, Use
from balance_sim.kit.reading.effects.words import ABOUT, THIS, Role, Word
from balance_sim.kit.reading.script import Script
from balance_sim.kit.reading.shapes import CARD, NO_DEFAULT, Field, Shape
from balance_sim.packs.tables.values import normalize


@dataclass(frozen=True, eq=False)
class Term:
    """A word, with all that is needed to read it in a cell and to tell it."""

    name: str
    number: int
    role: Role
    line: int
    arguments: Mapping[str, Field]  # A default is a whole number, a member's name, or None for NONE.
    text: str  # This has each argument's name in braces.
    table: str  # A word that reads its own card suits only this table. For any other word, it is empty.
    has_body: bool
    reads_about: bool  # A word with `about=NONE` can do without, so this is false for it.
    may_act: bool


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: Mapping[str, Term]
    uses: tuple[Use, ...]


def read_vocabulary(script: Script, tables: Mapping[type, str]) -> Vocabulary:
    declared = script.effects
    words = {name: _term(script, declared, word, tables) for name, word in declared.words.items()}
    return Vocabulary(words, tuple(declared.uses))


def _term(script: Script, declared: Declared, word: Word, tables: Mapping[type, str]) -> Term:
    function, line = script.names[word.name], word.node.lineno
    try:
        parameters = inspect.signature(function, eval_str=True).parameters
    except Exception as error:  # An annotation may be any expression, so it may raise anything.
        raise script.mistake(line, script.error_text(error)) from None
    table = tables.get(parameters[THIS].annotation, "") if THIS in word.parameters else ""
    if THIS in word.parameters and not table and len(declared.tables) > 1:
        forms = " or ".join(f"'{THIS}: {rows.cls}'" for rows in declared.tables.values())
        raise script.mistake(line, f"several tables have effects, so write {forms}")
    return Term(
        name=word.name,
        number=word.number,
        role=word.role,
        line=line,
        arguments={name: _argument(script, parameters[name], tables, line) for name in word.arguments},
        text=_text(script, word),
        table=table,
        has_body=word.has_body,
        reads_about=ABOUT in word.parameters and parameters[ABOUT].default != NONE,
        may_act=word.name in declared.acting,
    )


def _argument(script: Script, given: inspect.Parameter, tables: Mapping[type, str], line: int) -> Field:
    hint, default = given.annotation, given.default
    if hint is given.empty and isinstance(default, IntEnum):
        hint = type(default)
    valid: dict[int, Any] | None = {NONE: None}
    if hint in (given.empty, int):
        shape, valid = Shape(int), None
    elif inspect.isclass(hint) and issubclass(hint, IntEnum):
        shape, valid = Shape(IntEnum, hint), {NONE: None, **{one: normalize(one.name) for one in hint}}
    elif inspect.isclass(hint) and hint in tables:
        shape = Shape(CARD, table=tables[hint])
    else:
        raise script.mistake(line, f"a cell can give {given.name} a whole number, an IntEnum or a card")
    if default is given.empty:
        return Field(shape, NO_DEFAULT, line)
    if not isinstance(default, int) or (valid and default not in valid):
        usual = "a whole number" if not valid else "NONE" if shape.kind == CARD else "a member or NONE"
        raise script.mistake(line, f"the default of {given.name} must be {usual}")
    return Field(shape, valid[default] if valid else int(default), line)


def _text(script: Script, word: Word) -> str:
    """Return the docstring's first paragraph. A word with none is told as it is typed."""
    written = re.split(r"\n\s*\n", inspect.getdoc(script.names[word.name]) or "")[0]
    if not written:
        start = "on " if word.role is Role.MOMENT else ""
        return " ".join([start + word.name.replace("_", " "), *(f"{{{name}}}" for name in word.arguments)])
    line = word.node.body[0].lineno
    try:
        blanks = [parts[1:] for parts in Formatter().parse(written) if parts[1] is not None]
    except ValueError:
        raise script.mistake(line, "the card's text has a brace that is not one of a pair") from None
    for name, form, conversion in blanks:
        if form or conversion or name not in word.arguments:
            advice = suggestion(str(name), word.arguments) if word.arguments else "This word takes none."
            raise script.mistake(
                line, f"{{{name}}} in the card's text must be an argument of the cell. {advice}"
            )
    return " ".join(written.split())
