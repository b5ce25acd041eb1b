"""Lists and describes what differs between two packs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from balance_sim.packs.model import Pack, Piece

_MAX_VALUE_LENGTH = 120  # A longer value, such as a fitted covariance, means nothing to a reader.

_MIN_GROUPED = 4  # An edit is described once if this many ids share it.


def _copies(rows: Sequence[Piece], piece: str) -> list[dict[str, Any]]:
    found = ({**row.values(), "copies": 1} for row in rows if row.id == piece for _ in range(row.copies))
    return sorted(found, key=repr)


def changed_pieces(before: Pack, after: Pack) -> list[tuple[str, str]]:
    """The table and id of each piece that was added, removed or changed."""
    changed = []
    for table, rows in after.tables.items():
        if rows != before.tables[table]:  # This test is quick, and skips most tables.
            old, new = _by_id(before.tables[table]), _by_id(rows)
            pieces = (piece for piece in {**old, **new} if old[piece] != new[piece])
            changed += [
                (table, piece) for piece in pieces if _copies(old[piece], piece) != _copies(new[piece], piece)
            ]
    return changed


def _by_id(rows: Sequence[Piece]) -> dict[str, list[Piece]]:
    found = defaultdict[str, list[Piece]](list)
    for row in rows:
        found[row.id].append(row)
    return found


def describe_changes(before: Pack, after: Pack) -> list[str]:
    settings = [
        f"{key} = {entry.value}"
        for key, entry in after.entries.items()
        if entry.value != before.entries[key].value and len(str(entry.value)) < _MAX_VALUE_LENGTH
    ]
    changed = changed_pieces(before, after)
    old, new = ({table: _by_id(pack.tables[table]) for table in dict(changed)} for pack in (before, after))
    return settings + [_piece_change(old[table][piece], new[table][piece], piece) for table, piece in changed]


def reworded_pieces(before: Pack, after: Pack, explain: Callable[[Any], str]) -> dict[str, str]:
    """The new text, by label, of each piece that was added or whose words changed.

    A change of numbers alone does not count.
    """
    found: dict[str, list[str]] = {}
    for table, piece in changed_pieces(before, after):
        old = [_words(row) for row in before.tables[table] if row.id == piece]
        for row in after.deck(table):
            if row.id == piece and _words(row) not in old:
                found.setdefault(row.label, []).append(explain(row) or "does nothing")
    return {label: ". Or: ".join(dict.fromkeys(texts)) for label, texts in found.items()}


def _words(row: Piece) -> dict[str, str]:
    return {column: value for column, value in row.values().items() if isinstance(value, str)}


def _piece_change(before: Sequence[Piece], after: Sequence[Piece], piece: str) -> str:
    old, new = _copies(before, piece), _copies(after, piece)
    label = (after or before)[0].label
    if not old or not new:
        return f"{label} is {'added' if new else 'removed'}"
    parts = [f"copies {len(old)} → {len(new)}"] if len(old) != len(new) else []
    for column in old[0]:
        was, now = (
            ", ".join(dict.fromkeys(str(row[column]) for row in rows)) or "none" for rows in (old, new)
        )
        if was != now and (len(old) == len(new) or column != "min_players"):
            parts.append(f"{column} {was} → {now}")
    return f"{label}: {', '.join(parts) or 'its copies differ'}"


def brief_changes(before: Pack, after: Pack) -> list[str]:
    """Describe what differs between two packs, with one line for an edit that many pieces share."""
    lines, untold = [], dict(before.tables)
    for table, rows in after.tables.items():
        old = before.tables[table]
        if [row.id for row in old] != [row.id for row in rows]:
            continue
        told: set[str] = set()
        for edit, ids in _shared_edits(old, rows):
            if len(ids) >= _MIN_GROUPED and told.isdisjoint(ids):
                lines.append(f"{_which(table, rows, ids)}: {edit}")
                told |= ids
        untold[table] = tuple(new if new.id in told else was for was, new in zip(old, rows, strict=True))
    return describe_changes(replace(before, tables=untold), after) + lines


def _shared_edits(old: Sequence[Piece], new: Sequence[Piece]) -> list[tuple[str, set[str]]]:
    """Each edit with the ids whose every row had just that edit, the commonest first."""
    groups: dict[str, set[str]] = {}
    before = _by_id(old)
    for piece, rows in _by_id(new).items():
        if rows == before[piece]:
            continue
        pairs = list(zip(before[piece], rows, strict=True))
        for as_step in (True, False):
            edit, *others = {_edit(was, now, as_step=as_step) for was, now in pairs}
            # Copies are counted for an id, so the figure of one of its rows would mislead.
            if edit and not others and (len(pairs) == 1 or pairs[0][0].copies == pairs[0][1].copies):
                groups.setdefault(edit, set()).add(piece)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def _edit(was: Piece, now: Piece, *, as_step: bool) -> str:
    old = was.values()
    return ", ".join(
        f"{column} {value - old[column]:+}" if as_step and type(value) is int else f"{column} → {value}"
        for column, value in now.values().items()
        if value != old[column]
    )


def _which(table: str, rows: Sequence[Piece], ids: set[str]) -> str:
    name, column = table.replace("_", " "), rows[0].kind_column
    if all(row.id in ids for row in rows):
        return f"All {name}"
    kinds = {getattr(row, column, None) for row in rows if row.id in ids}
    if len(kinds) == 1 and all(row.id in ids for row in rows if getattr(row, column, None) in kinds):
        return f"All {name} of {column} {kinds.pop()}"
    return ", ".join({row.id: row.label for row in rows if row.id in ids}.values())
