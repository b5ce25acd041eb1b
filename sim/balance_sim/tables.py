"""Reads a table as people really save it, for packs and play logs alike."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from balance_sim.errors import InputError, suggestion

_DELIMITERS = ",;\t|"
_MOST_BYTES = 50_000_000
_HEADER_WITHIN = 30  # rows
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u2060\x1a"))
_WHOLE_NUMBER = re.compile(r"([+-]?)\$? ?([+-]?\d+)(?:[.,]0{1,2})? ?\$?")
_HANGUL_OR_ASCII = re.compile(r"[\x00-\x7f가-힣ㄱ-ㅣ\u3000-\u303f\uff01-\uff5e·…‘’“”※]*")  # noqa: RUF001
_YES = {"1", "yes", "y", "true", "t", "x", "on", "예", "네"}
_NO = {"0", "no", "n", "false", "f", "off", "아니오", "아니요"}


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
    text = _decode(raw)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as CSV, in UTF-8.")
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    if b"\0" in raw[:2]:
        return raw.decode("utf-16-be" if raw[0] == 0 else "utf-16-le", errors="replace")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        pass
    # Western text now and then decodes as Korean too, but as stray hanja or syllables that nobody uses.
    korean = raw.decode("cp949", errors="replace")
    common = len(re.findall(rb"[\xb0-\xc8][\xa1-\xfe]", raw))
    if _HANGUL_OR_ASCII.fullmatch(korean) and common:
        return korean
    return raw.decode("cp1252", errors="replace")


def word(text: str) -> str:
    """A name as it is compared: `Min Players` and `min-players` are `min_players`."""
    return re.sub(r"[\s_-]+", "_", text.strip().lower())


def whole_number(text: str) -> int:
    """`3`, `3.0`, `3,00` and `$3` are all 3."""
    match = _WHOLE_NUMBER.fullmatch(text.strip().lstrip("'").replace("−", "-"))
    if not match:
        raise ValueError(f"'{text}' is not a whole number")
    return int(match[2]) * (-1 if match[1] == "-" else 1)


def decimal_number(text: str) -> float:
    """A number with a decimal point or a decimal comma."""
    plain = text.strip().lstrip("'").replace("−", "-").replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", plain):
        raise ValueError(f"'{text}' is not a number")
    return float(plain)


def yes_or_no(text: str) -> bool:
    answer = re.sub(r"[.,]0+$", "", text.strip().lower())
    if answer not in _YES | _NO:
        raise ValueError(f"'{text}' is neither yes nor no")
    return answer in _YES


def read_table(path: Path, *layouts: Collection[str]) -> Table:
    """The rows under the first line that names every column of one of the layouts."""
    text = read_text(path)
    known = {column for layout in layouts for column in layout}
    header_line, delimiter, columns = _find_header(path, text, known)
    if not any(set(layout) <= set(columns) for layout in layouts):
        raise _missing_columns(path, header_line, columns, layouts)
    for column in columns:
        if column and columns.count(column) > 1:
            raise InputError(f"{path}, line {header_line}: there are two columns named '{column}'.")
    rows = []
    for line, cells in _records(path, text, delimiter):
        if line <= header_line or not any(cells) or cells[0].startswith("#") or _names(cells) == columns:
            continue
        if any(cells[len(columns) :]):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells under {len(columns)} columns. "
                f"Put quotes round a cell that holds '{delimiter}'."
            )
        rows.append(TableRow(line, {name: cell for name, cell in zip(columns, cells, strict=False) if cell}))
    return Table(columns, rows)


def _names(cells: list[str]) -> list[str]:
    return [word(cell.lstrip("#")) for cell in cells]


def _records(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line and cells."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any("\n" in cell and cell.count(delimiter) > len(cells) for cell in cells):
                raise InputError(f"{path}, line {line}: a quotation mark is opened and never closed.")
            yield line, [" ".join(cell.split()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}.") from None


def _find_header(path: Path, text: str, known: set[str]) -> tuple[int, str, list[str]]:
    """The line and delimiter that give the most known column names."""
    best, header = 0, None
    for line, content in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], start=1):
        for delimiter in _DELIMITERS:
            columns = _names(next(_records(path, content, delimiter), (line, []))[1])
            if len(known.intersection(columns)) > best:
                best, header = len(known.intersection(columns)), (line, delimiter, columns)
    if header is None:
        problem = "has no header row" if text.strip() else "is empty"
        raise InputError(f"{path} {problem}. Its columns should include {', '.join(sorted(known))}.")
    return header


def _missing_columns(
    path: Path, line: int, columns: list[str], layouts: tuple[Collection[str], ...]
) -> InputError:
    nearest = min(layouts, key=lambda layout: len(set(layout) - set(columns)))
    missing = [column for column in nearest if column not in columns]
    strays = [column for column in columns if column and column not in nearest]
    misspelt = [name for name in strays if suggestion(name, missing).startswith("Did")]
    hint = f" Is '{misspelt[0]}' misspelt?" if misspelt else ""
    return InputError(f"{path}, line {line}: no column named {', '.join(missing)}.{hint}")
