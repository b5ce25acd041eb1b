"""What cells of clauses have in common, whether they hold a shipped game's abilities or a user's effects.

Both are kept in a tidy form, such as `draw 2; on build: money 1 + points 2`. Each number in it is known by
the word that starts its phrase, so that a study can change it.
"""

import re
from collections import Counter

from balance_sim.core.errors import shortened
from balance_sim.packs.tables.values import normalize, parse_int

CELLS_REMEMBERED = 4096  # Parsed cells are cached, since a pack is read again for each scenario.
_QUOTED = 20  # A message quotes this many characters of the text at fault.
_PART = re.compile(r"\[[^\]]*\]|[;:+]|[^\s;:+]+")
_BETWEEN_PHRASES = (";", ":", "+", "on", "if", "unless", "set")


def is_empty(cell: str) -> bool:
    return normalize(cell) in ("", "none")


def mistake_in_cell(position: int, text: str, problem: str) -> ValueError:
    """`text` is what stands at that position, and is empty at the cell's end."""
    found = f"'{shortened(text, _QUOTED)}'" if text else "the end"
    return ValueError(f"at character {position + 1} ({found}), {problem}")


def number_in_cell(position: int, text: str, what: str, least: int, most: int) -> int:
    try:
        number = parse_int(text.replace(" ", ""))
    except ValueError as error:
        raise mistake_in_cell(position, text, str(error)) from None
    if not least <= number <= most:
        raise mistake_in_cell(position, text, f"expected {what} from {least} to {most}")
    return number


def numbers_in(cell: str) -> dict[str, re.Match[str]]:
    """Find each whole number of a tidy cell, by its name. The second of one word is `draw_2`, and so on."""
    found, counts, word = {}, Counter[str](), ""
    for part in _PART.finditer(cell):
        if part[0] in _BETWEEN_PHRASES:
            word = ""
        elif not word:
            word = part[0]
        elif re.fullmatch(r"-?\d+", part[0]):
            counts[word] += 1
            found[word if counts[word] == 1 else f"{word}_{counts[word]}"] = part
    return found


def with_number(cell: str, name: str, number: int) -> str:
    start, end = numbers_in(cell)[name].span()
    return f"{cell[:start]}{number}{cell[end:]}"
