"""Finds the piles that need no more room than their table's copies, and what crowds a position."""

import ast
import ctypes
from collections import Counter
from collections.abc import Iterator, Sequence

from balance_sim.kit.public.cards import Deck, Hand, Pile
from balance_sim.kit.reading.calls import last_name
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import Shape

_ADD = ("add", "add_under", "discard")  # With these methods, a card may come from nowhere.
_MOVE = ("deal", "move_to")


def bounded_piles(tree: ast.Module, position: Shape) -> set[str]:
    """Return the fields that only ever get cards which one `fill` in `set_up` has made.

    The file must assign no pile or object. Whatever cannot be followed by its name makes the set empty.
    """
    nodes = list(ast.walk(tree))
    methods = [node for node in nodes if isinstance(node, ast.Attribute)]
    set_ups = (node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == "set_up")
    calls = (line.value for set_up in set_ups for line in set_up.body if isinstance(line, ast.Expr))
    fills = {last_name(call.args[0]) for call in calls if isinstance(call, ast.Call) and _is_fill(call)}
    if len(fills) != sum(node.attr == "fill" for node in methods) or any(
        isinstance(node, ast.Name) and node.id == "set_up" for node in nodes
    ):
        return set()
    piles = set(_pile_fields(position))
    added, moved = ({_field(node.value) for node in methods if node.attr in names} for names in (_ADD, _MOVE))
    return piles - added if (added | moved) <= piles and not added & moved else set()


def _is_fill(call: ast.Call) -> bool:
    return last_name(call) == "fill" and len(call.args) == 1 and isinstance(call.args[0], ast.Attribute)


def _field(owner: ast.expr) -> str:
    """Return the field that an expression names, where a deck's discards count as the deck."""
    if isinstance(owner, ast.Attribute):
        return _field(owner.value) if owner.attr == "discards" else owner.attr
    return ""


def _pile_fields(shape: Shape) -> Iterator[str]:
    for name, field in shape.fields.items():
        yield from [name] if field.shape.kind in (Pile, Hand, Deck) else _pile_fields(field.shape)
    yield from _pile_fields(shape.item) if shape.item else ()


def largest_part(leaves: Sequence[Leaf]) -> tuple[Leaf, str]:
    """Return the field that takes the most bytes, over all seats and entries, and a sentence about it."""
    sizes = Counter[int | None]()
    for leaf in (leaf for leaf in leaves if leaf.path[-1] != "discards" or leaf.shape.kind is not Pile):
        sizes[leaf.line] += ctypes.sizeof(leaf.struct)
    [(line, size)] = sizes.most_common(1)
    leaf = next(leaf for leaf in leaves if leaf.line == line)
    name = ".".join(part for part in leaf.path if isinstance(part, str))
    is_pile = leaf.shape.kind in (Pile, Hand, Deck)
    advice = (
        f". Say how many cards it can hold, as in {leaf.shape.kind.__name__}[Card, 10]" if is_pile else ""
    )
    return leaf, f"Its largest part is {name}, with {size:,}{advice}"
