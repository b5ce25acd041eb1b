"""Reads a table's rows by column. Anything else in the table gets a warning, or is refused."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from balance_sim.core.errors import InputError, listed, shortened, warn
from balance_sim.packs.tables.columns import LABELS, Columns, check_copies
from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.records import RawTable, Source, records_of
from balance_sim.packs.tables.sheets import NO_VALUE, Sheet, column_letters
from balance_sim.packs.tables.values import is_number, normalize

# Neither `#1` nor a spreadsheet's `#REF!` begins a comment.
_COMMENT = re.compile(r"#(?!\d|N/A$|[A-Z/0]+[!?]$)")
_SUMS = {
    "total",
    "totals",
    "subtotal",
    "grand_total",
    "total_cards",
    "sum",
    "average",
    "합계",
    "총계",
    "평균",
}
_FREE_TEXT = ("name", "game", "player")  # Cells in these columns may well start with `#`.
_LINES_LISTED = 10
# LibreOffice keeps the stored zeros unless it is told to recalculate.
_RECALCULATE = "Open the file in a spreadsheet, recalculate (in LibreOffice, Ctrl+Shift+F9), and save it."


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: dict[str, str]  # The key is the column. Empty cells are left out.
    source: Source = field(repr=False)
    columns: list[str] = field(repr=False)

    def place(self, column: str = "") -> str:
        """How a message about this row, or about one of its cells, begins."""
        if isinstance(self.source, Sheet) and column in self.columns:
            return f"{self.source}, cell {column_letters(self.columns.index(column))}{self.line} ({column})"
        return _place(self.source, [self.line]) + (f", column {column}" if column else "")


@dataclass(frozen=True)
class ParsedTable:
    columns: list[str]
    rows: list[TableRow]


def read_table(
    source: Path | Source, *layouts: Collection[str], optional: Collection[str] = ()
) -> ParsedTable:
    """The rows under the line that names every column of one of the layouts.

    Columns neither in a layout nor `optional` are the writer's own notes, and are passed on unchecked.
    """
    return read_columns(source, Columns(layouts, optional))


def read_columns(source: Path | Source, columns: Columns) -> ParsedTable:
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
    for stray, heading in strays.items():
        columns.check_stray(where, heading, [row.cells[stray] for row in rows if stray in row.cells], names)
    for heading, name in zip(header, names, strict=True):
        if name == "copies":
            check_copies(where, heading, [row.cells[name] for row in rows if name in row.cells])
    _warn_of_columns(records.source, columns, dict(zip(header, names, strict=True)), list(strays.values()))
    if isinstance(records.source, Sheet):
        _check_sheet(records.source, rows, columns.known)
    return ParsedTable(names, rows)


def _place(source: Source, lines: list[int]) -> str:
    unit = "row" if isinstance(source, Sheet) else "line"
    return f"{source}, {unit}{'s' if len(lines) > 1 else ''} {listed(lines, _LINES_LISTED)}"


def _rows(records: RawTable, columns: Columns, names: list[str]) -> list[TableRow]:
    source, (header_line, header) = records.source, records.header
    rows, skipped, unnamed, short = [], [], set(), []
    for line, cells in records.rows:
        if cells == header or (
            not columns.known.isdisjoint(map(str.lower, cells)) and columns.named(cells) == names
        ):
            continue
        named = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
        if line <= header_line or _is_sums(cells) or _is_comment(cells, named, columns, names):
            # A single cell is plainly a title or a remark.
            if sum(map(bool, cells)) > 1 and line != header_line:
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
        if len(cells) < len(names) and not columns.known.isdisjoint(named):
            short.append((line, len(cells)))
    _refuse_short_rows(source, short, rows, columns, names)
    if skipped:
        warn(f"{_place(source, skipped)}: not used, being taken for a title, a comment or a total.")
    if unnamed:
        letters = listed([column_letters(place) for place in sorted(unnamed)], _LINES_LISTED)
        warn(f"{source}: what stands in column {letters} has no heading, and is not used.")
    return rows


def _refuse_short_rows(
    source: Source, short: list[tuple[int, int]], rows: list[TableRow], columns: Columns, names: list[str]
) -> None:
    """Refuse a line that ends early, unless only text or notes follow.

    A cell left out would move the rest one column left.
    """
    if not short:
        return
    # The bookkeeping columns end with this one, and a line may leave out it and whatever follows.
    trailing = names[names.index("estimated_columns") :] if "estimated_columns" in names else []
    values = {name for row in rows for name, cell in row.cells.items() if is_number(cell)}
    values = (values | (columns.known - {*LABELS, *trailing})) - set(columns.omissible)
    needed = max((place + 1 for place, name in enumerate(names) if name in values), default=0)
    for line, length in short:
        if length < needed:
            raise InputError(
                f"{_place(source, [line])}: it fills {length} of {len(names)} columns, so a cell may be in "
                "the wrong one. Give the line a cell for each column, even if it is empty."
            )


def _is_sums(cells: list[str]) -> bool:
    label, *figures = filter(None, cells)
    return normalize(label.rstrip(":")) in _SUMS and not any(
        char.isalpha() for cell in figures for char in cell
    )


def _is_comment(cells: list[str], named: Mapping[str, str], columns: Columns, names: list[str]) -> bool:
    """Whether a row is a comment.

    A `#` under `id` takes a row out. Under a column of notes or names, it is ordinary text if the row is
    full.
    """
    if cells[0] == "```":  # A code fence ends a table that was pasted from a chat.
        return True
    if not _COMMENT.match(cells[0]):
        return False
    if names[0] in columns.known and names[0] not in _FREE_TEXT:
        return True
    needed = [column for column in columns.nearest_layout(names) if column != names[0]]
    return 2 * sum(column in named for column in needed) <= len(needed)


def _warn_of_columns(source: Source, columns: Columns, names: Mapping[str, str], unused: list[str]) -> None:
    for heading, name in names.items():
        if columns.is_synonym(heading, name):
            warn(f"{source}: the column '{shortened(heading)}' is read as {name}.")
    if unused:
        headings = listed([f"'{shortened(heading)}'" for heading in unused])
        warn(
            f"{source}: the {f'columns {headings} are' if unused[1:] else f'column {headings} is'} not used."
        )


def _check_sheet(sheet: Sheet, rows: list[TableRow], known: Collection[str]) -> None:
    by_place = {row.line - 1: row for row in rows}
    for (down, across), problem in sheet.broken.items():
        row = by_place.get(down)
        if row and across < len(row.columns) and row.columns[across] in known:
            advice = _RECALCULATE if problem == NO_VALUE else "Mend its formula."
            raise InputError(f"{row.place(row.columns[across])}: it holds {shortened(problem)}. {advice}")
    hidden = {down for span in sheet.hidden for down in span[: max(0, len(sheet.rows) - span.start)]}
    if lines := [row.line for down, row in by_place.items() if down in hidden]:
        warn(f"{_place(sheet, lines)}: hidden, and read all the same. To leave a row out, delete it.")
