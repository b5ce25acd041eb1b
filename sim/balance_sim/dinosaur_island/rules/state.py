"""A game in progress. `Game` is what every player can see, and all that a strategy is given."""

from enum import IntEnum
from typing import Annotated

from balance_sim.core.chance import Stream
from balance_sim.core.kernel import enum_set, is_in, kernel
from balance_sim.core.play import Outcome
from balance_sim.core.records import Array, Medium, Small
from balance_sim.dinosaur_island.rules.clauses import CLASSES
from balance_sim.dinosaur_island.rules.components import DieFace, Objective, Recipe
from balance_sim.dinosaur_island.rules.setting_changes import GameSettings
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

# What abilities have just done, for a replay to tell. Nothing here changes play.

JOURNAL_LENGTH = 128  # effects in one step; any more are only counted


class JournalEntry:
    seat: Small
    ability: Small
    clause: Small
    effect: Small  # an index into the clause's
    amount: Small
    given: Small  # nearer 0 than the amount if it could not all be stored or paid


class Journal:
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


# What is kept of a game: its history as it goes, and its result at the end.


class RoundSummary:
    """The parks as a round ends. Amounts are summed over the seats."""

    money: Medium
    excitement: Medium
    threat: Medium
    danger: Medium  # threat with the held die's pips
    security: Medium  # with this round's bonuses
    eaten: Medium
    leaders: Small  # a bit for each seat that would win if the game were scored now
    trailers: Small  # and for each that would come last


class Purchases:
    count: int
    in_round_1: int
    cards: Annotated[Array[Small], MAX_PURCHASES]  # see `purchase_code`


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


# A game in progress. `Game` is what every player can see, and all that a strategy is given.

OPENING = -1  # `Game.turn` before a phase's first turn
DISCARDED = -1  # `Goal.claimed_round` of a solo objective that was given up


class Phase(IntEnum):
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

    NOTHING = 0  # the engine plays on
    SCIENTIST = 1
    WORKER_SCIENTIST = 2
    COPY_DIE = 3
    MARKET = 4
    FIRE = 5
    COVER = 6
    DISCARD = 7
    WORK = 8
    DINERS = 9
    OBJECTIVE = 10  # solo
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
    DECKS = 10  # one for each deck from here
    BAG = 20  # one for each seat from here


class Exhibit:
    recipe: int
    deck: int  # the recipe's
    paddock: int
    dinosaurs: int


class Visitors:
    """One park's visitors this round."""

    patrons: int
    hooligans: int
    seated_patrons: int
    seated_hooligans: int
    eaten: int
    unharmed: bool  # the dinosaurs have had their chance, and no patron was eaten
    doubled: int  # seated patrons at a doubled attraction
    diners: int  # seated patrons at a food attraction
    doubled_diners: int  # those who are both
    money: int  # paid by patrons
    scoring: int  # patrons' points, before doubling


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

    scientists: Annotated[Array[int], MAX_GRADE + 1]  # unused, by grade
    extra_workers: int  # passed scientists, less workers who acted as scientists
    dice_copied: int
    cold_storages: int
    workers_left: int
    stopped: bool
    slots_used: Annotated[Array[int], MAX_LAB_SPACES]


class Discounts:
    """For one class of card, on top of the perks for all."""

    basic: int
    advanced: int
    dollars: int  # off an attraction or a paddock


class Player:
    seat: int
    place: int  # in this round's turn order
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
    seats: int  # of dinosaurs, attractions and the hat stall
    food_seats: int
    dinosaurs: int
    species: int
    large_carnivores: int
    lab_upgrades: int
    attraction_points: int
    extra_excitement: int  # over what the dinosaurs show, like the next
    extra_threat: int
    ability_points: int  # those on the track that abilities and lab slots gave
    new_claims: int  # of objectives, to which abilities have yet to react
    free_hires: int
    stack_purchases: int
    eaten: int  # in the whole game, like the next two
    dice_claimed: int
    cold_storages: int
    claimed: Annotated[Array[bool], MAX_OBJECTIVES]
    owed: Owed
    turns: Turns
    visitors: Visitors
    last_park: Visitors  # as the last park phase ended
    perks: Annotated[Array[int], PERKS]  # by Effect: the ongoing clauses' and this round's
    round_perks: Annotated[Array[int], PERKS]
    discounts: Annotated[Array[Discounts], CLASSES]
    round_discounts: Annotated[Array[Discounts], CLASSES]
    whens: int  # of all the abilities held, like the next two
    rival_whens: int
    varies: bool
    ability_count: int
    abilities: Annotated[Array[Small], MAX_HELD_ABILITIES]  # in the order in which they came
    lab: Annotated[Array[int], MAX_LAB_SPACES]
    specialist_count: int
    specialists: Annotated[Array[Small], MAX_SPECIALISTS]
    attraction_count: int
    attraction_kinds: Annotated[Array[int], len(AttractionKind)]
    attractions: Annotated[Array[Small], MAX_PARK_SPACES]
    exhibit_count: int
    exhibits: Annotated[Array[Exhibit], MAX_EXHIBITS]


class Cards:
    """A deck. Its order is not here: that is chance."""

    showing: Annotated[Array[int], MAX_ROWS]  # by market row, or by place beside a stack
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
    claimed_round: int  # 0 while it is open
    met_in_park: bool  # solo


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
    witnesses: int  # how many of that seat's abilities were in play before it


class Game:
    round_number: int
    phase: int
    turn: int
    seat: int
    question: int
    card: int  # just bought, and waiting for a specialist to be fired or a tile covered
    discard_row: int  # where the buyer of DNA has yet to discard
    order: Annotated[Array[int], MAX_PLAYERS]
    bag_patrons: int
    bag_hooligans: int
    held_die: int  # an index into `dice`
    threat_pips: int
    cold_storage_used: int
    claim: Claim
    event: Event
    rivals_to_settle: int  # a bit for each place in the turn order
    settings: GameSettings
    # Solo.
    automaton_card: int
    lost_patrons: int
    scored_this_round: int
    just_scored: bool  # and is asked again once abilities have reacted
    bonus_lost: bool
    # The cards.
    level_two_left: Annotated[Array[int], MAX_BOARD_TILES]
    twist_count: int
    twists: Annotated[Array[int], MAX_TWISTS]
    perks: Annotated[Array[int], PERKS]  # the twists' changes to the whole game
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
    spare: Player
    first_worker: int  # the place in the turn order from which that phase goes round
    history: History
    cost: Recipe  # scratch
    journal: Journal


class Shuffled:
    drawn: int
    order: Annotated[Array[int], MAX_CARDS]


class Chance:
    stream: Stream
    order: Annotated[Array[int], MAX_CARDS]  # scratch, for set-up
    stacks: Annotated[Array[Shuffled], DECKS]
