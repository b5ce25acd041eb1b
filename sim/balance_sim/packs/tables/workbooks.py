"""Opens an Excel or OpenDocument workbook."""

import io
import warnings
import zipfile
from functools import lru_cache

from balance_sim.core.errors import InputError, require
from balance_sim.packs.tables.files import OLD_OFFICE_MARK, ZIP_MARK, SavedFile, opened_zip, unpacked
from balance_sim.packs.tables.sheets import Sheet

# The limit on XML elements is this high because a spreadsheet may save a million blank rows.
_MAX_ELEMENTS = 1_200_000
# The styles and the shared texts have a lower limit, since openpyxl is slow to read them.
_MAX_INDEX_ELEMENTS = 200_000


def is_workbook(file: SavedFile) -> bool:
    """Whether a file is a workbook, judged by its content, since its name may be wrong."""
    return file.content().startswith((ZIP_MARK, OLD_OFFICE_MARK))


def read_sheets(file: SavedFile) -> list[Sheet]:
    """The sheets of a workbook that are not blank."""
    found = _sheets_or_problem(file, file.content())
    if isinstance(found, str):
        raise InputError(found)
    return found


@lru_cache(maxsize=2)  # One command reads its pack several times.
def _sheets_or_problem(file: SavedFile, content: bytes) -> list[Sheet] | str:
    try:
        return _sheets(file, content)
    except InputError as error:
        return str(error)


def _sheets(file: SavedFile, content: bytes) -> list[Sheet]:
    require(
        not content.startswith(OLD_OFFICE_MARK),
        f"{file} is in Excel's old format, or has a password. Save it as .xlsx, with none.",
    )
    checked, is_ods = _checked(file, content)
    if is_ods:
        from balance_sim.packs.tables.ods import ods_sheets as read  # The readers are slow to import.
    else:
        from balance_sim.packs.tables.xlsx import xlsx_sheets as read
    try:
        # The library openpyxl warns of everything that it could not save again.
        with warnings.catch_warnings(action="ignore"):
            sheets = list(read(file, checked))
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # Damage raises errors of any class, and a panic in calamine is no `Exception`.
        raise InputError(f"{file} is damaged and cannot be opened. Save or download it again.") from None
    require(bool(sheets), f"{file} has no sheets that can be read. Save it as an ordinary .xlsx or .ods.")
    return [sheet for sheet in sheets if any(map(any, sheet.rows))]


def _checked(file: SavedFile, content: bytes) -> tuple[io.BytesIO, bool]:
    """The workbook zipped anew, so that no library unpacks more than was measured; and whether it is .ods."""
    repacked, elements = io.BytesIO(), 0
    with opened_zip(str(file), content) as archive, zipfile.ZipFile(repacked, "w") as copy:
        for name, member in {
            member.filename.replace("\\", "/"): member for member in archive.infolist()
        }.items():
            part = unpacked(archive, member)
            elements += (count := part.count(b"<") - part.count(b"</"))
            is_index = name.lower().endswith(("styles.xml", "sharedstrings.xml"))
            require(
                elements <= _MAX_ELEMENTS
                and not (is_index and count > _MAX_INDEX_ELEMENTS)
                and b"<!ENTITY" not in part.replace(b"\0", b""),
                f"{file} has too many cells, filled or formatted, far too much to be right.",
            )
            require(
                name != "META-INF/manifest.xml" or b"encryption-data" not in part,
                f"{file} has a password. Save it without one.",
            )
            copy.writestr(name, part)
        return repacked, "content.xml" in copy.namelist()
