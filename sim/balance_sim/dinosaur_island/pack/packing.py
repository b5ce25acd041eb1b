"""Writes a checked pack and a game's options into the record that the kernels read."""

from collections.abc import Iterable, Sequence
from typing import Any

from balance_sim.dinosaur_island.pack.ability_packing import AbilityWriter
from balance_sim.dinosaur_island.pack.schema import TileRow
from balance_sim.dinosaur_island.pack.setting_packing import write_settings
from balance_sim.dinosaur_island.pack.settings import Settings
from balance_sim.dinosaur_island.pack.validation import BOUGHT_TABLES, objective_choice
from balance_sim.dinosaur_island.rules.components import CardSet, Components, Tile
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.vocabulary import (
    DECKS,
    MARKET_DECKS,
    AttractionKind,
    Deck,
    Dna,
    Effect,
    Family,
)
from balance_sim.packs.model import Pack
from balance_sim.records import as_record, fill, new_structure
from balance_sim.ruleset import Setup

_FEWEST_FOR_TILES = 2  # a solo game uses the tiles of two players


def tile_rows(pack: Pack) -> list[Any]:
    """Every lab tile, in the order of `Components.tiles`."""
    return [*pack.deck("lab_upgrades"), *pack.tables["lab_board"]]


def deck_rows(pack: Pack) -> list[list[Any]]:
    """For each deck, the rows that its card numbers index."""
    recipes = [pack.deck("recipes")] * (DECKS - MARKET_DECKS)
    return [pack.deck("attractions"), tile_rows(pack), pack.deck("specialists"), *recipes]


def pack_record(setup: Setup) -> Components:
    record = new_structure(Components)
    record.players = setup.players
    write_settings(record, setup.pack.settings, setup.players)
    _write_dice(record, setup.pack.deck("dice"))
    _write_recipes(record, setup.pack.deck("recipes"))
    _write_market(record, setup.pack, max(_FEWEST_FOR_TILES, setup.players))
    _write_lab(record, setup.pack)
    _write_twists(record, setup.pack.deck("twists"), setup.options["twists"])
    _write_objectives(record, setup)
    _write_abilities(record, setup.pack)
    _number_pieces(record, setup.pack)
    if setup.players == 1:
        _write_solo(record, setup.pack)
    return as_record(Components, record)


def goal_rows(setup: Setup) -> list[Any]:
    """The cards that an objective's number indexes."""
    return setup.pack.deck("solo_cards" if setup.players == 1 else "objectives")


def goals_kept(setup: Setup) -> int:
    settings: Settings = setup.pack.settings
    return settings.solo_kept if setup.players == 1 else setup.players + settings.extra_objectives


def pieces(pack: Pack) -> list[tuple[str, Any]]:
    """One row for each id that a player can buy or take."""
    found = {
        row.id: (table, row)
        for table in BOUGHT_TABLES
        for row in reversed(pack.deck(table))
        if getattr(row, "kind", "") != "starting" and getattr(row, "covers", True)
    }
    return [found[name] for name in sorted(found)]


def _number_pieces(record: Components, pack: Pack) -> None:
    numbers = {row.id: number for number, (_, row) in enumerate(pieces(pack))}
    for deck, rows in enumerate(deck_rows(pack)):
        fill(record.decks[deck].pieces, (numbers.get(row.id, NONE) for row in rows))


def _copy(record: Any, row: Any, *names: str) -> None:
    for name in names:
        setattr(record, name, getattr(row, name))


def _write_set(cards: CardSet, in_play: Sequence[bool]) -> None:
    cards.count = len(in_play)
    fill(cards.in_play, in_play)


def _write_abilities(record: Components, pack: Pack) -> None:
    abilities = AbilityWriter(record, pack)
    tables: list[tuple[Any, list[Any]]] = [
        (record.attractions, pack.deck("attractions")),
        (record.tiles, tile_rows(pack)),
        (record.specialists, pack.deck("specialists")),
        (record.recipes, pack.deck("recipes")),
        (record.twists, pack.deck("twists")),
    ]
    for cards, rows in tables:
        for card, row in enumerate(rows):
            cards[card].ability = abilities.number_of(row)


def _write_dice(record: Components, dice: Sequence[Any]) -> None:
    record.die_count = len(dice)
    for die, row in enumerate(dice):
        fill(record.dice[die].faces, ((kind, amount, pips) for amount, kind, pips in row.faces))


def _write_recipes(record: Components, rows: Sequence[Any]) -> None:
    for card, row in enumerate(rows):
        recipe = record.recipes[card]
        _copy(recipe, row, "grade", "excitement", "threat", "points", "any_basic", "any_advanced")
        fill(recipe.dna, (getattr(row, kind.name.lower()) for kind in Dna))
        recipe.basic = row.any_basic + row.blue + row.pink + row.purple
        recipe.advanced = row.any_advanced + row.green + row.red + row.orange
        recipe.deck = NONE if row.kind == "starting" else Deck[f"{row.kind.upper()}S"]
        if row.kind == "starting":
            record.starting_recipe = card
    for deck in range(MARKET_DECKS, DECKS):
        _write_set(record.decks[deck], [record.recipes[card].deck == deck for card in range(len(rows))])


def _write_market(record: Components, pack: Pack, players: int) -> None:
    for card, row in enumerate(pack.deck("attractions")):
        _copy(record.attractions[card], row, "cost", "seats", "points")
        record.attractions[card].kind = AttractionKind[row.kind.upper()]
    for card, row in enumerate(pack.deck("specialists")):
        _copy(record.specialists[card], row, "workers", "cost")
    for deck in list(Deck)[:MARKET_DECKS]:
        cards = pack.deck(deck.name.lower())
        _write_set(record.decks[deck], [getattr(row, "min_players", 1) <= players for row in cards])


def _write_tile(tile: Tile, row: TileRow) -> None:
    tile.effect = Effect[row.effect.upper()]
    tile.cost = getattr(row, "cost", 0)
    tile.slots = len(row.slots)
    tile.unlimited = row.unlimited
    fill(tile.workers, row.slots)
    fill(tile.amounts, row.slot_amounts)


def _write_lab(record: Components, pack: Pack) -> None:
    rows = tile_rows(pack)
    for tile, row in enumerate(rows):
        _write_tile(record.tiles[tile], row)
    board = range(len(pack.deck("lab_upgrades")), len(rows))
    printed = [tile for tile in board if not rows[tile].covers for _ in range(rows[tile].copies)]
    record.lab_spaces = len(printed) + pack.settings.empty_lab_spaces
    fill(record.printed_lab, printed + [NONE] * pack.settings.empty_lab_spaces)
    printed_ids = [rows[tile].id for tile in printed]
    for tile in (tile for tile in board if rows[tile].covers and rows[tile].copies):
        offer = record.level_two[record.level_two_count]
        offer.tile, offer.space = tile, printed_ids.index(rows[tile].covers)
        _copy(offer, rows[tile], "price", "copies")
        record.reserved[offer.space] = True
        record.level_two_count += 1


def _write_twists(record: Components, rows: Sequence[Any], chosen: str | Sequence[str]) -> None:
    for card, row in enumerate(rows):
        fill(record.twists[card].conflicts, (row.conflicts_with(other) for other in rows))
    # Chosen twists are dealt like random ones, from a deck that holds nothing else.
    record.twists_wanted = record.rules.twists_dealt if chosen == "random" else len(chosen)
    _write_set(record.twist_set, [chosen == "random" or row.id in chosen for row in rows])


def _write_objectives(record: Components, setup: Setup) -> None:
    rows = goal_rows(setup)
    for card, row in enumerate(rows):
        _copy(record.objectives[card], row, "threshold", "paddock_size")
        record.objectives[card].family = Family[row.family.upper()]
        record.objectives[card].points = getattr(row, "points", 0)
    length, fixed = objective_choice(setup)
    record.objectives_wanted = goals_kept(setup)
    fill(record.fixed_objectives, (row.id in fixed for row in rows))
    _write_set(
        record.objective_set,
        [getattr(row, "length", length) == length and row.id not in fixed for row in rows],
    )


def _write_solo(record: Components, pack: Pack) -> None:
    settings: Settings = pack.settings
    record.first_settings.patrons = settings.solo_patrons
    record.first_settings.hooligans = settings.solo_hooligans
    setattr(record.rules, "round_limit", len(settings.solo_points))  # noqa: B010 (frozen only to mypy)
    record.dice_wanted, record.objectives_wanted = settings.solo_dice, settings.solo_drawn
    record.solo_rounds = len(settings.solo_points)
    fill(record.solo_points, settings.solo_points)
    for card, row in enumerate(pack.deck("solo_cards")):
        stacks = [(1,) if deck.name.lower() == f"{row.recipe}s" else () for deck in list(Deck)[MARKET_DECKS:]]
        dice, *rows = (row.dice, row.attraction_rows, row.lab_upgrade_rows, row.specialist_rows, *stacks)
        record.removals[card].dice = _bits(dice)
        fill(record.removals[card].rows, map(_bits, rows))


def _bits(places: Iterable[int]) -> int:
    return sum(1 << place - 1 for place in set(places))
