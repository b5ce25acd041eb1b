"""Generates a game's encoder: the inputs of its network, from the fields of its position and its moves.

A seat's fields come in turn order from the seat to move. An input's name says all that it means, so a stored
network finds its inputs again after the game has been edited.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.errors import InputError
from balance_sim.core.records import address_of, new_record
from balance_sim.core.vectors import MASK_LANES
from balance_sim.kit.meanings import meanings_of
from balance_sim.kit.memory.packing import hidden_leaves, value_types
from balance_sim.kit.memory.peeking import may_peek
from balance_sim.kit.packing import pack_record
from balance_sim.kit.public.cards import Deck, Hand, Pile
from balance_sim.kit.public.fields import NONE, Players, Seat
from balance_sim.kit.public.supply import Supply
from balance_sim.kit.reading.calls import last_name
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.questions.forms import SEAT_IN_TURN
from balance_sim.kit.reading.scopes import flag_of
from balance_sim.kit.reading.shapes import CARD, PILES, Shape
from balance_sim.ruleset import Setup
from balance_strategies.kit.encoding import BLOCK_LANES, MAX_KINDS, Encoder, Source
from balance_strategies.kit.scales import COARSE, FINE, MEDIUM, SINGLE, Columns, Rows, Scale, number_rows
from balance_strategies.network.layers import MAX_INPUTS, MAX_MOVE_INPUTS, Layers, Matrices, Network, install

SEQUELS = (
    "moves again",
    "a rival moves",
    "ends the game behind",
    "ends the game level",
    "ends the game ahead",
)
_WHOLE_BYTES = 8
_COUNTED_COPIES = 3
_MAX_UNSUMMED_CARDS = 20  # So few cards are soon learnt one by one, and a pile's sums would only cost time.
_MAX_MEMBER_SPAN = 256  # An enum whose values lie further apart is read as a number.
_PILE_PLACES = (0, 1, 2, 3, -1)
_MOVE_NUMBERS = range(-8, 504)  # Each of these numbers in a move has an input of its own, beside its steps.
_EASY_INPUTS = 6000  # Beyond this many inputs, a coarser encoder is tried first, since it is quicker.


class Resolution(NamedTuple):
    single: Scale  # A number that has a field to itself gets this scale.
    many: Scale  # A number in an array gets this one.
    max_named_cards: int  # The cards of a larger table are known by their columns alone.


_RESOLUTIONS = (
    Resolution(FINE, MEDIUM, 256),
    Resolution(FINE, COARSE, 256),
    Resolution(FINE, COARSE, 64),
    Resolution(MEDIUM, SINGLE, 0),
)


@dataclass
class Inputs:
    names: list[str] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)
    owners: Counter[str] = field(default_factory=Counter)

    def add(self, owner: str, names: Iterable[str], sizes: Sequence[float] = ()) -> int:
        """Append inputs, and return the first one's index."""
        first = len(self.names)
        self.names += (f"{owner} {name}".rstrip() for name in names)
        self.sizes += sizes or [1.0] * (len(self.names) - first)
        self.owners[re.split(r"[\[: ]", owner)[0]] += len(self.names) - first
        return first

    def places(self, names: Sequence[str]) -> NDArray[Any]:
        """Return each name's index, or NONE."""
        places = {name: place for place, name in enumerate(self.names)}
        return np.array([places.pop(name, NONE) for name in names], np.int64)


class Layout:
    """The inputs of one game at one player count, and the tables that fill them."""

    def __init__(self, game: Definition, setup: Setup, resolution: Resolution) -> None:
        self._game, self._players, self._resolution = game, setup.players, resolution
        self._pack = setup.pack
        self._record = pack_record(game, setup, 0)
        self._own_pack = game.pack_struct.from_address(address_of(self._record))
        self.position, self.moves = Inputs(), Inputs()
        self._features: list[dict[str, int]] = []
        self._fields: dict[str, Any] = {}
        self._blocks: dict[Rows, int] = {}
        self._block_count = 0
        self._rows: dict[tuple[str, bool], Rows] = {}
        self._piles: dict[tuple[Any, int], int] = {}  # Each hidden leaf's feature is kept by path and place.
        self._secrets: list[int] = []
        self._hidden = hidden_leaves(game, self._players)
        self._read_fields()
        self._fields["position_features"] = len(self._features)
        self._read_table()
        self._remembered, self._unseen = self._read_memory()
        self._stops, self._variables = self._read_questions()
        self.trial_inputs: list[range] = []  # Each kind of move has these.
        self._kinds = self._read_moves()

    def _feature(self, inputs: Inputs, name: str, shape: Shape, scale: Scale, **fields: int) -> int:
        """Add the feature for a value of this shape, or for a pile of them, and return its index."""
        rows, members = None, list(shape.cls) if shape.kind is IntEnum else []
        if shape.kind is Seat:
            first = inputs.add(name, (f"is +{place}" for place in range(self._players)))
            own = {"coding": Source.SEAT, "first": first}
        elif shape.kind is bool:
            own = self._choice(inputs, name, ["is false", "is true"], 0)
        elif members and max(members) - min(members) < _MAX_MEMBER_SPAN:
            names = {int(member): member.name for member in members}
            values = range(min(names), max(names) + 1)
            own = self._choice(inputs, name, [f"is {names.get(value, value)}" for value in values], values[0])
        elif shape.kind == CARD or shape.kind in PILES:
            own, is_pile = self._cards(inputs, name, shape), shape.kind in PILES
            if not (is_pile and own.get("copies") and own["count"] <= _MAX_UNSUMMED_CARDS):
                rows = self._columns(shape.table, is_pile)
        else:
            own, rows = {"coding": Source.NUMBER}, number_rows(scale)
        if rows and rows.names:
            own |= self._row_fields(inputs, name, rows)
        self._features.append({"source": own["coding"], **own, **fields})
        return len(self._features) - 1

    def _choice(self, inputs: Inputs, name: str, values: Sequence[str], low: int) -> dict[str, int]:
        first = inputs.add(name, values)
        return {"coding": Source.CHOICE, "first": first, "low": low, "count": len(values), "copies": 1}

    def _cards(self, inputs: Inputs, name: str, shape: Shape) -> dict[str, int]:
        cards = self._pack.tables[shape.table]
        if len(cards) > self._resolution.max_named_cards:
            return {"coding": Source.CHOICE, "count": len(cards)}
        if shape.kind == CARD:
            return self._choice(inputs, name, [f"is {card.id}" for card in cards], 0)
        copies = _COUNTED_COPIES if any(card.copies != 1 for card in cards) else 1
        names = [f"has {card.id} {copy + 1}" for card in cards for copy in range(copies)]
        first = inputs.add(name, names, [1.0, 1.0, 3.0][:copies] * len(cards))
        return {"coding": Source.CHOICE, "first": first, "count": len(cards), "copies": copies}

    def _columns(self, table: str, is_pile: bool) -> Rows:
        if (table, is_pile) not in self._rows:
            columns = Columns(self._game, self._own_pack, table)
            rows = columns.of_a_pile() if is_pile else columns.of_a_card(self._resolution.single)
            self._rows[table, is_pile] = rows
        return self._rows[table, is_pile]

    def _row_fields(self, inputs: Inputs, name: str, rows: Rows) -> dict[str, int]:
        blocks = -(-len(rows.names) // BLOCK_LANES)
        if rows not in self._blocks:
            self._blocks[rows] = self._block_count
            self._block_count += blocks * len(rows.amounts)
        first = inputs.add(f"{name}:", rows.names, rows.sizes)
        return {"rows": self._blocks[rows], "blocks": blocks, "first_column": first}

    def _read_fields(self) -> None:
        game, resolution = self._game, self._resolution
        offset = game.position_struct.round_number.offset
        self._feature(self.position, "the round", Shape(int), resolution.single, offset=offset)
        indexed = _indexed_names(game)
        for leaf in game.leaves:
            if leaf.shape.kind is Players or leaf.seat >= self._players:
                continue
            place, shape = max(0, leaf.seat), leaf.shape
            name = _name_of(leaf)
            at = {"offset": leaf.offset - place * leaf.stride, "stride": leaf.stride, "place": place}
            scale = resolution.many if leaf.arrays else resolution.single
            if shape.kind is Supply:
                at["offset"] += leaf.struct.counts.offset
                for card in self._pack.tables[shape.table]:
                    self._feature(self.position, f"{name}: {card.id}", Shape(int), resolution.many, **at)
                    at["offset"] += _WHOLE_BYTES
            elif shape.kind in PILES:
                self._read_pile(leaf, name, scale, at, leaf.field in indexed)
            elif shape.is_secret and shape.kind != CARD:
                at |= {"source": Source.SECRET, "index": len(self._secrets)}
                self._secrets += (self._hidden_place(leaf.path, seat) for seat in range(self._players))
                self._feature(self.position, name, shape, scale, **at)
            elif shape.kind is bool:
                self._features.append({"source": Source.FLAG, "first": self.position.add(name, [""]), **at})
            else:
                at |= {"source": Source.REAL} if shape.kind is float else {}
                self._piles[leaf.path, leaf.seat] = self._feature(self.position, name, shape, scale, **at)

    def _read_pile(self, leaf: Leaf, name: str, scale: Scale, at: dict[str, int], is_indexed: bool) -> None:
        shape, inputs = leaf.shape, self.position
        self._feature(inputs, f"{name}: cards", Shape(int), scale, source=Source.PILE_SIZE, **at)
        self._piles[leaf.path, leaf.seat] = self._feature(
            inputs, name, shape, scale, source=Source.PILE, **at
        )
        # The order of a pile can matter only if the rules look at places in it, or draw from it.
        is_ordered = is_indexed and shape.kind is not Hand
        for index in _PILE_PLACES if is_ordered else (-1,) if shape.kind is Deck or leaf.arrays else ():
            card, source = Shape(CARD, table=shape.table), Source.PILE_PLACE
            self._feature(inputs, f"{name}: card {index}", card, scale, source=source, index=index, **at)

    def _hidden_place(self, path: Any, seat: int) -> int:
        places = (place for place, leaf in enumerate(self._hidden) if leaf.path == path)
        return next(place for place in places if self._hidden[place].seat in (seat, NONE))

    def _read_table(self) -> None:
        inputs, scale, game = self.position, self._resolution.single, self._game
        self._features.append(
            self._choice(inputs, "own seat", [f"is {n + 1}" for n in range(self._players)], 0)
        )
        self._fields["own_seat"] = len(self._features) - 1
        for name, shape in (("turn", Shape(Seat)), ("starter", Shape(Seat)), ("lead", Shape(int))):
            self._fields[name] = self._feature(inputs, f"the {name}", shape, scale)
        self._scores = [
            self._feature(inputs, f"the score of +{place}", Shape(int), scale)
            for place in range(self._players)
        ]
        scoring = ["score"] if "score" in game.script.names else []
        scoring += [figure.function for figure in game.functions.figures if figure.is_part]
        scoring += game.functions.winning.functions
        self._fields["score_peeks"] = any(may_peek(game, name) for name in scoring)
        self.has_sealed_choices = seals = _has_sealed_choices(game)
        self._fields["is_deterministic"] = is_deterministic(game)
        self._fields["has_secrets"] = self._players > 1 and (
            seals or any(leaf.shape.kind is not Deck for leaf in self._hidden)
        )

    def _read_memory(self) -> tuple[list[list[tuple[int, int]]], list[int]]:
        """Return each hidden pile's features as each seat looks at it, and each table's unseen cards."""
        piles = [leaf for leaf in self._hidden if leaf.shape.table]
        scale, lacks, unseen = self._resolution.many, {}, {}
        for leaf in piles:
            shape, name = Shape(Hand, table=leaf.shape.table), leaf.shape.table
            if name not in unseen:
                unseen[name] = self._feature(self.position, f"unseen {name}", shape, scale)
            if leaf.shape.kind is not Deck and leaf.seat != 0:
                lacks[leaf.path, leaf.seat] = self._feature(
                    self.position, f"{_name_of(leaf)} lacks", shape, scale
                )
        keys = [
            [
                (leaf.path, leaf.seat if leaf.seat == NONE else (leaf.seat - own) % self._players)
                for leaf in piles
            ]
            for own in range(self._players)
        ]
        remembered = [[(self._piles[key], lacks.get(key, NONE)) for key in seen] for seen in keys]
        return remembered, [unseen.get(str(kind), NONE) for kind in value_types(self._game)]

    def _read_questions(self) -> tuple[list[tuple[int, bool, int, int]], list[tuple[int, int]]]:
        stops, variables, features, counts = [], list[tuple[int, int]](), {}, Counter[str]()
        for stop in self._game.script.questions.stops:
            counts[stop.function] += 1
            waits = self.position.add(f"{stop.function} waits at question {counts[stop.function]}", [""])
            saved, first = stop.saved[::-1], len(variables)
            for name in saved:
                is_left_out = name.startswith(SEAT_IN_TURN) or name in map(flag_of, saved)
                if (key := f"{name} in {stop.function}") not in features and not is_left_out:
                    written = re.sub(r"(_\d+)?__$", "", name)
                    shape = meanings_of(self._game).of_variable(stop.function, written)
                    scale = self._resolution.many if name.endswith("__") else self._resolution.single
                    features[key] = self._feature(self.position, key, shape, scale)
                flag = first + saved.index(flag_of(name)) if flag_of(name) in saved else NONE
                variables.append((features.get(key, NONE), flag))
            stops.append((waits, stop.is_sealed, first, len(variables)))
        return stops, variables

    def _read_moves(self) -> list[tuple[Any, ...]]:
        """Each detail of a move has inputs of its own for each kind of move, which its first enum gives."""
        details, inputs = list(self._game.moves.details.items()), self.moves
        enums = [
            place
            for place, (_, detail) in enumerate(details)
            if detail.shape.kind is IntEnum and max(detail.shape.cls) - min(detail.shape.cls) < MAX_KINDS - 1
        ]
        names = (
            {int(member): member.name for member in details[enums[0]][1].shape.cls} if enums else {0: "move"}
        )
        lowest, kinds = min(NONE, *names), []
        seats = sum(1 << place for place, (_, detail) in enumerate(details) if detail.shape.kind is Seat)
        self._fields |= {
            "kind_detail": enums[0] if enums else NONE,
            "lowest_kind": lowest,
            "seat_details": seats,
        }
        for value in range(lowest, max(names) + 1):
            kind, features = names.get(value, f"move {value}"), [NONE] * 5
            own = inputs.add(kind, [""])
            for place, (name, detail) in enumerate(details if value in names else ()):
                if place not in enums[:1]:
                    features[place] = self._detail(f"{kind}'s {name}", detail.shape)
            first = len(inputs.names)
            gains = [self._feature(inputs, f"{kind} {what}", Shape(int), FINE) for what in ("gains", "gives")]
            self._features.append(self._choice(inputs, kind, SEQUELS, 0))
            self.trial_inputs.append(range(first, len(inputs.names)))
            kinds.append((own, features, *gains, len(self._features) - 1))
        return kinds

    def _detail(self, name: str, shape: Shape) -> int:
        feature = self._feature(self.moves, name, shape, self._resolution.single)
        if self._features[feature]["coding"] == Source.NUMBER and self._resolution.max_named_cards:
            names = [f"is {number}" for number in _MOVE_NUMBERS]
            own = self._choice(self.moves, name, names, _MOVE_NUMBERS[0])
            self._features[feature] = own | self._features[feature]
        return feature

    def tried_kinds(self, move_rows: Any) -> int:
        """A kind of move is tried on a copy if the network has any of the inputs that trying fills."""
        return sum(
            1 << kind for kind, inputs in enumerate(self.trial_inputs) if np.isin(move_rows, inputs).any()
        )

    def fitted(self, network: Network) -> tuple[Matrices, NDArray[Any], NDArray[Any]]:
        """Return the weights of those inputs that the game still has, and where each of them now is."""
        rows, move_rows = self.position.places(network.inputs), self.moves.places(network.move_inputs)
        weights = network.weights
        first, moves = weights.first[np.append(rows != NONE, True)], weights.moves[move_rows != NONE]
        return weights._replace(first=first, moves=moves), rows[rows != NONE], move_rows[move_rows != NONE]

    def layers_of(self, network: Network) -> Any:
        layers: Any = new_record(Layers)
        weights, rows, move_rows = self.fitted(network)
        install(layers, weights, rows, move_rows)
        for name, value in network.traits.items():
            layers["traits"][name] = value
        layers["tried_kinds"], most = self.tried_kinds(move_rows), self._game.most_moves
        # A game that never stalls may need all of its moves.
        needed = 0 if network.traits["can_stall"] else network.traits["longest_game"]
        layers["patience"] = min(most, max(most / 2, needed))
        return layers

    @cached_property
    def encoder(self) -> Any:
        encoder: Any = new_record(Encoder)
        for name in {name for feature in self._features for name in feature}:
            encoder["features"][name][: len(self._features)] = [own.get(name, 0) for own in self._features]
        cells = encoder["blocks"]["cells"]
        for rows, first in self._blocks.items():
            padded = np.pad(rows.amounts, ((0, 0), (0, -len(rows.names) % BLOCK_LANES))).reshape(
                -1, BLOCK_LANES
            )
            cells[first : first + len(padded)] = padded
        for name, value in self._fields.items():
            encoder[name] = value
        for name, inputs in (("lanes", self.position), ("move_lanes", self.moves)):
            encoder[name] = len(inputs.names) + -len(inputs.names) % MASK_LANES
        lists: dict[str, list[Any]] = {
            "scores": self._scores,
            "unseen": self._unseen,
            "secrets": self._secrets,
        }
        lists |= {"stops": self._stops, "variables": self._variables, "kinds": self._kinds}
        for name, entries in lists.items():
            encoder[name][: len(entries)] = entries
        for seat, piles in enumerate(self._remembered):
            encoder["remembered"]["piles"][seat, : len(piles)] = piles
        return encoder


def _name_of(leaf: Leaf) -> str:
    return leaf.name if leaf.seat == NONE else f"{leaf.name} of +{leaf.seat}"


def _has_sealed_choices(game: Definition) -> bool:
    return any(stop.is_sealed for stop in game.script.questions.stops)


def is_deterministic(game: Definition) -> bool:
    """Whether nothing is hidden, and there is no luck."""
    has_piles = any(leaf.shape.kind is Pile for leaf in game.leaves)
    lucky = {"roll", "draw", "deal"} if has_piles else {"roll"}
    has_luck = any(last_name(node) in lucky for node in ast.walk(game.script.tree))
    return not (has_luck or _has_sealed_choices(game) or any(leaf.is_hidden for leaf in game.leaves))


def _indexed_names(game: Definition) -> set[str]:
    nodes = ast.walk(ast.parse(game.script.code))
    return {last_name(node.value) for node in nodes if isinstance(node, ast.Subscript)}


@lru_cache(64)
def layout_of(game: Definition, setup: Setup) -> Layout:
    """The finest layout that is quick, or else the finest that fits."""
    game, fitting = game.fitting(setup.pack), list[Layout]()
    for resolution in _RESOLUTIONS:
        layout = Layout(game, setup, resolution)
        if len(layout.position.names) <= MAX_INPUTS and len(layout.moves.names) <= MAX_MOVE_INPUTS:
            if len(layout.position.names) <= _EASY_INPUTS:
                return fitting[-1] if fitting and resolution == _RESOLUTIONS[-1] else layout
            fitting.append(layout)
    if fitting:
        return fitting[max(0, len(fitting) - 2)]
    inputs = layout.position if len(layout.position.names) > MAX_INPUTS else layout.moves
    [(largest, count)] = inputs.owners.most_common(1)
    raise InputError(
        f"A network takes {MAX_INPUTS:,} inputs, and {game.title} needs {len(inputs.names):,}, of which "
        f"{count:,} are for {largest}. Make that smaller, or give --strategy search."
    )
