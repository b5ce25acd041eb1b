"""Writes a pack as the files that `--pack` reads."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from typing import Any

from balance_sim.packs.model import (
    FORMULA_MARKS,
    SETTINGS_FILE,
    Pack,
    PackSchema,
    Piece,
    Setting,
)
from balance_sim.packs.settings import FORMAT_KEY
from balance_sim.packs.upgrades import PACK_FORMAT


def pack_files(pack: Pack, schema: PackSchema) -> dict[str, bytes]:
    tables = {f"{name}.csv": table_file(rows, schema.tables[name]) for name, rows in pack.tables.items()}
    return {SETTINGS_FILE: settings_file(pack.entries), **tables}


def changed_files(pack: Pack, shipped: Pack) -> dict[str, bytes]:
    """The files that hold only what differs from the shipped pack."""
    entries = {key: entry for key, entry in pack.entries.items() if entry != shipped.entries[key]}
    tables = {name: rows for name, rows in pack.tables.items() if rows != shipped.tables[name]}
    return {
        SETTINGS_FILE: settings_file(entries),
        **{f"{name}.csv": table_file(rows, type(shipped.tables[name][0])) for name, rows in tables.items()},
    }


def settings_file(entries: Mapping[str, Setting]) -> bytes:
    lines = [] if FORMAT_KEY in entries else [f"{FORMAT_KEY} = {PACK_FORMAT}", ""]
    for key, entry in entries.items():
        fields = {name: value for name, value in entry.model_dump().items() if value not in (None, "")}
        path = ".".join(part if part.isascii() else f'"{part}"' for part in key.split("."))
        # JSON writes numbers, flags, lists and strings just as TOML does.
        pairs = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items())
        lines.append(f"{path} = {{ {', '.join(pairs)} }}")
    return ("\n".join(lines) + "\n").encode()


def columns_in_order(kind: type[Piece]) -> list[str]:
    """What a piece does comes first, and where its values are from comes last."""
    last = ("copies", "source", "estimated_columns")
    return [*(name for name in kind.columns() if name not in last), *last]


def table_file(rows: Sequence[Piece], kind: type[Piece]) -> bytes:
    """A table as CSV, with a byte-order mark, without which Excel misreads Korean names."""
    lines = [columns_in_order(kind)]
    lines += [[_defused(row.cell(name)) for name in lines[0]] for row in rows]
    text = io.StringIO()
    for cells in lines:
        # A spreadsheet that splits at semicolons or tabs would take what follows one for a cell of its own.
        is_risky = any(";" in cell or "\t" in cell for cell in cells)
        quoting: Any = csv.QUOTE_ALL if is_risky else csv.QUOTE_MINIMAL
        csv.writer(text, lineterminator="\n", quoting=quoting).writerow(cells)
    return text.getvalue().encode("utf-8-sig")


def _defused(value: Any) -> str:
    """A cell's text, with an apostrophe before what looks like a formula, such as `+1 card` or `-1 -1`."""
    text = as_text(value)
    return f"'{text}" if isinstance(value, str | tuple) and text.startswith(FORMULA_MARKS) else text


def as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)
