"""The state of a `balanced` player: its weights, and the estimates that it caches between decisions."""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import SeatContext
from balance_sim.core.records import Array
from balance_sim.dinosaur_island.rules.clauses import CLASSES, COUNTS, WHENS
from balance_sim.dinosaur_island.rules.components import GameSettings, Recipe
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
WITHIN_A_ROUND = 2  # This many planned dinosaurs could be made in one round. The rest need the game to go on.
PLANNED_UNITS = 12  # The plan values this many units of each kind of DNA.


class RaceWorth:
    """What a family of objectives is worth to this seat."""

    missing: float
    prize: float  # Claiming the objective is worth this much.
    step: float  # Each unit of progress is worth this much.


class Reservation:
    """Park spaces that an open objective still needs."""

    family: int
    spaces: int
    worth: float  # Keeping the spaces free is worth this much.


class Prices:
    """What things are worth to this seat now, in points."""

    premium: float  # A player with no money values a dollar this much more.
    kept_dollar: float  # A dollar is worth this much at final scoring and to abilities.
    dollar: float  # This is the worth of a dollar received in a later round.
    worker: float  # This is the worth of a worker in one later round.
    worker_now: float
    crowd_now: float  # This many visitors are expected beyond the seats this round.
    crowd_later: float
    seat: float  # This is the worth of a seat for the rest of the game.
    excitement: float
    visitor: float  # This is the worth of drawing one more visitor for one round.
    eaten: float
    threat: float  # This is the cost of one more level of threat.
    space: float
    pips_to_come: int


class Demand:
    """The units of one kind of DNA that the plan needs, in the order that it needs them."""

    count: int
    spare: float  # Any further unit is worth this much.
    worth: Annotated[Array[float], PLANNED_UNITS]


class DinosaurPlan:
    """The next few dinosaurs."""

    count: int
    exhibits: Annotated[Array[int], PLANNED_DINOSAURS]
    worth: Annotated[Array[float], MAX_EXHIBITS]  # One more dinosaur in each exhibit is worth this much.
    planned: Annotated[Array[int], MAX_EXHIBITS]
    stock: Annotated[Array[int], DNA_KINDS]  # The plan has not yet reserved this DNA.
    demand: Annotated[Array[Demand], DNA_KINDS]


class Gap:
    """What the planned dinosaurs still need, from the first up to a given one."""

    dna: Annotated[Array[int], DNA_KINDS]  # An amount below 0 is a surplus.
    wild_basic: int
    wild_advanced: int
    basic: int  # `basic` and `advanced` are totals over the colours.
    advanced: int
    spare: int  # The dinosaurs do not need this much of the basic DNA.
    hands: int


class ScientistOptions:
    """The worth of what one grade of scientist could do."""

    sure: float  # This is the worth of passing or cold storage, which rivals cannot take away.
    best: float
    best_task: int
    second: float


class Lab:
    """What the lab can still do this round."""

    create_workers: int  # A dinosaur takes at least this many workers. It is 0 if no slot is left.
    refinements: int
    enlarge_workers: int
    enlarge_discount: int
    money: int  # The best slot brings this much money.


class EventWorth:
    any_class: float
    by_class: Annotated[Array[float], CLASSES]  # An event of one class adds this to `any_class`.


class Synergy:
    """What the seat's abilities add to the worth of one more of a count, and of one event."""

    counts: Annotated[Array[float], COUNTS]
    events: Annotated[Array[EventWorth], WHENS]


class AgentState:
    context: SeatContext
    weights: Weights
    settings: GameSettings  # This is a copy of the game's settings.
    # The seat had these holdings and this DNA when the estimates below were made.
    seen_holdings: int
    seen_dna: int
    rounds_left: float  # The current round is not counted.
    goes_on: float  # This is the chance of another round.
    lead: float  # This is the lead over the best rival, in points.
    market_basic: int  # One market turn could buy this much basic DNA, or `market_advanced` advanced DNA.
    market_advanced: int
    must_build: bool  # The game cannot end until more attractions are built.
    reservation_count: int
    reservations: Annotated[Array[Reservation], MAX_OBJECTIVES]
    paddock_size: int  # An objective asks for full paddocks of this size.
    finish: Annotated[Array[float], MAX_OBJECTIVES]  # Each objective should be claimed in this many rounds.
    rival_finish: Annotated[Array[float], MAX_OBJECTIVES]
    races: Annotated[Array[RaceWorth], FAMILIES]
    prices: Prices
    # Only the counts that the pack's abilities read are kept up to date.
    counts: Annotated[Array[float], COUNTS]
    synergy: Synergy
    costs: Annotated[Array[Recipe], MAX_EXHIBITS]  # Each exhibit has its recipe here, after discounts.
    plan: DinosaurPlan
    lab: Lab
    # The remaining fields are working space for one decision.
    taken: Annotated[Array[int], DNA_KINDS]
    rivals_want: Annotated[Array[float], DNA_KINDS]
    recipe: Recipe
    # The index runs by stack, and then by place.
    recipes: Annotated[Array[float], (DECKS - MARKET_DECKS) * MAX_ROWS]
    options: Annotated[Array[ScientistOptions], MAX_GRADE + 1]  # The index is a scientist's grade.
    gaps: Annotated[Array[Gap], WITHIN_A_ROUND]
    scores: Annotated[Array[float], MAX_MOVES]


@kernel
def event_worth(agent: AgentState, when: int, card_class: int) -> float:
    """What the seat's abilities give it for an event that concerns a card of that class, or NONE."""
    event = agent.synergy.events[when]
    return event.any_class + (0.0 if card_class == NONE else event.by_class[card_class])
