"""The pack as the kernels read it: one record, passed at run time so that editing a card compiles nothing."""

from typing import Annotated

from balance_sim.dinosaur_island.rules import limits
from balance_sim.dinosaur_island.rules.clauses import Ability
from balance_sim.dinosaur_island.rules.setting_changes import GameSettings, SettingChange
from balance_sim.dinosaur_island.rules.settings import Rules
from balance_sim.dinosaur_island.rules.vocabulary import ADVANCED_KINDS, DECKS, DNA_KINDS, MARKET_DECKS, Deck
from balance_sim.kernel import kernel
from balance_sim.records import Array


class DieFace:
    kind: int  # a Dna or a Face
    amount: int
    pips: int


class Die:
    faces: Annotated[Array[DieFace], limits.DIE_FACES]


class Recipe:
    deck: int  # NONE for the starting exhibit
    grade: int
    excitement: int
    threat: int
    points: int
    dna: Annotated[Array[int], DNA_KINDS]
    any_basic: int
    any_advanced: int
    basic: int  # in all
    advanced: int
    ability: int  # an index into `Components.abilities`, as on every card


class Attraction:
    kind: int
    cost: int
    seats: int
    points: int
    ability: int


class Tile:
    cost: int  # on top of the row's price
    effect: int
    slots: int
    unlimited: bool  # the last slot can be filled again and again
    workers: Annotated[Array[int], limits.MAX_SLOTS]
    amounts: Annotated[Array[int], limits.MAX_SLOTS]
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
    conflicts: Annotated[Array[bool], limits.MAX_CARDS]


class Objective:
    family: int
    threshold: int
    paddock_size: int
    points: int


class CardSet:
    """Which of the pack's cards of one kind this game may use."""

    count: int
    in_play: Annotated[Array[bool], limits.MAX_CARDS]
    pieces: Annotated[Array[int], limits.MAX_CARDS + limits.MAX_BOARD_TILES]  # copies share a number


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
    recipe: int  # the stack that it is dealt from, or NONE
    final_points: int


class Components:
    players: int
    rules: Rules
    first_settings: GameSettings  # play goes by `Game.settings`
    starts: Annotated[Array[Start], limits.MAX_PLAYERS]
    least_start: Start  # of each amount, the least that a seat has
    counts: int  # a bit for each Count that some ability reads
    interacting: bool  # some ability has an event, a condition, a count, a class, a DNA discount or `set`
    scientist_count: int
    scientists: Annotated[Array[int], limits.MAX_GRADE + 1]  # how many of each grade
    top_grade: int
    row_count: int
    rows: Annotated[Array[MarketRow], limits.MAX_ROWS]
    refinements: Annotated[Array[Refinement], ADVANCED_KINDS]
    max_paddock: int
    lab_spaces: int
    printed_lab: Annotated[Array[int], limits.MAX_LAB_SPACES]
    reserved: Annotated[Array[bool], limits.MAX_LAB_SPACES]  # only its level II tile may cover the space
    level_two_count: int
    level_two: Annotated[Array[LevelTwo], limits.MAX_BOARD_TILES]
    starting_recipe: int
    die_count: int
    twists_wanted: int
    twist_set: CardSet
    objective_set: CardSet  # in a solo game, of the solo cards
    objectives_wanted: int
    fixed_objectives: Annotated[Array[bool], limits.MAX_CARDS]  # dealt before any other
    dice_wanted: int
    solo_rounds: int  # 0 with rivals
    solo_points: Annotated[Array[int], limits.MAX_ROUNDS]
    removals: Annotated[Array[Removals], limits.MAX_CARDS]
    decks: Annotated[Array[CardSet], DECKS]
    dice: Annotated[Array[Die], limits.MAX_DICE]
    recipes: Annotated[Array[Recipe], limits.MAX_CARDS]
    attractions: Annotated[Array[Attraction], limits.MAX_CARDS]
    tiles: Annotated[Array[Tile], limits.MAX_CARDS + limits.MAX_BOARD_TILES]  # the deck's, then the board's
    specialists: Annotated[Array[Specialist], limits.MAX_CARDS]
    objectives: Annotated[Array[Objective], limits.MAX_CARDS]
    twists: Annotated[Array[Twist], limits.MAX_CARDS]
    setting_changes: Annotated[Array[SettingChange], limits.MAX_SETTING_CHANGES]
    abilities: Annotated[Array[Ability], limits.MAX_ABILITIES]


@kernel
def face_up(pack: Components, deck: int) -> int:
    """How many cards a deck shows."""
    return pack.row_count if deck < MARKET_DECKS else pack.rules.face_up_recipes


@kernel
def ability_of(pack: Components, deck: int, card: int) -> int:
    """A card's index into `pack.abilities`."""
    if deck == Deck.ATTRACTIONS:
        return pack.attractions[card].ability
    if deck == Deck.LAB_UPGRADES:
        return pack.tiles[card].ability
    if deck == Deck.SPECIALISTS:
        return pack.specialists[card].ability
    return pack.recipes[card].ability
