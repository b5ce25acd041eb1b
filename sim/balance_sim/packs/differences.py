"""What differs between two packs."""

from collections.abc import Callable, Sequence
from typing import Any

from balance_sim.packs.model import Pack, Piece

_LONGEST_VALUE = 120  # a fitted covariance means nothing to a reader


def _copies(rows: Sequence[Piece], piece: str) -> list[dict[str, Any]]:
    found = ({**row.values(), "copies": 1} for row in rows if row.id == piece for _ in range(row.copies))
    return sorted(found, key=repr)


def changed_pieces(before: Pack, after: Pack) -> list[tuple[str, str]]:
    """The table and id of each piece that was added, removed or changed."""
    return [
        (table, piece)
        for table, rows in after.tables.items()
        if rows != before.tables[table]  # which is quick to tell, and seldom so
        for piece in dict.fromkeys(row.id for row in (*before.tables[table], *rows))
        if _copies(before.tables[table], piece) != _copies(rows, piece)
    ]


def describe_changes(before: Pack, after: Pack) -> list[str]:
    settings = [
        f"{key} = {entry.value}"
        for key, entry in after.entries.items()
        if entry.value != before.entries[key].value and len(str(entry.value)) < _LONGEST_VALUE
    ]
    return settings + [
        _piece_change(before, after, table, piece) for table, piece in changed_pieces(before, after)
    ]


def reworded_pieces(before: Pack, after: Pack, explain: Callable[[Any], str]) -> dict[str, str]:
    """By label, what each piece does that is new, or in which words have changed and not only numbers."""
    found: dict[str, list[str]] = {}
    for table, piece in changed_pieces(before, after):
        old = [_words(row) for row in before.tables[table] if row.id == piece]
        for row in after.deck(table):
            if row.id == piece and _words(row) not in old:
                found.setdefault(row.label, []).append(explain(row) or "does nothing")
    return {label: ". Or: ".join(dict.fromkeys(texts)) for label, texts in found.items()}


def _words(row: Piece) -> dict[str, str]:
    return {column: value for column, value in row.values().items() if isinstance(value, str)}


def _piece_change(before: Pack, after: Pack, table: str, piece: str) -> str:
    old, new = _copies(before.tables[table], piece), _copies(after.tables[table], piece)
    label = next(row.label for row in (*after.tables[table], *before.tables[table]) if row.id == piece)
    if not old or not new:
        return f"{label} is {'added' if new else 'removed'}"
    parts = [f"copies {len(old)} → {len(new)}"] if len(old) != len(new) else []
    for column in old[0]:
        was, now = (
            ", ".join(dict.fromkeys(str(each[column]) for each in rows)) or "none" for rows in (old, new)
        )
        if was != now and (len(old) == len(new) or column != "min_players"):
            parts.append(f"{column} {was} → {now}")
    return f"{label}: {', '.join(parts) or 'its copies differ'}"
