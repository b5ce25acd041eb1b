"""The rows of a pack's tables: reading them, and the grade that each may keep."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from balance_sim.core.errors import InputError, PackError, noting, refuse, shortened, warn
from balance_sim.packs.model import (
    Grade,
    Model,
    Piece,
    explain_all,
    mistake,
    undefused,
)
from balance_sim.packs.tables.columns import Columns
from balance_sim.packs.tables.reading import ParsedTable, TableRow, read_columns
from balance_sim.packs.tables.records import Source
from balance_sim.packs.tables.values import is_date, normalize
from balance_sim.packs.upgrades import PACK_FORMAT, columns_of_notes

M = TypeVar("M", bound=Model)

MAX_TABLE_ROWS = 2048
_DASHES = ("-", "–", "—")  # People mark a cell as empty with a dash.
# This marks a stand-in that a step has changed. Without the mark, a changed stand-in is taken for the real
# piece.
ALL_GUESSED = ("all",)


def required_columns(row: type[Piece]) -> list[str]:
    required = [name for name, field in row.columns().items() if field.is_required()]
    return [name for name in required if name != "id" or not row.name_headings]


def columns_of(row: type[Piece]) -> Columns:
    required, fields = required_columns(row), row.columns()
    optional = [name for name in fields if name not in required]
    # The rules of a user's game cannot read text, whereas a shipped game's ability is played.
    text = [name for name, field in fields.items() if field.annotation is str and name != "id"]
    return Columns([required], optional, text if row.name_headings else (), row.name_headings, row.headings)


def read_rows(source: Path | Source, row: type[Piece], pack_format: int = PACK_FORMAT) -> tuple[Piece, ...]:
    table = read_columns(source, columns_of(row))
    if len(table.rows) > MAX_TABLE_ROWS:
        raise InputError(f"{source} has {len(table.rows):,} rows; a table holds at most {MAX_TABLE_ROWS:,}.")
    notes = (
        []
        if row.name_headings
        else columns_of_notes(str(source), [line.cells for line in table.rows], pack_format)
    )
    if row.name_headings and _source_is_no_grade(table, row):
        warn(f"{source}: the column 'source' is not used.")
        notes.append("source")
    columns = {name: field for name, field in row.columns().items() if name not in notes}
    rows: list[Piece] = []
    ids: set[str] = set()
    problems: list[str] = []
    for found in table.rows:
        filled = {name: cell for name, cell in found.cells.items() if cell not in _DASHES}
        if columns.keys().isdisjoint(filled):  # The row holds only a note in the margin.
            continue
        with noting(problems):
            for name, advice in row.mistaken_columns.items():
                if name in filled and name not in columns:
                    raise mistake(found.place(name), f"this table has no such column. {advice}")
            cells = _blanks(found, row) | {
                name: undefused(filled[name]) for name in filled if name in columns
            }
            if "id" not in table.columns:
                cells["id"] = _new_id(found, ids)
            piece = validated(row, cells, found)
            if row.unique and piece.id in ids:
                raise mistake(found.place(), f"the id '{piece.id}' is already in use")
            rows.append(piece)
            ids.add(piece.id)
    refuse(problems)
    return tuple(rows)


def _source_is_no_grade(table: ParsedTable, row: type[Piece]) -> bool:
    """Whether the column `source` holds something other than grades.

    In a list of cards, it more often names the set that a card came in.
    """
    cells = {normalize(found.cells["source"]) for found in table.rows if "source" in found.cells}
    return not row.columns()["source"].alias and not cells <= {*get_args(Grade), *map(normalize, _DASHES)}


def _blanks(found: TableRow, row: type[Piece]) -> dict[str, Any]:
    """The values of the cells that say "nothing". Any other dash is an empty cell, and takes the default."""
    blanks = {
        name: value
        for name, value in row.dash_values.items()
        if value == "" or found.cells.get(name) in _DASHES
    }
    if found.cells.get("copies") in _DASHES:
        warn(f"{found.source}: a dash under copies is read as 0.")
        blanks["copies"] = 0
    return blanks


def id_from(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", normalize(name))))


def _new_id(found: TableRow, taken: Collection[str]) -> str:
    """Make an id from a row's name: `Kid's Ride` is `kids_ride`, and the next of that name is `kids_ride_2`.

    Rows without names are numbered.
    """
    if "name" in found.columns and "name" not in found.cells:  # The row may hold totals.
        raise mistake(found.place("name"), "a name is needed, since the table has no ids")
    stem = id_from(found.cells.get("name", "")) or f"row_{len(taken) + 1}"
    return next(name for name in chain([stem], (f"{stem}_{n}" for n in count(2))) if name not in taken)


def log_entry(kind: type[M], row: TableRow, **defaults: Any) -> M:
    """A row of a log of real games."""
    cells = {
        name: cell for name, cell in row.cells.items() if name in kind.model_fields and cell not in _DASHES
    }
    return validated(kind, defaults | cells, row)


def every_row(rows: Iterable[TableRow], read: Callable[[TableRow], M]) -> list[M]:
    """Read each row of a log. The error gives the first mistake in full, and the lines of any others."""
    entries, mistakes = [], {}
    for row in rows:
        try:
            entries.append(read(row))
        except InputError as error:
            mistakes[row.line] = str(error).partition("\n")[0]
    if mistakes:
        first, *others = mistakes
        more = f"\nOther lines with a mistake: {shortened(', '.join(map(str, others)))}." if others else ""
        raise InputError(mistakes[first] + more)
    return entries


def validated(row: type[M], cells: Mapping[str, Any], where: str | TableRow) -> M:
    if isinstance(where, TableRow):
        for name, field in row.model_fields.items():
            if (field.alias or name) in cells and field.annotation is not str:
                refuse_date(where, field.alias or name)
    try:
        return row.model_validate(cells)
    except ValidationError as error:
        problems = (mistake(_place(where, column), problem) for column, problem in explain_all(error))
        raise PackError(map(str, problems)) from None


def _place(where: str | TableRow, column: str) -> str:
    if isinstance(where, TableRow):
        return where.place(column)
    named = where.startswith("--")  # An option's text already shows its column.
    return where if named or not column else f"{where}, column {column}"


def refuse_date(row: TableRow, column: str) -> None:
    cell = row.cells.get(column, "")
    if is_date(cell):
        problem = f"'{cell}' looks like a list or a number that a spreadsheet has turned into a date"
        raise mistake(row.place(column), f"{problem}. Type it again, and a list with spaces, as 1 2")


def regraded(rows: Sequence[Piece], shipped: Sequence[Piece]) -> tuple[Piece, ...]:
    """A row keeps a shipped grade only while it matches a shipped row, so no guess passes as published."""
    by_id = defaultdict[str, list[tuple[Piece, dict[str, Any]]]](list)
    for old in shipped:
        by_id[old.id].append((old, old.values()))
    graded = []
    for row in rows:
        stated, values, unmatched = "source" in row.model_fields_set, row.values(), by_id[row.id]
        same = (old for old, old_values in unmatched if old_values == values)
        twin = next((old for old in same if not stated or old.source == row.source), None)
        if twin is None and (row.source, row.estimated_columns) == ("estimated", ALL_GUESSED):
            graded.append(row)
        elif twin is None:
            graded.append(row.model_copy(update={"source": "user", "estimated_columns": ()}))
        else:
            unmatched.remove((twin, values))
            graded.append(twin.model_copy(update={"name": row.name or twin.name}))
    return tuple(graded)
