"""Named weights, each with a unit and a meaning."""

from typing import Any

from pydantic import Field


def weight(unit: str, about: str, low: float, high: float) -> Any:
    """A field of a game's weights. `low` and `high` are the range in which it makes sense."""
    return Field(description=about, json_schema_extra={"unit": unit}, ge=low, le=high, allow_inf_nan=False)
