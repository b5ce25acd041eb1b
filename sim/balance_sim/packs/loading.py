"""Builds a pack: the shipped one, a user's folder laid over it, then single values set."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from balance_sim.errors import InputError, noting, refuse, suggestion
from balance_sim.packs.changes import with_change
from balance_sim.packs.model import PACK_FORMAT, SETTINGS_FILE, Pack, PackSchema, Setting
from balance_sim.packs.rows import read_rows, regraded, validated
from balance_sim.packs.settings import (
    check_format,
    read_settings,
    shipped_settings,
    stated_format,
    typed_settings,
    with_settings,
)
from balance_sim.tables import read_text, word

_TEXT_ENDINGS = (".csv", ".tsv", ".toml", ".txt")  # Notepad and Excel's "Unicode text" save as .txt
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".cell")


def shipped_pack(schema: PackSchema) -> Pack:
    if isinstance(schema.shipped, Pack):
        return schema.shipped
    entries = shipped_settings(schema)
    tables = {name: read_rows(schema.shipped / f"{name}.csv", row) for name, row in schema.tables.items()}
    return Pack(entries, typed_settings(schema.settings, entries, SETTINGS_FILE), tables)


def load_pack(schema: PackSchema, folder: Path | None = None, changes: Sequence[str] = ()) -> Pack:
    pack = shipped_pack(schema)
    if folder is not None:
        pack = lay_over(schema, pack, folder)
    return change_pack(schema, pack, changes)


def change_pack(schema: PackSchema, pack: Pack, changes: Sequence[str]) -> Pack:
    """Apply `KEY=VALUE` changes, and check the pack as a whole once all are in."""
    for change in changes:
        pack = with_change(schema, pack, change)
    schema.validate(pack)
    return pack


def pack_from_json(schema: PackSchema, stored: Mapping[str, Any]) -> Pack:
    try:
        check_format(stored["format"], "The run's pack")
        entries = {key: Setting.model_validate(entry) for key, entry in stored["settings"].items()}
        if stored["format"] != PACK_FORMAT:
            shipped = shipped_settings(schema)
            entries |= {key: shipped[key] for key in schema.settings.since_format_2 if key not in entries}
        tables = {
            name: tuple(validated(row, cells, f"The run's {name}") for cells in stored["tables"][name])
            for name, row in schema.tables.items()
        }
        pack = Pack(entries, typed_settings(schema.settings, entries, "The run's settings"), tables)
    except (KeyError, TypeError, AttributeError, ValidationError):
        raise InputError("The run's pack is damaged: a part is missing or has the wrong form.") from None
    schema.validate(pack)
    return pack


def lay_over(schema: PackSchema, pack: Pack, folder: Path) -> Pack:
    """A table replaces the shipped one whole, so that deleting a row removes the card; settings merge."""
    tables, problems = dict(pack.tables), list[str]()
    files, pack_format = files_of_pack(schema, folder), PACK_FORMAT
    if SETTINGS_FILE in files:
        with suppress(InputError, ValueError, TypeError, OverflowError):  # told below
            pack_format = stated_format(files[SETTINGS_FILE])
    for name, path in files.items():
        with noting(problems):
            if name == SETTINGS_FILE:
                pack = _with_each_setting(schema, pack, path)
            else:
                table = name.removesuffix(".csv")
                tables[table] = regraded(
                    read_rows(path, schema.tables[table], pack_format), pack.tables[table]
                )
    pack = replace(pack, tables=tables)
    # What was read well is checked as a whole too, with the shipped files in place of the others.
    refuse([*problems, *schema.problems(pack)] if problems else [])
    return pack


def _with_each_setting(schema: PackSchema, pack: Pack, path: Path) -> Pack:
    changes, problems = read_settings(path), list[str]()
    with suppress(InputError):
        return with_settings(schema, pack, changes, str(path))
    lines = [word(line.partition("=")[0]) for line in read_text(path).split("\n")]
    for key, change in changes.items():
        line = next(
            (f", line {n}" for n, name in enumerate(lines, 1) if name in (key, key.rpartition(".")[2])), ""
        )
        with noting(problems):
            with_settings(schema, pack, {key: change}, f"{path}{line}")
    refuse(problems)
    return with_settings(schema, pack, changes, str(path))


def files_of_pack(schema: PackSchema, folder: Path) -> dict[str, Path]:
    """The folder's files, by the name that the shipped pack has for each."""
    valid = {Path(name).stem: name for name in (SETTINGS_FILE, *(f"{table}.csv" for table in schema.tables))}
    files: dict[str, Path] = {}
    workbooks: dict[str, Path] = {}
    for path in _listing(folder):
        stem, *_ = word(path.name).split(".")
        # `attractions.csv.txt` is the table, and `attractions.old.csv` is not.
        named = stem in valid and all(ending.lower() in _TEXT_ENDINGS for ending in path.suffixes[:-1])
        ending = path.suffix.lower()
        if named and ending in _WORKBOOK_ENDINGS:
            workbooks[valid[stem]] = path
        elif named and ending in _TEXT_ENDINGS:
            if files.setdefault(valid[stem], path) != path:
                raise InputError(f"{files[valid[stem]]} and {path} are both {valid[stem]}. Keep one.")
        elif ending in _TEXT_ENDINGS and ending != ".txt":
            hint = suggestion(word(path.name), valid.values())
            raise InputError(f"{path} is not a file of this game's pack. {hint}")
    for name in sorted(workbooks.keys() - files.keys()):
        raise InputError(f"{workbooks[name]} is a workbook, which is not read. Save it as {name}.")
    if not files:
        raise InputError(f"{folder} holds no pack file. A pack has some of: {', '.join(valid.values())}.")
    return files


def _listing(folder: Path) -> list[Path]:
    """Without hidden files, and the locks that office programs keep beside an open one."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~")))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"--pack needs a folder, and {folder} is not one.") from None
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
