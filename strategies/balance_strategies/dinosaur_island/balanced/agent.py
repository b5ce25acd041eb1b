"""A seat's weights, and the notes that it keeps between decisions so as not to work them out again."""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import SeatContext
from balance_sim.core.records import Array
from balance_sim.dinosaur_island.rules.clauses import CLASSES, COUNTS, WHENS
from balance_sim.dinosaur_island.rules.components import Recipe
from balance_sim.dinosaur_island.rules.setting_changes import GameSettings
from balance_sim.dinosaur_island.rules.vocabulary import (
    DECKS,
    DNA_KINDS,
    FAMILIES,
    MARKET_DECKS,
    MAX_EXHIBITS,
    MAX_GRADE,
    MAX_OBJECTIVES,
    MAX_ROWS,
    NONE,
)
from balance_strategies.dinosaur_island.balanced.weights import Weights

PLANNED_DINOSAURS = 3
WITHIN_A_ROUND = 2  # of them; the rest need the game to go on
PLANNED_UNITS = 12  # of each kind of DNA


class Race:
    """What a family of objectives is worth to this seat."""

    missing: float
    prize: float  # for getting there
    step: float  # for each unit on the way


class Reservation:
    """Park spaces that an open objective still needs."""

    family: int
    spaces: int
    worth: float  # of keeping them free


class Prices:
    """What things are worth to this seat now, in points."""

    premium: float  # on a dollar, to a player with none
    kept_dollar: float  # at final scoring, and to abilities
    dollar: float  # received in a later round
    worker: float  # for a later round
    worker_now: float
    crowd_now: float  # visitors beyond the seats, this round
    crowd_later: float
    seat: float  # for the rest of the game
    excitement: float
    visitor: float  # one more drawn, for one round
    eaten: float
    threat: float  # one more, as a cost
    space: float
    pips_to_come: int


class Demand:
    """The units of one kind of DNA that the plan needs, in the order that it needs them."""

    count: int
    spare: float  # the worth of any unit beyond them
    worth: Annotated[Array[float], PLANNED_UNITS]


class Plan:
    """The next few dinosaurs."""

    count: int
    exhibits: Annotated[Array[int], PLANNED_DINOSAURS]
    worth: Annotated[Array[float], MAX_EXHIBITS]  # of one more dinosaur in each exhibit
    planned: Annotated[Array[int], MAX_EXHIBITS]
    stock: Annotated[Array[int], DNA_KINDS]  # DNA that the plan has not yet spoken for
    demand: Annotated[Array[Demand], DNA_KINDS]


class Gap:
    """What the planned dinosaurs up to one of them still need."""

    dna: Annotated[Array[int], DNA_KINDS]  # below 0 where there is some over
    wild_basic: int
    wild_advanced: int
    basic: int  # in all
    advanced: int
    spare: int  # basic DNA that they do not need
    hands: int


class Options:
    """The worth of what one grade of scientist could do."""

    sure: float  # passing or cold storage, which rivals cannot take away
    best: float
    best_task: int
    second: float


class Lab:
    """What the lab can still do this round."""

    create_workers: int  # the fewest that a dinosaur takes, or 0 if no slot is left
    refinements: int
    enlarge_workers: int
    enlarge_discount: int
    money: int  # from the best slot


class EventWorth:
    any_class: float
    by_class: Annotated[Array[float], CLASSES]  # on top


class Synergy:
    """What the seat's abilities add to the worth of one more of a count, and of one event."""

    counts: Annotated[Array[float], COUNTS]
    events: Annotated[Array[EventWorth], WHENS]


class AgentState:
    context: SeatContext
    weights: Weights
    settings: GameSettings  # the game's
    # What the seat had when the notes below were made.
    seen_holdings: int
    seen_dna: int
    rounds_left: float  # after this one
    goes_on: float  # the chance of another round
    lead: float  # in points, over the best rival
    market_basic: int  # scratch
    market_advanced: int
    must_build: bool  # the game cannot end until more attractions are built
    reservation_count: int
    reservations: Annotated[Array[Reservation], MAX_OBJECTIVES]
    paddock_size: int  # that an objective asks to fill
    finish: Annotated[Array[float], MAX_OBJECTIVES]  # rounds until each objective is claimed
    rival_finish: Annotated[Array[float], MAX_OBJECTIVES]
    races: Annotated[Array[Race], FAMILIES]
    prices: Prices
    counts: Annotated[Array[float], COUNTS]  # of what the pack's abilities read
    synergy: Synergy
    costs: Annotated[Array[Recipe], MAX_EXHIBITS]  # each exhibit's recipe, after discounts
    plan: Plan
    lab: Lab
    taken: Annotated[Array[int], DNA_KINDS]  # scratch
    rivals_want: Annotated[Array[float], DNA_KINDS]  # scratch
    recipe: Recipe  # scratch
    recipes: Annotated[Array[float], (DECKS - MARKET_DECKS) * MAX_ROWS]  # scratch, by stack and place
    options: Annotated[Array[Options], MAX_GRADE + 1]  # scratch, by grade
    gaps: Annotated[Array[Gap], WITHIN_A_ROUND]  # scratch
    scores: Annotated[Array[float], MAX_MOVES]


@kernel
def event_worth(agent: AgentState, when: int, card_class: int) -> float:
    """What the seat's abilities give it for an event that concerns a card of that class, or NONE."""
    event = agent.synergy.events[when]
    return event.any_class + (0.0 if card_class == NONE else event.by_class[card_class])
