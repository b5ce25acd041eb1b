"""Reads the text of a file, in whatever encoding it was saved, and parses TOML."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from balance_sim.core.errors import InputError, require, shortened, warn
from balance_sim.packs.tables.files import MAX_BYTES, OLD_OFFICE_MARK, ZIP_MARK, SavedFile
from balance_sim.packs.upgrades import strict_toml

_CONTROLS = (*range(1, 9), *range(14, 28), 0x7F, 0x9B)  # A terminal would obey these in a card's name.
_INVISIBLE = dict.fromkeys([*map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad"), *_CONTROLS])
_ENCODINGS = (  # Spreadsheets and editors save in these encodings.
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp949", "cp932", "gb18030", "mac-roman"),
)


def read_text(file: Path | SavedFile) -> str:
    import chardet  # This library is slow to import.

    raw = (SavedFile(file) if isinstance(file, Path) else file).content()
    require(not raw.startswith((ZIP_MARK, OLD_OFFICE_MARK)), f"{file} is a workbook or a zip, and not text.")
    found = chardet.detect(raw, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None)
    encoding = found["encoding"] or ""
    text = raw.decode(encoding, errors="replace") if encoding else ""
    require(bool(encoding) and "\0" not in text, f"{file} is not a text file. Save it as plain UTF-8 text.")
    if not (text.isascii() or encoding.lower().startswith("utf")):
        warn(f"{file} is read as {encoding} text. If a name looks wrong, save it as UTF-8.")
    return tidied(text).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def tidied(text: str) -> str:
    """The text without differences that nobody can see."""
    return unicodedata.normalize("NFC", text).translate(_INVISIBLE).replace("\xa0", " ")


def read_toml(path: Path | SavedFile) -> dict[str, Any]:
    text = read_text(path)
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(strict_toml(text))
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(path, text, str(error)) from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} holds a number or a list far too large to be right.") from None


def _not_toml(path: Path | SavedFile, text: str, error: str) -> InputError:
    found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", error)
    if not found:
        return InputError(f"{path} is not valid TOML: {shortened(error)}.")
    line = shortened((text + "\n").split("\n")[int(found[2]) - 1].strip())
    problem = "the key is given twice" if "overwrite" in found[1] else shortened(found[1].lower())
    return InputError(
        f"{path}, line {found[2]}: not valid TOML ({problem}): {line}\n"
        'A line reads like: key = 3, key = "word" or key = [1, 2].'
    )


def toml_value(text: str) -> Any:
    """A value as TOML would write it, or else the text itself."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()
