"""What a pack is, whatever the game."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from balance_sim.core.errors import InputError, refuse, shortened, suggestion
from balance_sim.packs.clauses import numbers_in
from balance_sim.packs.tables.values import normalize, parse_float, parse_int, yes_or_no
from balance_sim.packs.upgrades import PACK_FORMAT

SETTINGS, SETTINGS_FILE = "settings", "settings.toml"
MAX_COPIES = 100
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
FORMULA_MARKS = ("=", "+", "-", "@")
_MAX_PROBLEM_LENGTH = 200  # The length is in characters.


def from_text(parse: Callable[[str], Any]) -> BeforeValidator:
    """Parse a value that came as text, and leave any other to the field's own checks."""
    return BeforeValidator(lambda value: parse(value) if isinstance(value, str) else value)


def _as_text(parse: Callable[[str], Any]) -> BeforeValidator:
    """Read a value as it is written, so that a cell, a TOML value and `--set` obey the same rules."""
    return BeforeValidator(lambda value: parse(str(value).lower() if isinstance(value, bool) else str(value)))


def split(text: str) -> list[str]:
    """Split a list that is written in one cell. `1, 2`, `1 2` and `1; 2` are the same."""
    if re.search(r"\d,00", text):
        raise ValueError(f"'{text}' could be one number or two. Write a number without a comma")
    return re.sub(r"""[\[\],;/"']""", " ", text).replace("$ ", "$").split()


def undefused(text: str) -> str:
    return text[1:] if text.startswith(tuple(f"'{mark}" for mark in FORMULA_MARKS)) else text


def _identifier(text: str) -> str:
    if not normalize(text).replace("_", "").isalnum():
        raise ValueError(f"'{text}' cannot be an id: use letters, digits and underscores only")
    return normalize(text)


def as_list(value: Any) -> Any:
    if isinstance(value, str):
        return split(value)
    return value if isinstance(value, list | tuple) else (value,)


LIST = BeforeValidator(as_list)
Whole = Annotated[int, _as_text(parse_int)]
Number = Annotated[float, _as_text(parse_float)]
Flag = Annotated[bool, _as_text(yes_or_no)]
Identifier = Annotated[str, from_text(_identifier)]
Grade = Literal["rulebook", "published", "estimated", "user"]
Source = Annotated[Grade, from_text(normalize)]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, serialize_by_alias=True)


class Piece(Model):
    """A row of a table: one card, tile or die. Rows that share an id are copies."""

    unique: ClassVar[bool] = False  # If so, an id may stand on only one row.
    price_column: ClassVar[str] = ""  # This column holds the piece's own price, if it has one.
    min_price: ClassVar[int] = 0  # No lower price is ever suggested.
    # These columns have a plain effect on a piece's worth. The price column counts as less-is-better by
    # default.
    more_is_better: ClassVar[tuple[str, ...]] = ()
    less_is_better: ClassVar[tuple[str, ...]] = ()
    kind_column: ClassVar[str] = "kind"  # This column sorts the rows into kinds, if the table has it.
    # These columns hold clauses, if the table has them. `tell` puts such a cell as its card would.
    clause_columns: ClassVar[tuple[str, ...]] = ()
    tell: ClassVar[Callable[[str], str]] = str
    # A designer may expect these columns to be played, but they are not. Each maps to advice on what to do
    # instead.
    mistaken_columns: ClassVar[Mapping[str, str]] = {}
    # Only the tables of a user's game have these, and such a table may leave out its ids.
    name_headings: ClassVar[tuple[str, ...]] = ()
    # These are a designer's own headings, normalized, each with the column or the table that it stands for.
    headings: ClassVar[Mapping[str, str]] = {}
    dash_values: ClassVar[Mapping[str, Any]] = {}  # A dash has this value in each column that has no default.

    id: Identifier
    name: Annotated[str, from_text(undefused)] = ""
    copies: Annotated[Whole, Field(ge=0, le=MAX_COPIES)] = 1
    source: Source = "user"
    # These columns are guesses on a published row.
    estimated_columns: Annotated[tuple[str, ...], from_text(split)] = ()

    @property
    def label(self) -> str:
        return self.name or self.id.replace("_", " ").capitalize()

    @classmethod
    def columns(cls) -> dict[str, FieldInfo]:
        """The fields by column. A column whose name this class uses otherwise is the alias of its field."""
        return {field.alias or name: field for name, field in cls.model_fields.items() if not field.exclude}

    def cell(self, column: str) -> Any:
        """The value in a column. `getattr` would miss one that is an alias.

        `COLUMN.WORD` is one number in a cell of clauses, or None if this row has no such number.
        """
        if "." in column:
            column, _, word = column.partition(".")
            number = numbers_in(self.cell(column)).get(word)
            return number and int(number[0])
        fields = type(self).model_fields.items()
        aliased = (name for name, field in fields if field.alias == column and not field.exclude)
        return getattr(self, next(aliased, column))

    def values(self) -> dict[str, Any]:
        """What the row does in play."""
        return self.model_dump(mode="json", exclude={"name", "source", "estimated_columns"})


class Setting(Model):
    """One of the rules' numbers, with its grade and, for an estimate, its plausible range."""

    value: Any
    source: Source = "user"
    low: Number | None = None
    high: Number | None = None
    about: str = ""


@dataclass(frozen=True)
class Pack:
    """A valid pack. `entries` holds each setting's grade by dotted key; `settings` the typed values."""

    entries: Mapping[str, Setting]
    settings: Any
    tables: Mapping[str, tuple[Any, ...]]

    def deck(self, table: str) -> list[Any]:
        """A table's pieces, one for each copy."""
        return [row for row in self.tables[table] for _ in range(row.copies)]

    def to_json(self) -> dict[str, Any]:
        return self._json

    def fingerprint(self) -> str:
        """A hash of everything that changes play; names and grades do not."""
        return self._fingerprint

    @cached_property
    def _json(self) -> dict[str, Any]:
        return {
            "format": PACK_FORMAT,
            "settings": {key: entry.model_dump(exclude_none=True) for key, entry in self.entries.items()},
            "tables": {
                name: [row.model_dump(mode="json") for row in rows] for name, rows in self.tables.items()
            },
        }

    @cached_property
    def _fingerprint(self) -> str:
        tables = {name: [row.values() for row in rows] for name, rows in self.tables.items()}
        content = json.dumps([self.settings.model_dump(mode="json"), tables], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class PackSchema:
    """A game's kind of pack."""

    shipped: Path | Pack  # This is the shipped pack, or its folder.
    settings: type[Model]
    tables: Mapping[str, type[Piece]]
    # This finds the problems that no single row or setting can show.
    problems: Callable[[Pack], Iterable[str]]
    # This respells the cells that name rows, so that packs which play alike are equal.
    respelt: Callable[[Pack], Pack] = lambda pack: pack
    # These are a designer's own names for sheets, columns and settings, normalized, each with the game's
    # name. A setting that maps to "" is the designer's note, and is skipped.
    headings: Mapping[str, str] = dataclass_field(default_factory=dict)

    def validate(self, pack: Pack) -> None:
        refuse(self.problems(pack))


def explain(error: ValidationError) -> tuple[str, str]:
    """The field at fault and what is wrong with it, in plain words."""
    return explain_all(error)[0]


def explain_all(error: ValidationError) -> list[tuple[str, str]]:
    by_field: dict[str, list[Any]] = {}
    for problem in error.errors():
        by_field.setdefault(_explained(problem)[0], []).append(problem)
    # Among a union's errors, the deepest says most.
    return [_explained(max(found, key=lambda problem: len(problem["loc"]))) for found in by_field.values()]


def _explained(problem: Any) -> tuple[str, str]:
    field = ".".join(part for part in problem["loc"] if isinstance(part, str) and part.isidentifier())
    value, context = problem["input"], problem.get("ctx", {})
    match problem["type"]:
        case "missing":
            return field, "a value is needed"
        case "value_error":
            return field, str(context["error"]).rstrip(".")
        case "literal_error":
            valid = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return field, f"'{value}' is not known. {suggestion(str(value), valid)}".rstrip(".")
        case "greater_than_equal":
            return field, f"{value} is too low: the least is {context['ge']}"
        case "less_than_equal":
            return field, f"{value} is too high: the most is {context['le']}"
        case "too_long":
            return field, f"at most {context['max_length']} entries fit here"
        case "too_short":
            return field, f"at least {context['min_length']} must be listed"
        case "extra_forbidden":
            return field, "there is no such key"
        case "string_type":
            return field, f"{value} should be a word"
        case "tuple_type":
            return field, f"{value} should be a list, such as [1, 2]"
    return field, f"{value!r} does not fit: {problem['msg'].lower()}"


def mistake(where: str, problem: str) -> InputError:
    problem = shortened(problem, _MAX_PROBLEM_LENGTH)
    return InputError(f"{where}: {problem}" + ("" if problem.endswith("?") else "."))
