"""Reads TOML as people type it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from balance_sim.errors import InputError, shortened
from balance_sim.tables.files import SavedFile
from balance_sim.tables.text import read_text

# A string or a comment, to be left alone; or a value that TOML wants quoted, such as `Yes` or `$20`.
_LOOSE_VALUE = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*)|(?<=[=,\[]) *((?:true|false|yes|no)\b(?! *[=.])|\$[\d.]+)""",
    re.IGNORECASE,
)
# Word processors curl the quotation marks and lengthen the minus sign.
_TYPOGRAPHY = str.maketrans("“”‘’−–", "\"\"''--")  # noqa: RUF001


def read_toml(path: Path | SavedFile) -> dict[str, Any]:
    """A TOML file. One that is not valid as it stands is tried again with the usual slips mended."""
    text = read_text(path)
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(_LOOSE_VALUE.sub(_mended, text.translate(_TYPOGRAPHY)) + "\n")
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(path, text, str(error)) from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} holds a number or a list far too large to be right.") from None


def _mended(match: re.Match[str]) -> str:
    if match[1]:
        return match[1]
    return match[2].lower() if match[2].lower() in ("true", "false") else f'"{match[2]}"'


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
