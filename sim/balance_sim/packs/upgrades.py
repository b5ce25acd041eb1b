"""Reads the pack files and weights files that were written for earlier versions."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from balance_sim.core.errors import InputError, shortened, warn

PACK_FORMAT = 2

# This matches a string or a comment, which stays as it is, or else a bare value such as `Yes` or `$20`.
_BARE_VALUE = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*)|(?<=[=,\[]) *((?:true|false|yes|no)\b(?! *[=.])|\$[\d.]+)""",
    re.IGNORECASE,
)
# Word processors curl the quotation marks and lengthen the minus sign.
_TYPOGRAPHY = str.maketrans("“”‘’−–", "\"\"''--")  # noqa: RUF001


def check_format(version: Any, where: str) -> None:
    if str(version).strip().removesuffix(".0") not in map(str, range(1, PACK_FORMAT + 1)):
        found = shortened(repr(version))
        raise InputError(f"{where} is in pack format {found}; this version reads up to {PACK_FORMAT}.")


def columns_of_notes(source: str, rows: Sequence[Mapping[str, str]], pack_format: int) -> list[str]:
    """Format 1 had no column `ability`, so a pack may keep notes under that name. An ability has a colon."""
    cells = [row["ability"] for row in rows if "ability" in row]
    if pack_format > 1 or not cells or any(":" in cell for cell in cells):
        return []
    warn(
        f"{source}: the column 'ability' is read as notes, since the pack says format = 1. "
        f"To have it played, write format = {PACK_FORMAT} in its settings."
    )
    return ["ability"]


def strict_toml(text: str) -> str:
    """Versions 0.1 and 0.2 took `Yes`, `$20` and curly quotation marks, which TOML does not."""
    return _BARE_VALUE.sub(_quoted, text.translate(_TYPOGRAPHY)) + "\n"


def _quoted(match: re.Match[str]) -> str:
    if match[1]:
        return match[1]
    return match[2].lower() if match[2].lower() in ("true", "false") else f'"{match[2]}"'
