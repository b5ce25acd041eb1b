"""A section's table, as a page shows it and as a CSV file."""

import csv
import io
import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from balance_reports.page.numbers import DIGITS, interval, rounded, settled
from balance_reports.page.prose import upper_first
from balance_reports.page.report import Section
from balance_reports.stats.estimates import Estimate

_MAX_ROWS = 500  # A page shows no more of a table than this.
_BLANK = "–"
_AMOUNT = re.compile(r"[−+-]?[^\w\s]?\d[\d,.]*(%| VP)?")  # This matches an amount such as a price.
_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")
_HEADINGS = {
    "win_share": "Wins",
    "with": "Option",
    "set_up": "Set-up",
    "points": "VP",
    "set": "For compare --with",
}


@dataclass(frozen=True)
class ShownCell:
    text: str
    interval: str = ""
    # The cell sorts by this number. Cells without one sort by the numbers in their text.
    number: float | None = None

    @property
    def is_blank(self) -> bool:
        return self.text in ("", _BLANK)

    @property
    def is_numeric(self) -> bool:
        return self.number is not None or bool(_AMOUNT.fullmatch(self.text))


@dataclass(frozen=True)
class ShownTable:
    headings: dict[str, str]  # The headings are keyed by column.
    rows: list[dict[str, ShownCell]]
    left_out: int  # This many rows are not shown.

    @cached_property
    def numeric_columns(self) -> set[str]:
        return {
            column
            for column in self.headings
            if all(row[column].is_numeric or row[column].is_blank for row in self.rows)
        }

    def values(self, column: str) -> list[str]:
        return list(dict.fromkeys(row[column].text for row in self.rows if row[column].text))


def shown_table(section: Section) -> ShownTable:
    """The table as a page shows it, without ids and without any column that is empty throughout."""
    headings = section.headings
    if headings is None:
        columns = dict.fromkeys(column for row in section.rows for column in row if column != "id")
        headings = {
            column: _HEADINGS.get(column) or upper_first(column.replace("_", " ")) for column in columns
        }
    used = {
        column: heading
        for column, heading in headings.items()
        if any(row.get(column) not in (None, "") for row in section.rows)
    }
    # A matrix sets any two of its rows side by side, so it needs them all.
    shown = section.rows if section.views else section.rows[:_MAX_ROWS]
    rows = [{column: _cell(row.get(column)) for column in used} for row in shown]
    return ShownTable(used, rows, len(section.rows) - len(rows))


def _cell(value: Any) -> ShownCell:
    number = value.value if isinstance(value, Estimate) else value
    if number is None or (isinstance(number, float) and not math.isfinite(number)):
        return ShownCell(_BLANK)
    if isinstance(value, Estimate):
        return ShownCell(
            rounded(value), interval(value) if value.half_width else "", settled(number * value.scale)
        )
    if isinstance(value, bool):
        return ShownCell("yes" if value else "no")
    if isinstance(value, int | float):
        text = f"{round(value):,}" if isinstance(value, int) or abs(value) >= 1000 else f"{value:,.4g}"
        return ShownCell(text.replace("-", "−"), number=value)
    return ShownCell(str(value))


def csv_file(section: Section) -> bytes:
    """The table as CSV, with no text that a spreadsheet would run as a formula, whichever separator it splits
    by.

    Text beyond ASCII gets a byte-order mark, without which Excel misreads it.
    """
    rows = section.flat_rows()
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [list(map(_csv_cell, line)) for line in (columns, *(map(row.get, columns) for row in rows))]
    is_risky = any({";", "\t"} & set(cell) for line in lines for cell in line)
    file = io.StringIO()
    quoting: Any = csv.QUOTE_ALL if is_risky else csv.QUOTE_MINIMAL
    csv.writer(file, lineterminator="\n", quoting=quoting).writerows(lines)
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _csv_cell(cell: Any) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.{DIGITS}g}"
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    # A reader that splits by semicolons may take no notice of quotes that open in mid-field.
    cell = re.sub(r"(?<=[;\t])(?=[=+@-])", "'", cell)
    return f"'{cell}" if cell.startswith(_FORMULA_MARKS) else cell
