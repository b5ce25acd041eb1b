"""Parses a cell of an `Effects` column into clauses, and writes them back as a cell or as a card's text.

A table's reader turns a line break into a space, so only the game's own words can say where an effect ends.
That is why no fixed grammar reads these cells.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from typing import TypeVar

from balance_sim.core.errors import listed, suggestion
from balance_sim.kit.reading.cells.vocabulary import Term, Vocabulary
from balance_sim.kit.reading.effects.words import AND, IF, KEYWORDS, NOT, ON, UNLESS, Role
from balance_sim.kit.reading.shapes import CARD, NO_DEFAULT, Field
from balance_sim.packs.clauses import CELLS_REMEMBERED, is_empty, mistake_in_cell, number_in_cell
from balance_sim.packs.tables.values import normalize

T = TypeVar("T")
Value = int | str | None  # A value is a number, a member's name, a card's id, or None for NONE.

_NUMBER = re.compile(r"[-+−–]?\$?\d+(?:[.,]\d+)?(?!\w)")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|\w+(?:-[^\W\d]\w*)*|\S")
_ENDS, _JOINS = (";", ".", "•"), ("+", ",", "&", AND)
_LARGEST = 10**9
_ACTS = (Role.EFFECT, Role.MODIFIER)
_PLACES = {
    Role.MOMENT: "a moment. Write 'on {}: ' and an effect",
    Role.CONDITION: "a condition. Write 'if {}: ' and an effect",
    **dict.fromkeys(_ACTS, "an effect, so it belongs after the colon"),
}


@dataclass(frozen=True)
class Step:
    word: Term
    values: tuple[Value, ...]
    is_wanted: bool = True  # This is false for a condition that must not be met.

    @property
    def amount(self) -> int:
        return next((value for value in self.values if isinstance(value, int)), 1)

    def __str__(self) -> str:
        return " ".join([self.word.name, *(str(value) for value in self.values if value is not None)])

    def text(self) -> str:
        """The word's docstring, filled in. `card(s)` follows the number before it, and `a` the next word."""
        fields = zip(self.word.arguments.items(), self.values, strict=True)
        text = self.word.text.format_map({name: _told(field, value) for (name, field), value in fields})
        text = re.sub(r"(?<![\d.])(1 [^\d(]*)\(e?s\)", r"\1", text)
        text = re.sub(r"\((e?s)\)", r"\1", text)
        for value in (value for value in self.values if isinstance(value, str) and value[0] in "aeio"):
            text = re.sub(rf"\b(a) (?={re.escape(value.replace('_', ' '))})", r"\1n ", text, flags=re.I)
        return text.rstrip(".,: ")


def _told(field: Field, value: Value) -> str:
    if not isinstance(value, str):
        return "card" if value is None else str(value)
    return value.replace("_", " ").title() if field.shape.kind == CARD else value.replace("_", " ")


@dataclass(frozen=True)
class Clause:
    moment: Step | None
    conditions: tuple[Step, ...]
    effects: tuple[Step, ...]

    @property
    def tests(self) -> tuple[Step, ...]:
        return (self.moment, *self.conditions) if self.moment else self.conditions

    @property
    def words(self) -> list[str]:
        return [step.word.name for step in (*self.tests, *self.effects)]

    @property
    def acts(self) -> bool:
        """Whether running it does anything. Its effects may be words that are only counted."""
        return not all(_is_only_read(step.word) for step in self.effects)

    def __str__(self) -> str:
        if not self.tests:
            return "; ".join(map(str, self.effects))
        head = [f"{ON} {self.moment}"] if self.moment else []
        head += [f"{IF if step.is_wanted else UNLESS} {step}" for step in self.conditions]
        return f"{' '.join(head)}: {' + '.join(map(str, self.effects))}"

    def text(self) -> str:
        """The clause as its card would put it."""
        if not self.tests:
            return " ".join(_sentence(step.text()) for step in self.effects)
        head = [self.moment.text()] if self.moment else []
        for step in self.conditions:
            text = _continuing(step.text())
            is_if = step.is_wanted != text.startswith(f"{UNLESS} ")
            head.append(f"{IF if is_if else UNLESS} {re.sub(f'^({IF}|{UNLESS}) ', '', text)}")
        return _sentence(", ".join([*head, listed([_continuing(step.text()) for step in self.effects])]))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith(("!", "?")) else ".")


def _continuing(text: str) -> str:
    """Put the first letter in lower case, unless it starts an abbreviation such as VP."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


def cell_of(clauses: Iterable[Clause]) -> str:
    return "; ".join(map(str, clauses))


def text_of(clauses: Iterable[Clause]) -> str:
    return " ".join(clause.text() for clause in clauses)


@lru_cache(CELLS_REMEMBERED)
def parse_cell(vocabulary: Vocabulary, table: str, cell: str) -> tuple[Clause, ...]:
    """Plain effects that follow each other make one clause. A mistake raises a `ValueError`."""
    is_blank = is_empty(cell) or not cell.strip("-–— ")
    return () if is_blank else _Parser(vocabulary, table, cell).clauses()


class _Parser:
    def __init__(self, vocabulary: Vocabulary, table: str, cell: str) -> None:
        self._vocabulary, self._table, self._cell = vocabulary, table, cell
        self._tokens, self._at = list(_TOKEN.finditer(cell)), 0

    def _next(self, ahead: int = 0) -> str:
        text = "".join(token[0] for token in self._tokens[self._at + ahead :][:1])
        return unicodedata.normalize("NFKC", text).lower()

    def _take(self, *texts: str) -> bool:
        is_there = self._next() in texts
        self._at += is_there
        return is_there

    def _mistake(self, problem: str, at: int | None = None, length: int = 1) -> ValueError:
        tokens = self._tokens[self._at if at is None else at :][:length]
        start, end = (tokens[0].start(), tokens[-1].end()) if tokens else (len(self._cell),) * 2
        return mistake_in_cell(start, self._cell[start:end], problem)

    def _phrase(self, length: int, ahead: int = 0) -> str:
        return normalize(" ".join(map(self._next, range(ahead, ahead + length))))

    def _longest(self, names: Mapping[str, T], ahead: int = 0) -> tuple[int, T] | None:
        """Return the number of tokens that spell one of the names here, and what that name stands for."""
        most = min(
            max((name.count("_") for name in names), default=0) + 1, len(self._tokens) - self._at - ahead
        )
        lengths = (length for length in range(most, 0, -1) if self._phrase(length, ahead) in names)
        return next(((length, names[self._phrase(length, ahead)]) for length in lengths), None)

    def _is_name(self, ahead: int = 0) -> bool:
        text = self._next(ahead)
        return bool(re.match(r"\w", text)) and not _NUMBER.fullmatch(text) and text not in KEYWORDS

    def _unknown(self, what: str, valid: Iterable[str]) -> ValueError:
        length = next(length for length in range(1, len(self._tokens) + 2) if not self._is_name(length))
        hints = [suggestion(self._phrase(count), valid) for count in range(length, 0, -1)]
        hint = next((hint for hint in hints if hint.endswith("?")), hints[0])
        return self._mistake(f"expected {what}. {hint}", length=length)

    def clauses(self) -> tuple[Clause, ...]:
        found: list[Clause] = []
        while self._at < len(self._tokens):
            if self._take(*_ENDS, *_JOINS):
                continue
            start, clause = self._at, self._clause()
            self._require_playable(clause, start)
            if found and found[-1].moment and not clause.moment:
                problem = f"this could belong to '{ON} {found[-1].moment}'. If so, join them with +"
                raise self._mistake(f"{problem}. If not, put it before", start)
            if found and not found[-1].tests and not clause.tests:
                clause = replace(clause, effects=found.pop().effects + clause.effects)
            found.append(clause)
        return tuple(found)

    def _is_head(self) -> bool:
        return self._next() in (ON, IF, UNLESS) and not self._longest(self._vocabulary.words)

    def _clause(self) -> Clause:
        moment, conditions = None, list[Step]()
        if self._is_head() and self._take(ON):
            moment = self._step([Role.MOMENT], "a moment")
        while joining := self._condition_follows(is_first=not conditions):
            is_wanted = (joining != UNLESS) != (not self._longest(self._vocabulary.words) and self._take(NOT))
            conditions.append(replace(self._step([Role.CONDITION], "a condition"), is_wanted=is_wanted))
        if (moment or conditions) and not self._take(":", ","):
            raise self._mistake("expected ':' and an effect")
        effects = [self._step(_ACTS, "an effect")]
        while self._take(*_JOINS):
            self._take(AND)
            if self._is_head() or self._next() in ("", *_ENDS):
                break
            effects.append(self._step(_ACTS, "an effect"))
        return Clause(moment, tuple(conditions), tuple(effects))

    def _condition_follows(self, *, is_first: bool) -> str:
        """Pass over the words that bring in a condition, and return the last of them, if there are any."""
        start = self._at
        self._take(":", ",")
        has_and = not is_first and self._take(AND)
        word = self._next()
        if self._is_head() and self._take(IF, UNLESS):
            return word
        self._at = self._at if has_and else start
        return AND if has_and else ""

    def _step(self, roles: Sequence[Role], what: str) -> Step:
        words = self._vocabulary.words
        fitting = {name: word for name, word in words.items() if word.role in roles}
        if not (found := self._longest(fitting)):
            if other := self._longest(words):
                problem = f"this is {_PLACES[other[1].role].format(other[1].name)}"
                raise self._mistake(problem, length=other[0])
            raise self._unknown(what, fitting)
        length, word = found
        if word.table not in ("", self._table):
            raise self._mistake(f"this is a word for {word.table} only", length=length)
        self._at += length
        step = Step(word, tuple(self._value(word, name, field) for name, field in word.arguments.items()))
        if _NUMBER.fullmatch(self._next()):
            raise self._mistake(f"expected no number here. The word reads '{usage(word)}'")
        return step

    def _value(self, word: Term, name: str, field: Field) -> Value:
        is_needed, shape = field.default is NO_DEFAULT, field.shape
        wanted = f"the {name} of '{usage(word)}'"
        if shape.kind is int:
            if self._next() in (":", "=") and _NUMBER.fullmatch(self._next(1)):
                self._at += 1
            if _NUMBER.fullmatch(self._next()):
                token, self._at = self._tokens[self._at], self._at + 1
                return number_in_cell(token.start(), token[0], "a number", -_LARGEST, _LARGEST)
        elif shape.kind is IntEnum:
            members = {normalize(member.name): normalize(member.name) for member in shape.cls}
            if found := self._longest(members):
                self._at += found[0]
                return found[1]
            if self._is_name() and (is_needed or not self._longest(self._vocabulary.words)):
                raise self._unknown(wanted, members)
        elif card := self._card(word, name, is_needed=is_needed):
            return card
        if is_needed:
            raise self._mistake(f"expected {wanted}")
        default: Value = field.default
        return default

    def _card(self, word: Term, name: str, *, is_needed: bool) -> str:
        """Take an id. It runs up to the next word of the game's, unless another name must follow it."""
        words, names = self._vocabulary.words, list(word.arguments)
        if not is_needed:
            following = self._longest(words)
            if not self._is_name() or (following and _NUMBER.fullmatch(self._next(following[0]))):
                return ""
        elif not re.match(r"\w", self._next()):
            return ""
        is_last = all(word.arguments[other].shape.kind is int for other in names[names.index(name) + 1 :])
        length = 1
        while is_last and self._is_name(length) and not self._longest(words, length):
            length += 1
        card, self._at = self._phrase(length), self._at + length
        return card

    def _require_playable(self, clause: Clause, start: int) -> None:
        """Refuse a clause that the rules would give a wrong answer for."""
        acting = [step.word.name for step in clause.tests if step.word.may_act]
        for step in (step for step in clause.effects if acting and _is_only_read(step.word)):
            problem = f"{step.word.name} is only ever counted, and a count cannot try '{acting[0]}'"
            raise self._mistake(f"{problem}, which asks or changes the position", start)
        moment = clause.moment.word.name if clause.moment else ""
        uses = [use for use in self._vocabulary.uses if use.moment == moment]
        runs = [use for use in uses if not use.word and clause.acts]
        counts = [use for use in uses if use.word in clause.words]
        for step in (step for step in (*clause.tests, *clause.effects) if step.word.reads_about):
            callers = {Role.EFFECT: runs, Role.MODIFIER: counts}.get(step.word.role, runs or counts)
            if callers and not any(use.has_about for use in callers):
                problem = (
                    f"{step.word.name} reads 'about', and line {callers[0].line} of the rules gives none"
                )
                advice = "Put it after a moment that has one, or write about=NONE in its def"
                raise self._mistake(f"{problem}. {advice}", start)


def _is_only_read(word: Term) -> bool:
    return word.role is Role.MODIFIER or not word.has_body


def usage(word: Term) -> str:
    """Show how a word is typed, as in `discount KIND [AMOUNT]`."""
    blanks = (
        name.upper() if field.default is NO_DEFAULT else f"[{name.upper()}]"
        for name, field in word.arguments.items()
    )
    return " ".join([word.name, *blanks])


def guide_to(vocabulary: Vocabulary) -> list[str]:
    """Return the lines of Markdown that list the words, for the guide of an exported pack."""
    lines = [
        *("", "## Effects", ""),
        "Put `;` between effects. To make one wait for a moment or a condition, write `on MOMENT: EFFECT`,",
        "`if CONDITION: EFFECT` or `unless CONDITION: EFFECT`, and join any more of its effects with `+`.",
        "Write such a moment after the plain effects. What is in square brackets may be left out.",
        *("", "| write | the card says | where |", "|---|---|---|"),
    ]
    for word in vocabulary.words.values():
        start = {Role.MOMENT: f"{ON} ", Role.CONDITION: f"{IF} "}.get(word.role, "")
        text = word.text.format_map({name: name.upper() for name in word.arguments}).replace("|", "\\|")
        arguments = "; ".join(f"{name.upper()} is {_kind(field)}" for name, field in word.arguments.items())
        lines.append(f"| `{start}{usage(word)}` | {text} | {arguments} |")
    return lines if vocabulary.words else []


def _kind(field: Field) -> str:
    shape = field.shape
    usual = "" if field.default in (NO_DEFAULT, None) else f", by default {field.default}"
    if shape.kind is IntEnum:
        return f"one of {', '.join(normalize(member.name) for member in shape.cls)}{usual}"
    return f"an id in {shape.table}" if shape.kind == CARD else f"a whole number{usual}"
