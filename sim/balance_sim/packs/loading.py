"""Builds a pack: the shipped one, a user's laid over it, then single values set."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from balance_sim.core.errors import InputError, noting, refuse
from balance_sim.packs.changes import with_change
from balance_sim.packs.model import (
    SETTINGS,
    SETTINGS_FILE,
    Model,
    Pack,
    PackSchema,
    Piece,
    Setting,
)
from balance_sim.packs.rows import read_rows, regraded, validated
from balance_sim.packs.settings import (
    places_of_settings,
    read_settings,
    stated_format,
    typed_settings,
    with_settings,
)
from balance_sim.packs.sources import pack_sources
from balance_sim.packs.tables.records import Source
from balance_sim.packs.upgrades import PACK_FORMAT, check_format


def shipped_pack(schema: PackSchema) -> Pack:
    if isinstance(schema.shipped, Pack):
        return schema.shipped
    return _read_once(schema.shipped, schema.settings, tuple(schema.tables.items()))


@cache
def _read_once(folder: Path, settings: type[Model], kinds: tuple[tuple[str, type[Piece]], ...]) -> Pack:
    entries = read_settings(folder / SETTINGS_FILE)
    tables = {name: read_rows(folder / f"{name}.csv", row) for name, row in kinds}
    return Pack(entries, typed_settings(settings, entries, SETTINGS_FILE), tables)


def load_pack(schema: PackSchema, folder: Path | None = None, changes: Sequence[str] = ()) -> Pack:
    pack = shipped_pack(schema)
    if folder is not None:
        pack = lay_over(schema, pack, folder)
    return change_pack(schema, pack, changes)


def change_pack(schema: PackSchema, pack: Pack, changes: Sequence[str]) -> Pack:
    """Apply `KEY=VALUE` changes, and check the pack as a whole once all are in."""
    for change in changes:
        pack = with_change(schema, pack, change)
    schema.validate(pack)
    return schema.respelt(pack)


def pack_from_json(schema: PackSchema, stored: Mapping[str, Any]) -> Pack:
    try:
        check_format(stored["format"], "The run's pack")
        entries = {key: Setting.model_validate(entry) for key, entry in stored["settings"].items()}
        tables = {
            name: tuple(validated(row, cells, f"The run's {name}") for cells in stored["tables"][name])
            for name, row in schema.tables.items()
        }
        pack = Pack(entries, typed_settings(schema.settings, entries, "The run's settings"), tables)
    except (KeyError, TypeError, AttributeError, ValidationError):
        raise InputError("The run's pack is damaged: a part is missing or has the wrong form.") from None
    schema.validate(pack)
    return pack


def lay_over(schema: PackSchema, pack: Pack, path: Path) -> Pack:
    """A table replaces the shipped one whole, so that deleting a row removes the card; settings merge."""
    tables, problems = dict(pack.tables), list[str]()
    sources, pack_format = pack_sources(schema, path), PACK_FORMAT
    if SETTINGS in sources:
        # The loop below reports a bad settings file.
        with suppress(InputError, ValueError, TypeError, OverflowError):
            pack_format = stated_format(sources[SETTINGS], schema.headings)
    for name, source in sources.items():
        with noting(problems):
            if name == SETTINGS:
                pack = _with_each_setting(schema, pack, source)
            else:
                tables[name] = regraded(
                    read_rows(source, schema.tables[name], pack_format), pack.tables[name]
                )
    pack = replace(pack, tables=tables)
    # The files that were read are also checked as a whole pack, with the shipped files in place of the faulty
    # ones.
    refuse([*problems, *schema.problems(pack)] if problems else [])
    return schema.respelt(pack)


def _with_each_setting(schema: PackSchema, pack: Pack, source: Source) -> Pack:
    changes, problems = read_settings(source, pack.entries, schema.headings), list[str]()
    with suppress(InputError):
        return with_settings(schema, pack, changes, str(source))
    places = places_of_settings(source, changes, schema.headings)
    for key, change in changes.items():
        with noting(problems):
            with_settings(schema, pack, {key: change}, places[key])
    refuse(problems)
    return with_settings(schema, pack, changes, str(source))
