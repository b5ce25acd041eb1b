"""Parses names, numbers and yes-or-no answers, as people type them and as spreadsheets show them."""

import re
import unicodedata
from decimal import Decimal

from balance_sim.core.errors import shortened

_DIGITS = re.compile(r"[0-9]{1,30}")
_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][+-]?\d{1,2})?")
# "x" is in neither set, since it is a tick in some countries and a no in Korea.
_YES = {"1", "yes", "y", "true", "t", "on", "✓", "✔", "예", "네", "참"}
_NO = {"0", "no", "n", "false", "f", "off", "아니오", "아니요", "거짓"}
_MONTH = "(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DAY = r"([0-2]?\d|3[01])"
# A spreadsheet turns `1/2` into a date in the current year, so a year is four digits, or two from 26 to 39.
# Two digits with a leading zero count too, since nobody types those in a list. Other numbers do not, so that
# `1/2/3` and `5/10/15` stay lists.
_YEAR = r"((19|20)\d\d|0\d|2[6-9]|3\d)"
_DATE = re.compile(
    "|".join(
        [
            rf"{_DAY}[-/.]{_DAY}[-/.]{_YEAR}( .*)?",
            rf"(19|20)\d\d[-/.] ?{_DAY}[-/.] ?{_DAY}\.?( .*)?",
            r"0\d/\d\d(/\d\d)?|\d\d/0\d(/\d\d)?",
            rf"{_DAY}[-. ]+{_MONTH}([-. ]+\d+)?|{_MONTH}[-. ]+\d+",
            r"\d+[월月] ?\d+[일日]",
        ]
    ),
    re.IGNORECASE,
)


def _plain(text: str) -> str:
    """The text with ASCII in place of full-width forms and typographic minus signs.

    A leading apostrophe is dropped, since that is how one tells a spreadsheet to keep a cell as text.
    """
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip().lstrip("'")


def normalize(text: str) -> str:
    """A name as it is compared: `Min Players` and `min-players` are `min_players`."""
    return re.sub(r"[\s_-]+", "_", _plain(text).lower())


def parse_int(text: str) -> int:
    """Parse an integer. `3`, `3.0`, `3,00`, `3E+00` and `$3` are all 3."""
    if _DIGITS.fullmatch(text):  # Nearly every cell is plain digits, and the general case is slow.
        return int(text)
    # An accounting format writes zero dollars as `$ -`.
    plain = re.sub(r"^\$ ?-$", "0", _plain(text))
    plain = re.sub(r"^([+-]?)\$ ?| ?\$$", r"\1", plain)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]000", plain):
        raise _ambiguous(text, plain[:-4], plain[:-4] + "000")
    number = Decimal(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None
    if number is None or number != int(number):
        raise ValueError(f"'{shortened(text)}' is not a whole number")
    return int(number)


def parse_float(text: str) -> float:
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


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(text).strip("$ ")))


def is_date(text: str) -> bool:
    """Whether a cell is what a spreadsheet makes of a list such as `1/2` or `3-4`."""
    return bool(_DATE.fullmatch(text))
