"""A table's rows by column. Whatever else it holds is named as unused, or refused."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from balance_sim.errors import InputError, shortened
from balance_sim.notices import listed, tell
from balance_sim.tables.columns import Columns, is_synonym
from balance_sim.tables.files import SavedFile
from balance_sim.tables.records import Records, Source, records_of
from balance_sim.tables.survey import NO_VALUE, column_letters
from balance_sim.tables.values import word
from balance_sim.tables.workbooks import Sheet

_COMMENT = re.compile(r"#(?!\d|N/A$|[A-Z/0]+[!?]$)")  # but not `#1`, nor a spreadsheet's `#REF!`
_SUMS = {"total", "totals", "subtotal", "grand_total", "sum", "average", "합계", "총계", "평균"}
_FREE_TEXT = ("name", "game", "player")  # columns whose cells may well start with `#`
_LINES_LISTED = 10


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: dict[str, str]  # by column; empty cells are left out
    source: Source = field(repr=False)
    columns: list[str] = field(repr=False)

    def place(self, column: str = "") -> str:
        """How a message about this row, or about one of its cells, begins."""
        if isinstance(self.source, Sheet) and column in self.columns:
            return f"{self.source}, cell {column_letters(self.columns.index(column))}{self.line} ({column})"
        return _place(self.source, [self.line]) + (f", column {column}" if column else "")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[TableRow]


def read_table(source: Path | Source, *layouts: Collection[str], optional: Collection[str] = ()) -> Table:
    """The rows under the line that names every column of one of the layouts.

    Columns neither in a layout nor `optional` are the writer's own notes, and are passed on unchecked.
    """
    columns = Columns(layouts, optional)
    records = records_of(SavedFile(source) if isinstance(source, Path) else source, columns)
    header_line, header = records.header
    where, names = _place(records.source, [header_line]), columns.named(header)
    columns.check(where, names)
    rows = _rows(records, columns, names)
    strays = {
        name: heading
        for name, heading in zip(names, header, strict=True)
        if name and name not in columns.known
    }
    for stray in strays:
        columns.check_stray(where, stray, [row.cells[stray] for row in rows if stray in row.cells], names)
    _tell_of_columns(records.source, dict(zip(header, names, strict=True)), list(strays.values()))
    if isinstance(records.source, Sheet):
        _check_sheet(records.source, rows, columns.known)
    return Table(names, rows)


def _place(source: Source, lines: list[int]) -> str:
    unit = "row" if isinstance(source, Sheet) else "line"
    return f"{source}, {unit}{'s' if len(lines) > 1 else ''} {listed(lines, _LINES_LISTED)}"


def _rows(records: Records, columns: Columns, names: list[str]) -> list[TableRow]:
    source, (header_line, header) = records.source, records.header
    rows, skipped, unnamed = [], [], set()
    for line, cells in records.rows:
        if cells == header or (
            not columns.known.isdisjoint(map(str.lower, cells)) and columns.named(cells) == names
        ):
            continue
        named = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
        if line <= header_line or _is_sums(cells) or _is_comment(cells, named, columns, names):
            if sum(map(bool, cells)) > 1 and line != header_line:  # one cell is plainly a title or a remark
                skipped.append(line)
            continue
        if records.delimiter and any(cells[len(names) :]):
            raise InputError(
                f"{_place(source, [line])}: {len(cells)} cells under {len(names)} columns. "
                f"Name every column, and put quotes round a cell that holds {records.delimiter!r}."
            )
        unnamed |= {place for place, cell in enumerate(cells) if cell and not any(names[place : place + 1])}
        if named:
            rows.append(TableRow(line, named, source, names))
    if skipped:
        tell(f"{_place(source, skipped)}: not used, being taken for a title, a comment or a total.")
    if unnamed:
        letters = listed([column_letters(place) for place in sorted(unnamed)], _LINES_LISTED)
        tell(f"{source}: what stands in column {letters} has no heading, and is not used.")
    return rows


def _is_sums(cells: list[str]) -> bool:
    label, *figures = filter(None, cells)
    return word(label.rstrip(":")) in _SUMS and not any(char.isalpha() for cell in figures for char in cell)


def _is_comment(cells: list[str], named: Mapping[str, str], columns: Columns, names: list[str]) -> bool:
    """A `#` under `id` takes a row out. Under a column of notes or names, it is only text in a full row."""
    if not _COMMENT.match(cells[0]):
        return False
    if names[0] in columns.known and names[0] not in _FREE_TEXT:
        return True
    needed = [column for column in columns.nearest_layout(names) if column != names[0]]
    return 2 * sum(column in named for column in needed) <= len(needed)


def _tell_of_columns(source: Source, names: Mapping[str, str], unused: list[str]) -> None:
    for heading, name in names.items():
        if is_synonym(heading, name):
            tell(f"{source}: the column '{shortened(heading)}' is read as {name}.")
    if unused:
        headings = listed([f"'{shortened(heading)}'" for heading in unused])
        tell(
            f"{source}: the {f'columns {headings} are' if unused[1:] else f'column {headings} is'} not used."
        )


def _check_sheet(sheet: Sheet, rows: list[TableRow], known: Collection[str]) -> None:
    by_place = {row.line - 1: row for row in rows}
    for (down, across), problem in sheet.findings.broken.items():
        row = by_place.get(down)
        if row and across < len(row.columns) and row.columns[across] in known:
            advice = (
                "Open the file in a spreadsheet, and save it." if problem == NO_VALUE else "Mend its formula."
            )
            raise InputError(f"{row.place(row.columns[across])}: it holds {shortened(problem)}. {advice}")
    hidden = {
        down for span in sheet.findings.hidden_rows for down in span[: max(0, len(sheet.rows) - span.start)]
    }
    if lines := [row.line for down, row in by_place.items() if down in hidden]:
        tell(f"{_place(sheet, lines)}: hidden, and read all the same. To leave a row out, delete it.")
