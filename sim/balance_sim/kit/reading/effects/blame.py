"""Says which card's effect was running when a game's code raised an exception."""

import traceback

from balance_sim.core.errors import listed
from balance_sim.kit.reading.effects.interpreter import CELL, FIRST, HAS, Declared

_MOST_NAMED = 4


def blame(error: BaseException, file: str, declared: Declared) -> str:
    """Return a sentence to follow the error's text, or "" if no effect was running."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    running = [frame.f_locals for frame in frames if frame.f_code.co_filename == file]
    cards = [
        row.name
        for variables in running
        for rows in (declared.tables.values() if CELL in variables else ())
        for row in getattr(variables["pack"], rows.table)
        for cell in (getattr(row, column) for column in rows.columns)
        if getattr(cell, FIRST) == variables[CELL] and any(getattr(cell, HAS))
    ]
    if not (names := list(dict.fromkeys(reversed(cards)))):
        return ""
    if isinstance(error, RecursionError):
        return f"The effects of {listed(names, _MOST_NAMED)} keep setting off effects"
    by = f", set off by {listed(names[1:], _MOST_NAMED)}" if names[1:] else ""
    return f"This was in the effects of {names[0]}{by}"
