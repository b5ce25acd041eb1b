"""Finds a game's tables and settings beside its file: in CSV files, or on the sheets of a workbook."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from balance.base.known_code import run_holding
from balance_sim.core.errors import InputError, collected, listed, require, suggestion, warn
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.schema import check_settings, numbers_of, row_models, unstated
from balance_sim.packs.model import SETTINGS, SETTINGS_FILE
from balance_sim.packs.places import WORKBOOK_ENDINGS, ending_of, listing, part_named, readable_sheets
from balance_sim.packs.rows import columns_of
from balance_sim.packs.settings import FORMAT_KEY, places_of_settings, read_settings, setting_rows
from balance_sim.packs.sources import GUIDE_SHEET, part_on, table_among
from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.records import Source, has_header
from balance_sim.packs.tables.sheets import Sheet
from balance_sim.packs.tables.values import normalize
from balance_sim.packs.tables.workbooks import read_sheets


def sources_beside(path: Path, game: Definition) -> dict[str, Source]:
    """Return each table that is there, by name, and any sheet of settings under `SETTINGS`."""
    models = row_models(game)
    wanted = [*models, *[SETTINGS] * bool(unstated(game) or game.workbook)]
    files = listing(SavedFile(path.parent))[0] if wanted else []
    found = {name: table for name, row in models.items() if (table := table_among(files, name, row))}
    if run_holding(path):  # A run writes out what it played of a workbook, and keeps no copy of it.
        copy = path.with_name(SETTINGS_FILE)
        return found | ({SETTINGS: SavedFile(copy)} if copy.is_file() else {})
    books = [file for file in files if ending_of(file) in WORKBOOK_ENDINGS]
    if game.workbook:
        books = own_books = [_named_book(path, game, books)]
    elif found.keys() == set(wanted):
        _warn_of_unused_books(path, books, found)
        return found
    else:
        own_books = [book for book in books if normalize(book.path.stem) == normalize(path.stem)]
    # The game's own workbook must be readable, or an older workbook would be played in its place.
    own = [sheet for book in own_books for sheet in read_sheets(book)]
    sheets = {book: readable_sheets(book) for book in books}
    for name in [name for name in found if game.workbook and _named(game, own, name)]:
        warn(f"{found.pop(name)} is not used, since {game.workbook} has that table.")
    for name in [name for name in models if name not in found]:
        fitting = [sheet for sheet in own if sheet not in found.values() and _fits(game, sheet, name)]
        sheet = _one(path, name, _named(game, own, name) or fitting or _in_any_book(game, sheets, name))
        if not sheet:
            _require_open(books, name)
            return found
        found[name] = sheet
    opened = dict.fromkeys(
        [*own_books, *(table.file for table in found.values() if isinstance(table, Sheet))]
    )
    settings = _named(game, [sheet for book in opened for sheet in sheets[book]], SETTINGS)
    if sheet := _one(path, SETTINGS, settings or _in_any_book(game, sheets, SETTINGS) * bool(unstated(game))):
        found[SETTINGS] = sheet
    for sheet in (sheet for book in opened for sheet in sheets[book]):
        if sheet not in found.values() and sheet.name != GUIDE_SHEET:
            warn(f"{sheet} is not used.")
    return found


def _named_book(path: Path, game: Definition, books: list[SavedFile]) -> SavedFile:
    book = path.parent / game.workbook
    if not book.is_file() and book.parent.is_dir():  # Windows and macOS would ignore the capitals too.
        alike = (other for other in sorted(book.parent.iterdir()) if other.name.lower() == book.name.lower())
        book = next(alike, book)
    if not book.is_file():
        hint = suggestion(game.workbook, [other.name for other in books]) if books else ""
        raise game.script.mistake(game.script.line_of("WORKBOOK"), f"there is no {book}. {hint}".strip())
    return SavedFile(book)


def _warn_of_unused_books(path: Path, books: list[SavedFile], tables: Collection[str]) -> None:
    for book in books:
        if normalize(book.name).startswith(normalize(path.stem)) and not part_named(book.name, tables):
            warn(f"{book} is not used, since each table has a file of its own.")


def _named(game: Definition, sheets: list[Sheet], part: str) -> list[Sheet]:
    return [sheet for sheet in sheets if part_on(sheet, [part], game.headings)]


def _fits(game: Definition, sheet: Sheet, table: str) -> bool:
    """Return whether a sheet that is named for no part has the table's columns."""
    if part_on(sheet, [SETTINGS, *row_models(game)], game.headings):
        return False
    with collected():
        return has_header(sheet, columns_of(row_models(game)[table]))


def _in_any_book(game: Definition, sheets: Mapping[SavedFile, list[Sheet]], part: str) -> list[Sheet]:
    """Return the sheets that are named for the part. A typed workbook goes before one that was exported."""
    named = [sheet for book in sheets for sheet in _named(game, sheets[book], part)]
    typed = [sheet for sheet in named if all(other.name != GUIDE_SHEET for other in sheets[sheet.file])]
    return typed or named


def _one(path: Path, part: str, sheets: list[Sheet]) -> Sheet | None:
    require(
        len(sheets) < 2,
        f"{listed(sheets)} could each be the table {part}. Keep one, or name the sheet {part} and "
        f'add WORKBOOK = "{sheets[0].file.name if sheets else ""}" to {path.name}.',
    )
    return sheets[0] if sheets else None


def _require_open(books: list[SavedFile], table: str) -> None:
    for book in books:
        try:
            read_sheets(book)
        except InputError as error:
            raise InputError(f"There is no {table}.csv beside the game, and {error}") from None


def settings_on(sheet: Source, game: Definition) -> dict[str, Any]:
    """Return the settings of a sheet, or of a run's copy of one, as JSON. Any other row has None."""
    rows = setting_rows(sheet, game.headings) if isinstance(sheet, Sheet) else []
    notes = {key: row for key, row in rows if key not in numbers_of(game)}
    if unused := [f"'{key}'" for key, row in notes.items() if "value" in row.cells and key != FORMAT_KEY]:
        warn(f"{sheet}: the game has no setting {listed(unused, 10)}.")
    skipped = dict.fromkeys(notes.keys() - {FORMAT_KEY})
    headings = {**game.headings, **dict.fromkeys(skipped, "")}
    entries = read_settings(sheet, numbers_of(game), headings)
    check_settings(game, entries, places_of_settings(sheet, entries, headings))
    given = {key: entry.model_dump(mode="json", exclude_defaults=True) for key, entry in entries.items()}
    return given | dict.fromkeys(sorted(skipped))
