"""What must hold across a pack's rows and settings, and between a pack and a game's options."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

from balance_sim.core.errors import require, unknown, unless
from balance_sim.dinosaur_island.pack.schema import LENGTHS
from balance_sim.dinosaur_island.pack.settings import NO_RECIPE, SEAT_SETTINGS, Settings
from balance_sim.dinosaur_island.rules.vocabulary import (
    MAX_BOARD_TILES,
    MAX_CARDS,
    MAX_DICE,
    MAX_EXHIBITS,
    MAX_LAB_SPACES,
    MAX_PLAYERS,
    MAX_SETTING_CHANGES,
    MAX_TWISTS,
    Effect,
)
from balance_sim.packs.model import Pack
from balance_sim.packs.tables.values import normalize
from balance_sim.ruleset import Setup

BOUGHT_TABLES = ("recipes", "attractions", "lab_upgrades", "lab_board", "specialists")
SOLO = "solo"  # A solo game has this in place of a length of objectives.
_MAX_PIECES = {"dice": MAX_DICE}


def problems_of(pack: Pack) -> Iterator[str]:
    for table, rows in pack.tables.items():
        most, count = _MAX_PIECES.get(table, MAX_CARDS), sum(row.copies for row in rows)
        yield from unless(count <= most, f"{table}.csv has {count} pieces; the engine holds at most {most}.")
    for one, other in combinations(BOUGHT_TABLES, 2):
        shared = sorted({row.id for row in pack.tables[one]} & {row.id for row in pack.tables[other]})
        yield from unless(not shared, f"{one}.csv and {other}.csv both use the id {', '.join(shared)}.")
    starting = sum(row.kind == "starting" for row in pack.deck("recipes"))
    yield from unless(
        starting == 1, f"recipes.csv needs exactly one recipe of kind 'starting', and has {starting}."
    )
    yield from _settings_problems(pack.settings)
    yield from _lab_board_problems(pack)
    yield from _twists_problems(pack)
    yield from _setting_change_problems(pack)


def _settings_problems(settings: Settings) -> Iterator[str]:
    rows = len(settings.row_prices)
    yield from unless(
        len(settings.row_basic_dna) == len(settings.row_advanced_dna) == rows,
        f"row_basic_dna and row_advanced_dna each need {rows} entries, one for each of row_prices.",
    )
    for low, high in (
        ("start_basic_dna", "start_basic_storage"),
        ("start_advanced_dna", "start_advanced_storage"),
        ("start_basic_storage", "max_storage"),
        ("start_advanced_storage", "max_storage"),
        ("start_workers", "max_workers"),
        ("solo_kept", "solo_drawn"),
    ):
        yield from _not_above(settings, low, high)
    if settings.start_excitement != (1,):
        yield from _not_above(settings, "start_excitement", "max_excitement")
    yield from unless(
        set(settings.start_recipe) == {NO_RECIPE} or settings.park_spaces >= settings.recipe_spaces,
        "start_recipe needs room in the park: park_spaces is below recipe_spaces.",
    )
    largest = len(settings.paddock_prices) + 1
    yield from unless(
        settings.new_paddock_size <= largest,
        f"new_paddock_size cannot be above {largest}, the largest size that paddock_prices allows.",
    )
    exhibits = 1 + settings.park_spaces // settings.recipe_spaces
    yield from unless(
        exhibits <= MAX_EXHIBITS,
        f"park_spaces and recipe_spaces allow {exhibits} exhibits; the engine holds {MAX_EXHIBITS}.",
    )


def _not_above(settings: Settings, low: str, high: str) -> list[str]:
    lows, highs = (
        settings.by_seat(name, MAX_PLAYERS)
        if name in SEAT_SETTINGS
        else [getattr(settings, name)] * MAX_PLAYERS
        for name in (low, high)
    )
    pairs = list(zip(lows, highs, strict=False))
    for seat, (least, most) in enumerate(pairs, 1):
        if least > most:
            whose = f" for seat {seat}" if len(set(pairs)) > 1 else ""
            return [f"{low} ({least}) cannot be above {high} ({most}){whose}."]
    return []


def _setting_change_problems(pack: Pack) -> Iterator[str]:
    changes = [
        (row, effect)
        for row in pack.deck("twists")
        for clause in row.clauses
        for effect in clause.effects
        if effect.effect == Effect.SET
    ]
    most = MAX_SETTING_CHANGES
    yield from unless(
        len(changes) <= most, f"twists.csv uses 'set' {len(changes)} times; the most is {most}."
    )
    for row, effect in changes:
        if effect.setting in ("row_prices", "paddock_prices"):
            needed = len(getattr(pack.settings, effect.setting))
            yield from unless(
                len(effect.value) == needed,
                f"twists.csv, {row.id}: '{effect}' needs {needed} prices, as many as the setting has.",
            )


def _lab_board_problems(pack: Pack) -> Iterator[str]:
    tiles = pack.tables["lab_board"]
    most = MAX_BOARD_TILES
    yield from unless(
        len(tiles) <= most, f"lab_board.csv has {len(tiles)} rows; the engine holds at most {most}."
    )
    printed = [tile.id for tile in pack.deck("lab_board") if not tile.covers]
    spaces = len(printed) + pack.settings.empty_lab_spaces
    yield from unless(
        spaces <= MAX_LAB_SPACES,
        f"lab_board.csv and empty_lab_spaces make {spaces} lab spaces; the most is {MAX_LAB_SPACES}.",
    )
    for tile in tiles:
        if tile.covers and tile.copies and tile.covers not in printed:
            problem = unknown("printed tile", tile.covers, printed)
            yield f"lab_board.csv: {tile.id} covers nothing. {problem}"


def _twists_problems(pack: Pack) -> Iterator[str]:
    ids = [row.id for row in pack.tables["twists"]]
    for row in pack.tables["twists"]:
        yield from unless(
            row.id not in ("random", "none"), f"twists.csv: '{row.id}' is a word of --twists, not an id."
        )
        # An untouched row may still name a twist that the user has deleted.
        for name in row.conflicts if row.source == "user" else ():
            if name not in ids:
                yield f"twists.csv, conflicts of {row.id}: {unknown('plot twist', name, ids)}"


def resolve(setup: Setup) -> Setup:
    """Check the options against the pack. Twists become "random", or a list of ids."""
    most = MAX_PLAYERS
    require(1 <= setup.players <= most, f"Dinosaur Island takes 1 to {most} players, not {setup.players}.")
    _check_seats(setup)
    twists = setup.options["twists"]
    twists = ("none" if setup.players == 1 else "random") if twists is None else twists
    objectives = _solo(setup) if setup.players == 1 else _objectives(setup)
    return replace(setup, options={"objectives": objectives, "twists": _twists(setup.pack, twists)})


def _check_seats(setup: Setup) -> None:
    settings: Settings = setup.pack.settings
    for name in SEAT_SETTINGS:
        listed = len(settings.by_seat(name, setup.players))
        require(listed == setup.players, f"{name} lists {listed} seats, but {setup.players} play.")
    money = settings.by_seat("start_money", setup.players)
    require(min(money) >= 0, f"start_money_step leaves seat {len(money)} with ${min(money)}.")
    dealt = settings.by_seat("start_recipe", setup.players)
    for kind in sorted(set(dealt) - {NO_RECIPE}):
        held = sum(row.kind == kind for row in setup.pack.deck("recipes"))
        require(
            held >= dealt.count(kind),
            f"start_recipe deals {dealt.count(kind)} of the kind {kind}; the pack has {held}.",
        )


def _solo(setup: Setup) -> str:
    require(
        setup.options["objectives"] in (None, SOLO),
        "--objectives does not apply to one player, who draws solo cards.",
    )
    needed, held = setup.pack.settings.solo_drawn, len(setup.pack.deck("solo_cards"))
    require(held >= needed, f"A solo game draws {needed} solo cards; the pack has {held}.")
    return SOLO


def _objectives(setup: Setup) -> str:
    """Check `--objectives`, and return it as a length or as ids joined by commas."""
    asked, cards = (
        setup.options["objectives"] or "medium",
        {row.id: row for row in setup.pack.deck("objectives")},
    )
    names = [
        normalize(str(name))
        for name in (asked if isinstance(asked, list | tuple) else str(asked).strip(", ").split(","))
    ]
    needed = setup.players + setup.pack.settings.extra_objectives
    if len(names) > 1 or names[0] not in LENGTHS:
        for name in (name for name in names if name not in cards):
            valid = LENGTHS if len(names) == 1 and "_" not in name else cards
            raise unknown("objective length" if valid is LENGTHS else "objective", name, valid)
        require(len(set(names)) == len(names), "An objective is named twice.")
        require(
            len(names) <= needed,
            f"{setup.players} players use {needed} objectives, not {len(names)}. See extra_objectives.",
        )
    length, fixed = objective_choice(replace(setup, options={"objectives": ",".join(names)}))
    held = sum(row.length == length or row.id in fixed for row in cards.values())
    require(
        held >= needed, f"{setup.players} players need {needed} {length} objectives; the pack has {held}."
    )
    return ",".join(names)


def objective_choice(setup: Setup) -> tuple[str, list[str]]:
    """The length of objectives to deal, and the ids that are always dealt.

    The first of those ids sets the length.
    """
    chosen: str = setup.options["objectives"]
    if chosen in (*LENGTHS, SOLO):
        return chosen, []
    fixed = chosen.split(",")
    return next(row.length for row in setup.pack.deck("objectives") if row.id == fixed[0]), fixed


def _twists(pack: Pack, asked: Any) -> str | list[str]:
    names = asked if isinstance(asked, list | tuple | set | frozenset) else str(asked).strip(", ").split(",")
    ids = [normalize(str(name)) for name in names]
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
    require(len(ids) <= MAX_TWISTS, f"At most {MAX_TWISTS} plot twists fit in one game.")
    return [name for name in twists if name in ids]


def describe(setup: Setup) -> dict[str, str]:
    twists = setup.options["twists"]
    named = "random twists" if twists == "random" else " and ".join(twists) or "no twists"
    if setup.players == 1:
        return {"players": "1 player", "objectives": "solo objectives", "twists": named}
    length, fixed = objective_choice(setup)
    chosen = f" with {' and '.join(fixed)}" if fixed else ""
    return {
        "players": f"{setup.players} players",
        "objectives": f"{length} objectives{chosen}",
        "twists": named,
    }
