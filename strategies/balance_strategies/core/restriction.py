"""What a restricted seat may not do or must do, as a run records it."""

from typing import Any

from pydantic import Field

from balance_sim.core.errors import require, unknown
from balance_sim.core.records import new_record
from balance_sim.core.restrictions import BARRED, MAX_PIECES, MAX_REQUIREMENTS, RestrictionRecord
from balance_sim.packs.model import Model, Pack
from balance_sim.ruleset import Ruleset

MOVE = "move:"  # This goes before the name of a kind of move, which tells it from a piece's id.


class Restriction(Model):
    """Each name is a piece's id, or `MOVE` and a kind of move.

    Example:
        Restriction(barred=("mascot", "move:secure"), required=(("monorail", "log_flume"),))
    """

    barred: tuple[str, ...] = ()
    # The seat takes one from each of these sets at its first chance, or with `always`, at every chance.
    required: tuple[tuple[str, ...], ...] = Field(default=(), max_length=MAX_REQUIREMENTS)
    always: bool = False
    own_rule: bool = False  # The game's verb `narrow` applies too.
    # In each game, a piece is barred with this chance, and required with the same. So is a kind of move,
    # among the moves that take no piece.
    by_lot: float = Field(default=0.0, ge=0, le=1 / 2)
    # The seat is free after this many decisions, since a game may have no other way to end.
    most_decisions: int = Field(default=10_000, ge=0, lt=1 << 31)

    def record(self, rules: Ruleset, pack: Pack) -> Any:
        """The restriction as the compiled loop reads it."""
        record: Any = new_record(RestrictionRecord)
        pieces, kinds = rules.pieces_in(pack), rules.move_kinds
        require(
            len(pieces) <= MAX_PIECES,
            f"Restricted play takes {MAX_PIECES:,} different pieces at most, not {len(pieces):,}.",
        )
        places = {row.id: ("pieces", number) for number, (_, row) in enumerate(pieces)}
        places |= {name: places[twin] for name, twin in rules.tried_as(pack).items()}
        if kinds:
            record["kind_shift"], record["kind_mask"] = kinds.shift, kinds.mask
            places |= {MOVE + name: ("kinds", kind) for kind, name in kinds.names.items()}
        for number, names in enumerate((self.barred, *self.required)):
            for name in names:
                if name not in places:
                    raise unknown("piece or move", name, places)
                field, index = places[name]
                record[field][index] |= BARRED << number
        for field in ("always", "own_rule", "by_lot", "most_decisions"):
            record[field] = getattr(self, field)
        return record
