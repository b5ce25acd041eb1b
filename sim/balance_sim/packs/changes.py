"""One change to a pack: `KEY=VALUE`, `KEY+=STEP` or `KEY-=STEP`."""

import re
import unicodedata
from typing import Any

from balance_sim.errors import InputError, shortened
from balance_sim.packs.cells import KEY_PARTS, with_cells
from balance_sim.packs.model import Pack, PackSchema, Setting, mistake
from balance_sim.packs.settings import shipped_settings, typed_settings, with_settings
from balance_sim.packs.steps import Step, entries_of, key_and_sign, read_step
from balance_sim.tables.toml import toml_value
from balance_sim.tables.values import word

_RISE = "_step"  # a setting KEY_step is what each later seat gets on top of a single KEY
_SWEPT = re.compile(r"[-+\d., \[]*\d ?\.\.[-+\d.,: \]]+")


def place_of(change: str) -> str:
    """How a message about this change begins."""
    return f"--set {shortened(change)}"


def with_change(schema: PackSchema, pack: Pack, change: str) -> Pack:
    where = place_of(change)
    left, equals, text = unicodedata.normalize("NFC", " ".join(change.split())).partition("=")
    key, sign = key_and_sign(left)
    if not equals or not key:
        raise mistake(where, "write it as KEY=VALUE")
    parts = [word(part) for part in key.split(".")]
    if parts[-1] != "name" and _SWEPT.fullmatch(text):
        raise mistake(where, "only 'balance compare --with' can sweep")
    key, step = ".".join(parts), read_step(sign, text, where) if sign else None
    if key not in pack.entries:
        if len(parts) >= KEY_PARTS or parts[0] in schema.tables:
            return with_cells(schema, pack, parts, step or _unquoted(text), where)
        for table, rows in pack.tables.items():
            if len(parts) > 1 and any(row.id == parts[0] for row in rows):
                raise mistake(where, f"name the table too. Did you mean '{table}.{key}'?")
    value = _stepped(schema, pack, key, step, where) if step and key in pack.entries else toml_value(text)
    return with_settings(schema, pack, {key: Setting(value=value)}, where)


def _unquoted(text: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", text.strip())


def _stepped(schema: PackSchema, pack: Pack, key: str, step: Step, where: str) -> Any:
    value = pack.entries[key].value
    if step.widens(value) and _is_by_seat(schema, pack, key):
        # Each seat steps from what it gets now, so that a list of noughts changes no game.
        (first,), rise = entries_of(value), pack.entries.get(key + _RISE)
        value = [first + seat * rise.value if rise else first for seat in range(len(step.amounts))]
    return step.taken(value, where)


def _is_by_seat(schema: PackSchema, pack: Pack, key: str) -> bool:
    """A setting that ships with one value and takes several: there, one value stands for every seat."""
    shipped = entries_of(shipped_settings(schema)[key].value)
    try:
        typed_settings(schema.settings, {**pack.entries, key: Setting(value=shipped * 2)}, key)
    except InputError:
        return False
    return len(shipped) == 1
