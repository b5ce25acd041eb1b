"""The settings of a pack: reading the TOML file, and checking values against the game's model."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from balance_sim.errors import InputError, shortened, suggestion
from balance_sim.packs.model import (
    PACK_FORMAT,
    PACK_FORMATS,
    SETTINGS_FILE,
    Model,
    Pack,
    PackSchema,
    Setting,
    explain,
    mistake,
)
from balance_sim.tables import read_text, word

# A string or a comment, to be left alone; or a value that TOML wants quoted, such as `Yes` or `$20`.
_LOOSE_VALUE = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*)|(?<=[=,\[]) *((?:true|false|yes|no)\b(?! *[=.])|\$[\d.]+)""",
    re.IGNORECASE,
)
# Word processors curl the quotation marks and lengthen the minus sign.
_TYPOGRAPHY = str.maketrans("“”‘’−–", "\"\"''--")  # noqa: RUF001


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file. One that is not valid as it stands is tried again with the usual slips mended."""
    text = read_text(path)
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(_LOOSE_VALUE.sub(_mended, text.translate(_TYPOGRAPHY)) + "\n")
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(path, text, str(error)) from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} holds a number or a list far too large to be right.") from None


def _mended(match: re.Match[str]) -> str:
    if match[1]:
        return match[1]
    return match[2].lower() if match[2].lower() in ("true", "false") else f'"{match[2]}"'


def _not_toml(path: Path, text: str, error: str) -> InputError:
    found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", error)
    if not found:
        return InputError(f"{path} is not valid TOML: {shortened(error)}.")
    line = shortened((text + "\n").split("\n")[int(found[2]) - 1].strip())
    problem = "the key is given twice" if "overwrite" in found[1] else shortened(found[1].lower())
    return InputError(
        f"{path}, line {found[2]}: not valid TOML ({problem}): {line}\n"
        'A line reads like: key = 3, key = "word" or key = [1, 2].'
    )


def read_settings(path: Path) -> dict[str, Setting]:
    """Settings by dotted key. Each is a bare value, or a TOML table with `value` and its grade."""
    flat = list(_flatten(read_toml(path), ""))
    check_format(dict(flat).get("format", {}).get("value", PACK_FORMAT), str(path))
    entries = {}
    for key, entry in flat:
        where = f"{path}, {shortened(key)}"
        if key in entries:
            raise mistake(where, "the key is given twice")
        for field in entry.keys() - Setting.model_fields.keys():
            raise InputError(
                f"{where}: unknown key '{shortened(field)}'. {suggestion(field, Setting.model_fields)}"
            )
        try:
            entries[key] = Setting.model_validate(entry)
        except ValidationError as error:
            field, problem = explain(error)
            raise mistake(f"{where}.{field}", problem) from None
    entries.pop("format", None)
    return entries


def shipped_settings(schema: PackSchema) -> Mapping[str, Setting]:
    shipped = schema.shipped
    return shipped.entries if isinstance(shipped, Pack) else read_settings(shipped / SETTINGS_FILE)


def stated_format(path: Path) -> int:
    """The format that a valid settings file says that its pack has; by default, the latest."""
    return int(float(dict(_flatten(read_toml(path), "")).get("format", {}).get("value", PACK_FORMAT)))


def check_format(version: Any, where: str) -> None:
    if str(version).strip().removesuffix(".0") not in map(str, PACK_FORMATS):
        found = shortened(repr(version))
        raise InputError(f"{where} is in pack format {found}; this version reads up to {PACK_FORMAT}.")


def _flatten(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, entry in table.items():
        key = prefix + word(name)
        if not isinstance(entry, dict):
            yield key, {"value": entry}
        elif any(word(field) in ("value", "source") for field in entry):
            yield key, {word(field): value for field, value in entry.items()}
        else:
            yield from _flatten(entry, f"{key}.")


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
            raise InputError(f"{where}: unknown setting '{shortened(key)}'. {suggestion(key, entries)}")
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
