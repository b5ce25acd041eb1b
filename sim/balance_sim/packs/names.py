"""Which part of a pack a file or a sheet is named for."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from balance_sim.tables.values import word

TEXT_ENDINGS = (".csv", ".tsv", ".toml", ".txt")  # Notepad and Excel's "Unicode text" save as .txt
READ_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".ods")
WORKBOOK_ENDINGS = (*READ_WORKBOOK_ENDINGS, ".xls", ".xlsb", ".numbers", ".cell")
_ENDINGS = re.compile(f"({'|'.join(map(re.escape, TEXT_ENDINGS + WORKBOOK_ENDINGS))})+$", re.IGNORECASE)
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d+\)$")
_FIRST_SHEET = re.compile(
    r"(sheet|tabellenblatt|blatt|feuille|hoja|foglio|página|blad|лист|시트|シート"
    r"|table|tabelle|tableau|tabla|tabella|tabela|tabel|таблица|표|表|表格)_?1"
)
_NEAR = 0.8


def _stem(name: str) -> str:
    return _ENDINGS.sub("", _DOWNLOADED_AGAIN.sub("", _ENDINGS.sub("", name.strip())))


def part_named(name: str, parts: Collection[str]) -> str | None:
    """`attractions.csv.txt` is the table, and so is Google Sheets' `My Pack - attractions (1).csv`."""
    document, _, sheet = _stem(name).rpartition(" - ")
    found = word(_stem(document if document and _FIRST_SHEET.fullmatch(word(sheet)) else sheet))
    # Numbers saves each table as `SHEET-TABLE.csv`, and its user has seldom named both.
    first, _, last = map(word, _stem(name).rpartition("-"))
    in_numbers = (
        first if _FIRST_SHEET.fullmatch(last) or first == last else _FIRST_SHEET.fullmatch(first) and last
    )
    return next((part for part in parts if part in (found, in_numbers)), None)


def part_near(name: str, parts: Collection[str]) -> str | None:
    """The part that a name such as `attraction` or `attractions old` looks meant for."""
    stem = word(re.sub(r"[.()]", " ", _stem(name)))
    within = [part for part in parts if f"_{part}_" in f"_{stem}_"]
    near = get_close_matches(word(_stem(name).rpartition(" - ")[2]), parts, n=1, cutoff=_NEAR)
    return next(iter(near + within), None)
