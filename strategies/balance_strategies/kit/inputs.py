"""Derives a network's inputs from the fields of a game's position and its moves.

A feature is one number, which is split into buckets with an input each. A seat's fields come in turn order
from the seat to move. Cards are known by the sums of their columns, and unseen ones only by their number. An
input's name says all that it means, so a stored network finds it again.
"""

import ast
import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from balance_sim.kit.public.cards import Deck, Hand
from balance_sim.kit.public.effects import Effects
from balance_sim.kit.public.fields import NONE, Array, Players, Seat
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.effects.interpreter import AMOUNTS
from balance_sim.kit.reading.shapes import CARD, PILES, Shape
from balance_strategies.kit.records import FeatureSource, Storage
from balance_strategies.network.layers import MAX_INPUTS

Buckets = tuple[tuple[int, int, int], ...]  # A bucket is a low, a high and a divisor.

_YES_OR_NO: Buckets = ((0, 1, 1),)
_FINE: Buckets = (
    *(
        (low, high, 1)
        for low, high in ((-30, -4), (-4, -1), (-1, 0), (0, 1), (1, 2), (2, 4), (4, 8), (8, 16))
    ),
    *(
        (low, high, 1)
        for low, high in ((16, 24), (24, 32), (32, 48), (48, 64), (64, 80), (80, 96), (96, 128))
    ),
    (128, 1088, 32),
)
_MEDIUM: Buckets = ((-30, 0, 1), (0, 1, 1), (1, 4, 1), (4, 16, 1), (16, 48, 1), (48, 528, 16))
_COARSE: Buckets = ((-30, 1, 1), (1, 30, 1))
_WHOLE: Buckets = ((-30, 30, 1),)
# The first resolution that fits is used. Each has buckets for single features, and for features of which
# there are many.
_RESOLUTIONS = ((_FINE, _MEDIUM), (_MEDIUM, _COARSE), (_MEDIUM, _WHOLE), (_COARSE, _WHOLE), (_WHOLE, _WHOLE))
_STORAGE = {float: Storage.REAL, bool: Storage.FLAG}
_DETAIL_BYTES = 8


@dataclass(frozen=True)
class _NamedFeature:
    """A feature with its name, before it is written as a `Feature` record."""

    name: str
    fields: dict[str, int] = field(default_factory=dict)  # These are the fields of the `Feature` record.
    is_yes_or_no: bool = False
    is_one_of_many: bool = False

    def replace(self, ending: str = "", *, is_yes_or_no: bool = False, **fields: int) -> "_NamedFeature":
        return replace(self, name=self.name + ending, fields=self.fields | fields, is_yes_or_no=is_yes_or_no)

    def buckets(self, resolution: tuple[Buckets, Buckets]) -> Buckets:
        return _YES_OR_NO if self.is_yes_or_no else resolution[self.is_one_of_many]


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]  # Each input has a name.
    features: list[dict[str, int]]
    buckets: list[tuple[int, int, int]]  # Each input has a bucket.
    position_features: int
    position_inputs: int
    has_chance: bool

    def write(self, scratch: Any) -> None:
        for name in {name for feature in self.features for name in feature}:
            scratch["features"][name][: len(self.features)] = [
                feature.get(name, 0) for feature in self.features
            ]
        scratch["buckets"][: len(self.buckets)] = self.buckets
        scratch["feature_count"], scratch["position_features"] = len(self.features), self.position_features
        scratch["position_inputs"], scratch["has_chance"] = self.position_inputs, self.has_chance


def layout_of(game: Definition) -> Layout | None:
    """The layout of a game's inputs, or None if the position has too many fields."""
    position, move = [*_table_features(game), *_field_features(game)], list(_move_features(game))
    rolls = any(
        isinstance(node, ast.Attribute) and node.attr == "roll" for node in ast.walk(game.script.tree)
    )
    has_chance = rolls or any(leaf.shape.kind is Deck for leaf in game.leaves)
    layouts = (_laid_out(position, move, resolution, has_chance) for resolution in _RESOLUTIONS)
    return next((layout for layout in layouts if len(layout.names) <= MAX_INPUTS), None)


def _laid_out(
    position: list[_NamedFeature],
    move: list[_NamedFeature],
    resolution: tuple[Buckets, Buckets],
    has_chance: bool,
) -> Layout:
    names, features, buckets = list[str](), list[dict[str, int]](), list[tuple[int, int, int]]()

    def add(group: list[_NamedFeature]) -> None:
        for feature in group:
            own = feature.buckets(resolution)
            features.append(feature.fields | {"first_input": len(names), "end_input": len(names) + len(own)})
            names.extend(f"{feature.name} from {low} to {high}" for low, high, _ in own)
            buckets.extend(own)

    add(position)
    count = len(names)
    if has_chance:
        names += [f"change in {name}" for name in names]
        buckets *= 2
    add(move)
    return Layout(tuple(names), features, buckets, len(position), count, has_chance)


def _table_features(game: Definition) -> Iterator[_NamedFeature]:
    struct, seats = game.position_struct, game.players[-1]
    yield _NamedFeature("round", {"offset": struct.round_number.offset}, is_one_of_many=True)
    yield _NamedFeature("lead", {"source": FeatureSource.LEAD})
    yield from _value_features(game, _NamedFeature("to move", {"offset": struct.seat.offset}), Shape(Seat))
    for place in range(seats):
        yield _NamedFeature(
            f"score of +{place}", {"source": FeatureSource.SCORE, "place": place}, is_one_of_many=True
        )
        yield _NamedFeature(
            f"is seat {place + 1}", {"source": FeatureSource.OWN_SEAT, "wanted": place}, is_yes_or_no=True
        )
        if place >= game.players[0]:
            yield _NamedFeature(
                f"+{place} plays", {"source": FeatureSource.IS_THERE, "place": place}, is_yes_or_no=True
            )


def _field_features(game: Definition) -> Iterator[_NamedFeature]:
    for leaf in (leaf for leaf in game.leaves if leaf.shape.kind is not Players):
        place = max(0, leaf.seat)
        feature = _NamedFeature(
            leaf.name if leaf.seat == NONE else f"{leaf.name} of +{place}",
            {"offset": leaf.offset - place * leaf.stride, "stride": leaf.stride, "place": place},
            is_one_of_many=leaf.shape.kind in PILES or any(isinstance(part, int) for part in leaf.path),
        )
        if leaf.shape.kind not in PILES:
            yield from _value_features(game, feature, leaf.shape)
            continue
        yield feature.replace(": cards", source=FeatureSource.PILE_SIZE)
        if leaf.shape.kind is not Deck and (leaf.shape.kind is not Hand or place == 0):
            columns = _column_features(game, feature.replace(source=FeatureSource.PILE_SUM), leaf.shape.table)
            yield from (replace(column, is_yes_or_no=False) for column in columns)


def _move_features(game: Definition) -> Iterator[_NamedFeature]:
    for place, (name, detail) in enumerate(game.moves.details.items()):
        feature = _NamedFeature(f"move's {name}", {"offset": place * _DETAIL_BYTES}, is_one_of_many=True)
        yield from _value_features(game, feature, Shape(int) if detail.shape.kind is bool else detail.shape)


def _value_features(game: Definition, feature: _NamedFeature, shape: Shape) -> Iterator[_NamedFeature]:
    if shape.kind is Seat:
        for place in range(game.players[-1]):
            yield feature.replace(
                f" is +{place}", is_yes_or_no=True, source=FeatureSource.SEAT_FIELD, named=place
            )
    elif shape.kind == CARD:
        yield from _column_features(game, feature.replace(source=FeatureSource.CARD_FIELD), shape.table)
    elif shape.kind is IntEnum:
        for member in shape.cls:
            yield feature.replace(f" is {member.name}", is_yes_or_no=True, is_test=True, wanted=member)
    else:
        yield feature.replace(
            is_yes_or_no=shape.kind is bool, storage=_STORAGE.get(shape.kind, Storage.WHOLE)
        )


def _column_features(game: Definition, feature: _NamedFeature, table: str) -> Iterator[_NamedFeature]:
    rows = dict(game.pack_struct._fields_)[table]
    row, shape = dict(rows._fields_)["cells"]._type_, game.settings.fields[table].shape.item or Shape(int)
    first = getattr(game.pack_struct, table).offset + rows.cells.offset
    for name, column in shape.fields.items():
        if column.shape.kind is str or name == "copies":
            continue
        if column.shape.kind is Effects:
            amounts = first + getattr(row, name).offset + getattr(dict(row._fields_)[name], AMOUNTS).offset
            for word in game.vocabulary.words.values():
                place = {"column": amounts + word.number, "row_size": ctypes.sizeof(row)}
                own = feature.replace(f": {name} {word.name}", storage=Storage.BYTE, **place)
                yield replace(own, is_one_of_many=True)
            continue
        cells = column.shape.length if column.shape.kind is Array else 1
        for cell in range(cells):
            offset = first + getattr(row, name).offset + cell * getattr(row, name).size // cells
            own = feature.replace(f": {name}[{cell}]", column=offset, row_size=ctypes.sizeof(row))
            yield from _value_features(
                game, replace(own, is_one_of_many=True), column.shape.item or column.shape
            )
