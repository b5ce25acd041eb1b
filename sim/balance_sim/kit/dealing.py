"""Deals a row of a table to each seat's `Dealt` fields, by lot or as `--factions` says."""

import math
import re
from collections.abc import Collection, Sequence
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.chance import Stream, below
from balance_sim.core.errors import InputError, listed, require, shortened, unknown
from balance_sim.core.kernel import kernel
from balance_sim.kit.public.fields import NONE, Table
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import Field
from balance_sim.kit.records import MAX_DEALABLE, MAX_DEALS, Components, Game, whole_at
from balance_sim.packs.model import Piece
from balance_sim.packs.tables.values import normalize
from balance_sim.ruleset import Columns, Labels, Setup

FACTIONS = "factions"  # This option chooses what the seats are dealt.
BY_LOT = "any"  # In that option, this word leaves a seat to the lot.
# In that option, `any@2` deals to a seat second. So the same deal can be played in another seating.
_TURN = re.compile(r"@(\d{1,3})\s*$")
_TAKEN_COLUMNS = (
    *("game", "rounds", "moves", "decisions", "won"),
    *("seat", "strategy", "win_share", "score", "side", "side_score", "lead"),
)


@kernel
def deal_rows(game: Game, pack: Components, stream: Stream) -> None:
    """Give each dealt field its chosen row, or else a copy that no earlier field has drawn."""
    draws = 0
    for index in range(pack.deal_count):
        deal = pack.deals[index]
        copy, is_taken = deal.first_copy, True
        while is_taken:
            draws += 1
            copy, is_taken = deal.first_copy + below(stream, draws, deal.copies), False
            for earlier in range(index):
                is_taken = is_taken or game.dealt[earlier] == copy
        game.dealt[index] = copy
        whole_at(game, deal.offset).value = pack.dealable[copy]


def dealt_leaves(game: Definition, players: int) -> list[Leaf]:
    """The dealt fields of the seats that play, by seat and then in the order of the file."""
    leaves = (leaf for leaf in game.leaves if leaf.shape.is_dealt and leaf.seat < players)
    return sorted(leaves, key=lambda leaf: leaf.seat)


@cache
def dealt_columns(game: Definition) -> dict[str, Leaf]:
    """The first seat's dealt fields, by the names of their columns in the `seats` rows."""
    taken = {*_TAKEN_COLUMNS, *(figure.name for figure in game.functions.figures)}
    leaves = dealt_leaves(game, 1)
    fields = [leaf.field for leaf in leaves]
    names = [
        name if fields.count(name) == 1 else f"{name}_{fields[: place + 1].count(name)}"
        for place, name in enumerate(fields)
    ]
    return {
        f"dealt_{name}" if name in taken else name: leaf for name, leaf in zip(names, leaves, strict=True)
    }


def dealt_tables(game: Definition) -> list[str]:
    return list(dict.fromkeys(leaf.shape.table for leaf in dealt_leaves(game, 1)))


def copies_column(players: int) -> str:
    """The optional column of a dealt table that takes the place of `copies` for so many players."""
    return f"copies_{players}"


def copies_in_play(row: Piece, players: int) -> int:
    copies = getattr(row, copies_column(players), None)
    return int(row.copies if copies is None else copies)


def dealable_rows(setup: Setup, table: str) -> list[int]:
    """The rows that may be dealt from a table, with an entry for each copy in play."""
    rows = setup.pack.tables[table]
    return [card for card, row in enumerate(rows) for _ in range(copies_in_play(row, setup.players))]


def own_factions_field(game: Definition) -> Field | None:
    """The game's own option or setting named `factions`, if it has one. A table is neither."""
    field = game.options.fields.get(FACTIONS) or game.settings.fields.get(FACTIONS)
    return field if field and field.shape.kind is not Table else None


def require_dealable(game: Definition) -> None:
    """Refuse a file whose `Dealt` fields the kit cannot deal."""
    leaves = dealt_leaves(game, game.players[-1])
    if not leaves:
        return
    if leaves[0].seat == NONE:
        problem = "a Dealt field belongs to a seat, so put it in the class of Players[...]"
        raise game.script.mistake(leaves[0].line, problem)
    if len(leaves) > MAX_DEALS:
        problem = f"the seats have {len(leaves)} Dealt fields in all, and the most is {MAX_DEALS}"
        raise game.script.mistake(leaves[-1].line, problem)
    if field := own_factions_field(game):
        problem = f"--{FACTIONS} chooses what the seats are dealt, so give this one another name"
        raise game.script.mistake(field.line, problem)


def factions_option(game: Definition, setup: Setup) -> dict[str, list[str]]:
    """Validate the deal, and return `--factions` as ids by seat, up to the last seat that has any."""
    given = setup.options.get(FACTIONS) or []
    if not dealt_tables(game):
        require(
            not given or bool(own_factions_field(game)),
            f"--{FACTIONS} does not apply to {game.title}, where the kit deals nothing. "
            "Add 'faction: Dealt[Faction]' to the class of Players[...].",
        )
        return {}
    seats = list(map(str, given)) if isinstance(given, list | tuple) else [str(given)]
    seats = [seat for text in seats for seat in text.split(",")]
    require(
        len(seats) <= setup.players,
        f"--{FACTIONS} names {len(seats)} seats, but only {setup.players} "
        f"{'play' if setup.players > 1 else 'plays'}. Join the ids of one seat with +.",
    )
    chosen = _chosen(game, setup, seats)
    _require_enough(game, setup, chosen)
    leaves = dealt_leaves(game, setup.players)
    ids = [
        "+".join(
            setup.pack.tables[leaf.shape.table][row].id
            for leaf, row in zip(leaves, chosen, strict=True)
            if leaf.seat == seat and row != NONE
        )
        or BY_LOT
        for seat in range(setup.players)
    ]
    if (turns := _turns(seats, setup.players)) != sorted(turns):
        ids = [f"{own}@{turn + 1}" for own, turn in zip(ids, turns, strict=True)]
    while ids[-1:] == [BY_LOT]:
        ids.pop()
    return {FACTIONS: ids}


def _turns(seats: Sequence[str], players: int) -> list[int]:
    """Each seat's turn to be dealt to, from 0."""
    marks = [_TURN.search(text) for text in seats] + [None] * (players - len(seats))
    turns = [int(mark[1]) - 1 if mark else seat for seat, mark in enumerate(marks)]
    require(
        sorted(turns) == list(range(players)),
        f"--{FACTIONS}: after @, give the seats the numbers from 1 to {players}, each once.",
    )
    return turns


def _deal_order(game: Definition, setup: Setup) -> list[int]:
    """For each dealt field, its index among the deals."""
    if not (fields := len(dealt_columns(game))):
        return []
    turns = _turns(setup.options.get(FACTIONS) or (), setup.players)
    return [turn * fields + field for turn in turns for field in range(fields)]


def reseated(setup: Setup, order: Sequence[int]) -> list[str]:
    """The value of `--factions` by which each seat gets what the seat at its place in `order` got."""
    seats = [*setup.options[FACTIONS], *[BY_LOT] * setup.players]
    turns = _turns(setup.options[FACTIONS], setup.players)
    return [f"{_TURN.sub('', seats[seat])}@{turns[seat] + 1}" for seat in order]


def _chosen(game: Definition, setup: Setup, seats: Sequence[str]) -> list[int]:
    """The row that is chosen for each dealt field, or NONE. An id goes to the first field that it fits."""
    leaves, tables = dealt_leaves(game, setup.players), setup.pack.tables
    rows = {
        table: {normalize(row.label): card for card, row in reversed(list(enumerate(tables[table])))}
        | {row.id: card for card, row in enumerate(tables[table])}
        for table in dealt_tables(game)
    }
    chosen = [NONE] * len(leaves)
    for seat, text in enumerate(seats):
        for name in (part.strip() for part in _TURN.sub("", text).split("+")):
            if normalize(name) in ("", BY_LOT):
                continue
            places = [
                place
                for place, leaf in enumerate(leaves)
                if leaf.seat == seat and normalize(name) in rows[leaf.shape.table]
            ]
            if not places:
                ids = [row.id for table in rows for row in tables[table]]
                raise InputError(f"--{FACTIONS}: {unknown('id', name, [*ids, BY_LOT])}")
            free = [place for place in places if chosen[place] == NONE]
            table = leaves[places[0]].shape.table
            require(
                bool(free),
                f"--{FACTIONS}: '{shortened(text)}' gives seat {seat + 1} too many of the {table}. "
                "Separate the seats with commas.",
            )
            chosen[free[0]] = rows[leaves[free[0]].shape.table][normalize(name)]
    return chosen


def _require_enough(game: Definition, setup: Setup, chosen: Sequence[int]) -> None:
    leaves, players = dealt_leaves(game, setup.players), setup.players
    among = f"{players} players" if players > 1 else "one player"
    for table in dealt_tables(game):
        box = dealable_rows(setup, table)
        wanted = [row for leaf, row in zip(leaves, chosen, strict=True) if leaf.shape.table == table]
        require(
            len(box) >= len(wanted),
            f"There are too few {table} for {among}: the kit deals {len(wanted)}, and the table has "
            f"{len(box)} in play. Add rows, or raise their 'copies' or '{copies_column(players)}'.",
        )
        for card in sorted(set(wanted) - {NONE}):
            row, seats = setup.pack.tables[table][card], wanted.count(card)
            require(
                seats <= box.count(card),
                f"--{FACTIONS} asks for {seats} of {row.label}, and with {among} the table has "
                f"{box.count(card)} in play. To allow that, add "
                f"--set {table}.{row.id}.{copies_column(players)}={seats}.",
            )
    copies = sum(len(dealable_rows(setup, table)) for table in dealt_tables(game))
    require(
        copies <= MAX_DEALABLE,
        f"There are {copies:,} copies to deal from in {listed(dealt_tables(game))}, "
        f"and the most is {MAX_DEALABLE:,}.",
    )


def _copies_to_deal(game: Definition, setup: Setup) -> tuple[list[int], list[range]]:
    """The row of every copy in play, and the copies from which each dealt field draws.

    A field whose row is chosen has one copy to itself.
    """
    leaves = dealt_leaves(game, setup.players)
    # A game that deals nothing may have an option of its own by that name.
    chosen = _chosen(game, setup, setup.options.get(FACTIONS) or ()) if leaves else []
    rows, ranges = list[int](), [range(0)] * len(leaves)
    for table in dealt_tables(game):
        box = dealable_rows(setup, table)
        places = [place for place, leaf in enumerate(leaves) if leaf.shape.table == table]
        fixed = [place for place in places if chosen[place] != NONE]
        for place, copy in zip(fixed, count(len(rows))):
            box.remove(chosen[place])
            ranges[place] = range(copy, copy + 1)
        rows += [chosen[place] for place in fixed]
        for place in set(places) - set(fixed):
            ranges[place] = range(len(rows), len(rows) + len(box))
        rows += box
    return rows, ranges


def dealt_chances(game: Definition, setup: Setup) -> dict[str, dict[int, float]]:
    """For each dealt field, the rows that it can have, and the share of games in which some seat has each."""
    (rows, ranges), columns, found = _copies_to_deal(game, setup), dealt_columns(game), {}
    for place, name in enumerate(columns):
        draws = ranges[place :: len(columns)]
        missed = dict.fromkeys(sorted({rows[copy] for copies in draws for copy in copies}), 1.0)
        for copies in set(draws):
            box, drawn = [rows[copy] for copy in copies], draws.count(copies)
            for row in set(box):
                missed[row] *= math.comb(len(box) - box.count(row), drawn) / math.comb(len(box), drawn)
        found[name] = {row: 1 - chance for row, chance in missed.items()}
    return found


def write_deals(game: Definition, setup: Setup, record: Components) -> None:
    rows, ranges = _copies_to_deal(game, setup)
    for copy, row in enumerate(rows):
        record.dealable[copy] = row
    record.deal_count = len(ranges)
    leaves = dealt_leaves(game, setup.players)
    for index, leaf, copies in zip(_deal_order(game, setup), leaves, ranges, strict=True):
        deal = record.deals[index]
        deal.offset, deal.first_copy, deal.copies = leaf.offset, copies.start, len(copies)


def dealt_rows(game: Definition, setup: Setup, results: NDArray[Any]) -> Columns:
    """The columns of the `seats` rows that hold what each seat was dealt, whatever the rules did with it."""
    columns = dealt_columns(game)
    dealt = results["dealt"][:, _deal_order(game, setup)]
    return {
        name: Labels(
            np.ravel(dealt[:, place :: len(columns)]), [row.id for row in setup.pack.tables[leaf.shape.table]]
        )
        for place, (name, leaf) in enumerate(columns.items())
    }


def factions_phrase(game: Definition, setup: Setup) -> str:
    """Say how the seats are dealt, as in "seat 1 as Clergy and the rest by lot"."""
    leaves = dealt_leaves(game, setup.players)
    chosen = _chosen(game, setup, setup.options.get(FACTIONS) or ())
    seats = [f"seat {seat + 1} as {names}" for seat, names in _names_by_seat(setup, leaves, chosen).items()]
    if not seats:
        turns = _turns(setup.options.get(FACTIONS) or (), setup.players)
        order = "" if turns == sorted(turns) else f", seated as {'-'.join(str(turn + 1) for turn in turns)}"
        return f"{listed(dealt_tables(game))} by lot{order}".replace("_", " ")
    return listed(seats + ["the rest by lot"] * (NONE in chosen))


def who_is_what(game: Definition, setup: Setup, position: Game, pack: Components) -> list[dict[str, Any]]:
    """For each seat, the `text` that says what it was dealt, and the ids under `dealt`, by column."""
    leaves, columns = dealt_leaves(game, setup.players), dealt_columns(game)
    rows = [int(pack.dealable[position.dealt[index]]) for index in _deal_order(game, setup)]
    pieces = iter(setup.pack.tables[leaf.shape.table][row] for leaf, row in zip(leaves, rows, strict=True))
    return [
        {
            "text": f"Seat {seat + 1} plays as {names}.",
            "seat": seat + 1,
            "dealt": {name: next(pieces).id for name in columns},
        }
        for seat, names in _names_by_seat(setup, leaves, rows).items()
    ]


def _names_by_seat(setup: Setup, leaves: Sequence[Leaf], rows: Collection[int]) -> dict[int, str]:
    labels: dict[int, list[str]] = {}
    for leaf, row in zip(leaves, rows, strict=True):
        if row != NONE:
            labels.setdefault(leaf.seat, []).append(setup.pack.tables[leaf.shape.table][row].label)
    return {seat: " + ".join(names) for seat, names in labels.items()}
