"""Reads an OpenDocument workbook with calamine.

calamine takes an error for an empty cell, knows no merged cell or hidden row in this format, and lays out
up to 100 million repeated cells. So those are first read from the cells' attributes.
"""

import zipfile
from collections.abc import Iterator
from itertools import product
from typing import IO
from xml.etree.ElementTree import Element, fromstring

from python_calamine import CalamineWorkbook

from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.sheets import NO_VALUE, Sheet, SizeLimit

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)


def ods_sheets(file: SavedFile, content: IO[bytes]) -> Iterator[Sheet]:
    tables = fromstring(zipfile.ZipFile(content).read("content.xml")).iter(f"{_TABLE}table")
    limit = SizeLimit(file)
    sheets = [_annotated(Sheet(file, table.get(f"{_TABLE}name", "")), table, limit) for table in tables]
    content.seek(0)
    book = CalamineWorkbook.from_filelike(content)
    for sheet in (sheet for sheet in sheets if sheet.name in book.sheet_names):
        rows = enumerate(book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False))
        sheet.fill({(y, x): value for y, row in rows for x, value in enumerate(row) if value != ""})
        yield sheet


def _annotated(sheet: Sheet, table: Element, limit: SizeLimit) -> Sheet:
    for rows, row in _repeated(table.iter(f"{_TABLE}table-row"), "rows"):
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            sheet.hidden.append(rows)
        for columns, cell in _repeated(iter(row), "columns"):
            types = [value for name, value in cell.items() if name.endswith("}value-type")]
            if not (
                types or f"{_TABLE}formula" in cell.attrib or any("value" in name for name in cell.attrib)
            ):
                continue
            text = "".join(cell.itertext())
            spaces = sum(int(space.get(f"{_TEXT}c", 1)) for space in cell.iter(f"{_TEXT}s"))
            size = len(text) + spaces + sum(map(len, cell.attrib.values()))
            limit.add(sheet, (rows[-1], columns[-1]), size * len(rows) * len(columns))
            down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if down * across > 1:
                sheet.merged.append(((rows[0], columns[0]), (rows[0] + down - 1, columns[0] + across - 1)))
            if "error" in types:
                sheet.broken |= dict.fromkeys(product(rows, columns), f"the error {text}")
            elif f"{_TABLE}formula" in cell.attrib and not (
                len(cell) or f"{_OFFICE}value-type" in cell.attrib
            ):
                sheet.broken |= dict.fromkeys(product(rows, columns), NO_VALUE)
    return sheet


def _repeated(elements: Iterator[Element], axis: str) -> Iterator[tuple[range, Element]]:
    """Each element with the rows or the columns that it stands for."""
    places = range(0)
    for element in elements:
        places = range(places.stop, places.stop + _count(element, f"{axis}-repeated"))
        yield places, element


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))
