"""The names of the sides of a user's game."""

from enum import IntEnum

from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.returns import returned_by
from balance_sim.kit.wording import spaced
from balance_sim.packs.model import Pack


def side_names(game: Definition, pack: Pack) -> dict[int, str]:
    """Return the names by number. Only sides that are an enum's members or cards have any."""
    if not game.functions.winning.has_sides:
        return {}
    shape = returned_by(game, "side")
    if shape.kind is IntEnum:
        return {int(member): spaced(member.name).capitalize() for member in shape.cls}
    return dict(enumerate(row.label for row in pack.tables[shape.table])) if shape.table else {}
