"""A workbook's sheet with each cell as text, whatever the format that it was read from."""

from dataclasses import dataclass, field
from typing import Any

from balance_sim.core.errors import InputError, shortened
from balance_sim.packs.tables.files import SavedFile
from balance_sim.packs.tables.text import tidied

MAX_CELLS = 2_000_000  # The limit is for all sheets together, and counts the empty cells between filled ones.
_MAX_CHARACTERS = 50_000_000  # The limit is for all cells together, since many may share one long text.
_MAX_COLUMNS = 16_384
_DIGITS = 15  # A spreadsheet shows this many, and its sums are off in the next ones.
NO_VALUE = "a formula that no spreadsheet has worked out"

Cell = tuple[int, int]  # A cell is a row and a column, each counted from 0.


@dataclass(unsafe_hash=True)
class Sheet:
    """A sheet's cells as text.

    `rows` begin at A1, and are all equally wide. `broken` says what is wrong with each faulty cell. `hidden`
    holds ranges of rows, and `merged` holds the first and the last cell of each merge.
    """

    file: SavedFile
    name: str
    rows: list[list[str]] = field(default_factory=list, compare=False, repr=False)
    broken: dict[Cell, str] = field(default_factory=dict, compare=False, repr=False)
    hidden: list[range] = field(default_factory=list, compare=False, repr=False)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list, compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}, sheet '{shortened(self.name)}'"

    def fill(self, values: dict[Cell, Any]) -> None:
        cells = values | self.broken
        height, width = (max((cell[axis] + 1 for cell in cells), default=0) for axis in (0, 1))
        self.rows = [[""] * width for _ in range(height)]
        for (row, column), value in cells.items():
            self.rows[row][column] = _as_text(value)


class SizeLimit:
    """Refuses a workbook while it is being read, since a few bytes can stand for billions of cells."""

    def __init__(self, file: SavedFile) -> None:
        self._file, self._cells, self._characters = file, 0, 0
        self._extents: dict[str, Cell] = {}

    def add(self, sheet: Sheet, cell: Cell, characters: int) -> None:
        height, width = self._extents.get(sheet.name, (0, 0))
        self._extents[sheet.name] = rows, columns = max(height, cell[0] + 1), max(width, cell[1] + 1)
        self._cells += rows * columns - height * width
        self._characters += characters
        if self._cells > MAX_CELLS or columns > _MAX_COLUMNS:
            problem = f"stretches over more than {MAX_CELLS:,} cells, to row {rows:,} and column {columns:,}"
            raise InputError(f"{sheet} {problem}, far too much to be right.")
        if self._characters > _MAX_CHARACTERS:
            raise InputError(
                f"{self._file} holds over {_MAX_CHARACTERS:,} characters, far too much to be right."
            )


def column_letters(column: int) -> str:
    from openpyxl.utils import get_column_letter  # This library is slow to import.

    return str(get_column_letter(column + 1))


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return " ".join(tidied(value).split())
    if isinstance(value, float):
        return f"{value:.{_DIGITS}g}"
    return str(value).lower().removesuffix(" 00:00:00")
