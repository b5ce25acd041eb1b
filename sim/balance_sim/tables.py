"""Reads a table as people really save it, for packs and play logs alike."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from balance_sim.errors import InputError, shortened

_DELIMITERS = ",;\t|"
_MOST_BYTES = 50_000_000
_HEADER_WITHIN = 30  # rows that are not blank
_MISSPELT = 0.8  # how alike two names must be for one to pass as a slip of the other
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad\x1a"))
_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][+-]?\d{1,2})?")
_COMMENT = re.compile(r"#(?!\d|N/A$|[A-Z/0]+[!?]$)")  # but not `#1`, nor a spreadsheet's `#REF!`
_SUMS = {"total", "totals", "subtotal", "grand_total", "sum", "average", "합계", "총계", "평균"}
_SPELLINGS = {"stories": "storeys"}
# No "x": it is a tick in some countries and a no in Korea.
_YES = {"1", "yes", "y", "true", "t", "on", "✓", "✔", "예", "네", "참"}
_NO = {"0", "no", "n", "false", "f", "off", "아니오", "아니요", "거짓"}


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: dict[str, str]  # by column; empty cells are left out


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[TableRow]


def read_text(path: Path) -> str:
    """A text file in UTF-8, UTF-16, or the Windows code page of Korea or Western Europe."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path} is over {_MOST_BYTES // 1_000_000} MB, far too large to be right.")
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if raw.startswith(_WORKBOOK_MARKS):
        raise InputError(f"{path} is a workbook, not text. Save it as CSV.")
    text = _decode(path, raw)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as CSV, in UTF-8.")
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _decode(path: Path, raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    if b"\0" in raw[:2]:
        return raw.decode("utf-16-be" if raw[0] == 0 else "utf-16-le", errors="replace")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError as error:
        if raw.startswith(codecs.BOM_UTF8):
            line = raw.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{path}, line {line}: this is not UTF-8 like the rest. Type it again."
            ) from None
    # Western text now and then decodes as Korean too, but as stray hanja or syllables that nobody uses.
    korean = raw.decode("cp949", errors="replace")
    common = any(len(syllable.encode("euc_kr")) == 2 for syllable in re.findall("[가-힣]", korean))
    return korean if common and "\ufffd" not in korean else raw.decode("cp1252", errors="replace")


def _plain(text: str) -> str:
    """Without full-width forms, typographic minus signs or the apostrophe that marks a cell as text."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip().lstrip("'")


def word(text: str) -> str:
    """A name as it is compared: `Min Players` and `min-players` are `min_players`."""
    return re.sub(r"[\s_-]+", "_", _plain(text).lower())


def whole_number(text: str) -> int:
    """`3`, `3.0`, `3,00`, `3E+00` and `$3` are all 3."""
    # An accounting format writes no dollars as `$ -`.
    plain = re.sub(r"^\$ ?-$", "0", _plain(text))
    plain = re.sub(r"^([+-]?)\$ ?| ?\$$", r"\1", plain)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]000", plain):
        raise _ambiguous(text, plain[:-4], plain[:-4] + "000")
    number = Decimal(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None
    if number is None or number != int(number):
        raise ValueError(f"'{shortened(text)}' is not a whole number")
    return int(number)


def decimal_number(text: str) -> float:
    """A number with a decimal point or a decimal comma."""
    plain = _plain(text)
    if not _NUMBER.fullmatch(plain):
        raise ValueError(f"'{shortened(text)}' is not a number")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        raise _ambiguous(text, plain.replace(",", "."), plain.replace(",", ""))
    return float(plain.replace(",", "."))


def _ambiguous(text: str, one: str, other: str) -> ValueError:
    return ValueError(f"'{text}' could be {one} or {other}. Write the one that you mean")


def yes_or_no(text: str) -> bool:
    answer = re.sub(r"[.,]0+$", "", _plain(text).lower())
    if answer not in _YES | _NO:
        raise ValueError(f"'{shortened(text)}' is neither yes nor no")
    return answer in _YES


def read_table(path: Path, *layouts: Collection[str], optional: Collection[str] = ()) -> Table:
    """The rows under the line that names every column of one of the layouts.

    Columns neither in a layout nor `optional` are the writer's own notes, and are passed on unchecked.
    """
    text = read_text(path)
    header_line, delimiter, header = _find_header(path, text, layouts)
    known = {*optional, *(column for layout in layouts for column in layout)}
    columns = _names(header, known)
    _check_columns(f"{path}, line {header_line}", columns, layouts, optional)
    rows = []
    for line, cells in _records(path, text, delimiter):
        repeats_header = not known.isdisjoint(map(str.lower, cells)) and _names(cells, known) == columns
        if line <= header_line or cells == header or repeats_header or _is_aside(cells):
            continue
        if any(cells[len(columns) :]):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells under {len(columns)} columns. "
                f"Name every column, and put quotes round a cell that holds {delimiter!r}."
            )
        named = {name: cell for name, cell in zip(columns, cells, strict=False) if name and cell}
        if named:
            rows.append(TableRow(line, named))
    return Table(columns, rows)


def _is_aside(cells: list[str]) -> bool:
    """A comment, or the row of sums under a spreadsheet's columns."""
    label, *figures = filter(None, cells)
    sums = word(label.rstrip(":")) in _SUMS and not any(char.isalpha() for cell in figures for char in cell)
    return sums or bool(_COMMENT.match(cells[0]))


def _names(header: list[str], known: Collection[str]) -> list[str]:
    """`MinPlayers` is `min_players`, and `Cost ($)` is `cost` unless another column is."""
    names = [word(cell.lstrip("#")) for cell in header]
    absent = {name.replace("_", ""): name for name in known if name not in names}
    absent |= {other: name for other, name in _SPELLINGS.items() if name in absent}
    return [absent.get(re.sub(r"[(\[].*[)\]]$|[_.:?*]", "", name), name) for name in names]


def _records(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The first line and the cells of each record that is not blank."""
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if reader.line_num > line:
                # A stray quotation mark swallows the rows below it, and only strict reading notices.
                record = [re.sub(r'" +', '"', each) for each in lines[line - 1 : reader.line_num]]
                next(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
            cells = [" ".join(cell.split()) for cell in raw]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        problem = (
            "a quotation mark is opened and never closed" if '"' in lines[line - 1] else "it is too long"
        )
        raise InputError(f"{path}, line {line}: {problem}.") from None


def _find_header(path: Path, text: str, layouts: tuple[Collection[str], ...]) -> tuple[int, str, list[str]]:
    """The line, delimiter and cells that give the most of the layouts' column names."""
    known = {column for layout in layouts for column in layout}
    best, header, fault = 0, None, None
    for delimiter in _DELIMITERS:
        try:
            for line, cells in islice(_records(path, text, delimiter), _HEADER_WITHIN):
                found = len(known.intersection(_names(cells, known)))
                if found > best:
                    best, header = found, (line, delimiter, cells)
        except InputError as error:  # which may only mean that this is the wrong delimiter
            fault = fault or error
    if header is None:
        problem = "has no header row" if text.strip() else "is empty"
        wanted = "; or ".join(", ".join(layout) for layout in layouts)
        raise fault or InputError(f"{path} {problem}. Its columns should include {wanted}.")
    return header


def _check_columns(
    where: str, columns: list[str], layouts: tuple[Collection[str], ...], optional: Collection[str]
) -> None:
    known = {*optional, *(column for layout in layouts for column in layout)}
    strays = [column for column in columns if column and column not in known]
    nearest = min(layouts, key=lambda layout: len(set(layout) - set(columns)))
    missing = [column for column in nearest if column not in columns]
    if missing:
        misspelt = [name for name in strays if get_close_matches(name, missing, cutoff=0.6)]
        hint = f" Is '{shortened(misspelt[0])}' misspelt?" if misspelt else ""
        raise InputError(f"{where}: no column named {', '.join(missing)}.{hint}")
    for column in columns:
        if column in known and columns.count(column) > 1:
            raise InputError(f"{where}: there are two columns named '{column}'.")
    # A misspelt optional column would pass for a note, and its values would be dropped unseen.
    absent = [column for column in optional if column not in columns]
    for stray in strays:
        close = get_close_matches(stray, absent, n=1, cutoff=_MISSPELT)
        for meant in close or [column for column in absent if column.endswith(f"_{stray}")]:
            raise InputError(f"{where}: unknown column '{stray}'. Did you mean '{meant}'?")
