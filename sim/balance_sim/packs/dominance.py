"""What the rows of one table show without any play: which are alike, and which is strictly better."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

from balance_sim.packs.model import Piece

_AVAILABILITY = ("id", "copies", "min_players")  # These columns do not change what a piece does.


def _worth(row: Piece) -> dict[str, Any]:
    return {column: value for column, value in row.values().items() if column not in _AVAILABILITY}


def _directions(model: type[Piece]) -> dict[str, int]:
    less = (*filter(None, [model.price_column]), *model.less_is_better)
    return dict.fromkeys(less, -1) | dict.fromkeys(model.more_is_better, 1)


def strictly_better(rows: Sequence[Piece]) -> list[tuple[str, str]]:
    """The ids of each pair whose first is better in some column, and no different or better in the rest."""
    worth, found = {row.id: _worth(row) for row in rows}, []
    directions = _directions(type(rows[0])) if rows else {}
    for (one, own), (other, theirs) in permutations(worth.items(), 2):
        differing = [column for column in own if own[column] != theirs[column]]
        if differing and all(
            column in directions and directions[column] * (own[column] - theirs[column]) > 0
            for column in differing
        ):
            found.append((one, other))
    return found


def twins(rows: Sequence[Piece]) -> dict[str, str]:
    """Map each id to the first id whose piece does exactly the same.

    A table that declares no `more_is_better` may be a user's, whose rules can tell any two rows apart.
    """
    first: dict[str, str] = {}
    return {
        row.id: first.setdefault(repr(_worth(row)), row.id) if row.more_is_better else row.id for row in rows
    }
