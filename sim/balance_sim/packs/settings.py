"""Reads a pack's settings, from TOML or from a table, and checks them against the game's model."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from balance_sim.core.errors import InputError, shortened, suggestion
from balance_sim.packs.model import (
    SETTINGS_FILE,
    Model,
    Pack,
    PackSchema,
    Setting,
    explain,
    mistake,
)
from balance_sim.packs.rows import refuse_date
from balance_sim.packs.tables.columns import Columns
from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.reading import TableRow, read_columns
from balance_sim.packs.tables.records import Source, has_header
from balance_sim.packs.tables.sheets import Sheet
from balance_sim.packs.tables.text import read_text, read_toml, toml_value
from balance_sim.packs.tables.values import normalize
from balance_sim.packs.tables.workbooks import is_workbook
from balance_sim.packs.upgrades import PACK_FORMAT, check_format

KEY_COLUMN, FORMAT_KEY = "setting", "format"
_COLUMNS = (KEY_COLUMN, "value")

Headings = Mapping[str, str]  # These are the headings of a `PackSchema`.
_NO_HEADINGS: Headings = {}
_Entry = tuple[str, dict[str, Any]]  # An entry is a dotted key, and the fields of its `Setting`.


def read_settings(
    source: Path | Source, known: Collection[str] = (), headings: Headings = _NO_HEADINGS
) -> dict[str, Setting]:
    """Settings by dotted key. Each is a bare value, or has `value` and its grade.

    `format` is the version of the pack, unless it is among the `known` settings of a user's game.
    """
    source = SavedFile(source) if isinstance(source, Path) else source
    flat = _entries(source, headings)
    if FORMAT_KEY not in known:
        check_format(dict(flat).get(FORMAT_KEY, {}).get("value", PACK_FORMAT), str(source))
    entries = {}
    for key, entry in flat:
        where = f"{source}, {shortened(key)}"
        if key in entries:
            raise mistake(where, "the key is given twice")
        for field in entry.keys() - Setting.model_fields.keys():
            raise InputError(
                f"{where}: unknown key '{shortened(field)}'. {suggestion(field, Setting.model_fields)}"
            )
        try:
            entries[key] = Setting.model_validate(entry)
        except ValidationError as error:
            field, problem = explain(error)
            raise mistake(f"{where}.{field}", problem) from None
    return {key: entry for key, entry in entries.items() if key != FORMAT_KEY or key in known}


def keys_in(source: Source) -> set[str]:
    return {key for key, _ in _entries(source, _NO_HEADINGS)}


def stated_format(source: Source, headings: Headings) -> int:
    """The format that valid settings say that their pack has; by default, the latest."""
    return int(float(dict(_entries(source, headings)).get(FORMAT_KEY, {}).get("value", PACK_FORMAT)))


def places_of_settings(source: Source, keys: Iterable[str], headings: Headings) -> dict[str, str]:
    """The place of each setting in its file, with which a message about it begins."""
    if isinstance(source, Sheet) or _is_table(source):
        return {key: row.place("value") for key, row in setting_rows(source, headings)}
    lines = [normalize(line.partition("=")[0]) for line in read_text(source).split("\n")]
    places = {}
    for key in keys:
        number = next((n for n, name in enumerate(lines, 1) if name in (key, key.rpartition(".")[2])), None)
        places[key] = f"{source}, line {number}" if number else str(source)
    return places


def _flatten(table: Mapping[str, Any], prefix: str) -> Iterator[_Entry]:
    for name, entry in table.items():
        key = prefix + normalize(name)
        if not isinstance(entry, dict):
            yield key, {"value": entry}
        elif any(normalize(field) in ("value", "source") for field in entry):
            yield key, {normalize(field): value for field, value in entry.items()}
        else:
            yield from _flatten(entry, f"{key}.")


def _entries(source: Source, headings: Headings) -> list[_Entry]:
    if isinstance(source, Sheet) or _is_table(source):
        return [(key, _fields(row)) for key, row in setting_rows(source, headings)]
    return list(_flatten(read_toml(source), ""))


def _is_table(file: SavedFile) -> bool:
    name = file.name.lower()
    return is_workbook(file) or (not name.endswith(".toml") and has_header(file, Columns([_COLUMNS])))


def setting_rows(source: Source, headings: Headings) -> list[tuple[str, TableRow]]:
    """The rows of a table of settings, each with its key."""
    optional = Setting.model_fields.keys() - _COLUMNS
    rows = read_columns(source, Columns([_COLUMNS], optional, omissible=optional, headings=headings)).rows
    keyed = ((_key(row), row) for row in rows if not row.cells.keys().isdisjoint(_COLUMNS))
    return [(headings.get(key, key), row) for key, row in keyed if headings.get(key) != ""]


def _key(row: TableRow) -> str:
    return ".".join(map(normalize, row.cells.get(KEY_COLUMN, "").split(".")))


def _fields(row: TableRow) -> dict[str, Any]:
    for column in _COLUMNS:
        if column not in row.cells:
            raise mistake(row.place(column), "a value is needed")
    refuse_date(row, "value")
    fields = {name: cell for name, cell in row.cells.items() if name in Setting.model_fields}
    text = fields["value"]
    return fields | {"value": toml_value(text) if text.startswith("[") else text}


def shipped_settings(schema: PackSchema) -> Mapping[str, Setting]:
    shipped = schema.shipped
    return shipped.entries if isinstance(shipped, Pack) else read_settings(shipped / SETTINGS_FILE)


def typed_settings(model: type[Model], entries: Mapping[str, Setting], where: str) -> Any:
    nested: dict[str, Any] = {}
    for key, entry in entries.items():
        *groups, name = key.split(".")
        group = nested
        for part in groups:
            group = group.setdefault(part, {})
        group[name] = entry.value
    try:
        return model.model_validate(nested)
    except ValidationError as error:
        field, problem = explain(error)
        named = not field or where.startswith("--")  # An option's text already shows its key.
        raise mistake(where if named else f"{where}, {field}", problem) from None


def changed_settings(
    model: type[Model], entries: Mapping[str, Setting], changes: Mapping[str, Setting], where: str
) -> dict[str, Setting]:
    """Lay changes over settings. A changed value is the user's, and no longer has the shipped range."""
    for key in changes:
        if key not in entries:
            raise InputError(f"{where}: unknown setting '{shortened(key)}'. {_hint(key, entries, where)}")
    before = typed_settings(model, entries, where).model_dump(mode="json")
    after = typed_settings(model, {**entries, **changes}, where).model_dump(mode="json")
    merged = dict(entries)
    for key, change in changes.items():
        value, old = _at(after, key), entries[key]
        stated = change.model_fields_set & {"source", "low", "high"}
        if value != _at(before, key) or any(getattr(change, name) != getattr(old, name) for name in stated):
            merged[key] = Setting(value=value, low=change.low, high=change.high, about=old.about)
            _check_range(model, merged, key, where)
    return merged


def _hint(key: str, entries: Mapping[str, Setting], where: str) -> str:
    """A hint for an unknown key.

    In TOML, a line added at the end of the file falls under its last heading.
    """
    heading, _, name = key.rpartition(".")
    if heading and name in entries and SETTINGS_FILE in where:
        return f"Move '{name}' above the first heading: it now stands under [{shortened(heading)}]."
    return f"Did you mean '{name}'?" if name in entries else suggestion(key, entries)


def _at(values: Any, key: str) -> Any:
    for part in key.split("."):
        values = values[part]
    return values


def _check_range(model: type[Model], entries: Mapping[str, Setting], key: str, where: str) -> None:
    value, low, high = entries[key].value, entries[key].low, entries[key].high
    if low is None and high is None:
        return
    if low is None or high is None or not isinstance(value, int | float):
        raise mistake(f"{where}, {key}", "a range needs both low and high, round a single number")
    if not low <= value <= high:
        raise mistake(f"{where}, {key}", f"{value} lies outside its own range, {low:g} to {high:g}")
    for end in (low, high):
        typed_settings(model, {**entries, key: Setting(value=end)}, f"{where}, in a range")


def with_settings(schema: PackSchema, pack: Pack, changes: Mapping[str, Setting], where: str) -> Pack:
    entries = changed_settings(schema.settings, pack.entries, changes, where)
    return replace(pack, entries=entries, settings=typed_settings(schema.settings, entries, where))
