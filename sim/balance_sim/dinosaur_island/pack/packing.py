"""Writes a checked pack and a game's options into the record that the kernels read."""

from collections.abc import Iterable, Sequence
from typing import Any

from balance_sim.core.kernel import enum_set
from balance_sim.core.records import as_record, dtype_of, fill, new_structure
from balance_sim.dinosaur_island.pack.abilities import ParsedClause, ParsedEffect
from balance_sim.dinosaur_island.pack.schema import AbilityRow, TileRow
from balance_sim.dinosaur_island.pack.settings import ALL_ROUNDS, NO_RECIPE, ChangeableSettings, Settings
from balance_sim.dinosaur_island.pack.validation import BOUGHT_TABLES, objective_choice
from balance_sim.dinosaur_island.rules.clauses import NO_ABILITY, Ability, Clause, ClauseEffect, When
from balance_sim.dinosaur_island.rules.components import (
    CardSet,
    Changeable,
    Components,
    GameSettings,
    PhaseOrder,
    Rules,
    Start,
    Tile,
    TurnOrder,
)
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DECKS,
    DNA_DISCOUNTS,
    MARKET_DECKS,
    MAX_PRICES,
    MAX_ROUNDS,
    NONE,
    AttractionKind,
    Deck,
    Dna,
    Effect,
    Family,
)
from balance_sim.packs.model import Pack
from balance_sim.ruleset import Setup

_MIN_FOR_TILES = 2  # A solo game uses the tiles of a two-player game.


def write_settings(record: Components, settings: Settings, players: int) -> None:
    for name in Rules.model_fields:
        setattr(record.rules, name, getattr(settings, name))
    for name in ChangeableSettings.model_fields:
        write_changeable(record.first_settings, name, getattr(settings, name))
    _write_starts(record, settings, players)
    record.dice_wanted = settings.dice_per_player * players + settings.extra_dice
    record.scientist_count = len(settings.scientist_grades)
    record.top_grade = max(settings.scientist_grades, default=0)
    for grade in settings.scientist_grades:
        record.scientists[grade] += 1
    record.row_count = len(settings.row_prices)
    fill(record.rows, zip(settings.row_basic_dna, settings.row_advanced_dna, strict=True))
    pairs = (getattr(settings, f"refine_{kind.name.lower()}") for kind in list(Dna)[BASIC_KINDS:])
    fill(record.refinements, ((Dna[first.upper()], Dna[second.upper()]) for first, second in pairs))
    record.max_paddock = len(settings.paddock_prices) + 1


def write_changeable(record: GameSettings, name: str, value: Any) -> None:
    if name == "security_prices":
        fill(record.security_prices, [value[-1]] * MAX_PRICES)
    if isinstance(value, tuple):
        fill(getattr(record, name), value)
    elif value == ALL_ROUNDS:
        setattr(record, name, MAX_ROUNDS)
    elif isinstance(value, str):
        setattr(record, name, (TurnOrder if name == "turn_order" else PhaseOrder)[value.upper()])
    else:
        setattr(record, name, value)


def _write_starts(record: Components, settings: Settings, players: int) -> None:
    for field in dtype_of(Start).names or ():
        values = settings.by_seat(field if field == "final_points" else f"start_{field}", players)
        if field == "recipe":
            values = [NONE if kind == NO_RECIPE else Deck[f"{kind.upper()}S"] for kind in values]
        for seat, value in enumerate(values):
            setattr(record.starts[seat], field, value)
        setattr(record.least_start, field, min(values))


def ability_rows(pack: Pack) -> list[Any]:
    """The row of each ability, in the order of `Components.abilities`. Copies share one."""
    rows = (row for rows in pack.tables.values() for row in rows if isinstance(row, AbilityRow))
    return [None, *(row for row in rows if row.copies and row.clauses)]


class AbilityWriter:
    def __init__(self, record: Components, pack: Pack) -> None:
        self._record, self._setting_changes = record, 0
        rows = ability_rows(pack)
        self._numbers = {id(row): number for number, row in enumerate(rows)}
        for number in range(NO_ABILITY + 1, len(rows)):
            self._write_ability(record.abilities[number], rows[number].clauses)

    def number_of(self, row: AbilityRow) -> int:
        return self._numbers.get(id(row), NO_ABILITY)

    def _write_ability(self, ability: Ability, clauses: Sequence[ParsedClause]) -> None:
        effects = [effect for clause in clauses for effect in clause.effects]
        ability.clause_count = len(clauses)
        ability.whens = enum_set(clause.when for clause in clauses if not clause.rival)
        ability.rival_whens = enum_set(clause.when for clause in clauses if clause.rival)
        ability.counts = enum_set(count for clause in clauses for count in clause.counts)
        self._record.counts |= ability.counts
        ability.varies = any(clause.varies for clause in clauses if clause.when == When.ONGOING)
        ability.has_drawback = any(map(_is_drawback, effects))
        self._record.interacting |= any(clause.is_event or clause.varies for clause in clauses)
        self._record.interacting |= any(
            effect.effect in DNA_DISCOUNTS or effect.classes for effect in effects
        )
        for number, clause in enumerate(clauses):
            self._write_clause(ability.clauses[number], clause)

    def _write_clause(self, record: Clause, clause: ParsedClause) -> None:
        record.when, record.rival, record.classes = clause.when, clause.rival, enum_set(clause.classes)
        record.condition, record.threshold = clause.condition, clause.threshold
        record.count = NONE if clause.count is None else clause.count
        record.effect_count = len(clause.effects)
        for index, effect in enumerate(clause.effects):
            self._write_effect(record.effects[index], effect)

    def _write_effect(self, record: ClauseEffect, effect: ParsedEffect) -> None:
        record.effect, record.amount, record.classes = effect.effect, effect.amount, enum_set(effect.classes)
        record.count, record.per = NONE if effect.count is None else effect.count, effect.per
        if effect.effect == Effect.SET:
            self._record.interacting = True
            record.amount = self._setting_changes
            change = self._record.setting_changes[self._setting_changes]
            change.setting = Changeable[effect.setting.upper()]
            write_changeable(change.to, effect.setting, effect.value)
            self._setting_changes += 1


def _is_drawback(effect: ParsedEffect) -> bool:
    return effect.amount > 0 if effect.effect == Effect.THREAT else effect.amount < 0


def tile_rows(pack: Pack) -> list[Any]:
    """Every lab tile, in the order of `Components.tiles`."""
    return [*pack.deck("lab_upgrades"), *pack.tables["lab_board"]]


def deck_rows(pack: Pack) -> list[list[Any]]:
    """The rows that each deck's card numbers index."""
    recipes = [pack.deck("recipes")] * (DECKS - MARKET_DECKS)
    return [pack.deck("attractions"), tile_rows(pack), pack.deck("specialists"), *recipes]


def pack_record(setup: Setup) -> Components:
    record = new_structure(Components)
    record.players = setup.players
    write_settings(record, setup.pack.settings, setup.players)
    _write_dice(record, setup.pack.deck("dice"))
    _write_recipes(record, setup.pack.deck("recipes"))
    _write_market(record, setup.pack, max(_MIN_FOR_TILES, setup.players))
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
    # Only mypy takes this field to be frozen.
    setattr(record.rules, "round_limit", len(settings.solo_points))  # noqa: B010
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
