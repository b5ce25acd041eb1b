"""Gives what one seat sees of a user's game as plain data, for `State.view`."""

from itertools import takewhile
from typing import Any

from balance_sim.core.stepping import Stepper
from balance_sim.kit.memory.viewing import SeatView
from balance_sim.kit.public.fields import NONE, Players
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import PILES
from balance_sim.kit.wording import value_json
from balance_sim.ruleset import Setup


def observation(game: Definition, setup: Setup, stepper: Stepper, seat: int) -> dict[str, Any]:
    """Return the position's fields by name, with cards by id, and what the seat remembers of hidden piles.

    A hidden pile is only counted, and a secret that the seat does not know is "?".
    """
    game = game.fitting(setup.pack)
    view = SeatView(game, stepper, seat)
    owners: dict[int, dict[str, Any]] = {owner: {} for owner in range(NONE, setup.players)}
    for leaf in game.leaves:
        if leaf.seat < setup.players and leaf.shape.kind is not Players:
            value = view.value(leaf)
            if value is None:
                value = "?"
            elif leaf.shape.kind not in PILES or leaf.offset not in view.slots:
                value = value_json(leaf.shape, value, setup.pack)
            _put(owners[leaf.seat], leaf, value)
    table = owners.pop(NONE)
    found: dict[str, Any] = {"table": table, "seats": [_without_prefix(fields) for fields in owners.values()]}
    on_table, *by_seat = (view.memories(owner, setup.pack) for owner in range(NONE, setup.players))
    if on_table or any(by_seat):
        found["remembered"] = {"table": on_table, "seats": by_seat}
    return found | ({"in_no_pile": held} if (held := view.held(setup.pack)) else {})


def _put(fields: dict[str, Any], leaf: Leaf, value: Any) -> None:
    """An array's cells come in order. Each axis becomes a list, or a dict if its entries have ids."""
    indexes = [key for key, _ in takewhile(lambda part: part[1], reversed(leaf.keys))][::-1]
    cells: Any = fields
    key: Any = leaf.name.rsplit("[", len(indexes))[0]
    for index in indexes:
        if isinstance(cells, list) and key == len(cells):
            cells.append(None)
        if (cells[key] if isinstance(cells, list) else cells.get(key)) is None:
            cells[key] = [] if isinstance(index, int) else {}
        cells, key = cells[key], index
    if isinstance(cells, list):
        cells.append(value)
    else:
        cells[key] = value


def _without_prefix(fields: dict[str, Any]) -> dict[str, Any]:
    """A seat's `players.hand` is just `hand`, unless two of its fields would then have one name."""
    short = {name.removeprefix("players."): value for name, value in fields.items()}
    return short if len(short) == len(fields) else fields
