"""Reads the cells and the settings that name rows, or that list an enum's members.

A pack holds each as text, and `References.respelt` turns that into ids with commas between. The rules get
numbers.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from balance_sim.core.errors import shortened, suggestion
from balance_sim.kit.public.fields import NONE, Table
from balance_sim.kit.public.maps import Links
from balance_sim.kit.reading.shapes import CARD, Shape
from balance_sim.kit.reading.sizes import OF_SETTINGS
from balance_sim.packs.model import Pack, Piece, mistake
from balance_sim.packs.rows import id_from
from balance_sim.packs.tables.values import normalize

MAX_ENTRIES = 2048
_NOTHING, _DASH, _ONE_WAY = "none", "-", ">"
_SEPARATORS = re.compile(r"[,;/|\n\u3001]| [+&] ")
_BOTH_WAYS, _ARROWS = re.compile(r"<[-=]*>|[↔⇄⇔]"), re.compile(r"[-=]*>|[→⇒]")
_BACK_ARROW = re.compile(r"(?<!\w)[<←⇐]")
_COUNT_BEFORE, _COUNT_AFTER = re.compile(r"(\d{1,4})[x×]?"), re.compile(r"[x×](\d{1,4})")
_SPACED_COUNT = re.compile(r"(?i)(?<=\d) ([x×])(?= \D)|(?<=\D )([x×]) (?=\d+\s*$)")
_SEVERAL = -2  # Several rows have this name.
_MAX_WORDS = 12  # A name in a list has at most this many words.


class Entry(NamedTuple):
    number: int
    is_one_way: bool = False


class Names:
    """The ids and the names by which a cell may call the rows of a table, or the members of an enum."""

    def __init__(self, what: str, ids: Mapping[int, str], labels: Sequence[str] = ()) -> None:
        self._what, self._ids = what, ids
        uses = Counter(map(id_from, labels))
        self._numbers = {
            key: row if uses[key] == 1 else _SEVERAL for row, key in enumerate(map(id_from, labels))
        }
        self._numbers |= {spelt: number for number, name in ids.items() for spelt in (id_from(name), name)}
        self._numbers.pop("", None)
        self._labels = set(map(normalize, labels))
        self._has_numbers = any(map(str.isdigit, self._numbers))

    def _find(self, name: str) -> int | None:
        number = self._numbers.get(name, self._numbers.get(id_from(name)))
        if number == _SEVERAL:
            raise ValueError(
                f"several rows are named '{shortened(name)}'. Give the id of the one that you mean"
            )
        return number

    def _unknown(self, name: str) -> ValueError:
        hint = suggestion(id_from(name), self._ids.values()).rstrip(".")
        return ValueError(f"'{shortened(name)}' is not {self._what}. {hint}")

    def one(self, text: str) -> int:
        if (number := self._find(text)) is not None:
            return number
        if id_from(text) in ("", _NOTHING):
            return NONE
        raise self._unknown(text)

    def entries(self, text: str) -> list[Entry]:
        """Read a list such as `Sun Tower, market`, `tower market` or `7 Copper, Estate x3`."""
        if normalize(text) in self._labels and text:
            return [Entry(self.one(text))]
        if not id_from(text) or (
            id_from(text) == _NOTHING and not (self._labels and _NOTHING in self._numbers)
        ):
            return []
        text = _BOTH_WAYS.sub(",", unicodedata.normalize("NFKC", text).strip("[]"))
        if _BACK_ARROW.search(text):
            raise ValueError(f"type a one-way link in the row where it starts, as '{_ONE_WAY}' and its end")
        parts = _SEPARATORS.split(_ARROWS.sub(f" {_ONE_WAY} ", text))
        if self._find("x") is None:  # Otherwise a lone x is a name, and not the sign in "2 x wood".
            parts = [_SPACED_COUNT.sub(r"\1\2", part) for part in parts]
        found = [entry for part in parts for entry in self._in_words(part.split())]
        if len(found) > MAX_ENTRIES:
            raise ValueError(f"it lists {len(found):,} entries, and the most is {MAX_ENTRIES:,}")
        return found

    def _longest_name(self, words: list[str]) -> tuple[int | None, list[str]]:
        """Return the row that the first words name, and the other words."""
        most = words.index(_ONE_WAY) if _ONE_WAY in words else len(words)
        for end in range(min(most, _MAX_WORDS), 0, -1):
            if (number := self._find(" ".join(words[:end]))) is not None:
                return number, words[end:]
        return None, words

    def _in_words(self, words: list[str]) -> Iterator[Entry]:
        while words:
            is_one_way, count = words[0] == _ONE_WAY, 1
            number, rest = self._longest_name(words[is_one_way:])
            if number is None and words[0].lower() == "and" and words[1:]:
                words = words[1:]
                continue
            # Where rows go by numbers, a number that is no row is a slip rather than a count.
            may_count = number is None and rest[1:] and not (self._has_numbers and rest[0].isdigit())
            if may_count and (before := _COUNT_BEFORE.fullmatch(rest[0].lower())):
                count, (number, rest) = int(before[1]), self._longest_name(rest[1:])
            if number is None:
                raise self._unknown(" ".join(rest or words))
            if rest and (after := _COUNT_AFTER.fullmatch(rest[0].lower())) and self._find(rest[0]) is None:
                count, rest = count * int(after[1]), rest[1:]
            yield from [Entry(number, is_one_way)] * min(count, MAX_ENTRIES + 1)
            words = rest

    def text_of(self, entries: Sequence[Entry]) -> str:
        nothing = _DASH if self._labels and _NOTHING in self._numbers else _NOTHING
        return (
            ", ".join(_ONE_WAY * is_one_way + self._ids[number] for number, is_one_way in entries) or nothing
        )


@cache
def members_of(cls: type[IntEnum]) -> Names:
    return Names(f"a {cls.__name__}", {int(member): normalize(member.name) for member in cls})


def as_cell(value: Any) -> Any:
    """Return the text for a value that a game's file or a TOML file gives as a list or a number."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value == NONE else str(value)


def names_rows(shape: Shape) -> bool:
    return shape.kind in (CARD, Links) or (
        shape.kind is list and bool(shape.item and shape.item.kind == CARD)
    )


class References:
    """The rows that one pack's cells and settings name."""

    def __init__(self, settings: Shape, pack: Pack) -> None:
        self._settings, self._pack, self._names = settings, pack, dict[str, Names]()

    def _names_in(self, shape: Shape) -> Names:
        item = shape.item or shape
        if item.kind is IntEnum:
            return members_of(item.cls)
        if item.table not in self._names:
            rows = self._pack.tables[item.table]
            ids = dict(enumerate(row.id for row in rows))
            self._names[item.table] = Names(f"in {item.table}", ids, [row.label for row in rows])
        return self._names[item.table]

    def _entries(self, shape: Shape, text: str) -> list[Entry]:
        names = self._names_in(shape)
        if shape.kind == CARD:
            return [] if (number := names.one(text)) == NONE else [Entry(number)]
        entries = names.entries(text)
        if shape.kind is not Links and any(entry.is_one_way for entry in entries):
            raise ValueError(f"'{_ONE_WAY}' marks a one-way link, and this is no column of Links")
        return entries

    def spelt(self, shape: Shape, text: str) -> str:
        """Return the text with each row named by its id."""
        return self._names_in(shape).text_of(self._entries(shape, text))

    def number(self, shape: Shape, text: str) -> int:
        return self._names_in(shape).one(text)

    def numbers(self, shape: Shape, value: Any) -> list[Any]:
        """Return a list's entries as the rules see them."""
        return (
            [entry.number for entry in self._entries(shape, value)] if isinstance(value, str) else list(value)
        )

    def neighbours(self, table: str, *columns: str) -> list[list[int]]:
        """Return the rows that each row's links lead to, whichever of the two has the link typed."""
        rows, shapes = self._pack.tables[table], self._columns(table)
        found = [set[int]() for _ in rows]
        for here, row in enumerate(rows):
            for column in columns:
                for there, is_one_way in self._entries(shapes[column], row.cell(column)):
                    found[here].add(there)
                    found[there].update(() if is_one_way else [here])
        return [sorted(places - {here}) for here, places in enumerate(found)]

    def _columns(self, table: str) -> dict[str, Shape]:
        """The settings count as the columns of a table."""
        row = (
            self._settings if table == OF_SETTINGS else self._settings.fields[table].shape.item or Shape(int)
        )
        return {name: field.shape for name, field in row.fields.items() if field.shape.kind is not Table}

    def longest_list(self, table: str) -> int:
        columns = self._columns(table)
        lists = [name for name, shape in columns.items() if shape.kind is list]
        if table == OF_SETTINGS:
            found = [self.numbers(columns[name], getattr(self._pack.settings, name)) for name in lists]
        else:
            found = [
                self.numbers(columns[name], row.cell(name))
                for row in self._pack.tables[table]
                for name in lists
            ]
        if links := [name for name, shape in columns.items() if shape.kind is Links]:
            found += self.neighbours(table, *links)
        return max(map(len, found), default=0)

    def problems(self) -> list[str]:
        found = list[str]()
        self._respelt(found.append)
        return found

    def respelt(self) -> Pack:
        """Return the pack with rows named by their ids. A cell with a problem stays as it is."""
        return self._respelt(lambda _: None)

    def _respelt(self, note: Callable[[str], None]) -> Pack:
        def changes(table: str, value_of: Callable[[str], Any], place: str) -> Iterator[tuple[str, str]]:
            for name, shape in naming[table].items():
                try:
                    text = self.spelt(shape, value_of(name))
                except ValueError as error:
                    note(str(mistake(f"{place} {name}", str(error))))
                    continue
                if text != value_of(name):
                    yield name, text

        def row_with_ids(table: str, row: Piece) -> Piece:
            cells = dict(changes(table, row.cell, f"The table {table}, row '{shortened(row.label)}', column"))
            return type(row).model_validate(row.model_dump(mode="json") | cells) if cells else row

        pack = self._pack
        naming = {
            table: {name: shape for name, shape in self._columns(table).items() if names_rows(shape)}
            for table in (OF_SETTINGS, *pack.tables)
        }
        if not any(naming.values()):
            return pack
        tables = {
            table: tuple(row_with_ids(table, row) for row in rows) if naming[table] else rows
            for table, rows in pack.tables.items()
        }
        settings = dict(changes(OF_SETTINGS, lambda name: getattr(pack.settings, name), "The setting"))
        entries = {name: pack.entries[name].model_copy(update={"value": settings[name]}) for name in settings}
        return replace(
            pack,
            entries={**pack.entries, **entries},
            settings=pack.settings.model_copy(update=settings),
            tables=tables,
        )
