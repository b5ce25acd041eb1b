"""Gathers all that a game's file declares into a `Definition`."""

import ast
import ctypes
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import PurePath
from typing import Any

from balance_sim.core.play import MAX_SEATS
from balance_sim.kit.public.fields import PerSeat
from balance_sim.kit.public.marks import MARK
from balance_sim.kit.public.position import Position
from balance_sim.kit.public.seating import SEAT_LISTS
from balance_sim.kit.reading.aliases import Aliases
from balance_sim.kit.reading.calls import last_name
from balance_sim.kit.reading.cells.steps import steps_field
from balance_sim.kit.reading.cells.vocabulary import Vocabulary, read_vocabulary
from balance_sim.kit.reading.constants import constants_read, digest_of
from balance_sim.kit.reading.flows import Flows
from balance_sim.kit.reading.functions import PARTS, Functions, read_functions
from balance_sim.kit.reading.imports import OTHER_RANDOMNESS, outside_line
from balance_sim.kit.reading.leaves import Leaf, leaves_of
from balance_sim.kit.reading.moves import MoveForm, read_moves
from balance_sim.kit.reading.nones import Nones
from balance_sim.kit.reading.references import References
from balance_sim.kit.reading.rooms import bounded_piles, largest_part
from balance_sim.kit.reading.script import Script
from balance_sim.kit.reading.shapes import NO_DEFAULT, OBJECT, Field, Shape, ShapeReader
from balance_sim.kit.reading.sizes import OF_SETTINGS, Sizes, TableSize, sizes_for
from balance_sim.kit.reading.structs import Structs
from balance_sim.kit.reading.workbook import headings_of, workbook_of
from balance_sim.kit.records import MAX_FIGURES, MAX_PACK_BYTES, MAX_POSITION_BYTES
from balance_sim.packs.model import Pack
from balance_sim.packs.tables.values import normalize

_DEFAULT_MOVE_LIMIT = 10_000  # A game may have this many moves, unless its file sets MOST_MOVES.
_MAX_MOVE_LIMIT = 1_000_000


@dataclass(frozen=True, eq=False)
class Definition:
    script: Script
    name: str
    title: str
    players: range
    most_moves: int
    handicap: str  # This is a setting's name, or empty if the game has no handicap.
    workbook: str  # This is a path from the game's folder, or empty if the file names no workbook.
    headings: Mapping[str, str]
    functions: Functions
    moves: MoveForm
    vocabulary: Vocabulary  # These are the words of the cards' effects.
    settings: Shape
    options: Shape
    weights: Shape
    sizes: Sizes  # The structures have this much room for each table.
    leaves: tuple[Leaf, ...]  # The leaves are the numbers and the piles of the position.
    position_struct: Any
    pack_struct: Any  # The pack holds the settings, the options and the number of players.
    weights_struct: Any
    digest: str  # This is a hash of the values that the file's top level gave its rules and its classes.

    @property
    def constants(self) -> str:
        """The hash that a run must keep besides the code, to recognize its game.

        It is empty for most files.
        """
        return self.digest if outside_line(self.script.tree) else ""

    def fitting(self, pack: Pack) -> "Definition":
        """Return the definition to play a pack with. A pack with other ids, or much more, needs another."""
        if pack.fingerprint() not in self._fitted:
            sizes = sizes_for(self.sizes, pack, References(self.settings, pack).longest_list)
            fitted = self if sizes == self.sizes else _resized(self.script, tuple(sizes.items()))
            self._fitted[pack.fingerprint()] = fitted
        return self._fitted[pack.fingerprint()]

    @cached_property
    def _fitted(self) -> dict[str, "Definition"]:
        return {}


@cache
def _resized(script: Script, sizes: tuple[tuple[str, TableSize], ...]) -> Definition:
    return _read(script, dict(sizes))


_definitions: dict[tuple[str, str, str, bool], Definition] = {}


def definition_of(file: str, code: str, constants: str = "", *, has_only_rivals: bool = False) -> Definition:
    """Run and read the file. If a run stored `constants`, the file must still give the same values."""
    if known := _definitions.get((file, code, constants, has_only_rivals)):
        return known
    script = partial(Script, file, code, has_only_rivals=has_only_rivals)
    game = _read(script())
    line, key = outside_line(game.script.tree), (file, code, game.constants, has_only_rivals)
    if line and key not in _definitions and _read(script()).digest != game.digest:
        raise game.script.mistake(
            line, f"the file gave other values when it was run again: {OTHER_RANDOMNESS}"
        )
    if constants and constants != game.constants:
        problem = (
            "the values that it takes from outside itself have changed since these games were played. "
            "Put them back, or play the games afresh. A run keeps what is in Settings and in tables"
        )
        raise game.script.mistake(line, problem)
    return _definitions.setdefault(key, game)


def _read(script: Script, sizes: Sizes | None = None) -> Definition:
    settings_class = _class(script, "Settings")
    reader, players = ShapeReader(script, settings_class, sizes), _players(script)
    sizes = sizes or dict.fromkeys([OF_SETTINGS, *reader.tables.values()], TableSize())
    functions = read_functions(script, reader.tables)
    settings, options, weights = (
        reader.object(cls) for cls in (settings_class, _class(script, "Options"), _class(script, "Weights"))
    )
    position = reader.object(_game_class(script))
    flows = Flows(script.tree, script.calls)
    aliases = Aliases(flows, position)
    script.refuse(aliases.problems)
    lists_seats = any(
        last_name(node) in SEAT_LISTS for node in ast.walk(script.tree) if isinstance(node, ast.Attribute)
    )
    position_struct = Structs(
        players,
        sizes,
        nones=Nones(script.tree, flows).fields,
        asks=script.questions.asks,
        lists_seats=lists_seats,
        bounded=() if aliases.overwrites else bounded_piles(script.tree, position),
    ).of(position)
    pack_struct = Structs(players, sizes, is_fixed=True, ids=script.ids).of(
        _pack_shape(script, settings, options, sizes)
    )
    leaves = tuple(leaves_of(script, Leaf((), position, position_struct)))
    if (size := ctypes.sizeof(position_struct)) > MAX_POSITION_BYTES:
        leaf, culprit = largest_part(leaves)
        problem = f"Game takes {size:,} bytes, and the most is {MAX_POSITION_BYTES:,}. {culprit}"
        raise script.mistake(leaf.line, problem)
    _require_room(script, "Settings", pack_struct, MAX_PACK_BYTES)
    if (count := sum(players[-1] if figure.by_seat else 1 for figure in functions.figures)) > MAX_FIGURES:
        by_seat = sum(figure.by_seat for figure in functions.figures)
        problem = (
            f"the game has {count} figures and parts of a score, and the most is {MAX_FIGURES}. "
            f"{by_seat} are by seat, and count {players[-1]} times each"
        )
        raise script.mistake(script.line_of(functions.figures[-1].name), problem)
    stem = normalize(PurePath(script.file).stem) or "game"
    moves, parts = read_moves(script, reader), {name: script.names.get(name) for name in PARTS}
    marked = [value for value in script.names.values() if script.is_own(value) and hasattr(value, MARK)]
    values = [sorted(constants_read(script.calls, script.names).items()), parts, marked]
    return Definition(
        script=script,
        name=stem.replace("_", "-"),
        title=_title(script, stem),
        players=players,
        most_moves=_most_moves(script),
        handicap=_handicap(script, settings),
        workbook=workbook_of(script),
        headings=headings_of(script, settings),
        functions=functions,
        moves=moves,
        vocabulary=read_vocabulary(script, reader.tables),
        settings=settings,
        options=options,
        weights=weights,
        sizes=sizes,
        leaves=leaves,
        position_struct=position_struct,
        pack_struct=pack_struct,
        weights_struct=Structs(players, sizes, is_fixed=True).of(weights),
        digest=digest_of([*values, position, settings, options, weights, moves], script.names["__name__"]),
    )


def _class(script: Script, name: str) -> type:
    found = script.names.get(name, type(name, (), {}))
    if not isinstance(found, type):
        raise script.mistake(script.line_of(name), f"{name} must be a class")
    return found


def _game_class(script: Script) -> type:
    found = _class(script, "Game")
    if not issubclass(found, Position):
        raise script.mistake(script.line_of("Game"), "define the position as 'class Game(Position)'")
    return found


def _pack_shape(script: Script, settings: Shape, options: Shape, sizes: Sizes) -> Shape:
    fields = {"players": Field(Shape(int), NO_DEFAULT, None)}
    for name, field in (*settings.fields.items(), *options.fields.items()):
        if name in fields:
            raise script.mistake(field.line, f"the pack has '{name}' already")
        if field.shape.kind == OBJECT:
            raise script.mistake(field.line, "a setting cannot be an object. Give each of its fields a line")
        fields[name] = field
    return replace(settings, fields=fields | steps_field(script, sizes))


def _require_room(script: Script, name: str, struct: Any, limit: int) -> None:
    if (size := ctypes.sizeof(struct)) > limit:
        field, part = max(struct._fields_, key=lambda field: ctypes.sizeof(field[1]))
        problem = (
            f"{name} takes {size:,} bytes, and the most is {limit:,}. "
            f"Its largest part is {field}, with {ctypes.sizeof(part):,}"
        )
        raise script.mistake(script.line_of(name, field), problem)


def _players(script: Script) -> range:
    given = script.names.get("PLAYERS")
    counts: list[Any] = list(given) if isinstance(given, tuple | list | range) else [given]
    if counts and all(isinstance(count, int) and 1 <= count <= MAX_SEATS for count in counts):
        players = range(counts[0], counts[-1] + 1)
        if players and counts in (list(players), [players[0], players[-1]]):
            return players
    problem = f"say how many play, from 1 to {MAX_SEATS}: 'PLAYERS = 2', or for two to five, 'PLAYERS = 2, 5'"
    raise script.mistake(script.line_of("PLAYERS"), problem)


def _title(script: Script, stem: str) -> str:
    title = script.names.get("TITLE", stem.replace("_", " ").title())
    if not isinstance(title, str) or not title.strip():
        raise script.mistake(script.line_of("TITLE"), "TITLE must be the game's name, in quotation marks")
    return title.strip()


def _most_moves(script: Script) -> int:
    limit = script.names.get("MOST_MOVES", _DEFAULT_MOVE_LIMIT)
    if not isinstance(limit, int) or not 1 <= limit <= _MAX_MOVE_LIMIT:
        raise script.mistake(script.line_of("MOST_MOVES"), f"give a whole number up to {_MAX_MOVE_LIMIT:,}")
    return limit


def _handicap(script: Script, settings: Shape) -> str:
    name = script.names.get("HANDICAP", "")
    if name != "" and name not in [
        key for key, field in settings.fields.items() if field.shape.kind is PerSeat
    ]:
        problem = "HANDICAP must be the name, in quotation marks, of a setting whose type is PerSeat"
        raise script.mistake(script.line_of("HANDICAP"), problem)
    return str(name)
