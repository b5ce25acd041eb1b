"""Finds a table's header and the records below it, in text or in a sheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from balance_sim.core.errors import InputError, listed, require, warn
from balance_sim.packs.tables.columns import Columns
from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.sheets import MAX_CELLS, Sheet
from balance_sim.packs.tables.text import read_text
from balance_sim.packs.tables.workbooks import is_workbook, read_sheets

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # The header must be among this many rows that are not blank.
_MAX_COLUMNS = 1000  # Only this many cells of a header are read.
_MAX_LINES = 1_100_000  # A spreadsheet may save all its million rows, even if they are blank.
_MAX_LINE_LENGTH = 1_000_000  # The length is in characters.

RawRow = tuple[int, list[str]]  # A record is the number of its first line or its row, from 1, and its cells.
Source = SavedFile | Sheet


@dataclass(frozen=True)
class RawTable:
    source: Source
    header: RawRow
    rows: Iterable[RawRow]  # These are all the records that are not blank, including the header.
    delimiter: str = ""


def records_of(source: Source, columns: Columns) -> RawTable:
    if isinstance(source, SavedFile):
        if not is_workbook(source):
            return _of_text(source, columns)
        source = _sheet_for(source, columns)
    _, header = _best_header(_filled(source.rows), columns)
    if header is None:
        raise _no_header(source, "has no header row", columns)
    return RawTable(source, header, _filled(_unmerged(source, below=header[0])))


def has_header(source: Source, columns: Columns) -> bool:
    """Whether the source has every column of a layout."""
    try:
        names = columns.named(records_of(source, columns).header[1])
    except InputError:
        return False
    return set(columns.nearest_layout(names)) <= set(names)


def _no_header(source: Source, problem: str, columns: Columns) -> InputError:
    wanted = "; or ".join(", ".join(layout) for layout in columns.layouts)
    return InputError(f"{source} {problem}. Its columns should include {wanted}.")


def _best_header(records: Iterator[RawRow], columns: Columns) -> tuple[tuple[int, int], RawRow | None]:
    """The counts of required and of known columns in the likeliest header, and that header.

    Required columns count first.
    """
    best, header = (0, 0), None
    for line, cells in islice(records, _HEADER_WITHIN):
        names = set(columns.named(cells[:_MAX_COLUMNS]))
        found = len(names & columns.required), len(names & columns.known)
        if found > best:
            best, header = found, (line, cells[:_MAX_COLUMNS])
    return best, header


def _of_text(file: SavedFile, columns: Columns) -> RawTable:
    text = read_text(file)
    require(
        text.count("\n") <= _MAX_LINES, f"{file} has over {_MAX_LINES:,} lines, far too many to be right."
    )
    lines = io.StringIO(text).readlines()
    require(
        max(map(len, lines), default=0) <= _MAX_LINE_LENGTH, f"{file} has a line far too long to be right."
    )
    most, best, fault = (0, 0), None, None
    for delimiter in _DELIMITERS:
        # An error may only mean that this is the wrong delimiter. A real one below the header is raised again
        # when the rows are read.
        read: list[RawRow] = []
        try:
            read += islice(_delimited(file, lines, delimiter), _HEADER_WITHIN)
        except InputError as error:
            fault = fault or error
        found, header = _best_header(iter(read), columns)
        if header and found > most:
            most, best = found, RawTable(file, header, _delimited(file, lines, delimiter), delimiter)
    if best is None:
        raise fault or _no_header(file, "has no header row" if text.strip() else "is empty", columns)
    return best


def _delimited(file: SavedFile, lines: list[str], delimiter: str) -> Iterator[RawRow]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line, room = 1, MAX_CELLS
    try:
        for raw in reader:
            if reader.line_num > line:
                # A stray quotation mark swallows the rows below it, and only strict reading notices.
                record = [re.sub(r'" +', '"', text) for text in lines[line - 1 : reader.line_num]]
                next(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
            cells = [" ".join(cell.split()) for cell in raw] if any(raw) else []
            if any(cells):
                room -= len(cells)
                require(room >= 0, f"{file} has over {MAX_CELLS:,} cells, far too many to be right.")
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        problem = (
            "a quotation mark is opened and never closed" if '"' in lines[line - 1] else "it is too long"
        )
        raise InputError(f"{file}, line {line}: {problem}.") from None


def _sheet_for(file: SavedFile, columns: Columns) -> Sheet:
    """The one sheet of a workbook that holds the table."""
    sheets = read_sheets(file)
    if not sheets:
        raise _no_header(file, "is empty", columns)
    fitting = [sheet for sheet in sheets if has_header(sheet, columns)]
    if len(fitting) > 1:
        names = listed([f"'{sheet.name}'" for sheet in fitting])
        raise InputError(
            f"{file}: the sheets {names} each have the table's columns. Put all the rows on one."
        )
    chosen = max(fitting or sheets, key=lambda sheet: _best_header(_filled(sheet.rows), columns)[0])
    for other in sheets:
        if other != chosen:
            warn(f"{other} is not used.")
    return chosen


def _filled(rows: list[list[str]]) -> Iterator[RawRow]:
    return ((number, cells) for number, cells in enumerate(rows, 1) if any(cells))


def _unmerged(sheet: Sheet, below: int) -> list[list[str]]:
    """The sheet's rows, with a merged cell's value in each cell that it covers.

    A merged cell that is alone in its row is dropped as a title.
    """
    rows = [list(cells) for cells in sheet.rows]
    room = len(rows) * len(rows[0])  # Merges cannot overlap, so covering more cells than this means damage.
    for (top, left), (bottom, right) in sheet.merged:
        if not (below <= top < len(rows) and left < len(rows[top])):
            continue
        value, across = rows[top][left], min(right + 1, len(rows[top])) - left
        room -= max(1, across) * len(rows[top : bottom + 1])
        if room < 0:
            raise InputError(f"{sheet} is damaged: its merged cells overlap.")
        if across > 1 and sum(map(bool, rows[top])) == 1 and value:
            warn(f"{sheet}, row {top + 1} is taken for a title, and is not used.")
            rows[top][left] = ""
            continue
        for row in rows[top : bottom + 1]:
            row[left : left + across] = [value] * across
    return rows
