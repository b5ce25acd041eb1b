"""Small edits of JSON, which the steps share."""

from collections.abc import Callable, Mapping
from typing import Any

Json = dict[str, Any]


def without(part: Json, *keys: str) -> Json:
    return {key: value for key, value in part.items() if key not in keys}


def renamed(part: Json, names: Mapping[str, str]) -> Json:
    return {names.get(key, key): value for key, value in part.items()}


def map_objects(edit: Callable[[Json], Json], value: Any) -> Any:
    """Apply `edit` to every object within a value, the innermost first."""
    if isinstance(value, dict):
        return edit({key: map_objects(edit, item) for key, item in value.items()})
    return [map_objects(edit, item) for item in value] if isinstance(value, list) else value
