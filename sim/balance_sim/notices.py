"""What a user supplied that is not used, or is read in a way that they should know of."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

_collecting: ContextVar[list[str] | None] = ContextVar("notices", default=None)


def tell(notice: str) -> None:
    """With nobody collecting it, a notice is logged, so that none is lost."""
    notices = _collecting.get()
    if notices is None:
        logging.getLogger("balance").warning("Note: %s", notice)
    elif notice not in notices:
        notices.append(notice)


@contextmanager
def collected() -> Iterator[list[str]]:
    """Gathers this thread's notices, each once, for whoever will show them."""
    notices: list[str] = []
    token = _collecting.set(notices)
    try:
        yield notices
    finally:
        _collecting.reset(token)


def listed(names: Sequence[object], most: int | None = None) -> str:
    """`1, 2 and 3`; past `most` of them, how many more there are."""
    shown = [str(name) for name in names[:most]]
    if len(shown) < len(names):
        shown.append(f"{len(names) - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
