"""Finds the parts of a pack in a folder, a workbook or a zip.

Anything else in a pack gets a warning that it is unused, or is refused if it looks meant to be played.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from balance_sim.core.errors import InputError, collected, require, shortened, suggestion, warn
from balance_sim.packs.model import SETTINGS, SETTINGS_FILE, PackSchema, Piece, split
from balance_sim.packs.places import (
    READ_WORKBOOK_ENDINGS,
    TEXT_ENDINGS,
    WORKBOOK_ENDINGS,
    ending_of,
    files_at_pack,
    part_named,
    part_near,
    readable_sheets,
)
from balance_sim.packs.rows import read_rows, required_columns
from balance_sim.packs.settings import keys_in, read_settings, shipped_settings
from balance_sim.packs.tables.columns import Columns
from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.records import Source, has_header
from balance_sim.packs.tables.sheets import Sheet
from balance_sim.packs.tables.values import normalize
from balance_sim.packs.tables.workbooks import read_sheets

GUIDE_FILE, GUIDE_SHEET = "README.md", "guide"  # An export writes its guide under these names.
# This many seconds must separate two files, since copying a folder gives its files nearly the same time.
_CLEARLY_NEWER = 10

_Tables = Mapping[str, type[Piece]]


def pack_sources(schema: PackSchema, path: Path) -> dict[str, Source]:
    """Where each part is: by the name of its table, or `SETTINGS`."""
    parts = [SETTINGS, *schema.tables]
    files, folders = files_at_pack(path, parts)
    found, others = _matched(files, parts, schema.tables, schema.headings)
    for other in others:
        _refuse_misnamed(other, schema.tables, found)
    if not found:
        names = ", ".join(map(_file_name, parts))
        raise InputError(f"{path} holds no pack file. A pack has some of: {names}; or sheets so named.")
    for unused in [*others, *folders]:
        if unused.name not in (GUIDE_FILE, GUIDE_SHEET):
            warn(f"{unused} is not used.")
    return found


def table_among(files: Sequence[SavedFile], name: str, row: type[Piece]) -> Source | None:
    """The table in the file that is named for it."""
    named = [file for file in files if part_named(file.name, [name])]
    return _matched(named, [name], {name: row}, row.headings)[0].get(name)


def part_on(sheet: Sheet, parts: Collection[str], headings: Mapping[str, str]) -> str | None:
    """The part that a sheet is named for, by the game's name for it or by the designer's."""
    stated = headings.get(normalize(sheet.name))
    return stated if stated in parts else part_named(sheet.name, parts)


def resemblance(schema: PackSchema, path: Path) -> tuple[int, int]:
    """How many of a game's tables, by names that are close enough, and how many of its settings are at a
    path.
    """
    parts, tables, settings = [SETTINGS, *schema.tables], 0, 0
    with collected(), suppress(InputError):
        files = files_at_pack(path, parts)[0]
        sources: list[Source] = [*files, *(sheet for file in files for sheet in readable_sheets(file))]
        for source in sources:
            tables += part_near(source.name, schema.tables) is not None
            if part_named(source.name, [SETTINGS]):
                with suppress(InputError):
                    settings += len(keys_in(source) & shipped_settings(schema).keys())
    return tables, settings


def _file_name(part: str) -> str:
    return SETTINGS_FILE if part == SETTINGS else f"{part}.csv"


def _file_of(source: Source) -> SavedFile:
    return source.file if isinstance(source, Sheet) else source


def _matched(
    files: Sequence[SavedFile], parts: Collection[str], tables: _Tables, headings: Mapping[str, str]
) -> tuple[dict[str, Source], list[Source]]:
    """The source of each part that is there, and everything else."""
    found: dict[str, Source] = {}
    others: list[Source] = []
    for file in files:
        part = part_named(file.name, parts) if ending_of(file) in TEXT_ENDINGS else None
        if part:
            _claim(found, part, file)
        elif ending_of(file) not in WORKBOOK_ENDINGS:
            others.append(file)
    as_text = dict(found)
    has_tables = bool(as_text.keys() - {SETTINGS})
    for file in (file for file in files if ending_of(file) in WORKBOOK_ENDINGS):
        is_named = part_named(file.name, parts) is not None
        must_open = not (has_tables or is_named) and (not as_text or ending_of(file) in READ_WORKBOOK_ENDINGS)
        for part, source in _in_workbook(file, parts, headings, must_open=must_open):
            if part in as_text:
                _check_twins(as_text[part], source, tables.get(part))
            # A workbook beside the tables is taken to be where they came from.
            elif part and (is_named or not has_tables):
                _claim(found, part, source)
            else:
                others.append(source)
    return found, others


def _claim(found: dict[str, Source], part: str, source: Source) -> None:
    if found.setdefault(part, source) != source:
        raise InputError(f"{found[part]} and {source} are both {_file_name(part)}. Keep one.")


def _in_workbook(
    file: SavedFile, parts: Collection[str], headings: Mapping[str, str], *, must_open: bool
) -> Iterator[tuple[str | None, Source]]:
    """Each sheet with its part; or, if only the file is named for a part, the file."""
    sheets = read_sheets(file) if must_open else readable_sheets(file)
    named = [part_on(sheet, parts, headings) for sheet in sheets]
    own = part_named(file.name, parts)
    if any(named) or (sheets and not own):
        yield from zip(named, sheets, strict=True)
    else:
        yield own, file


def _check_twins(text: Source, workbook: Source, row: type[Piece] | None) -> None:
    """Check a table that is there both as text and in a workbook.

    The text is played, unless it may be out of date.
    """
    if not readable_sheets(_file_of(workbook)):
        warn(f"{workbook} cannot be read, so {text.name} is played, whichever is newer.")
    elif _content(text, row) == _content(workbook, row):
        warn(f"{workbook} is not used: {text.name} holds the same.")
    elif _file_of(text).modified > _file_of(workbook).modified + _CLEARLY_NEWER:
        warn(f"{workbook} is not used: {text.name} differs from it, and is newer.")
    else:
        raise InputError(
            f"{workbook} differs from {text}, and may be the newer. Remove the one that you do not mean."
        )


def _content(source: Source, row: type[Piece] | None) -> Any:
    with collected(), suppress(ValueError):
        if row:
            return [(piece.name, piece.values()) for piece in read_rows(source, row)]
        return {key: split(str(entry.value).lower()) for key, entry in read_settings(source).items()}
    return None


def _refuse_misnamed(source: Source, tables: _Tables, found: Collection[str]) -> None:
    """Refuse an unused file or sheet that looks like a misnamed part of the pack."""
    parts = [SETTINGS, *tables]
    absent = [part for part in parts if part not in found]
    ending = "" if isinstance(source, Sheet) else ending_of(source)
    if part_named(source.name, parts) or (ending and ending not in TEXT_ENDINGS + WORKBOOK_ENDINGS):
        return
    # Only tables are saved as CSV, but a sheet or a text file may hold anything.
    is_table = ending in (".csv", ".tsv")
    with collected():
        meant = part_near(source.name, parts if is_table else absent) or _table_like(source, tables, absent)
        has_ids = is_table and has_header(source, Columns([["id"]]))
    if isinstance(source, Sheet):
        require(not meant, f"{source} is not a table of this game's pack. Did you mean '{meant}'?")
    elif meant or has_ids or ending == ".toml":
        names = map(_file_name, parts)
        hint = f"Did you mean '{_file_name(meant)}'?" if meant else suggestion(shortened(source.name), names)
        raise InputError(f"{source} is not a file of this game's pack. {hint}")


def _table_like(source: Source, tables: _Tables, absent: Collection[str]) -> str | None:
    """The missing table whose required columns the source has.

    A table that requires only ids is ignored, since it would match too much.
    """
    needs = {name: required_columns(row) for name, row in tables.items() if name in absent}
    fitting = [
        name for name, columns in needs.items() if columns[1:] and has_header(source, Columns([columns]))
    ]
    return max(fitting, key=lambda name: len(needs[name]), default=None)
