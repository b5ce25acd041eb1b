"""Infers what the index of each array stands for, from the way in which the game's code uses it.

An array may declare only its length. But if the file writes `game.wet[move.place]`, its cells are the places.
"""

import ast
from collections import defaultdict

from balance_sim.kit.meanings import meanings_of
from balance_sim.kit.public.fields import Players, Seat
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import CARD, Shape

Axis = tuple[str, int]  # An axis is a field's name and the number of a bracket after it, from 0.


class Indexes:
    def __init__(self, game: Definition) -> None:
        meanings = meanings_of(game)
        self._players = {leaf.path for leaf in game.leaves if leaf.shape.kind is Players}
        self._found: dict[Axis, list[Shape]] = defaultdict(list)
        for node in ast.walk(meanings.tree):
            if isinstance(node, ast.Subscript):
                array, depth = node.value, 0
                while isinstance(array, ast.Subscript):
                    array, depth = array.value, depth + 1
                if isinstance(array, ast.Attribute):
                    self._found[array.attr, depth] += meanings.of(node.slice)

    def of(self, leaf: Leaf) -> list[Shape | None]:
        """Return the shape of each index in the leaf's path: a card, an enum, a seat, or else None."""
        shapes, name, depth = list[Shape | None](), "", 0
        for place, part in enumerate(leaf.path):
            if isinstance(part, str):
                name, depth = part, 0
                continue
            depth += leaf.path[:place] in self._players
            shapes.append(leaf.arrays[len(shapes)].index or _agreed(self._found[name, depth]))
            depth += 1
        return shapes


def _agreed(shapes: list[Shape]) -> Shape | None:
    """Return the one shape that all uses of an index agree on, or None.

    Cards win over an enum, since a file may list a table's rows again as an enum, and rows have better names.
    """
    cards = [shape for shape in shapes if shape.kind == CARD]
    if cards and all(shape.kind is not Seat for shape in shapes):
        shapes = cards
    return shapes[0] if shapes and all(shape == shapes[0] for shape in shapes) else None
