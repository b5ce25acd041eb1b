"""Reads what a game's file says about its designer's workbook: `WORKBOOK` and `HEADINGS`."""

from collections.abc import Mapping
from typing import Any

from balance_sim.core.errors import suggestion
from balance_sim.kit.reading.script import Script
from balance_sim.kit.reading.shapes import Shape
from balance_sim.packs.model import SETTINGS, Setting
from balance_sim.packs.settings import KEY_COLUMN
from balance_sim.packs.tables.values import normalize

_ALWAYS_KNOWN = ("id", "name", "copies", SETTINGS, KEY_COLUMN, *Setting.model_fields)


def _stated(script: Script, name: str, default: Any) -> Any:
    """A file that reads the name itself has it for a purpose of its own."""
    return script.names[name] if name in script.names and not script.uses(name) else default


def workbook_of(script: Script) -> str:
    """Return the workbook's path from the game's folder, or "" if the file names none."""
    path = _stated(script, "WORKBOOK", "")
    if not isinstance(path, str):
        raise script.mistake(script.line_of("WORKBOOK"), 'name the file, as in WORKBOOK = "cards v3.xlsx"')
    return path


def headings_of(script: Script, settings: Shape) -> Mapping[str, str]:
    """Return the game's name for each of the designer's sheets, headings and settings that has another."""
    given, line = _stated(script, "HEADINGS", {}), script.line_of("HEADINGS")
    if not isinstance(given, dict) or not all(
        isinstance(text, str) for pair in given.items() for text in pair
    ):
        problem = 'give each heading and the field that it fills, as in HEADINGS = {"Gold Cost": "cost"}'
        raise script.mistake(line, problem)
    rows = (field.shape.item for field in settings.fields.values() if field.shape.item)
    known = [*settings.fields, *(column for row in rows for column in row.fields), *_ALWAYS_KNOWN]
    for heading, name in given.items():
        if name not in known:
            swapped = "The workbook's heading comes first" if heading in known else suggestion(name, known)
            raise script.mistake(line, f"'{name}' is no table, column or setting of this game. {swapped}")
    return {normalize(heading.lstrip("#") or heading): name for heading, name in given.items()}
