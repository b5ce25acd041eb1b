"""Reads an Excel workbook with openpyxl.

It uses the parser beneath `load_workbook`. That function either drops merged cells and hidden rows, or
makes an object for every cell that a merge covers; and it gives a formula or its value, but never both.
"""

import re
from collections.abc import Iterator
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.sheets import NO_VALUE, Sheet, SizeLimit

# The flag is read here because openpyxl reports it as set where the file leaves it out.
_NEVER_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
# Excel has these built-in date formats, which openpyxl does not know.
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59)}
_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-F]_")  # Excel writes a carriage return as `_x000D_`.


class _Parser(WorkSheetParser):  # type: ignore[misc]
    is_calculated = True

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if cell["data_type"] == "e":
            cell["problem"] = f"the error {cell['value']}"
        elif element.find(FORMULA_TAG) is not None:
            # A formula may work out as empty text. A program that works out nothing stores 0, or no value.
            stored = element.findtext(VALUE_TAG)
            has_value = stored or (stored == "" and element.get("t") == "str")
            if not has_value or (not self.is_calculated and stored in ("", "0")):
                cell["problem"] = NO_VALUE
        return cell


def xlsx_sheets(file: SavedFile, content: IO[bytes]) -> Iterator[Sheet]:
    reader, limit = ExcelReader(content, keep_links=False), SizeLimit(file)
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    book, archive = reader.wb, reader.archive
    apply_stylesheet(archive, book)
    is_calculated = not _NEVER_CALCULATED.search(archive.read(reader.parser.workbook_part_name))
    styles = enumerate(book._cell_styles)
    dates = {*book._date_formats, *(index for index, style in styles if style.numFmtId in _EAST_ASIAN_DATES)}
    # Each part is parsed once, however many sheets claim it.
    links = {link.target: (entry.name, link.Type) for entry, link in reader.parser.find_sheets()}
    for part, (name, kind) in links.items():
        if kind.endswith("/worksheet"):
            parser = _Parser(archive.open(part), reader.shared_strings, True, book.epoch, dates)
            parser.is_calculated = is_calculated
            yield _filled(Sheet(file, name), parser, limit)


def _filled(sheet: Sheet, parser: _Parser, limit: SizeLimit) -> Sheet:
    values = {}
    for cell in (cell for _, cells in parser.parse() for cell in cells):
        place, value = (cell["row"] - 1, cell["column"] - 1), cell["value"]
        if "problem" in cell:
            value = sheet.broken[place] = cell["problem"]
        if value is not None:
            limit.add(sheet, place, len(str(value)))
            values[place] = _ESCAPED_CONTROL.sub(" ", value) if isinstance(value, str) else value
    sheet.fill(values)
    for number, row in parser.row_dimensions.items():
        if row.get("hidden") in ("1", "true"):
            sheet.hidden.append(range(int(number) - 1, int(number)))
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        sheet.merged.append(((area.min_row - 1, area.min_col - 1), (area.max_row - 1, area.max_col - 1)))
    return sheet
