"""The records of a game: its state in progress, its history and its result.

`Game` is what every player can see, and all that a strategy is given.
"""

from enum import IntEnum
from typing import Annotated

from balance_sim.core.chance import Stream
from balance_sim.core.kernel import enum_set, is_in, kernel
from balance_sim.core.play import Outcome
from balance_sim.core.records import Array, Medium, Small
from balance_sim.dinosaur_island.rules.clauses import CLASSES
from balance_sim.dinosaur_island.rules.components import DieFace, GameSettings, Objective, Recipe
from balance_sim.dinosaur_island.rules.vocabulary import (
    DECKS,
    DNA_KINDS,
    MAX_BOARD_TILES,
    MAX_CARDS,
    MAX_DICE,
    MAX_EXHIBITS,
    MAX_GRADE,
    MAX_HELD_ABILITIES,
    MAX_LAB_SPACES,
    MAX_OBJECTIVES,
    MAX_PARK_SPACES,
    MAX_PLAYERS,
    MAX_PURCHASES,
    MAX_ROUNDS,
    MAX_ROWS,
    MAX_SPECIALISTS,
    MAX_TWISTS,
    PERKS,
    AttractionKind,
)

JOURNAL_LENGTH = 128  # A step's effects beyond this many are only counted.

OPENING = -1  # `Game.turn` has this value before a phase's first turn.
DISCARDED = -1  # `Goal.claimed_round` has this value for a solo objective that was given up.


class JournalEntry:
    seat: Small
    ability: Small
    clause: Small
    effect: Small  # This is an index into the clause's effects.
    amount: Small
    given: Small  # This is nearer 0 than the amount if not all could be stored or paid.


class Journal:
    """What abilities have just done, for a replay to describe. It does not affect play."""

    is_kept: bool
    count: int
    entries: Annotated[Array[JournalEntry], JOURNAL_LENGTH]


@kernel
def note_effect(
    journal: Journal, seat: int, ability: int, clause: int, effect: int, amount: int, given: int
) -> None:
    if not journal.is_kept:
        return
    if journal.count < JOURNAL_LENGTH:
        entry = journal.entries[journal.count]
        entry.seat, entry.ability, entry.clause, entry.effect = seat, ability, clause, effect
        entry.amount, entry.given = amount, given
    journal.count += 1


class RoundSummary:
    """The parks as a round ends. Amounts are summed over the seats."""

    money: Medium
    excitement: Medium
    threat: Medium
    danger: Medium  # Danger is the threat plus the held die's pips.
    security: Medium  # This includes the round's guards.
    eaten: Medium
    leaders: Small  # Each seat that would win if the game were scored now has a bit here.
    trailers: Small  # Each seat that would come last has a bit here.


class Purchases:
    count: int
    in_round_1: int
    cards: Annotated[Array[Small], MAX_PURCHASES]  # Each card is stored as its `purchase_code`.


class History:
    rounds: Annotated[Array[RoundSummary], MAX_ROUNDS]
    purchases: Annotated[Array[Purchases], MAX_PLAYERS]


class SeatResult:
    score: int
    win_share: float
    money: int
    start_points: int
    visitor_points: int
    eaten_points: int
    exhibit_points: int
    empty_exhibit_points: int
    attraction_points: int
    objective_points: int
    money_points: int
    ability_points: int
    final_points: int
    dinosaurs: int
    large_carnivores: int
    exhibits: int
    empty_exhibits: int
    attractions: int
    lab_upgrades: int
    workers: int
    excitement: int
    threat: int
    security: int
    eaten: int
    objectives: int
    specialists: int
    dice_claimed: int
    cold_storages: int
    bought_in_round_1: int


class GoalResult:
    card: Small
    claimed_round: Small
    claimers: Small


class Result(Outcome):
    rounds: int
    reached_limit: bool
    solo_bonus: bool
    twist_count: int
    twists: Annotated[Array[Small], MAX_TWISTS]
    goals: Annotated[Array[GoalResult], MAX_OBJECTIVES]
    seats: Annotated[Array[SeatResult], MAX_PLAYERS]
    history: History


class Phase(IntEnum):
    """The phases of a game. Each round runs from `RESEARCH` to `CLEAN_UP`.

    Example:
        is_shopping = game.phase == Phase.MARKET
    """

    SET_UP = 0
    RESEARCH = 1
    MARKET = 2
    WORKERS = 3
    PARK = 4
    CLEAN_UP = 5
    OVER = 6


_BEFORE_WORK = enum_set((Phase.SET_UP, Phase.RESEARCH, Phase.MARKET))
_BEFORE_PARK = _BEFORE_WORK | enum_set([Phase.WORKERS])


@kernel
def before_work(phase: int) -> bool:
    """Whether this round's worker phase has yet to begin."""
    return is_in(phase, _BEFORE_WORK)


@kernel
def before_park(phase: int) -> bool:
    """Whether this round's park phase has yet to begin."""
    return is_in(phase, _BEFORE_PARK)


class Question(IntEnum):
    """What the seat to move must decide."""

    NOTHING = 0  # The engine plays on.
    SCIENTIST = 1
    WORKER_SCIENTIST = 2
    COPY_DIE = 3
    MARKET = 4
    FIRE = 5
    COVER = 6
    DISCARD = 7
    WORK = 8
    DINERS = 9
    OBJECTIVE = 10  # Only a solo game asks this.
    STORAGE = 11
    PADDOCK = 12
    BONUS = 13
    BASIC_DNA = 14
    ADVANCED_DNA = 15
    SPEND_BASIC = 16
    SPEND_ADVANCED = 17


_OWED = enum_set(
    (
        Question.STORAGE,
        Question.PADDOCK,
        Question.BONUS,
        Question.BASIC_DNA,
        Question.ADVANCED_DNA,
        Question.SPEND_BASIC,
        Question.SPEND_ADVANCED,
    )
)


@kernel
def is_owed(question: int) -> bool:
    """Whether a question settles one unit of a player's `Owed`."""
    return is_in(question, _OWED)


class Place(IntEnum):
    """Where a card is."""

    BOX = 0
    STACK = 1
    SHOWING = 2
    TAKEN = 3
    DISCARDS = 4


class Source(IntEnum):
    """The streams of chance."""

    DICE_DRAWN = 0
    OBJECTIVES = 1
    TWISTS = 2
    ROLL = 3
    REROLL = 4
    AUTOMATON = 5
    DECKS = 10  # Each deck has its own stream, numbered from here.
    BAG = 20  # Each seat has its own stream, numbered from here.


class Exhibit:
    recipe: int
    deck: int  # This is the recipe's deck.
    paddock: int
    dinosaurs: int


class Visitors:
    """One park's visitors this round."""

    patrons: int
    hooligans: int
    seated_patrons: int
    seated_hooligans: int
    eaten: int
    unharmed: bool  # The escape is over, and no patron was eaten.
    doubled: int  # This many seated patrons are at a doubled attraction.
    diners: int  # This many seated patrons are at a food attraction.
    doubled_diners: int  # This many diners are at a doubled attraction.
    money: int  # The patrons have paid this much.
    scoring: int  # The patrons have scored this many points, before doubling.


class Owed:
    """Choices that the player has yet to make, one unit at a time."""

    storage: int
    paddocks: int
    bonuses: int
    basic_dna: int
    advanced_dna: int
    spend_basic: int
    spend_advanced: int


class Turns:
    """What the player has used or has left this round."""

    scientists: Annotated[Array[int], MAX_GRADE + 1]  # This many scientists of each grade are unused.
    # A scientist who passes adds one, and a worker who acts as a scientist takes one away.
    extra_workers: int
    dice_copied: int
    cold_storages: int
    workers_left: int
    stopped: bool
    slots_used: Annotated[Array[int], MAX_LAB_SPACES]


class Discounts:
    """The discounts for one class of card, on top of the perks that apply to all classes."""

    basic: int
    advanced: int
    dollars: int  # This comes off the price of an attraction or a paddock.


class Player:
    seat: int
    place: int  # This is the player's place in this round's turn order.
    money: int
    points: int
    excitement: int
    threat: int
    security: int
    dna: Annotated[Array[int], DNA_KINDS]
    storage: Annotated[Array[int], DNA_KINDS]
    own_workers: int
    hired_workers: int
    free_spaces: int
    seats: int  # Dinosaurs, attractions and the hat stall all give seats.
    food_seats: int
    dinosaurs: int
    species: int
    large_carnivores: int
    lab_upgrades: int
    attraction_points: int
    # `extra_excitement` and `extra_threat` are the amounts beyond what the dinosaurs show.
    extra_excitement: int
    extra_threat: int
    ability_points: int  # Abilities and lab slots gave this many of the points on the track.
    new_claims: int  # Abilities have yet to react to this many claimed objectives.
    free_hires: int
    stack_purchases: int
    eaten: int  # `eaten`, `dice_claimed` and `cold_storages` are totals for the whole game.
    dice_claimed: int
    cold_storages: int
    claimed: Annotated[Array[bool], MAX_OBJECTIVES]
    owed: Owed
    turns: Turns
    visitors: Visitors
    last_park: Visitors  # These are the visitors as the last park phase ended.
    # Each `Effect` has its total from the ongoing clauses and from `round_perks`.
    perks: Annotated[Array[int], PERKS]
    round_perks: Annotated[Array[int], PERKS]
    discounts: Annotated[Array[Discounts], CLASSES]
    round_discounts: Annotated[Array[Discounts], CLASSES]
    whens: int  # `whens`, `rival_whens` and `varies` combine those fields of all the abilities held.
    rival_whens: int
    varies: bool  # Some perk depends on a condition or a count, so it must be refreshed as play goes on.
    ability_count: int
    # The abilities are in the order in which they were gained.
    abilities: Annotated[Array[Small], MAX_HELD_ABILITIES]
    lab: Annotated[Array[int], MAX_LAB_SPACES]
    specialist_count: int
    specialists: Annotated[Array[Small], MAX_SPECIALISTS]
    attraction_count: int
    attraction_kinds: Annotated[Array[int], len(AttractionKind)]
    attractions: Annotated[Array[Small], MAX_PARK_SPACES]
    exhibit_count: int
    exhibits: Annotated[Array[Exhibit], MAX_EXHIBITS]


class Cards:
    """Where a deck's cards are. The order of its stack is hidden, and so is kept in `Chance`."""

    # The index is a market row, or a place beside a stack of recipes.
    showing: Annotated[Array[int], MAX_ROWS]
    in_stack: int
    shuffles: int
    place: Annotated[Array[Small], MAX_CARDS]


class RolledDie:
    die: int
    claimed: bool
    face: DieFace


class Goal:
    """An objective in this game."""

    card: int
    objective: Objective
    claimed_round: int  # This is 0 while the objective is open.
    met_in_park: bool  # Only a solo game uses this.


class Claim:
    """The DNA die just claimed, while rivals may copy it."""

    kind: int
    amount: int
    seat: int
    rivals_asked: int


class Event:
    """What the seat to move has just done or suffered, until abilities have reacted to it."""

    when: int
    card_class: int
    times: int
    witnesses: int  # This many of the seat's abilities were in play before the event.


class Game:
    round_number: int
    phase: int
    turn: int
    seat: int
    question: int
    card: int  # This card was just bought, and waits for a specialist to be fired or a tile to be covered.
    discard_row: int  # The buyer of DNA has yet to discard from this row.
    order: Annotated[Array[int], MAX_PLAYERS]
    bag_patrons: int
    bag_hooligans: int
    held_die: int  # This is an index into `dice`.
    threat_pips: int
    cold_storage_used: int
    claim: Claim
    event: Event
    rivals_to_settle: int  # Each place in the turn order has a bit here.
    settings: GameSettings
    # Only a solo game uses the next five fields.
    automaton_card: int
    lost_patrons: int
    scored_this_round: int
    just_scored: bool  # The player is asked to score again once abilities have reacted.
    bonus_lost: bool
    # The remaining fields hold the cards, the dice and the players.
    level_two_left: Annotated[Array[int], MAX_BOARD_TILES]
    twist_count: int
    twists: Annotated[Array[int], MAX_TWISTS]
    perks: Annotated[Array[int], PERKS]  # The plot twists make these changes to the whole game.
    goal_count: int
    goals: Annotated[Array[Goal], MAX_OBJECTIVES]
    die_count: int
    dice: Annotated[Array[RolledDie], MAX_DICE]
    decks: Annotated[Array[Cards], DECKS]
    players: Annotated[Array[Player], MAX_PLAYERS]


class State:
    game: Game
    # The worker phase is simultaneous, so a seat's finished work waits here until every seat is done.
    sealed: Annotated[Array[Player], MAX_PLAYERS]
    before_work: Player  # This is the working seat as its turn began, which is what its rivals may see.
    first_worker: int  # The worker phase goes round from this place in the turn order.
    history: History
    cost: Recipe  # This is working space for a recipe's discounted cost.
    journal: Journal


class Shuffled:
    drawn: int
    order: Annotated[Array[int], MAX_CARDS]


class Chance:
    stream: Stream
    order: Annotated[Array[int], MAX_CARDS]  # This is working space for set-up's shuffles.
    stacks: Annotated[Array[Shuffled], DECKS]
