"""One `KEY=VALUE` change to a pack."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from balance_sim.errors import InputError, shortened, suggestion
from balance_sim.packs.model import Pack, PackSchema, Piece, Setting, mistake
from balance_sim.packs.rows import regraded, validated
from balance_sim.packs.settings import with_settings
from balance_sim.tables import word

_PIECE_KEY_PARTS = 3  # table.id.column
_FIXED_COLUMNS = ("id", "estimated_columns")


def with_change(schema: PackSchema, pack: Pack, change: str) -> Pack:
    where = f"--set {shortened(change)}"
    key, equals, text = unicodedata.normalize("NFC", " ".join(change.split())).partition("=")
    if not equals or not key:
        raise mistake(where, "write it as KEY=VALUE")
    parts = [word(part) for part in key.split(".")]
    key = ".".join(parts)
    if key not in pack.entries:
        if len(parts) >= _PIECE_KEY_PARTS or parts[0] in schema.tables:
            return _with_cell(schema, pack, parts, re.sub(r"""^(["'])(.*)\1$""", r"\2", text.strip()), where)
        for table, rows in pack.tables.items():
            if len(parts) > 1 and any(row.id == parts[0] for row in rows):
                raise mistake(where, f"name the table too. Did you mean '{table}.{key}'?")
    return with_settings(schema, pack, {key: Setting(value=_toml_value(text))}, where)


def _toml_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def _with_cell(schema: PackSchema, pack: Pack, parts: list[str], text: str, where: str) -> Pack:
    if len(parts) != _PIECE_KEY_PARTS:
        raise mistake(where, "a piece's value is named TABLE.ID.COLUMN")
    table, piece, column = parts
    _require("table", table, list(schema.tables), where)
    _require("id", piece, [row.id for row in pack.tables[table]], where)
    if column in _FIXED_COLUMNS:
        raise mistake(where, f"{column} can be changed only in {table}.csv")
    columns = [name for name in schema.tables[table].model_fields if name not in _FIXED_COLUMNS]
    _require("column", column, columns, where)
    if column == "source" and word(text) != "user":
        raise mistake(where, "the only grade that you can give is 'user'")
    rows = _set_column(pack.tables[table], piece, column, text, where)
    return replace(pack, tables={**pack.tables, table: rows})


def _require(what: str, name: str, valid: list[str], where: str) -> None:
    if name not in valid:
        raise InputError(f"{where}: unknown {what} '{shortened(name)}'. {suggestion(name, valid)}")


def _set_column(rows: Sequence[Piece], piece: str, column: str, text: str, where: str) -> tuple[Piece, ...]:
    edited = {
        index: validated(type(row), {**row.model_dump(mode="json"), column: text}, where)
        for index, row in enumerate(rows)
        if row.id == piece
    }
    if column == "copies":
        # The number is for the whole id: rows keep their copies while it lasts, and the first takes more.
        first = min(edited)
        left = edited[first].copies
        more = max(0, left - sum(rows[index].copies for index in edited))
        for index in edited:
            copies = min(left, rows[index].copies + (more if index == first else 0))
            edited[index] = rows[index].model_copy(update={"copies": copies})
            left -= copies
    graded = (
        regraded([edited[index]], [row])[0] if index in edited else row for index, row in enumerate(rows)
    )
    return tuple(graded)
