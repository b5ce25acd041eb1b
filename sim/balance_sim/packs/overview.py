"""What differs between two packs, with an edit that many pieces share told once."""

from collections.abc import Sequence
from dataclasses import replace

from balance_sim.packs.differences import describe_changes
from balance_sim.packs.model import Pack, Piece

_FEWEST_GROUPED = 4  # ids


def brief_changes(before: Pack, after: Pack) -> list[str]:
    lines, untold = [], dict(before.tables)
    for table, rows in after.tables.items():
        old = before.tables[table]
        if [row.id for row in old] != [row.id for row in rows]:
            continue
        told: set[str] = set()
        for edit, ids in _shared_edits(old, rows):
            if len(ids) >= _FEWEST_GROUPED and told.isdisjoint(ids):
                lines.append(f"{_which(table, rows, ids)}: {edit}")
                told |= ids
        untold[table] = tuple(new if new.id in told else was for was, new in zip(old, rows, strict=True))
    return describe_changes(replace(before, tables=untold), after) + lines


def _shared_edits(old: Sequence[Piece], new: Sequence[Piece]) -> list[tuple[str, set[str]]]:
    """Each edit with the ids whose every row had just that edit, the commonest first."""
    groups: dict[str, set[str]] = {}
    for piece in dict.fromkeys(row.id for row in new):
        pairs = [(was, now) for was, now in zip(old, new, strict=True) if now.id == piece]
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
