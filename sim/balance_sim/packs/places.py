"""Lists the files where a pack may be, and tells which part of a pack a file or a sheet is named for.

A pack may be in a folder or a zip, or one level down in either.
"""

import posixpath
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path, PurePosixPath

from balance_sim.core.errors import InputError, listed, require, warn
from balance_sim.packs.tables.files import SavedFile, files_in_zip
from balance_sim.packs.tables.sheets import Sheet
from balance_sim.packs.tables.values import normalize
from balance_sim.packs.tables.workbooks import read_sheets

TEXT_ENDINGS = (".csv", ".tsv", ".toml", ".txt")  # Notepad and Excel's "Unicode text" save as .txt.
READ_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".ods")
WORKBOOK_ENDINGS = (*READ_WORKBOOK_ENDINGS, ".xls", ".xlsb", ".numbers", ".cell")
_ENDINGS = re.compile(f"({'|'.join(map(re.escape, TEXT_ENDINGS + WORKBOOK_ENDINGS))})+$", re.IGNORECASE)
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d+\)$")
_FIRST_SHEET = re.compile(
    r"(sheet|tabellenblatt|blatt|feuille|hoja|foglio|página|blad|лист|시트|シート"
    r"|table|tabelle|tableau|tabla|tabella|tabela|tabel|таблица|표|表|表格)_?1"
)
_NEAR = 0.8

_LEFT_BY_PROGRAMS = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")

Listing = tuple[list[SavedFile], list[SavedFile]]  # A listing holds the files, and then the folders.


def _stem(name: str) -> str:
    return _ENDINGS.sub("", _DOWNLOADED_AGAIN.sub("", _ENDINGS.sub("", name.strip())))


def part_named(name: str, parts: Collection[str]) -> str | None:
    """The part that a file or a sheet is named for.

    Both `attractions.csv.txt` and Google Sheets' `My Pack - attractions (1).csv` name the table
    `attractions`.
    """
    document, _, sheet = _stem(name).rpartition(" - ")
    found = normalize(_stem(document if document and _FIRST_SHEET.fullmatch(normalize(sheet)) else sheet))
    # Numbers saves each table as `SHEET-TABLE.csv`, and its user has seldom named both.
    first, _, last = map(normalize, _stem(name).rpartition("-"))
    in_numbers = (
        first if _FIRST_SHEET.fullmatch(last) or first == last else _FIRST_SHEET.fullmatch(first) and last
    )
    return next((part for part in parts if part in (found, in_numbers)), None)


def part_near(name: str, parts: Collection[str]) -> str | None:
    """The part that a name such as `attraction` or `attractions old` looks meant for."""
    stem = normalize(re.sub(r"[.()]", " ", _stem(name)))
    within = [part for part in parts if f"_{part}_" in f"_{stem}_"]
    near = get_close_matches(normalize(_stem(name).rpartition(" - ")[2]), parts, n=1, cutoff=_NEAR)
    return next(iter(near + within), None)


def ending_of(file: SavedFile) -> str:
    return PurePosixPath(file.name).suffix.lower()


def files_at_pack(path: Path, parts: Collection[str]) -> Listing:
    """The listing of the level that holds the pack, which a download may have put one level below `path`."""
    files, folders = listing(SavedFile(path))
    if _holds_part(files, parts):
        return files, folders
    zips = [file for file in files if ending_of(file) == ".zip" and not file.member]
    holding = {place: found for place in (*folders, *zips) if (found := _pack_in(place, parts))}
    names = listed([place.name for place in holding])
    require(len(holding) < 2, f"{path} holds several packs: {names}. Name one.")
    for place, found in holding.items():
        warn(f"The pack is read from {place}.")
        return found
    return files, folders


def _pack_in(place: SavedFile, parts: Collection[str]) -> Listing | None:
    with suppress(InputError):
        is_zip = not place.member and place.path.is_file()
        found = files_at_pack(place.path, parts) if is_zip else listing(place)
        return found if _holds_part(found[0], parts) else None
    return None


def _holds_part(files: Sequence[SavedFile], parts: Collection[str]) -> bool:
    named = (file for file in files if ending_of(file) in TEXT_ENDINGS + WORKBOOK_ENDINGS)
    sheets = (sheet for file in files for sheet in readable_sheets(file))
    return any(part_named(source.name, parts) for found in (named, sheets) for source in found)


def listing(place: SavedFile) -> Listing:
    """The files and the folders at a place, whether it is a folder, a zip, a folder in a zip or one file."""
    path = place.path
    try:
        if path.is_file():
            return _listing_in_zip(place) if path.suffix.lower() == ".zip" else ([place], [])
        entries = [SavedFile(entry) for entry in sorted(path.iterdir()) if _is_visible(entry.name)]
        folders = [entry for entry in entries if entry.path.is_dir()]
        return [entry for entry in entries if not entry.path.is_dir()], folders
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"--pack needs a folder, a workbook or a zip, and there is none at {path}."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _listing_in_zip(place: SavedFile) -> Listing:
    """List a zip. If it holds just one folder, that folder is listed."""
    files = [file for file in files_in_zip(place.path) if all(map(_is_visible, file.parts))]
    shared = posixpath.commonpath(["/".join(file.parts[:-1]) for file in files] or [""])
    root = place.parts or PurePosixPath(shared).parts
    depth = len(root) + 1
    within = [file for file in files if file.parts[:-1][: len(root)] == root]
    folders = sorted({"/".join(file.parts[:depth]) for file in within if file.parts[depth:]})
    return (
        [file for file in within if not file.parts[depth:]],
        [SavedFile(place.path, folder) for folder in folders],
    )


def _is_visible(name: str) -> bool:
    """Whether a file counts. Hidden files do not, nor do the lock files of office programs."""
    return not name.startswith((".", "~")) and name.lower() not in _LEFT_BY_PROGRAMS


def readable_sheets(file: SavedFile) -> list[Sheet]:
    with suppress(InputError):
        return read_sheets(file) if ending_of(file) in WORKBOOK_ENDINGS else []
    return []
