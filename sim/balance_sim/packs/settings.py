"""The settings of a pack, checked against the game's model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from balance_sim.errors import InputError, shortened, suggestion
from balance_sim.packs.model import (
    SETTINGS_FILE,
    Model,
    Pack,
    PackSchema,
    Setting,
    explain,
    mistake,
)
from balance_sim.packs.settings_files import read_settings


def shipped_settings(schema: PackSchema) -> Mapping[str, Setting]:
    shipped = schema.shipped
    return shipped.entries if isinstance(shipped, Pack) else read_settings(shipped / SETTINGS_FILE)


def typed_settings(model: type[Model], entries: Mapping[str, Setting], where: str) -> Any:
    nested: dict[str, Any] = {}
    for key, entry in entries.items():
        *groups, name = key.split(".")
        group = nested
        for part in groups:
            group = group.setdefault(part, {})
        group[name] = entry.value
    try:
        return model.model_validate(nested)
    except ValidationError as error:
        field, problem = explain(error)
        named = not field or where.startswith("--")  # an option shows its own key
        raise mistake(where if named else f"{where}, {field}", problem) from None


def changed_settings(
    model: type[Model], entries: Mapping[str, Setting], changes: Mapping[str, Setting], where: str
) -> dict[str, Setting]:
    """Lay changes over settings. A changed value is the user's, and no longer has the shipped range."""
    for key in changes:
        if key not in entries:
            raise InputError(f"{where}: unknown setting '{shortened(key)}'. {_hint(key, entries, where)}")
    before = typed_settings(model, entries, where).model_dump(mode="json")
    after = typed_settings(model, {**entries, **changes}, where).model_dump(mode="json")
    merged = dict(entries)
    for key, change in changes.items():
        value, old = _at(after, key), entries[key]
        stated = change.model_fields_set & {"source", "low", "high"}
        if value != _at(before, key) or any(getattr(change, name) != getattr(old, name) for name in stated):
            merged[key] = Setting(value=value, low=change.low, high=change.high, about=old.about)
            _check_range(model, merged, key, where)
    return merged


def _hint(key: str, entries: Mapping[str, Setting], where: str) -> str:
    """In TOML, a line added at the end of the file falls under its last heading."""
    heading, _, name = key.rpartition(".")
    if heading and name in entries and SETTINGS_FILE in where:
        return f"Move '{name}' above the first heading: it now stands under [{shortened(heading)}]."
    return f"Did you mean '{name}'?" if name in entries else suggestion(key, entries)


def _at(values: Any, key: str) -> Any:
    for part in key.split("."):
        values = values[part]
    return values


def _check_range(model: type[Model], entries: Mapping[str, Setting], key: str, where: str) -> None:
    value, low, high = entries[key].value, entries[key].low, entries[key].high
    if low is None and high is None:
        return
    if low is None or high is None or not isinstance(value, int | float):
        raise mistake(f"{where}, {key}", "a range needs both low and high, round a single number")
    if not low <= value <= high:
        raise mistake(f"{where}, {key}", f"{value} lies outside its own range, {low:g} to {high:g}")
    for end in (low, high):
        typed_settings(model, {**entries, key: Setting(value=end)}, f"{where}, in a range")


def with_settings(schema: PackSchema, pack: Pack, changes: Mapping[str, Setting], where: str) -> Pack:
    entries = changed_settings(schema.settings, pack.entries, changes, where)
    return replace(pack, entries=entries, settings=typed_settings(schema.settings, entries, where))
