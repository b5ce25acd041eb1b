"""Derives a network's inputs from the fields of a game's position and its moves.

A feature is one number, which is split into buckets with an input each. A seat's fields come in turn order
from the seat to move. Cards are known by the sums of their columns, and hidden ones as far as they are
remembered. An input's name says all that it means, so a stored network finds it again.
"""

import ast
import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from balance_sim.core.play import MAX_SEATS
from balance_sim.kit.public.cards import Deck
from balance_sim.kit.public.effects import Effects
from balance_sim.kit.public.fields import NONE, Array, Players, Seat
from balance_sim.kit.public.maps import Links
from balance_sim.kit.public.secrets import SeenBy
from balance_sim.kit.public.supply import Supply
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.effects.interpreter import AMOUNTS
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import CARD, PILES, Shape
from balance_sim.packs.model import Pack
from balance_strategies.kit.format1_records import MAX_INPUTS, FeatureSource, Storage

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
# If none fits, there is too little room for every change, and these are tried.
_CROWDED_RESOLUTIONS = _RESOLUTIONS[-2:]
_MAX_NAMED_ROWS = 64  # Up to this many places of a map, or piles of a supply, have inputs of their own.
_STORAGE = {float: Storage.REAL, bool: Storage.FLAG}
_WHOLE_BYTES = 8


@dataclass(frozen=True)
class _NamedFeature:
    """A feature with its name, before it is written as a `Feature` record."""

    name: str
    fields: dict[str, int] = field(default_factory=dict)  # These are the fields of the `Feature` record.
    is_yes_or_no: bool = False
    is_one_of_many: bool = False
    is_compact: bool = (
        False  # A seat or an enum's member then takes one input, rather than one for each value.
    )
    owner: str = ""  # The feature comes from this field.

    def replace(self, ending: str = "", *, is_yes_or_no: bool = False, **fields: int) -> "_NamedFeature":
        return replace(self, name=self.name + ending, fields=self.fields | fields, is_yes_or_no=is_yes_or_no)

    def buckets(self, resolution: tuple[Buckets, Buckets]) -> Buckets:
        return _YES_OR_NO if self.is_yes_or_no else resolution[self.is_one_of_many]


@dataclass(frozen=True)
class Layout:
    game: Definition
    is_compact: bool
    names: tuple[str, ...]  # Each input has a name.
    features: list[tuple[str, dict[str, int]]]  # Each feature has a name, and the fields of its record.
    buckets: list[tuple[int, int, int]]  # Each input has a bucket.
    position_features: int
    position_inputs: int
    change_inputs: int
    has_chance: bool
    move_end: int = 0  # The features of what the seat remembers begin here.
    tops_end: int = 0

    def fitting(self, pack: Pack) -> "Layout":
        """Return the same inputs, read from the structures that play this pack."""
        game = self.game.fitting(pack)
        if game is self.game:
            return self
        groups = (*_features(game, self.is_compact), *_memory_features(game))
        found = {feature.name: feature.fields for group in groups for feature in group}
        # A feature of a row that the pack lacks is read from a seat that never plays, which gives 0.
        features = [
            (
                name,
                found.get(name, {"place": MAX_SEATS})
                | {key: old[key] for key in ("first_input", "end_input")},
            )
            for name, old in self.features
        ]
        return replace(self, game=game, features=features)

    def write(self, scratch: Any) -> None:
        records = [fields for _, fields in self.features]
        for name in {name for record in records for name in record}:
            scratch["features"][name][: len(records)] = [record.get(name, 0) for record in records]
        scratch["buckets"][: len(self.buckets)] = self.buckets
        scratch["feature_count"], scratch["position_features"] = len(records), self.position_features
        scratch["position_inputs"], scratch["has_chance"] = self.position_inputs, self.has_chance
        scratch["change_inputs"] = self.change_inputs
        scratch["move_end"], scratch["tops_end"] = self.move_end, self.tops_end


def layout_of(game: Definition) -> Layout | None:
    """The richest layout of a game's inputs that fits, or None if the position has too many fields."""
    rolls = any(
        isinstance(node, ast.Attribute) and node.attr == "roll" for node in ast.walk(game.script.tree)
    )
    has_chance = rolls or any(leaf.shape.kind is Deck for leaf in game.leaves)
    for is_compact in (False, True):
        position, move = _features(game, is_compact)
        whole = [(resolution, has_chance) for resolution in _RESOLUTIONS]
        for resolution, has_every_change in [*whole, *((crowded, False) for crowded in _CROWDED_RESOLUTIONS)]:
            count, others = (
                sum(len(feature.buckets(resolution)) for feature in group) for group in (position, move)
            )
            room = MAX_INPUTS - count - others
            if room >= count * has_every_change:
                layout = Layout(
                    game,
                    is_compact,
                    (),
                    [],
                    [],
                    len(position),
                    count,
                    min(room, count) * has_chance,
                    has_chance,
                )
                return _laid_out(layout, position, move, resolution)
    return None


def _features(game: Definition, is_compact: bool) -> tuple[list[_NamedFeature], list[_NamedFeature]]:
    """Return the features of the position, and those of a move."""
    return [*_table_features(game), *_field_features(game, is_compact)], list(
        _move_features(game, is_compact)
    )


def _laid_out(
    layout: Layout,
    position: list[_NamedFeature],
    move: list[_NamedFeature],
    resolution: tuple[Buckets, Buckets],
) -> Layout:
    names, features, buckets = list[str](), list[tuple[str, dict[str, int]]](), list[tuple[int, int, int]]()

    def add(group: list[_NamedFeature], resolution: tuple[Buckets, Buckets] = resolution) -> None:
        for feature in group:
            own = feature.buckets(resolution)
            span = {"first_input": len(names), "end_input": len(names) + len(own)}
            features.append((feature.name, feature.fields | span))
            names.extend(f"{feature.name} from {low} to {high}" for low, high, _ in own)
            buckets.extend(own)

    add(position)
    names += [f"change in {name}" for name in names[: layout.change_inputs]]
    buckets += buckets[: layout.change_inputs]
    add(move)
    # Memory gets only the room that is left, so that the other inputs stay as stored networks know them.
    ends, (tops, sums) = [], _memory_features(layout.game)
    sums = sums[: MAX_INPUTS - len(names)]
    for group in (tops[: MAX_INPUTS - len(names) - len(sums)], sums):
        ends.append(len(features))
        add(group, _RESOLUTIONS[-1])
    return replace(
        layout, names=tuple(names), features=features, buckets=buckets, move_end=ends[0], tops_end=ends[1]
    )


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


def _feature_of(leaf: Leaf, is_compact: bool) -> _NamedFeature:
    place = max(0, leaf.seat)
    return _NamedFeature(
        leaf.name if leaf.seat == NONE else f"{leaf.name} of +{place}",
        {"offset": leaf.offset - place * leaf.stride, "stride": leaf.stride, "place": place},
        is_one_of_many=leaf.shape.kind in PILES or any(isinstance(part, int) for part in leaf.path),
        is_compact=is_compact and (bool(leaf.arrays) or leaf.shape.kind in (CARD, *PILES)),
        owner=".".join(part for part in leaf.path if isinstance(part, str)),
    )


def _is_in_sight(leaf: Leaf) -> bool:
    """Return whether the seat to move always sees the leaf, whose seat counts from that one."""
    if leaf.shape.kind is Deck or leaf.seat == NONE:
        return not leaf.is_hidden
    return not leaf.is_hidden or (leaf.seat == 0) != (leaf.shape.seen_by == SeenBy.OTHERS)


def _memory_features(game: Definition) -> tuple[list[_NamedFeature], list[_NamedFeature]]:
    """Return the features of the decks' top cards, and those of all else that a seat may remember."""
    tops, rest = list[_NamedFeature](), list[_NamedFeature]()
    leaves = (leaf for leaf in game.leaves if not _is_in_sight(leaf))
    for leaf in sorted(leaves, key=lambda leaf: (not leaf.shape.is_secret, leaf.seat)):
        feature, shape = _feature_of(leaf, False).replace(" as known"), leaf.shape
        if shape.is_secret:  # An unknown flag is -1.
            rest += _value_features(game, feature, Shape(int) if shape.kind is bool else shape)
            continue
        sums = _column_features(game, feature.replace(source=FeatureSource.PILE_SUM), shape.table)
        rest += (replace(column, is_yes_or_no=False) for column in sums)
        if shape.kind is Deck:
            tops += _column_features(
                game, feature.replace(" on top", source=FeatureSource.PILE_TOP), shape.table
            )
    return tops, rest


def _field_features(game: Definition, is_compact: bool) -> Iterator[_NamedFeature]:
    for leaf in (leaf for leaf in game.leaves if leaf.shape.kind is not Players):
        feature = _feature_of(leaf, is_compact)
        if leaf.shape.kind is Supply:
            yield from _supply_features(game, feature, leaf, is_compact)
            continue
        if leaf.shape.kind not in PILES:
            yield from _value_features(game, feature, leaf.shape) if _is_in_sight(leaf) else ()
            continue
        yield feature.replace(": cards", source=FeatureSource.PILE_SIZE)
        if _is_in_sight(leaf):
            columns = _column_features(game, feature.replace(source=FeatureSource.PILE_SUM), leaf.shape.table)
            yield from (replace(column, is_yes_or_no=False) for column in columns)


def _supply_features(
    game: Definition, feature: _NamedFeature, leaf: Leaf, is_compact: bool
) -> Iterator[_NamedFeature]:
    yield feature.replace(": piles")
    ids, first = game.sizes[leaf.shape.table].ids, feature.fields["offset"] + leaf.struct.counts.offset
    for card, name in enumerate(() if is_compact or len(ids) > _MAX_NAMED_ROWS else ids):
        yield feature.replace(f": {name}", offset=first + card * _WHOLE_BYTES)


def _move_features(game: Definition, is_compact: bool) -> Iterator[_NamedFeature]:
    for place, (name, detail) in enumerate(game.moves.details.items()):
        feature = _NamedFeature(f"move's {name}", {"offset": place * _WHOLE_BYTES}, is_one_of_many=True)
        feature = replace(feature, is_compact=is_compact and detail.shape.kind == CARD)
        yield from _value_features(game, feature, Shape(int) if detail.shape.kind is bool else detail.shape)


def _value_features(game: Definition, feature: _NamedFeature, shape: Shape) -> Iterator[_NamedFeature]:
    if shape.kind is Seat and feature.is_compact:
        yield feature.replace(" is own", source=FeatureSource.WHOSE_FIELD)
    elif shape.kind is Seat:
        for place in range(game.players[-1]):
            yield feature.replace(
                f" is +{place}", is_yes_or_no=True, source=FeatureSource.SEAT_FIELD, named=place
            )
    elif shape.kind == CARD:
        yield from _column_features(game, feature.replace(source=FeatureSource.CARD_FIELD), shape.table)
        for card, name in enumerate(() if feature.is_compact else _places(game, shape.table)):
            yield feature.replace(f" is {name}", is_yes_or_no=True, is_test=True, wanted=card)
    elif shape.kind is IntEnum and not feature.is_compact:
        for member in shape.cls:
            yield feature.replace(f" is {member.name}", is_yes_or_no=True, is_test=True, wanted=member)
    else:
        yield feature.replace(
            is_yes_or_no=shape.kind is bool, storage=_STORAGE.get(shape.kind, Storage.WHOLE)
        )


def _places(game: Definition, table: str) -> tuple[str, ...]:
    """Return the ids of a small map's places. Their columns would not say where each is."""
    columns, ids = (
        (game.settings.fields[table].shape.item or Shape(int)).fields.values(),
        game.sizes[table].ids,
    )
    return (
        ids if any(column.shape.kind is Links for column in columns) and len(ids) <= _MAX_NAMED_ROWS else ()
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
        if column.shape.kind in (CARD, list, Links):
            # A list begins with its length, and all that counts of a card is whether there is one.
            at = feature.replace(column=first + getattr(row, name).offset, row_size=ctypes.sizeof(row))
            is_card = column.shape.kind == CARD
            ending = f": {name} is none" if is_card else f": number of {name}"
            yield replace(at.replace(ending, is_test=is_card, wanted=NONE), is_one_of_many=True)
            continue
        cells = column.shape.length if column.shape.kind is Array else 1
        for cell in range(cells):
            offset = first + getattr(row, name).offset + cell * getattr(row, name).size // cells
            own = feature.replace(f": {name}[{cell}]", column=offset, row_size=ctypes.sizeof(row))
            yield from _value_features(
                game, replace(own, is_one_of_many=True), column.shape.item or column.shape
            )
