"""The guide that `pack export` writes for a user's game, which says what each column holds."""

from enum import IntEnum

from balance_sim.kit.dealing import (
    copies_column,
    dealt_tables,
)
from balance_sim.kit.public.effects import Effects
from balance_sim.kit.public.fields import Array
from balance_sim.kit.public.maps import Links
from balance_sim.kit.reading.cells.clauses import guide_to
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.shapes import CARD, Shape
from balance_sim.packs.tables.values import normalize

_TYPE_DESCRIPTIONS = {
    int: "a whole number",
    float: "a number",
    bool: "yes or no",
    str: "any text",
    Effects: "effects, as below",
}
_STANDARD_COLUMNS = {
    "id": "a word that no other row has; without this column, it is made from the name",
    "name": "for reports; optional",
    "copies": "how many there are; 1 if empty",
}


def guide_of(game: Definition) -> str:
    lines = [
        f"# A pack of {game.title}",
        "",
        "Edit what you like, delete the other files, and give this folder to `--pack`.",
        "`settings.toml` has the numbers. A table here takes the place of the game's own.",
    ]
    for table, field in game.settings.fields.items():
        if field.shape.table and field.shape.item:
            lines += ["", f"## {table}.csv", "", "| column | holds |", "|---|---|"]
            lines += [
                f"| `{name}` | {text} |"
                for name, text in _STANDARD_COLUMNS.items()
                if name not in field.shape.item.fields
            ]
            lines += [
                f"| `{copies_column(count)}` | how many are in a game for {count}; `copies` if empty |"
                for count in game.players
                if table in dealt_tables(game)
            ]
            for name, column in field.shape.item.fields.items():
                about = game.script.comment_on(column.line)
                lines.append(f"| `{name}` | {_describe_shape(column.shape)}{f': {about}' if about else ''} |")
    return "\n".join([*lines, *guide_to(game.vocabulary), ""])


def _describe_shape(shape: Shape) -> str:
    if shape.kind is Links:
        return "the rows beside it, by id or name, with commas between. `>market` leads only one way"
    if shape.kind == CARD:
        return f"the id or the name of a row of {shape.table}, or none"
    if shape.kind is list and shape.item:
        return f"a list with commas between, each {_describe_shape(shape.item).removesuffix(', or none')}"
    if shape.kind is Array and shape.item:
        return f"{shape.length} entries, each {_describe_shape(shape.item)}"
    if shape.kind is IntEnum:
        return f"one of {', '.join(normalize(member.name) for member in shape.cls)}"
    return _TYPE_DESCRIPTIONS.get(shape.kind, "a number for each seat")
