"""The pack as the kernels read it: one record, passed at run time so that editing a card compiles nothing."""

from typing import Annotated

from balance_sim.dinosaur_island.rules import limits
from balance_sim.dinosaur_island.rules.settings import Rules
from balance_sim.dinosaur_island.rules.vocabulary import ADVANCED_KINDS, DECKS, DNA_KINDS
from balance_sim.records import Array


class Effects:
    count: int
    effect: Annotated[Array[int], limits.MAX_EFFECTS]
    amount: Annotated[Array[int], limits.MAX_EFFECTS]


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


class Attraction:
    kind: int
    cost: int
    seats: int
    points: int


class Tile:
    cost: int  # on top of the row's price
    effect: int
    slots: int
    unlimited: bool  # the last slot can be filled again and again
    workers: Annotated[Array[int], limits.MAX_SLOTS]
    amounts: Annotated[Array[int], limits.MAX_SLOTS]
    once: Effects


class LevelTwo:
    tile: int
    space: int
    price: int
    copies: int


class Specialist:
    cost: int
    workers: int
    once: Effects
    each_round: Effects
    ongoing: Effects


class Twist:
    once: Effects
    each_round: Effects
    ongoing: Effects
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
    price: int
    basic_dna: int
    advanced_dna: int


class Refinement:
    first: int
    second: int


class Components:
    players: int
    rules: Rules
    start_money: Annotated[Array[int], limits.MAX_PLAYERS]
    scientist_count: int
    scientists: Annotated[Array[int], limits.MAX_GRADE + 1]  # how many of each grade
    top_grade: int
    row_count: int
    rows: Annotated[Array[MarketRow], limits.MAX_ROWS]
    refinements: Annotated[Array[Refinement], ADVANCED_KINDS]
    max_paddock: int
    paddock_prices: Annotated[Array[int], limits.MAX_PRICES]  # from size 1
    security_prices: Annotated[Array[int], limits.MAX_PRICES]  # from level 1, the last one repeated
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
