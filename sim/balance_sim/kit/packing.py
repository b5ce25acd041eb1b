"""Writes a set-up of a user's game into the engine's record."""

import ctypes
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from balance_sim.core.play import MAX_PARTS
from balance_sim.core.records import address_of, new_record
from balance_sim.kit.dealing import write_deals
from balance_sim.kit.memory.packing import write_hidden
from balance_sim.kit.public.effects import Effects
from balance_sim.kit.public.fields import NONE, Array, PerSeat, Players, Table
from balance_sim.kit.public.maps import DISTANCES, NEIGHBOURS, Links, distances_from
from balance_sim.kit.public.seating import SEATING
from balance_sim.kit.reading.cells.steps import Steps
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.references import References
from balance_sim.kit.reading.shapes import CARD, NO_DEFAULT, PILES, Shape
from balance_sim.kit.reading.shorthands import BY_ID
from balance_sim.kit.reading.structs import LABEL, LABEL_BYTES
from balance_sim.kit.reading.winning import Winning
from balance_sim.kit.records import Components
from balance_sim.kit.running.dispatch import rule_names
from balance_sim.kit.schema import field_name
from balance_sim.packs.model import Piece
from balance_sim.packs.tables.values import normalize
from balance_sim.ruleset import Setup

GUIDE = "balanced"  # If the game has a strategy of this name, a search uses it for its playouts.

# This bypasses the `__setattr__` of a fixed structure, which refuses every write.
_put = ctypes.Structure.__setattr__


def pack_record(game: Definition, setup: Setup, rules: int, *, is_compiled: bool = False) -> Components:
    """Build the engine's record for a set-up. `rules` is the address of the game's functions."""
    record, names = new_record(Components), rule_names(game)
    record.players, record.rules, record.most_moves = setup.players, rules, game.most_moves
    record.position_bytes, record.has_tie_break = (
        ctypes.sizeof(game.position_struct),
        "tie_break" in game.functions.optional,
    )
    record.guide = (
        names.index(GUIDE) if GUIDE in (strategy.name for strategy in game.functions.strategies) else NONE
    )
    record.is_compiled = is_compiled
    _write_winning(game.functions.winning, record)
    _write_pack(game, setup, game.pack_struct.from_address(address_of(record)))
    _write_start(game, setup.players, game.position_struct.from_address(address_of(record.start)))
    write_hidden(game, setup, record)
    write_deals(game, setup, record)
    for rule, figure in enumerate(game.functions.figures, len(names) - len(game.functions.figures)):
        for seat in range(setup.players if figure.by_seat else 1):
            record.figure_rules[record.figure_count] = rule
            record.figure_seats[record.figure_count] = seat
            record.figure_count += 1
        if figure.is_part and record.part_count < MAX_PARTS:
            record.part_rules[record.part_count] = rule
            record.part_count += 1
    return record


def _write_winning(winning: Winning, record: Components) -> None:
    record.has_score, record.lowest_wins = winning.has_score, winning.lowest_wins
    record.is_cooperative, record.has_progress = winning.is_cooperative, "progress" in winning.functions
    record.has_sides, record.names_winners = winning.has_sides, "has_won" in winning.functions


def for_each_seat(values: tuple[int, ...], players: int) -> list[int]:
    return list(values * players if len(values) == 1 else values[:players])


def _write_pack(game: Definition, setup: Setup, pack: Any) -> None:
    _put(pack, "players", setup.players)
    references = References(game.settings, setup.pack)
    values = {**dict(setup.pack.settings), **setup.options, **setup.pack.tables}
    for name, field in (*game.settings.fields.items(), *game.options.fields.items()):
        if field.shape.kind is PerSeat:
            _write_list(getattr(pack, name), for_each_seat(values[name], setup.players))
        elif field.shape.kind is Table:
            _write_table(getattr(pack, name), field.shape, values[name], references)
        else:
            _write(pack, name, field.shape, values[name], references)
    Steps(game.vocabulary, setup.pack).write(pack)


def _write_table(table: Any, shape: Shape, rows: Sequence[Piece], references: References) -> None:
    columns = {name: field.shape for name, field in (shape.item or shape).fields.items()}
    _put(table, "length", len(rows))
    for number, (card, row) in enumerate(zip(table, rows, strict=True)):
        if hasattr(table, BY_ID + row.id):
            _put(table, BY_ID + row.id, number)
        _put(card, "copies", row.copies)
        _put(card, LABEL, row.label.encode()[:LABEL_BYTES])
        for name, column in columns.items():
            if column.kind not in (str, Effects, Links):
                _write(card, name, column, getattr(row, field_name(name)), references)
    if links := [name for name, column in columns.items() if column.kind is Links]:
        for name in links:
            for card, places in zip(table, references.neighbours(shape.table, name), strict=True):
                _write_list(getattr(card, name), places)
        neighbours = references.neighbours(shape.table, *links)
        for place, card in enumerate(table):
            _write_list(getattr(card, NEIGHBOURS), neighbours[place])
            getattr(card, DISTANCES)[: len(rows)] = distances_from(place, neighbours)


def _write_list(struct: Any, entries: Sequence[Any]) -> None:
    _put(struct, "length", len(entries))
    struct.cells[: len(entries)] = entries


def _write(struct: Any, name: str, shape: Shape, value: Any, references: References) -> None:
    if shape.kind is list:
        _write_list(getattr(struct, name), references.numbers(shape, value))
    elif shape.kind == CARD:
        _put(struct, name, references.number(shape, value))
    elif shape.kind is Array and shape.item:
        ctypes.Array.__setitem__(
            getattr(struct, name), slice(None), [_number(shape.item, entry) for entry in value]
        )
    else:
        _put(struct, name, _number(shape, value))


def _number(shape: Shape, value: Any) -> Any:
    return (
        next(member for member in shape.cls if normalize(member.name) == value)
        if shape.kind is IntEnum
        else value
    )


def _write_start(game: Definition, players: int, position: Any) -> None:
    position.round_number, position.kit.players = 1, players
    for seat in range(players if hasattr(position, SEATING) else 0):
        order = [(seat + step) % players for step in range(players)]
        _write_list(getattr(position, SEATING).seats_from[seat], order)
        _write_list(getattr(position, SEATING).others[seat], order[1:])
    for leaf in game.leaves:
        if leaf.shape.kind not in PILES:
            value = leaf.shape.blank if leaf.default is NO_DEFAULT else leaf.default
            value = game.sizes[leaf.shape.table].ids.index(value) if leaf.starts_by_id else value
            leaf.struct.from_buffer(position, leaf.offset).value = (
                players if leaf.shape.kind is Players else value
            )
