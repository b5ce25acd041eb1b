"""Writes a pack as one workbook, in which a spreadsheet leaves every cell as it is typed."""

import io
import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

from balance_sim.core.errors import require
from balance_sim.packs.model import SETTINGS, Model, Pack, PackSchema, Piece, Setting
from balance_sim.packs.rows import MAX_TABLE_ROWS
from balance_sim.packs.settings import FORMAT_KEY, KEY_COLUMN
from balance_sim.packs.sources import GUIDE_SHEET
from balance_sim.packs.upgrades import PACK_FORMAT
from balance_sim.packs.writing import as_text, columns_in_order

_MIN_WIDTH, _MAX_WIDTH, _GUIDE_WIDTH = 8, 70, 125  # Column widths are in characters.
_MAX_NAME_LENGTH = 31  # Excel allows a sheet's name this many characters.
_FIRST_LIST = 2  # The drop-down lists begin at this column of the guide's sheet.


def workbook_file(pack: Pack, schema: PackSchema, guide: str) -> bytes:
    for name in pack.tables:
        require(
            len(name) <= _MAX_NAME_LENGTH and name not in (SETTINGS, GUIDE_SHEET),
            f"A sheet cannot be named {name}. Export to a folder instead.",
        )
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        writer = _Writer(workbook)
        for name, rows in pack.tables.items():
            writer.add_table(name, rows, schema.tables[name])
        writer.add_settings(pack.entries, schema.settings)
        writer.add_guide(guide)
    return content.getvalue()


class _Writer:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._text = workbook.add_format({"num_format": "@"})  # In this format, `1/2` and `=1` stay as typed.
        self._heading = workbook.add_format({"num_format": "@", "bold": True, "bg_color": "#E8E8E8"})
        # Each drop-down list maps to the first column that offers it.
        self._lists: dict[tuple[str, ...], str] = {}

    def add_table(self, name: str, pieces: Sequence[Piece], kind: type[Piece]) -> None:
        columns = columns_in_order(kind)
        rows = [[piece.cell(column) for column in columns] for piece in pieces]
        numeric = [name for name in columns if kind.columns()[name].annotation in (int, float)]
        sheet = self._sheet(name, columns, rows, numeric)
        for across, column in enumerate(columns):
            self._offer(sheet, (1, across, MAX_TABLE_ROWS, across), column, _choices(kind.columns()[column]))

    def add_settings(self, entries: Mapping[str, Setting], model: type[Model]) -> None:
        columns = [KEY_COLUMN, *Setting.model_fields]
        rows = [[key, *entry.model_dump().values()] for key, entry in entries.items()]
        for row in rows:
            # A list is written in brackets, so that an empty list and a list of one stay lists.
            row[1] = (
                json.dumps(row[1], ensure_ascii=False).replace('"', "")
                if isinstance(row[1], list)
                else row[1]
            )
        if FORMAT_KEY not in entries:
            about = "The version of this layout. Leave it as it is"
            rows.append([FORMAT_KEY, PACK_FORMAT, None, None, None, about])
        sheet = self._sheet(SETTINGS, columns, rows, ["low", "high"])
        for down, key in enumerate(entries, 1):
            self._offer(sheet, (down, 1, down, 1), key, _choices(model.model_fields.get(key)))

    def add_guide(self, guide: str) -> None:
        sheet = self._workbook.add_worksheet(GUIDE_SHEET)
        sheet.set_column(0, 0, _GUIDE_WIDTH)
        for down, line in enumerate(guide.splitlines()):
            sheet.write_string(
                down, 0, line.lstrip("# "), self._heading if line.startswith("#") else self._text
            )
        for across, (choices, name) in enumerate(self._lists.items(), _FIRST_LIST):
            sheet.set_column(across, across, max(map(len, (name, *choices))) + 2)
            sheet.write_string(0, across, name, self._heading)
            for down, choice in enumerate(choices, 1):
                sheet.write_string(down, across, choice, self._text)

    def _sheet(self, name: str, columns: list[str], rows: list[list[Any]], numeric: list[str]) -> Any:
        sheet = self._workbook.add_worksheet(name)
        sheet.freeze_panes(1, 1)
        for across, column in enumerate(columns):
            cells = [row[across] for row in rows]
            width = max(_MIN_WIDTH, len(column), *(len(as_text(cell)) for cell in cells)) + 2
            style = None if column in numeric else self._text
            sheet.set_column(across, across, min(width, _MAX_WIDTH), style)
            sheet.write_string(0, across, column, self._heading)
            for down, cell in enumerate(cells, 1):
                if column in numeric and cell is not None and float(f"{cell:.15g}") == cell:
                    sheet.write_number(down, across, cell)
                elif cell is not None and as_text(cell):
                    sheet.write_string(down, across, as_text(cell), self._text)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        return sheet

    def _offer(
        self, sheet: Any, cells: tuple[int, int, int, int], name: str, choices: tuple[str, ...]
    ) -> None:
        """Give cells a drop-down list.

        The choices stand on the guide's sheet, since a list within a validation rule may have only 255
        characters.
        """
        if choices:
            self._lists.setdefault(choices, name)
            across = _FIRST_LIST + list(self._lists).index(choices)
            source = f"={GUIDE_SHEET}!{xl_range_abs(1, across, len(choices), across)}"
            sheet.data_validation(*cells, {"validate": "list", "source": source, "error_type": "warning"})


def _choices(field: FieldInfo | None) -> tuple[str, ...]:
    if field is None:
        return ()
    if field.annotation is bool:
        return "yes", "no"
    words = get_args(field.annotation) if get_origin(field.annotation) is Literal else field.examples or ()
    return tuple(filter(None, words))
