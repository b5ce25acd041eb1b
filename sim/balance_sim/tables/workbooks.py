"""The sheets of an Excel or OpenDocument workbook, with each cell as text."""

import io
import zipfile
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from xml.parsers.expat import ExpatError

from balance_sim.errors import InputError, require, shortened
from balance_sim.tables.files import ZIP_MARK, SavedFile, opened_zip, unpacked
from balance_sim.tables.survey import Findings, survey_excel, survey_open_document
from balance_sim.tables.text import OLD_OFFICE_MARK, tidied

_OPEN_DOCUMENT = "content.xml"
_DIGITS = 15  # that a spreadsheet shows: its sums are off in the next ones


@dataclass(frozen=True)
class Sheet:
    file: SavedFile
    name: str
    rows: list[list[str]] = field(compare=False, repr=False)  # from cell A1, and all as wide
    findings: Findings = field(compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}, sheet '{shortened(self.name)}'"


def is_workbook(file: SavedFile) -> bool:
    """By its content, since a name may say anything."""
    return file.content().startswith((ZIP_MARK, OLD_OFFICE_MARK))


def read_sheets(file: SavedFile) -> list[Sheet]:
    """Those that are not blank."""
    found = _sheets_or_problem(file, file.content())
    if isinstance(found, str):
        raise InputError(found)
    return found


@lru_cache(maxsize=2)  # one command reads its pack several times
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
    with opened_zip(str(file), content) as archive:
        parts = {
            member.filename: unpacked(archive, member)
            for member in archive.infolist()
            if member.filename.lower().endswith((".xml", ".rels", "mimetype"))
        }
    try:
        is_excel = _OPEN_DOCUMENT not in parts
        found = (
            survey_excel(str(file), parts)
            if is_excel
            else survey_open_document(str(file), parts[_OPEN_DOCUMENT])
        )
        require(bool(found), f"{file} has no sheets that can be read. Save it as .xlsx or .ods.")
        sheets = [Sheet(file, name, _grid(cells, found[name]), found[name]) for name, cells in _values(parts)]
    except InputError:
        raise
    except (ExpatError, LookupError, ValueError):
        raise InputError(f"{file} is damaged and cannot be opened. Save or download it again.") from None
    return [sheet for sheet in sheets if any(map(any, sheet.rows))]


def _values(parts: dict[str, bytes]) -> list[tuple[str, list[list[Any]]]]:
    """The reader gets a zip of only what was unpacked and surveyed here."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    repacked = io.BytesIO()
    with zipfile.ZipFile(repacked, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    repacked.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(repacked)
        names = [each.name for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        return [(name, workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)) for name in names]
    except BaseException as error:
        # Its Rust code may panic, which is no `Exception` and has no class to import.
        if (
            isinstance(error, CalamineError | OSError | OverflowError)
            or type(error).__name__ == "PanicException"
        ):
            raise ValueError(str(error)) from None
        raise


def _grid(values: list[list[Any]], findings: Findings) -> list[list[str]]:
    rows = [[_as_text(value) for value in row] for row in values]
    width = max([findings.width, *map(len, rows[:1])])
    rows += [[] for _ in range(findings.height - len(rows))]
    for row in rows:
        row += [""] * (width - len(row))
    for (down, across), problem in findings.broken.items():
        rows[down][across] = problem
    return rows


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return " ".join(tidied(value).split()) if value else ""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.{_DIGITS}g}" if isinstance(value, float) else str(value)
