"""Looks over a workbook's XML before it is read.

The reader lays a sheet out whole, however far it stretches, and takes a cell with an error for an empty one.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.parsers import expat

from balance_sim.errors import InputError

MOST_CELLS = 2_000_000  # in all sheets, counting the empty ones between those that are filled
_MOST_ELEMENTS = 2_500_000
_MOST_CHARACTERS = 50_000_000  # in all cells, since many may share one long text
_LETTERS = 26
NO_VALUE = "a formula whose value was never stored"

Cell = tuple[int, int]  # a row and a column, from 0
_Attributes = Mapping[str, str]


@dataclass
class Findings:
    """What the reader does not tell of a sheet."""

    broken: dict[Cell, str] = field(default_factory=dict)  # each with what it holds
    hidden_rows: list[range] = field(default_factory=list)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)  # the first cell and the last
    height: int = 0
    width: int = 0


class _Survey:
    """Elements and attributes are known by their local names, since programs differ in their prefixes."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._elements = self._characters = self._earlier_cells = 0
        self._sheet = Findings()
        self._row = self._column = 0
        self._text: list[str] = []

    def parse(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._counted_start, self._local_end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse_entity
        parser.Parse(xml, True)

    def _refuse_entity(self, *_: object) -> None:
        raise expat.ExpatError("no spreadsheet declares an entity")

    def _counted_start(self, tag: str, attributes: _Attributes) -> None:
        self._elements += 1
        if self._elements > _MOST_ELEMENTS:
            self._refuse("has too many cells, filled or formatted")
        self.start(tag.rpartition(":")[2], attributes)

    def _local_end(self, tag: str) -> None:
        self.end(tag.rpartition(":")[2])

    def start(self, tag: str, attributes: _Attributes) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        raise NotImplementedError

    def _begin_sheet(self) -> Findings:
        self._earlier_cells += self._sheet.height * self._sheet.width
        self._sheet, self._row, self._column = Findings(), 0, 0
        return self._sheet

    def _filled(self, last: Cell, characters: int) -> None:
        sheet = self._sheet
        sheet.height, sheet.width = max(sheet.height, last[0] + 1), max(sheet.width, last[1] + 1)
        self._characters += characters
        if self._earlier_cells + sheet.height * sheet.width > MOST_CELLS:
            self._refuse(f"stretches over more than {MOST_CELLS:,} cells, as far as {cell_name(last)}")
        if self._characters > _MOST_CHARACTERS:
            self._refuse(f"holds over {_MOST_CHARACTERS:,} characters")

    def _refuse(self, problem: str) -> None:
        raise InputError(f"{self._name} {problem}, far too much to be right.")


class _ExcelSurvey(_Survey):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.sheets: dict[str, str] = {}  # by name, the id of its link
        self.links: dict[str, str] = {}  # by id, the name of its file
        self._shared: list[int] = []  # the lengths of the texts that cells share
        self._kind = ""
        self._has_formula = self._has_value = False

    def findings(self, xml: bytes) -> Findings:
        sheet = self._begin_sheet()
        self._row = -1
        self.parse(xml)
        return sheet

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "c":
            if "r" in attributes:
                self._row, self._column = _cell_at(attributes["r"])
            self._kind, self._has_formula, self._has_value = attributes.get("t", "n"), False, False
            self._text.clear()
        elif tag in ("v", "is", "si"):
            self._has_value = True
            self._text.clear()
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, 0
            if attributes.get("hidden") in ("1", "true"):
                self._sheet.hidden_rows.append(range(self._row, self._row + 1))
        elif tag == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            self._sheet.merged.append((_cell_at(first), _cell_at(last or first)))
        elif tag == "sheet":
            self.sheets[attributes["name"]] = _local(attributes)["id"]
        elif tag == "Relationship":
            self.links[attributes["Id"]] = PurePosixPath(attributes["Target"]).name.lower()

    def end(self, tag: str) -> None:
        if tag == "c":
            self._end_cell("".join(self._text).strip())
            self._column += 1
        elif tag == "f":
            self._has_formula = True
            self._text.clear()
        elif tag == "si":
            self._shared.append(sum(map(len, self._text)))

    def _end_cell(self, value: str) -> None:
        cell = self._row, self._column
        if self._kind == "e":
            self._sheet.broken[cell] = f"the error {value}"
        elif self._has_formula and not value and not (self._has_value and self._kind == "str"):
            self._sheet.broken[cell] = NO_VALUE
        if self._has_value or self._has_formula:
            self._filled(cell, self._shared[int(value)] if self._kind == "s" and value else len(value))


class _OpenDocumentSurvey(_Survey):
    _CELLS = ("table-cell", "covered-table-cell")

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.sheets: dict[str, Findings] = {}
        self._rows = 1  # that the present row stands for
        self._spaces = 0
        self._cell: _Attributes = {}
        self._is_error = False

    def start(self, tag: str, attributes: _Attributes) -> None:
        local = _local(attributes)
        if tag in self._CELLS:
            self._cell, self._spaces, self._is_error = local, 0, "error" in _value_types(attributes)
            self._text.clear()
        elif tag == "table-row":
            self._rows, self._column = _count(local, "number-rows-repeated"), 0
            if local.get("visibility", "visible") != "visible":
                self._sheet.hidden_rows.append(range(self._row, self._row + self._rows))
        elif tag == "table":
            self.sheets[local.get("name", "")] = self._begin_sheet()
        elif tag == "s":
            self._spaces += _count(local, "c")
            self._filled((0, 0), _count(local, "c"))

    def end(self, tag: str) -> None:
        if tag in self._CELLS:
            self._end_cell("".join(self._text).strip())
        elif tag == "table-row":
            self._row += self._rows

    def _end_cell(self, text: str) -> None:
        row, column, cell = self._row, self._column, self._cell
        columns = _count(cell, "number-columns-repeated")
        self._column += columns
        has_value = any(name.endswith(("value", "value-type")) for name in cell)
        if not (has_value or text or "formula" in cell):
            return
        characters = len(text) + self._spaces + sum(map(len, cell.values()))
        self._filled((row + self._rows - 1, self._column - 1), characters * columns * self._rows)
        down, across = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
        if down * across > 1:
            self._sheet.merged.append(((row, column), (row + down - 1, column + across - 1)))
        if self._is_error:
            cells = ((row + below, column + right) for below in range(self._rows) for right in range(columns))
            self._sheet.broken |= dict.fromkeys(cells, f"the error {text}")


def survey_excel(name: str, parts: Mapping[str, bytes]) -> dict[str, Findings]:
    """By sheet. `parts` are the workbook's files, by their paths."""
    survey = _ExcelSurvey(name)
    index = ("workbook.xml", "workbook.xml.rels", "sharedstrings.xml")
    files = [(PurePosixPath(path).name.lower(), xml) for path, xml in parts.items()]
    for xml in (xml for file, xml in files if file in index):
        survey.parse(xml)
    linked = {survey.links[link] for link in survey.sheets.values()}
    found = {file: survey.findings(xml) for file, xml in files if file in linked}
    return {sheet: found[survey.links[link]] for sheet, link in survey.sheets.items()}


def survey_open_document(name: str, content: bytes) -> dict[str, Findings]:
    survey = _OpenDocumentSurvey(name)
    survey.parse(content)
    return survey.sheets


def _local(attributes: _Attributes) -> dict[str, str]:
    return {name.rpartition(":")[2]: value for name, value in attributes.items()}


def _value_types(attributes: _Attributes) -> list[str]:
    """LibreOffice states two: the standard's, and its own, which knows errors."""
    return [value for name, value in attributes.items() if name.endswith(":value-type")]


def _count(attributes: _Attributes, name: str) -> int:
    return max(1, int(attributes.get(name, 1)))


def _cell_at(reference: str) -> Cell:
    found = re.fullmatch(r"([A-Z]{1,3})(\d{1,7})", reference.upper())
    if not found:
        raise ValueError(f"{reference} is no cell")
    column = 0
    for letter in found[1]:
        column = column * _LETTERS + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


def column_letters(column: int) -> str:
    before, last = divmod(column, _LETTERS)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def cell_name(cell: Cell) -> str:
    return f"{column_letters(cell[1])}{cell[0] + 1}"
