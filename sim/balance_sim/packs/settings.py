"""The settings of a pack: reading the TOML file, and checking values against the game's model."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from balance_sim.errors import InputError, suggestion
from balance_sim.packs.model import PACK_FORMAT, Model, Setting, explain, mistake
from balance_sim.tables import read_text, word


def read_toml(path: Path) -> dict[str, Any]:
    # Word processors curl the quotation marks and lengthen the minus sign.
    text = read_text(path).translate(str.maketrans("“”−", '""-'))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def read_settings(path: Path) -> dict[str, Setting]:
    """Settings by dotted key. Each is a bare value, or a table with `value` and its grade."""
    document = read_toml(path)
    check_format(document.pop("format", PACK_FORMAT), str(path))
    entries = {}
    for key, entry in _flatten(document, ""):
        try:
            entries[key] = Setting.model_validate(entry)
        except ValidationError as error:
            field, problem = explain(error)
            raise mistake(f"{path}, {key}.{field}", problem) from None
    return entries


def check_format(version: Any, where: str) -> None:
    if version != PACK_FORMAT:
        raise InputError(f"{where} is in pack format {version!r}; this version reads format {PACK_FORMAT}.")


def _flatten(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, entry in table.items():
        if isinstance(entry, dict) and "value" not in entry:
            yield from _flatten(entry, f"{prefix}{word(name)}.")
        else:
            yield prefix + word(name), entry if isinstance(entry, dict) else {"value": entry}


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
        raise mistake(f"{where}, {field}" if field and field not in where else where, problem) from None


def changed_settings(
    model: type[Model], entries: Mapping[str, Setting], changes: Mapping[str, Setting], where: str
) -> dict[str, Setting]:
    """Lay changes over settings. A changed value is the user's, and no longer has the shipped range."""
    for key in changes:
        if key not in entries:
            raise InputError(f"{where}: unknown setting '{key}'. {suggestion(key, entries)}")
    plain = typed_settings(model, {**entries, **changes}, where).model_dump(mode="json")
    merged = dict(entries)
    for key, change in changes.items():
        value, old = plain, entries[key]
        for part in key.split("."):
            value = value[part]
        if value == old.value and "source" not in change.model_fields_set and change.low is None:
            continue
        if (value, change.source, change.low, change.high) != (old.value, old.source, old.low, old.high):
            _check_range(change, value, f"{where}, {key}")
            merged[key] = Setting(value=value, low=change.low, high=change.high, about=old.about)
    return merged


def _check_range(setting: Setting, value: Any, where: str) -> None:
    if setting.low is None and setting.high is None:
        return
    if setting.low is None or setting.high is None or not isinstance(value, int | float):
        raise mistake(where, "a range needs both low and high, round a single number")
    if not setting.low <= value <= setting.high:
        raise mistake(where, f"{value} lies outside its own range, {setting.low} to {setting.high}")
