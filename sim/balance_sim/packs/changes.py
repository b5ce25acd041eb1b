"""Applies one change to a pack: `KEY=VALUE`, `KEY+=STEP` or `KEY-=STEP`.

The key names a setting, or one column of a table for an id, a kind of piece or every row. In a
column of clauses it may go on to name one number, as in `cards.scribe.effects.draw`.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from balance_sim.core.errors import InputError, shortened, suggestion
from balance_sim.packs.clauses import numbers_in, with_number
from balance_sim.packs.model import Pack, PackSchema, Piece, Setting, mistake
from balance_sim.packs.rows import ALL_GUESSED, regraded, validated
from balance_sim.packs.settings import shipped_settings, typed_settings, with_settings
from balance_sim.packs.tables.text import toml_value
from balance_sim.packs.tables.values import normalize, parse_int

_SIGNS = {"+": 1, "-": -1}
_AMOUNT = re.compile(r"[+-]?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})")

KEY_PARTS = 3  # A cell's key is `table.id.column`.
_EVERY_ROW = "*"
_FIXED_COLUMNS = ("id", "estimated_columns")

_Rows = Mapping[int, Piece]  # The key is the row's place in its table.

_RISE = "_step"  # A setting named KEY_step is what each later seat gets on top of a single KEY.
_SWEPT = re.compile(r"[-+\d., \[]*\d ?\.\.[-+\d.,: \]]+")


@dataclass(frozen=True)
class Increment:
    """The amount by which `+=` or `-=` moves a number, or each number of a list."""

    amounts: tuple[Decimal, ...]
    is_list: bool  # A list has an amount for each entry. Otherwise one amount applies to all.

    def applied_to(self, value: Any, where: str) -> Any:
        """A number or a list, with the amounts added. The value's own model checks its range later."""
        entries = entries_of(value)
        for entry in entries:
            if isinstance(entry, bool) or not isinstance(entry, int | float):
                raise mistake(where, f"only a number can take a step, and this is {_shown(entry)}. Use =")
        if not entries:
            raise mistake(where, "this list is empty, so it has no number to step")
        if self.is_list and len(self.amounts) != len(entries):
            held = f"this holds {len(entries)}: {shortened(str(value))}"
            raise mistake(where, f"the step lists {len(self.amounts)}, and {held}")
        amounts = self.amounts if self.is_list else self.amounts * len(entries)
        moved = [_added(entry, amount) for entry, amount in zip(entries, amounts, strict=True)]
        return moved if isinstance(value, list | tuple) else moved[0]

    def widens(self, value: Any) -> bool:
        """Whether it lists several amounts for a single value."""
        return len(self.amounts) > 1 and len(entries_of(value)) == 1


def key_and_sign(key: str) -> tuple[str, str]:
    """Split the text before the `=` into the key and a sign, which is `+`, `-` or empty."""
    key = key.strip()
    return (key[:-1].strip(), key[-1]) if key.endswith(tuple(_SIGNS)) else (key, "")


def parse_increment(sign: str, text: str, where: str) -> Increment:
    plain = text.replace("$", "").strip()
    is_list = plain.startswith("[") and plain.endswith("]")
    # Outside brackets a comma is refused, since `0,5` could be a half or two entries.
    amounts = plain[1:-1].replace(",", " ").split() if is_list else [plain]
    if not amounts or not all(map(_AMOUNT.fullmatch, amounts)):
        forms = "a number such as 2 or 0.5, or a list such as [0,1,2]"
        raise mistake(where, f"a step is {forms}, and not '{shortened(text.strip())}'")
    return Increment(tuple(_SIGNS[sign] * Decimal(amount) for amount in amounts), is_list)


def entries_of(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _added(number: float, amount: Decimal) -> int | float:
    """Add in decimal arithmetic, so that 0.1 and 0.2 make 0.3."""
    total = Decimal(str(number)) + amount
    return int(total) if total == int(total) else float(total)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "a yes or no"
    return f"the text '{shortened(str(value))}'" if value else "text"


def with_cells(
    schema: PackSchema, pack: Pack, key: Sequence[str], value: str | Increment, where: str
) -> Pack:
    table, which, column = _parts(schema, key, where)
    rows = pack.tables[table]
    chosen = _chosen(schema.tables[table], rows, which, where)
    _check_column(schema.tables[table], table, column, value, where)
    chosen = _holding(chosen, column, where)
    if isinstance(value, Increment):
        # An empty list has nothing to move, and should not stop a step for the rest of its table.
        chosen = {place: row for place, row in chosen.items() if row.cell(column) != ()} or chosen
    edited: dict[int, Piece] = {}
    for piece in dict.fromkeys(row.id for row in chosen.values()):
        own = {place: row for place, row in chosen.items() if row.id == piece}
        named = where if piece == which and isinstance(value, str) else f"{where}: {piece}"
        if column == "copies":
            edited |= _with_copies(own, value, named)
        else:
            edited |= {place: _with_cell(row, column, value, named) for place, row in own.items()}
    # Neither a step nor a change to a whole group says what the real piece is.
    is_grade = _is_grade(schema.tables[table], column)
    names_a_value = isinstance(value, str) and (is_grade or any(row.id == which for row in rows))
    graded = (
        _graded(edited[place], row, stays_a_guess=not names_a_value) if place in edited else row
        for place, row in enumerate(rows)
    )
    return replace(pack, tables={**pack.tables, table: tuple(graded)})


def rows_named(schema: PackSchema, pack: Pack, key: Sequence[str], where: str) -> list[Piece]:
    """The rows in the box that a change to that key would touch."""
    table, which, column = _parts(schema, key, where)
    chosen = _chosen(schema.tables[table], pack.tables[table], which, where)
    _check_column(schema.tables[table], table, column, "user", where)
    return [row for row in _holding(chosen, column, where).values() if row.copies]


def _parts(schema: PackSchema, key: Sequence[str], where: str) -> Sequence[str]:
    if len(key) not in (KEY_PARTS, KEY_PARTS + 1):
        raise mistake(where, "a piece's value is named TABLE.ID.COLUMN")
    _require("table", key[0], list(schema.tables), where)
    return *key[: KEY_PARTS - 1], ".".join(key[KEY_PARTS - 1 :])


def _holding(rows: _Rows, column: str, where: str) -> _Rows:
    """If the column is `COLUMN.WORD`, keep only the rows whose cell has that number."""
    cell, _, word = column.partition(".")
    if not word:
        return rows
    _require("number", word, [name for row in rows.values() for name in numbers_in(row.cell(cell))], where)
    return {place: row for place, row in rows.items() if row.cell(column) is not None}


def _graded(edited: Piece, before: Piece, *, stays_a_guess: bool) -> Piece:
    if stays_a_guess and before.source == "estimated":
        return edited if edited == before else edited.model_copy(update={"estimated_columns": ALL_GUESSED})
    return regraded([edited.model_copy(update={"estimated_columns": ()})], [before])[0]


def _require(what: str, name: str, valid: list[str], where: str) -> None:
    if name not in valid:
        raise InputError(f"{where}: unknown {what} '{shortened(name)}'. {suggestion(name, valid)}")


def _chosen(model: type[Piece], rows: Sequence[Piece], which: str, where: str) -> _Rows:
    """The rows of an id; failing that, all of them or those of a kind."""
    if which == _EVERY_ROW:
        if not rows:
            raise mistake(where, "that table has no rows")
        return dict(enumerate(rows))
    columns = [name for name in ("id", model.kind_column) if name in model.columns()]
    names = {column: [normalize(str(getattr(row, column))) for row in rows] for column in columns}
    _require(
        " or ".join(columns), which, [name for column_names in names.values() for name in column_names], where
    )
    matched = next(column_names for column_names in names.values() if which in column_names)
    return {place: rows[place] for place, name in enumerate(matched) if name == which}


def _check_column(model: type[Piece], table: str, column: str, value: str | Increment, where: str) -> None:
    column, is_within, _ = column.partition(".")
    if column in _FIXED_COLUMNS:
        raise mistake(where, f"{column} can be changed only in {table}.csv")
    _require("column", column, [name for name in model.columns() if name not in _FIXED_COLUMNS], where)
    if is_within and column not in model.clause_columns:
        raise mistake(where, "a piece's value is named TABLE.ID.COLUMN")
    if _is_grade(model, column) and (isinstance(value, Increment) or normalize(value) != "user"):
        raise mistake(where, "the only grade that you can give is 'user'")


def _is_grade(model: type[Piece], column: str) -> bool:
    """Whether the column holds the row's grade. A user's game may have its own column named `source`."""
    return column == "source" and not model.columns()[column].alias


def _with_cell(row: Piece, column: str, value: str | Increment, where: str) -> Piece:
    cells: dict[str, Any] = row.model_dump(mode="json")
    cell, _, word = column.partition(".")
    old = row.cell(column) if word else cells[column]
    cells[cell] = value.applied_to(old, where) if isinstance(value, Increment) else value
    if word:
        try:
            cells[cell] = with_number(row.cell(cell), word, parse_int(str(cells[cell])))
        except ValueError as error:
            raise mistake(where, str(error)) from None
    return validated(type(row), cells, where)


def _with_copies(rows: _Rows, value: str | Increment, where: str) -> _Rows:
    """Set the total copies of an id that may span several rows.

    A cut comes off the last rows, and the first row takes any increase.
    """
    first, held = min(rows), sum(row.copies for row in rows.values())
    left = _with_cell(rows[first].model_copy(update={"copies": held}), "copies", value, where).copies
    more, edited = max(0, left - held), {}
    for place, row in rows.items():
        copies = min(left, row.copies + (more if place == first else 0))
        edited[place] = row.model_copy(update={"copies": copies})
        left -= copies
    return edited


def place_of(change: str) -> str:
    """How a message about this change begins."""
    return f"--set {shortened(change)}"


def with_change(schema: PackSchema, pack: Pack, change: str) -> Pack:
    where = place_of(change)
    left, equals, text = unicodedata.normalize("NFC", " ".join(change.split())).partition("=")
    key, sign = key_and_sign(left)
    if not equals or not key:
        raise mistake(where, "write it as KEY=VALUE")
    parts = [normalize(part) for part in key.split(".")]
    if parts[-1] != "name" and _SWEPT.fullmatch(text):
        raise mistake(where, "only 'balance compare --with' can sweep")
    key, step = ".".join(parts), parse_increment(sign, text, where) if sign else None
    if key not in pack.entries:
        if len(parts) >= KEY_PARTS or parts[0] in schema.tables:
            return with_cells(schema, pack, parts, step or _unquoted(text), where)
        for table, rows in pack.tables.items():
            if len(parts) > 1 and any(row.id == parts[0] for row in rows):
                raise mistake(where, f"name the table too. Did you mean '{table}.{key}'?")
    value = _stepped(schema, pack, key, step, where) if step and key in pack.entries else toml_value(text)
    return with_settings(schema, pack, {key: Setting(value=value)}, where)


def _unquoted(text: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", text.strip())


def _stepped(schema: PackSchema, pack: Pack, key: str, step: Increment, where: str) -> Any:
    value = pack.entries[key].value
    if step.widens(value) and _is_by_seat(schema, pack, key):
        # Each seat steps from what it gets now, so that a list of zeros changes no game.
        (first,), rise = entries_of(value), pack.entries.get(key + _RISE)
        value = [first + seat * rise.value if rise else first for seat in range(len(step.amounts))]
    return step.applied_to(value, where)


def _is_by_seat(schema: PackSchema, pack: Pack, key: str) -> bool:
    """Whether a setting ships with one value and accepts several.

    Its one value then stands for every seat.
    """
    shipped = entries_of(shipped_settings(schema)[key].value)
    try:
        typed_settings(schema.settings, {**pack.entries, key: Setting(value=shipped * 2)}, key)
    except InputError:
        return False
    return len(shipped) == 1
