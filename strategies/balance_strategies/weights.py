"""Named weights, each with a unit and a meaning."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field


@dataclass(frozen=True)
class Meaning:
    unit: str
    text: str
    low: float  # with `high`, the range in which the weight makes sense
    high: float


def weight(unit: str, text: str, low: float, high: float) -> Any:
    """A field of a game's weights."""
    field = Field(ge=low, le=high, allow_inf_nan=False)
    field.metadata.append(Meaning(unit, text, low, high))
    return field


def meanings(weights: Any) -> dict[str, Meaning]:
    return {
        name: next(each for each in field.metadata if isinstance(each, Meaning))
        for name, field in weights.model_fields.items()
    }
