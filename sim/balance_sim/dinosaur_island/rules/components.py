"""The pack as the kernels read it: one record, passed at run time so that editing a card compiles nothing.

The types of the settings give the ranges that the kernels can play. A plot twist can change those in
`GameSettings`, so each game has its own copy of them, which all kernels read.
"""

from enum import IntEnum
from typing import Annotated

from pydantic import Field

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, copy_record
from balance_sim.dinosaur_island.rules.clauses import Ability
from balance_sim.dinosaur_island.rules.vocabulary import (
    ADVANCED_KINDS,
    DECKS,
    DIE_FACES,
    DNA_KINDS,
    MARKET_DECKS,
    MAX_ABILITIES,
    MAX_AMOUNT,
    MAX_BOARD_TILES,
    MAX_CARDS,
    MAX_DICE,
    MAX_EFFECT_AMOUNT,
    MAX_GRADE,
    MAX_LAB_SPACES,
    MAX_MARKET_TURNS,
    MAX_OBJECTIVES,
    MAX_PARK_SPACES,
    MAX_PLAYERS,
    MAX_PRICES,
    MAX_ROUNDS,
    MAX_ROWS,
    MAX_SETTING_CHANGES,
    MAX_SLOTS,
    MAX_SPECIALISTS,
    MAX_STORAGE,
    MAX_TWISTS,
    Deck,
)
from balance_sim.packs.model import Flag, Model, Whole


class TurnOrder(IntEnum):
    """How clean-up orders the players for the next round."""

    SCORE = 0
    FIXED = 1
    ROTATE = 2


class PhaseOrder(IntEnum):
    """How a phase goes round the turn order."""

    FORWARD = 0
    REVERSE = 1
    SNAKE = 2


class GameSettings:
    patrons: int
    hooligans: int
    gate_price: int
    food_price: int
    pass_money: int
    stack_purchase_price: int
    turn_order: int
    research_order: int
    market_order: int
    order_rounds: int
    row_prices: Annotated[Array[int], MAX_ROWS]
    paddock_prices: Annotated[Array[int], MAX_PRICES]  # The prices begin with a paddock of size 1.
    # The prices begin at level 1, and the last one fills the rest of the array.
    security_prices: Annotated[Array[int], MAX_PRICES]


class Changeable(IntEnum):
    """The name of a field of `GameSettings`."""

    PATRONS = 0
    HOOLIGANS = 1
    GATE_PRICE = 2
    FOOD_PRICE = 3
    PASS_MONEY = 4
    STACK_PURCHASE_PRICE = 5
    TURN_ORDER = 6
    RESEARCH_ORDER = 7
    MARKET_ORDER = 8
    ORDER_ROUNDS = 9
    ROW_PRICES = 10
    PADDOCK_PRICES = 11
    SECURITY_PRICES = 12


class SettingChange:
    setting: int
    to: GameSettings  # Only the field that `setting` names is filled.


@kernel
def change_setting(settings: GameSettings, change: SettingChange) -> None:
    setting, to = change.setting, change.to
    if setting == Changeable.PATRONS:
        settings.patrons = to.patrons
    elif setting == Changeable.HOOLIGANS:
        settings.hooligans = to.hooligans
    elif setting == Changeable.TURN_ORDER:
        settings.turn_order = to.turn_order
    elif setting == Changeable.RESEARCH_ORDER:
        settings.research_order = to.research_order
    elif setting == Changeable.MARKET_ORDER:
        settings.market_order = to.market_order
    elif setting == Changeable.ORDER_ROUNDS:
        settings.order_rounds = to.order_rounds
    else:
        _change_price(settings, setting, to)


@kernel
def _change_price(settings: GameSettings, setting: int, to: GameSettings) -> None:
    if setting == Changeable.GATE_PRICE:
        settings.gate_price = to.gate_price
    elif setting == Changeable.FOOD_PRICE:
        settings.food_price = to.food_price
    elif setting == Changeable.PASS_MONEY:
        settings.pass_money = to.pass_money
    elif setting == Changeable.STACK_PURCHASE_PRICE:
        settings.stack_purchase_price = to.stack_purchase_price
    elif setting == Changeable.ROW_PRICES:
        copy_record(settings.row_prices, to.row_prices)
    elif setting == Changeable.PADDOCK_PRICES:
        copy_record(settings.paddock_prices, to.paddock_prices)
    elif setting == Changeable.SECURITY_PRICES:
        copy_record(settings.security_prices, to.security_prices)


Amount = Annotated[Whole, Field(ge=0, le=MAX_AMOUNT)]
Few = Annotated[Whole, Field(ge=0, le=MAX_EFFECT_AMOUNT)]
Stored = Annotated[Whole, Field(ge=0, le=MAX_STORAGE)]
Grade = Annotated[Whole, Field(ge=1, le=MAX_GRADE)]


class Rules(Model):
    """The settings that reach the kernels as they are. This class is also their record."""

    max_workers: Few
    max_storage: Stored
    park_spaces: Annotated[Whole, Field(ge=0, le=MAX_PARK_SPACES)]
    stall_seats: Few
    empty_lab_spaces: Annotated[Whole, Field(ge=0, le=MAX_LAB_SPACES)]
    dice_per_player: Few
    extra_dice: Few
    extra_objectives: Annotated[Whole, Field(ge=0, le=MAX_OBJECTIVES - MAX_PLAYERS)]
    twists_dealt: Annotated[Whole, Field(ge=0, le=MAX_TWISTS)]
    box_dinosaurs: Amount
    cold_storage_slots: Few
    special_face_grade: Grade
    face_up_recipes: Annotated[Whole, Field(ge=1, le=MAX_ROWS)]
    recipe_spaces: Annotated[Whole, Field(ge=1, le=MAX_PARK_SPACES)]
    new_paddock_size: Annotated[Whole, Field(ge=1, le=MAX_PRICES)]
    attraction_spaces: Annotated[Whole, Field(ge=1, le=MAX_PARK_SPACES)]
    worker_scientist_grade: Grade
    market_turns: Annotated[Whole, Field(ge=0, le=MAX_MARKET_TURNS)]
    dna_discards_lab_upgrades: Flag
    specialist_limit: Annotated[Whole, Field(ge=0, le=MAX_SPECIALISTS)]
    max_excitement: Amount
    dinosaur_seats: Few
    patron_points: Few
    eaten_penalty: Few
    reroll_threat_die: Flag
    discard_rows: Annotated[Whole, Field(ge=0, le=MAX_ROWS)]
    bonus_dna: Stored
    objectives_left: Annotated[Whole, Field(ge=0, le=MAX_OBJECTIVES)]
    empty_exhibit_penalty: Amount
    dollars_per_point: Annotated[Whole, Field(ge=1, le=MAX_AMOUNT)]
    solo_kept: Annotated[Whole, Field(ge=0, le=MAX_OBJECTIVES)]
    solo_bonus: Amount
    round_limit: Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)]


class DieFace:
    kind: int  # The kind is a `Dna` or a `Face`.
    amount: int
    pips: int


class Die:
    faces: Annotated[Array[DieFace], DIE_FACES]


class Recipe:
    deck: int  # The starting exhibit's deck is NONE.
    grade: int
    excitement: int
    threat: int
    points: int
    dna: Annotated[Array[int], DNA_KINDS]
    any_basic: int
    any_advanced: int
    basic: int  # `basic` and `advanced` are the totals over all colours, with the DNA of any colour.
    advanced: int
    ability: int  # Every card's `ability` is an index into `Components.abilities`.


class Attraction:
    kind: int
    cost: int
    seats: int
    points: int
    ability: int


class Tile:
    cost: int  # The buyer pays this on top of the row's price.
    effect: int
    slots: int
    unlimited: bool  # The last slot can be filled any number of times.
    workers: Annotated[Array[int], MAX_SLOTS]
    amounts: Annotated[Array[int], MAX_SLOTS]
    ability: int


class LevelTwo:
    tile: int
    space: int
    price: int
    copies: int


class Specialist:
    cost: int
    workers: int
    ability: int


class Twist:
    ability: int
    conflicts: Annotated[Array[bool], MAX_CARDS]


class Objective:
    family: int
    threshold: int
    paddock_size: int
    points: int


class CardSet:
    """Which of the pack's cards of one kind this game may use."""

    count: int
    in_play: Annotated[Array[bool], MAX_CARDS]
    pieces: Annotated[Array[int], MAX_CARDS + MAX_BOARD_TILES]  # Copies of a card share one piece number.


class Removals:
    """What a solo card takes away, as a bit for each die and for each row."""

    dice: int
    rows: Annotated[Array[int], DECKS]


class MarketRow:
    basic_dna: int
    advanced_dna: int


class Refinement:
    first: int
    second: int


class Start:
    """What one seat begins with."""

    money: int
    points: int
    workers: int
    security: int
    excitement: int
    basic_dna: int
    advanced_dna: int
    basic_storage: int
    advanced_storage: int
    recipe: int  # The seat's extra recipe is dealt from this stack, unless this is NONE.
    final_points: int


class Components:
    """The whole pack, with the options of one game."""

    players: int
    rules: Rules
    first_settings: GameSettings  # A game starts with these, and then plays by `Game.settings`.
    starts: Annotated[Array[Start], MAX_PLAYERS]
    least_start: Start  # Each field holds the least that any seat starts with.
    counts: int  # Each `Count` that some ability reads has a bit here.
    interacting: bool  # Some ability has an event, a condition, a count, a class, a DNA discount or `set`.
    scientist_count: int
    scientists: Annotated[Array[int], MAX_GRADE + 1]  # A player has this many scientists of each grade.
    top_grade: int
    row_count: int
    rows: Annotated[Array[MarketRow], MAX_ROWS]
    refinements: Annotated[Array[Refinement], ADVANCED_KINDS]
    max_paddock: int
    lab_spaces: int
    printed_lab: Annotated[Array[int], MAX_LAB_SPACES]
    reserved: Annotated[Array[bool], MAX_LAB_SPACES]  # Only its own level II tile may cover a reserved space.
    level_two_count: int
    level_two: Annotated[Array[LevelTwo], MAX_BOARD_TILES]
    starting_recipe: int
    die_count: int
    twists_wanted: int
    twist_set: CardSet
    objective_set: CardSet  # In a solo game, this is the set of solo cards.
    objectives_wanted: int
    fixed_objectives: Annotated[Array[bool], MAX_CARDS]  # These objectives are dealt before any other.
    dice_wanted: int
    solo_rounds: int  # This is 0 unless the game is solo.
    solo_points: Annotated[Array[int], MAX_ROUNDS]
    removals: Annotated[Array[Removals], MAX_CARDS]
    decks: Annotated[Array[CardSet], DECKS]
    dice: Annotated[Array[Die], MAX_DICE]
    recipes: Annotated[Array[Recipe], MAX_CARDS]
    attractions: Annotated[Array[Attraction], MAX_CARDS]
    # The deck's tiles come first, and then the board's.
    tiles: Annotated[Array[Tile], MAX_CARDS + MAX_BOARD_TILES]
    specialists: Annotated[Array[Specialist], MAX_CARDS]
    objectives: Annotated[Array[Objective], MAX_CARDS]
    twists: Annotated[Array[Twist], MAX_CARDS]
    setting_changes: Annotated[Array[SettingChange], MAX_SETTING_CHANGES]
    abilities: Annotated[Array[Ability], MAX_ABILITIES]


@kernel
def face_up(pack: Components, deck: int) -> int:
    """How many cards a deck shows."""
    return pack.row_count if deck < MARKET_DECKS else pack.rules.face_up_recipes


@kernel
def ability_of(pack: Components, deck: int, card: int) -> int:
    """A card's index into `pack.abilities`. A card without an ability has one with no clauses.

    Args:
        pack: The pack that the strategy was given.
        deck: The `Deck` that the card belongs to.
        card: The card's number in that deck.

    Example:
        ability = pack.abilities[ability_of(pack, move.deck, move.card)]
        has_ability = ability.clause_count > 0
    """
    if deck == Deck.ATTRACTIONS:
        return pack.attractions[card].ability
    if deck == Deck.LAB_UPGRADES:
        return pack.tiles[card].ability
    if deck == Deck.SPECIALISTS:
        return pack.specialists[card].ability
    return pack.recipes[card].ability
