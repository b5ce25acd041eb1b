"""A change to one column of a table: for an id, a kind of piece, or every row."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance_sim.errors import InputError, shortened, suggestion
from balance_sim.packs.model import Pack, PackSchema, Piece, mistake
from balance_sim.packs.rows import ALL_GUESSED, regraded, validated
from balance_sim.packs.steps import Step
from balance_sim.tables.values import word

KEY_PARTS = 3  # table.id.column
_EVERY_ROW = "*"
_FIXED_COLUMNS = ("id", "estimated_columns")

_Rows = Mapping[int, Piece]  # by place in the table


def with_cells(schema: PackSchema, pack: Pack, key: Sequence[str], value: str | Step, where: str) -> Pack:
    table, which, column = _parts(schema, key, where)
    rows = pack.tables[table]
    chosen = _chosen(schema.tables[table], rows, which, where)
    _check_column(schema.tables[table], table, column, value, where)
    if isinstance(value, Step):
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
    return [row for row in chosen.values() if row.copies]


def _parts(schema: PackSchema, key: Sequence[str], where: str) -> Sequence[str]:
    if len(key) != KEY_PARTS:
        raise mistake(where, "a piece's value is named TABLE.ID.COLUMN")
    _require("table", key[0], list(schema.tables), where)
    return key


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
    names = {column: [word(str(getattr(row, column))) for row in rows] for column in columns}
    _require(" or ".join(columns), which, [name for each in names.values() for name in each], where)
    matched = next(each for each in names.values() if which in each)
    return {place: rows[place] for place, name in enumerate(matched) if name == which}


def _check_column(model: type[Piece], table: str, column: str, value: str | Step, where: str) -> None:
    if column in _FIXED_COLUMNS:
        raise mistake(where, f"{column} can be changed only in {table}.csv")
    _require("column", column, [name for name in model.columns() if name not in _FIXED_COLUMNS], where)
    if _is_grade(model, column) and (isinstance(value, Step) or word(value) != "user"):
        raise mistake(where, "the only grade that you can give is 'user'")


def _is_grade(model: type[Piece], column: str) -> bool:
    """A user's game may have a `source` of its own."""
    return column == "source" and not model.columns()[column].alias


def _with_cell(row: Piece, column: str, value: str | Step, where: str) -> Piece:
    cells: dict[str, Any] = row.model_dump(mode="json")
    cells[column] = value.taken(cells[column], where) if isinstance(value, Step) else value
    return validated(type(row), cells, where)


def _with_copies(rows: _Rows, value: str | Step, where: str) -> _Rows:
    """The number is for the whole id: rows keep their copies while it lasts, and the first takes more."""
    first, held = min(rows), sum(row.copies for row in rows.values())
    left = _with_cell(rows[first].model_copy(update={"copies": held}), "copies", value, where).copies
    more, edited = max(0, left - held), {}
    for place, row in rows.items():
        copies = min(left, row.copies + (more if place == first else 0))
        edited[place] = row.model_copy(update={"copies": copies})
        left -= copies
    return edited
