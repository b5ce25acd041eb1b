"""What must hold across a pack's rows and settings, and between a pack and a table's options."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from balance_sim.dinosaur_island import limits
from balance_sim.dinosaur_island.schema import LENGTHS, Settings
from balance_sim.errors import InputError, require, unknown
from balance_sim.packs.model import Pack
from balance_sim.ruleset import Setup
from balance_sim.tables import word

BOUGHT_TABLES = ("recipes", "attractions", "lab_upgrades", "lab_board", "specialists")
_MOST_PIECES = {"dice": limits.MAX_DICE}


def check_pack(pack: Pack) -> None:
    for table, rows in pack.tables.items():
        most, count = _MOST_PIECES.get(table, limits.MAX_CARDS), sum(row.copies for row in rows)
        require(count <= most, f"{table}.csv has {count} pieces; the engine holds at most {most}.")
    for one, other in combinations(BOUGHT_TABLES, 2):
        shared = sorted({row.id for row in pack.tables[one]} & {row.id for row in pack.tables[other]})
        require(not shared, f"{one}.csv and {other}.csv both use the id {', '.join(shared)}.")
    starting = sum(row.kind == "starting" for row in pack.deck("recipes"))
    require(starting == 1, f"recipes.csv needs exactly one recipe of kind 'starting', and has {starting}.")
    _check_settings(pack.settings)
    _check_lab_board(pack)
    _check_twists(pack)


def _check_settings(settings: Settings) -> None:
    rows = len(settings.row_prices)
    require(
        len(settings.row_basic_dna) == len(settings.row_advanced_dna) == rows,
        f"row_basic_dna and row_advanced_dna each need {rows} entries, one for each of row_prices.",
    )
    for low, high in (
        ("start_basic_dna", "start_basic_storage"),
        ("start_advanced_dna", "start_advanced_storage"),
        ("start_basic_storage", "max_storage"),
        ("start_advanced_storage", "max_storage"),
        ("start_workers", "max_workers"),
    ):
        least, most = getattr(settings, low), getattr(settings, high)
        require(least <= most, f"{low} ({least}) cannot be above {high} ({most}).")
    largest = len(settings.paddock_prices) + 1
    require(
        settings.new_paddock_size <= largest,
        f"new_paddock_size cannot be above {largest}, the largest size that paddock_prices allows.",
    )
    exhibits = 1 + settings.park_spaces // settings.recipe_spaces
    require(
        exhibits <= limits.MAX_EXHIBITS,
        f"park_spaces and recipe_spaces allow {exhibits} exhibits; the engine holds {limits.MAX_EXHIBITS}.",
    )


def _check_lab_board(pack: Pack) -> None:
    tiles = pack.tables["lab_board"]
    most = limits.MAX_BOARD_TILES
    require(len(tiles) <= most, f"lab_board.csv has {len(tiles)} rows; the engine holds at most {most}.")
    printed = [tile.id for tile in pack.deck("lab_board") if not tile.covers]
    spaces = len(printed) + pack.settings.empty_lab_spaces
    require(
        spaces <= limits.MAX_LAB_SPACES,
        f"lab_board.csv and empty_lab_spaces make {spaces} lab spaces; the most is {limits.MAX_LAB_SPACES}.",
    )
    for tile in tiles:
        if tile.covers and tile.copies and tile.covers not in printed:
            problem = unknown("printed tile", tile.covers, printed)
            raise InputError(f"lab_board.csv: {tile.id} covers nothing. {problem}")


def _check_twists(pack: Pack) -> None:
    ids = [row.id for row in pack.tables["twists"]]
    for row in pack.tables["twists"]:
        require(row.id not in ("random", "none"), f"twists.csv: '{row.id}' is a word of --twists, not an id.")
        # An untouched row may still name a twist that the user has deleted.
        for name in row.conflicts if row.source == "user" else ():
            if name not in ids:
                raise InputError(f"twists.csv, conflicts of {row.id}: {unknown('plot twist', name, ids)}")


def resolve(setup: Setup) -> Setup:
    """Check the options against the pack. Twists become "random", or a list of ids."""
    settings: Settings = setup.pack.settings
    most = limits.MAX_PLAYERS
    require(2 <= setup.players <= most, f"Dinosaur Island takes 2 to {most} players, not {setup.players}.")
    money = settings.money_by_seat(setup.players)
    require(len(money) == setup.players, f"start_money lists {len(money)} seats, but {setup.players} play.")
    require(min(money) >= 0, f"start_money_step leaves seat {len(money)} with ${min(money)}.")
    options = {"objectives": _length(setup), "twists": _twists(setup.pack, setup.options["twists"])}
    return replace(setup, options=options)


def _length(setup: Setup) -> str:
    length = word(str(setup.options["objectives"]))
    if length not in LENGTHS:
        raise unknown("objective length", length, LENGTHS)
    needed = setup.players + setup.pack.settings.extra_objectives
    held = sum(row.length == length for row in setup.pack.deck("objectives"))
    require(
        held >= needed, f"{setup.players} players need {needed} {length} objectives; the pack has {held}."
    )
    return length


def _twists(pack: Pack, asked: Any) -> str | list[str]:
    names = asked if isinstance(asked, list | tuple | set | frozenset) else str(asked).strip(", ").split(",")
    ids = [word(str(name)) for name in names]
    if ids == ["random"]:
        return "random"
    if ids == ["none"]:
        return []
    twists = {row.id: row for row in pack.deck("twists")}
    for name in ids:
        if name not in twists:
            raise unknown("plot twist", name, [*twists, "random", "none"] if len(ids) == 1 else twists)
    for one, other in combinations(ids, 2):
        require(one != other, f"The plot twist {one} is named twice.")
        require(not twists[one].conflicts_with(twists[other]), f"The plot twists {one} and {other} conflict.")
    require(len(ids) <= limits.MAX_TWISTS, f"At most {limits.MAX_TWISTS} plot twists fit in one game.")
    return [name for name in twists if name in ids]


def describe(setup: Setup) -> str:
    twists = setup.options["twists"]
    named = "random twists" if twists == "random" else " and ".join(twists) or "no twists"
    return f"{setup.players} players, {setup.options['objectives']} objectives, {named}"
