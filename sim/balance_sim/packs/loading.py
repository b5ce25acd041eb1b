"""Builds a pack: the shipped one, a user's folder laid over it, then single values set."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from balance_sim.errors import InputError, suggestion
from balance_sim.packs.model import SETTINGS_FILE, Pack, PackSchema, Piece, Setting, explain, mistake
from balance_sim.packs.settings import changed_settings, check_format, read_settings, typed_settings
from balance_sim.tables import read_table, word

_PIECE_KEY_PARTS = 3  # table.id.column
_MISSPELT = 0.8  # how alike two names must be for one to pass as a slip of the other


def load_pack(schema: PackSchema, folder: Path | None = None, changes: Sequence[str] = ()) -> Pack:
    entries = read_settings(schema.shipped / SETTINGS_FILE)
    tables = {name: _read_rows(schema.shipped / f"{name}.csv", row) for name, row in schema.tables.items()}
    pack = Pack(entries, typed_settings(schema.settings, entries, SETTINGS_FILE), tables)
    if folder is not None:
        pack = _lay_over(schema, pack, folder)
    return change_pack(schema, pack, changes)


def change_pack(schema: PackSchema, pack: Pack, changes: Sequence[str]) -> Pack:
    """Apply `KEY=VALUE` changes, and check the pack as a whole once all are in."""
    for change in changes:
        pack = _set(schema, pack, change)
    schema.check(pack)
    return pack


def pack_from_json(schema: PackSchema, stored: Mapping[str, Any]) -> Pack:
    check_format(stored["format"], "The run's pack")
    entries = {key: Setting.model_validate(entry) for key, entry in stored["settings"].items()}
    tables = {
        name: tuple(_validate(row, cells, f"The run's {name}") for cells in stored["tables"][name])
        for name, row in schema.tables.items()
    }
    pack = Pack(entries, typed_settings(schema.settings, entries, "The run's settings"), tables)
    schema.check(pack)
    return pack


def _validate(row: type[Piece], cells: Mapping[str, Any], where: str) -> Piece:
    try:
        return row.model_validate(cells)
    except ValidationError as error:
        column, problem = explain(error)
        raise mistake(f"{where}, column {column}" if column else where, problem) from None


def _read_rows(path: Path, row: type[Piece]) -> tuple[Piece, ...]:
    columns = row.model_fields
    table = read_table(path, [name for name, column in columns.items() if column.is_required()])
    # Other columns are the designer's own notes, but a misspelt one would silently drop its values.
    absent = [name for name in columns if name not in table.columns]
    for extra in (name for name in table.columns if name not in columns):
        for meant in get_close_matches(extra, absent, n=1, cutoff=_MISSPELT):
            raise InputError(f"{path}: unknown column '{extra}'. Did you mean '{meant}'?")
    rows: list[Piece] = []
    for found in table.rows:
        where = f"{path}, line {found.line}"
        piece = _validate(row, {name: cell for name, cell in found.cells.items() if name in columns}, where)
        if row.unique and any(piece.id == other.id for other in rows):
            raise mistake(where, f"the id '{piece.id}' is already in use")
        rows.append(piece)
    return tuple(rows)


def _lay_over(schema: PackSchema, pack: Pack, folder: Path) -> Pack:
    """A table replaces the shipped one whole, so that deleting a row removes the card; settings merge."""
    tables = dict(pack.tables)
    for name, path in _pack_files(schema, folder).items():
        if name == SETTINGS_FILE:
            pack = _with_settings(schema, pack, read_settings(path), str(path))
        else:
            table = name.removesuffix(".csv")
            tables[table] = _regrade(_read_rows(path, schema.tables[table]), pack.tables[table])
    return replace(pack, tables=tables)


def _pack_files(schema: PackSchema, folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise InputError(f"--pack needs a folder, and {folder} is not one.")
    valid = [SETTINGS_FILE, *(f"{table}.csv" for table in schema.tables)]
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        name = word(path.name)
        if name in files:
            raise InputError(f"{files[name]} and {path} are both {name}. Keep one.")
        if name in valid:
            files[name] = path
        elif path.suffix.lower() in (".csv", ".toml") and not name.startswith((".", "~")):
            raise InputError(f"{path} is not a file of this game's pack. {suggestion(name, valid)}")
    if not files:
        raise InputError(f"{folder} holds no pack file. A pack has some of: {', '.join(valid)}.")
    return files


def _regrade(rows: Sequence[Piece], shipped: Sequence[Piece]) -> tuple[Piece, ...]:
    """A row keeps a shipped grade only while it matches a shipped row, so a guess cannot pass as published."""
    unmatched = list(shipped)
    graded = []
    for row in rows:
        stated = "source" in row.model_fields_set
        same = [old for old in unmatched if old.values() == row.values()]
        twin = next((old for old in same if not stated or old.source == row.source), None)
        if twin is None:
            graded.append(row.model_copy(update={"source": "user", "estimated_columns": ()}))
        else:
            unmatched.remove(twin)
            graded.append(twin.model_copy(update={"name": row.name or twin.name}))
    return tuple(graded)


def _with_settings(schema: PackSchema, pack: Pack, changes: Mapping[str, Setting], where: str) -> Pack:
    entries = changed_settings(schema.settings, pack.entries, changes, where)
    return replace(pack, entries=entries, settings=typed_settings(schema.settings, entries, where))


def _set(schema: PackSchema, pack: Pack, change: str) -> Pack:
    where = f"--set {change}"
    key, equals, text = change.partition("=")
    if not equals:
        raise mistake(where, "write it as KEY=VALUE")
    parts = [word(part) for part in key.split(".")]
    if parts[0] not in schema.tables and len(parts) < _PIECE_KEY_PARTS:
        return _with_settings(schema, pack, {".".join(parts): Setting(value=_toml_value(text))}, where)
    if len(parts) != _PIECE_KEY_PARTS:
        raise mistake(where, "a piece's value is named TABLE.ID.COLUMN")
    table, piece, column = parts
    _require("table", table, list(schema.tables), where)
    _require("id", piece, [row.id for row in pack.tables[table]], where)
    _require("column", column, [name for name in schema.tables[table].model_fields if name != "id"], where)
    rows = _set_column(pack.tables[table], piece, column, text.strip().strip("\"'"), where)
    return replace(pack, tables={**pack.tables, table: rows})


def _require(what: str, name: str, valid: list[str], where: str) -> None:
    if name not in valid:
        raise InputError(f"{where}: unknown {what} '{name}'. {suggestion(name, valid)}")


def _toml_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text.strip()


def _set_column(rows: Sequence[Piece], piece: str, column: str, text: str, where: str) -> tuple[Piece, ...]:
    edited = {
        index: _validate(type(row), {**row.model_dump(mode="json"), column: text}, where)
        for index, row in enumerate(rows)
        if row.id == piece
    }
    if column == "copies":
        # The number is for the id as a whole: rows keep their copies while it lasts, and the first takes more.
        first = min(edited)
        left = edited[first].copies
        more = max(0, left - sum(rows[index].copies for index in edited))
        for index in edited:
            copies = min(left, rows[index].copies + (more if index == first else 0))
            edited[index] = rows[index].model_copy(update={"copies": copies})
            left -= copies
    graded = (
        _regrade([edited[index]], [row])[0] if index in edited else row for index, row in enumerate(rows)
    )
    return tuple(graded)
