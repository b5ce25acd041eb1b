"""The guide that `pack export` writes for a user's game."""

from enum import IntEnum

from balance_sim.own_game.kit.fields import Array
from balance_sim.own_game.reading.definition import Definition
from balance_sim.own_game.reading.shapes import Shape
from balance_sim.tables.values import word

_HOLDS = {int: "a whole number", float: "a number", bool: "yes or no", str: "any text"}
_USUAL = {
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
    for table, each in game.settings.fields.items():
        if each.shape.table and each.shape.item:
            lines += ["", f"## {table}.csv", "", "| column | holds |", "|---|---|"]
            lines += [
                f"| `{name}` | {text} |"
                for name, text in _USUAL.items()
                if name not in each.shape.item.fields
            ]
            for name, column in each.shape.item.fields.items():
                about = game.script.comment_on(column.line)
                lines.append(f"| `{name}` | {_holds(column.shape)}{f': {about}' if about else ''} |")
    return "\n".join([*lines, ""])


def _holds(shape: Shape) -> str:
    if shape.kind is Array and shape.item:
        return f"{shape.length} entries, each {_holds(shape.item)}"
    if shape.kind is IntEnum:
        return f"one of {', '.join(word(each.name) for each in shape.cls)}"
    return _HOLDS.get(shape.kind, "a number for each seat")
