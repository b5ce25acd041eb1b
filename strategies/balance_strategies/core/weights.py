"""Named weights, each with a unit and a meaning."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from balance_sim.core.moves import MAX_MOVES
from balance_sim.packs.model import Model


@dataclass(frozen=True)
class Meaning:
    """What a weight means, and the range from `low` to `high` in which it makes sense."""

    unit: str
    text: str
    low: float
    high: float
    tuned: bool  # Tuning leaves alone a weight that sets a player's character and not its skill.
    solo: bool  # The weight matters only in a solo game.


def weight(unit: str, text: str, low: float, high: float, *, tuned: bool = True, solo: bool = False) -> Any:
    """A field of a game's weights."""
    field = Field(ge=low, le=high, allow_inf_nan=False)
    field.metadata.append(Meaning(unit, text, low, high, tuned, solo))
    return field


def meanings(weights: type[Model]) -> dict[str, Meaning]:
    return {
        name: next(item for item in field.metadata if isinstance(item, Meaning))
        for name, field in weights.model_fields.items()
    }


class SharedWeights(Model):
    """The weights that every game has.

    Worth is the unit in which `balanced` scores a move: points, or else wins.
    """

    slip: float = weight("worth", "The most by which the player misjudges a move", 0, 100, tuned=False)
    rollouts: float = weight("rollouts", "What search may spend on one decision", 2, 100_000, tuned=False)
    candidates: float = weight(
        "moves", "How many of the best-looking moves search tries", 2, MAX_MOVES, tuned=False
    )
    reach: float = weight(
        "worth",
        "How much worse than the best a move may look, and still be tried by search",
        0,
        1000,
        tuned=False,
    )
    trust: float = weight(
        "wins a unit of worth",
        "The head start that search gives a move in the rollouts for looking better",
        0,
        1000,
        tuned=False,
    )
    loyalty: float = weight(
        "wins", "The extra head start that search gives the move that looks best", 0, 1000, tuned=False
    )
