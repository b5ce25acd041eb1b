"""Finds the tables of a user's game among the other files of its folder."""

from collections.abc import Mapping
from pathlib import Path

from balance_sim.core.errors import InputError, collected, listed, require, warn
from balance_sim.packs.model import Piece
from balance_sim.packs.places import WORKBOOK_ENDINGS, ending_of, listing, part_named, readable_sheets
from balance_sim.packs.rows import columns_of
from balance_sim.packs.sources import GUIDE_SHEET, table_among
from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.records import Source, has_header
from balance_sim.packs.tables.sheets import Sheet
from balance_sim.packs.tables.values import normalize
from balance_sim.packs.tables.workbooks import read_sheets


def tables_beside(game: Path, models: Mapping[str, type[Piece]]) -> dict[str, Source]:
    """Each table that is there: in a file named for it, or else on a sheet of a workbook."""
    files = listing(SavedFile(game.parent))[0] if models else []
    found = {name: table for name, row in models.items() if (table := table_among(files, name, row))}
    books = [file for file in files if ending_of(file) in WORKBOOK_ENDINGS]
    if found.keys() == models.keys():
        for book in books:
            if normalize(book.name).startswith(normalize(game.stem)) and not any(
                part_named(book.name, [n]) for n in found
            ):
                warn(f"{book} is not used, since each table has a file of its own.")
        return found
    # A workbook named after the game must be readable, or an older workbook would be played in its place.
    own = [
        sheet
        for book in books
        if normalize(book.path.stem) == normalize(game.stem)
        for sheet in read_sheets(book)
    ]
    sheets = {book: readable_sheets(book) for book in books}
    exports = [book for book in books if any(sheet.name == GUIDE_SHEET for sheet in sheets[book])]
    typed = [sheet for book in books if book not in exports for sheet in sheets[book]]
    exported = [sheet for book in exports for sheet in sheets[book]]
    unnamed = [sheet for sheet in own if not part_named(sheet.name, models)]
    for name in [name for name in models if name not in found]:
        with collected():
            fitting = [sheet for sheet in unnamed if has_header(sheet, columns_of(models[name]))]
        fitting = [sheet for sheet in fitting if sheet not in found.values()]
        chosen = _named(own, name) or fitting or _named(typed, name) or _named(exported, name)
        require(
            len(chosen) < 2,
            f"{listed(chosen)} could each be the table {name}. Keep one, or name the workbook "
            f"{game.stem}.xlsx and the sheet {name}.",
        )
        if not chosen:
            _require_open(books, name)
            return found
        found[name] = chosen[0]
    _warn_of_unused_sheets(found, sheets)
    return found


def _require_open(books: list[SavedFile], table: str) -> None:
    for book in books:
        try:
            read_sheets(book)
        except InputError as error:
            raise InputError(f"There is no {table}.csv beside the game, and {error}") from None


def _named(sheets: list[Sheet], table: str) -> list[Sheet]:
    return [sheet for sheet in sheets if part_named(sheet.name, [table])]


def _warn_of_unused_sheets(found: Mapping[str, Source], sheets: Mapping[SavedFile, list[Sheet]]) -> None:
    opened = dict.fromkeys(table.file for table in found.values() if isinstance(table, Sheet))
    for sheet in (sheet for book in opened for sheet in sheets[book]):
        if sheet not in found.values() and sheet.name != GUIDE_SHEET:
            warn(f"{sheet} is not used.")
