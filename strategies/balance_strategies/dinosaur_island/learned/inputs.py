"""The network's inputs, in groups that a move changes together.

All are small whole numbers. An amount in steps is split over several inputs, so that its worth can bend.
Where an input is worked out, it is capped at about the most that play reaches, so that an absurd pack shows
the network nothing far from what it has learnt.
"""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, Small
from balance_sim.dinosaur_island.rules.clauses import FIRST_EVENT, WHENS, Count
from balance_sim.dinosaur_island.rules.vocabulary import FAMILIES, MAX_PLAYERS, AttractionKind, Effect

# The effects and counts that have inputs of their own. These lists only grow at their ends.
GAIN_INPUTS = (
    Effect.MONEY,
    Effect.POINTS,
    Effect.BASIC_DNA,
    Effect.ADVANCED_DNA,
    Effect.STORAGE,
    Effect.SECURITY,
    Effect.PADDOCK,
    Effect.EXCITEMENT,
    Effect.WORKERS,
    Effect.THREAT,
    Effect.SEATS,
    Effect.VISITORS,
    Effect.REDRAWS,
    Effect.DOUBLING,
    Effect.GUARDS,
    Effect.SECURITY_DISCOUNT,
)
PERK_INPUTS = (
    Effect.SEATS,
    Effect.PATRON_SEATS,
    Effect.CHEF_SEATS,
    Effect.VISITORS,
    Effect.SEND_BACK,
    Effect.REDRAWS,
    Effect.DOUBLING,
    Effect.GUARDS,
    Effect.RESCUES,
    Effect.HOOLIGAN_FEE,
    Effect.SECURITY_DISCOUNT,
    Effect.PADDOCK_DISCOUNT,
    Effect.ATTRACTION_DISCOUNT,
    Effect.DIE_MONEY,
    Effect.STORAGE_EXCITEMENT,
    Effect.DIE_COPIES,
    Effect.WORKER_SCIENTISTS,
    Effect.STACK_PURCHASES,
    Effect.BASIC_DISCOUNT,
    Effect.ADVANCED_DISCOUNT,
)
COUNT_INPUTS = tuple(Count)
GAINS, PERKS, COUNTS = len(GAIN_INPUTS), len(PERK_INPUTS), len(COUNT_INPUTS)
EVENTS = WHENS - FIRST_EVENT
RECIPE_CLASSES = 4  # the starting exhibit, then the three stacks
KINDS = len(AttractionKind)
RIVALS = MAX_PLAYERS - 1
FEW = 12
MOST = 30  # far more would overflow the first layer's sums


@kernel
def capped(amount: int, most: int) -> int:
    return max(0, min(most, amount))


@kernel
def signed(amount: int, most: int) -> int:
    return max(-most, min(most, amount))


@kernel
def add_to(inputs: Array[int], index: int, amount: int) -> None:
    inputs[index] = signed(inputs[index] + amount, MOST)


class RivalInputs:
    is_there: Small
    lead: Small  # over the seat to move, before its move, in twos
    money: Small
    excitement: Small
    seats: Small
    coming: Small  # points that this round's park has yet to score
    uncovered: Small  # threat
    basic_dna: Small
    advanced_dna: Small
    workers: Small
    room: Small  # in paddocks, by the points of the dinosaurs that would fill it
    empty: Small  # exhibits
    exhibits: Small
    lab_upgrades: Small
    specialists: Small
    free_spaces: Small
    track_lead: Small  # which decides the next round's order
    turns_left: Small  # grades of scientists
    top_scientist: Small
    place: Small
    eaten: Small  # as expected
    creatable: Small  # dinosaurs
    points: Small  # of those, in twos
    next_points: Small
    next_nearness: Small


class TableInputs:
    """What the seat's move does not change."""

    players: Annotated[Array[Small], MAX_PLAYERS]
    round_number: Small
    early_rounds: Annotated[Array[Small], 4]
    last_rounds: Annotated[Array[Small], 3]  # before the round limit, or a solo game's end
    in_research: Small
    in_market: Small
    in_work: Small
    in_park: Small
    in_clean_up: Small
    place: Small
    is_first: Small
    is_last: Small
    rival_turns: Small  # before this seat's next one in this phase
    market_turns: Small  # after this one
    research_order: Annotated[Array[Small], 2]  # reverse, snake
    market_order: Annotated[Array[Small], 2]
    turn_order: Annotated[Array[Small], 2]  # fixed, rotate
    hooligans: Small  # in 32 visitors
    patrons: Small  # in fours
    gate_price: Small
    food_price: Small
    pass_money: Small
    row_prices: Small
    paddock_prices: Small
    patron_points: Small
    eaten_penalty: Small
    dollar_points: Small  # for $30
    dice: Small
    discard_rows: Small
    scientist_grades: Small
    top_grade: Small
    market_length: Small
    pips: Small  # once they are known
    stacked_recipes: Annotated[Array[Small], RECIPE_CLASSES - 1]


class ShowingInputs:
    """The cards on show."""

    cheapest: Annotated[Array[Small], KINDS]  # how far below $16, by kind of attraction
    attractions: Annotated[Array[Small], KINDS]
    most_seats: Small
    most_workers: Small
    lab_upgrades: Small
    recipes: Annotated[Array[Small], RECIPE_CLASSES - 1]


class HoldingInputs:
    """What the seat's cards do in every round."""

    workers: Small
    many_workers: Small  # over 5
    specialists: Small
    specialist_room: Small
    must_fire: Small
    must_cover: Small
    free_hires: Small
    lab_room: Small
    attractions: Annotated[Array[Small], KINDS]
    perks: Annotated[Array[Small], PERKS]
    income: Annotated[Array[Small], GAINS]
    dormant: Annotated[Array[Small], GAINS]  # from clauses whose condition is not met
    from_events: Annotated[Array[Small], GAINS]
    # By event, in thirds where a clause answers to some classes only.
    event_money: Annotated[Array[Small], EVENTS]
    event_points: Annotated[Array[Small], EVENTS]
    event_goods: Annotated[Array[Small], EVENTS]
    rival_event_money: Annotated[Array[Small], 2]  # a die, or any other
    rival_event_points: Annotated[Array[Small], 2]
    rival_event_goods: Annotated[Array[Small], 2]
    end_points_per: Annotated[Array[Small], COUNTS]  # in halves, for one more of what is counted
    gains_per: Annotated[Array[Small], COUNTS]
    dormant_end_points: Small
    dormant_distance: Small
    class_discounts: Annotated[Array[Small], 3]  # basic, advanced, dollars


class SlotInputs:
    """Lab slots: all of them, or those that are still open."""

    refine: Small
    create: Small
    create_workers: Small
    bench_discount: Small
    bench: Small
    security: Small
    repeats: Small
    gifts: Annotated[Array[Small], GAINS]  # from slots that take one worker
    dear_gifts: Annotated[Array[Small], GAINS]  # from those that take more


class ClassInputs:
    """One class of recipe. What is missing is for one more dinosaur, in the exhibit nearest to that."""

    exhibits: Small
    empty: Small
    room: Small
    missing_basic: Small
    missing_advanced: Small
    nearness: Small  # with refining
    is_ready: Small


class StoreInputs:
    basic: Small
    advanced: Small
    least_basic: Small
    most_basic: Small
    least_advanced: Small
    most_advanced: Small
    basic_storage: Small
    advanced_storage: Small
    least_basic_storage: Small
    least_advanced_storage: Small
    full_basic: Small
    full_advanced: Small
    wanted_basic: Small  # held, in the colours that the exhibits take
    wanted_advanced: Small
    basic_room: Small  # in those colours
    advanced_room: Small
    most_wanted: Small  # of one colour


class BreedingInputs:
    classes: Annotated[Array[ClassInputs], RECIPE_CLASSES]
    # The dinosaurs that the DNA pays for.
    affordable: Small
    affordable_points: Small
    # The one after them.
    next_points: Small
    next_is_first: Small
    next_needs_room: Small
    next_missing_basic: Small
    next_missing_advanced: Small
    next_nearness: Small
    next_is_near: Small
    # And the one after that, if what it lacks were bought.
    second_points: Small
    second_missing_basic: Small
    second_missing_advanced: Small
    # What the affordable ones leave.
    left_basic: Small
    left_advanced: Small
    starters: Small  # for the starting exhibit


class PlanInputs:
    """The affordable dinosaurs that this round's workers and lab could create, and DNA for the next one."""

    creatable: Small
    points: Small
    excitement: Small
    threat: Small
    filled: Small  # empty exhibits
    enlargements: Small
    workers_used: Small
    next_over_storage: Small
    next_basic_on_dice: Small
    next_advanced_on_dice: Small
    next_on_one_die: Small
    # Market turns and dollars that would buy what it lacks, and whether the seat has them.
    next_turns: Small
    next_price: Small
    next_can_be_bought: Small
    next_bought_points: Small


class DiceInputs:
    """Those still unclaimed, during research."""

    count: Small
    top_pips: Small
    second_pips: Small
    basic: Small
    advanced: Small
    wild: Small
    workers: Small
    paddocks: Small
    storable: Annotated[Array[Small], 2]  # the most DNA that one die would add, and the next most
    cold_storages: Small
    rivals_want: Small  # of all of them, in basic DNA
    rivals_want_most: Small  # of any one


class ParkInputs:
    money: Annotated[Array[Small], 7]  # in steps
    odd_dollars: Small  # that would score nothing
    excitement: Small
    excitement_room: Small
    seats: Small
    food_seats: Small
    dinosaurs: Small
    free_spaces: Small
    few_spaces: Small
    empty_penalty: Small
    unfilled_penalty: Small  # that this round's dinosaurs would leave
    security: Small
    security_price: Small
    uncovered: Annotated[Array[Small], 3]  # threat, in steps, before the pips
    # This round's park as it stands, with visitors in halves.
    visitors: Small
    seated: Small
    spare_seats: Small
    doubled: Small
    eaten: Small
    spare_security: Small
    # And with the dinosaurs that could be created.
    planned_seated: Small
    planned_eaten: Small
    planned_cost: Small  # of the paddocks and security for them
    planned_shortfall: Small  # in dollars
    spare_workers: Small
    missing_workers: Small
    scientists: Small
    scientist_grades: Small
    top_scientist: Small
    workers_now: Small
    few_workers: Small
    is_done: Small  # with work
    owed_storage: Small
    owed_paddocks: Small
    owed_bonuses: Small
    owed_basic: Small
    owed_advanced: Small
    owed_spending: Small
    lead: Small  # in twos
    close_lead: Small  # with what this round will add


class OrderInputs:
    """As the track is expected to stand. A gap is to the lowest rival, and above 0 if this seat is lower."""

    place: Small
    is_first: Small
    is_last: Small
    is_surely_first: Small  # even if the rivals' diners pay and do not score
    gap: Small
    close_gap: Small
    gap_if_paid: Small  # if this seat's diners do
    gap_if_all_paid: Small
    last_gap: Small  # to the highest rival
    reversed_place: Small  # in place of the rest, if research will run backwards
    reversed_gap: Small


class RaceInputs:
    """The objectives that the seat could still claim, by family."""

    points: Annotated[Array[Small], FAMILIES]
    missing: Annotated[Array[Small], FAMILIES]
    nearness: Annotated[Array[Small], FAMILIES]
    rival_missing: Annotated[Array[Small], FAMILIES]
    rival_nearness: Annotated[Array[Small], FAMILIES]
    claims_to_end: Annotated[Array[Small], 4]  # whether 0, 1, 2 or 3 more would end the game
    open_count: Small
    ending: Small  # how near the last claim that the end needs is
    planned_points: Small  # that this round's dinosaurs and park would claim
    planned_end: Small
    rival_planned_end: Small  # whether the rivals' plans would end the game
    all_planned_end: Small
    threatened_points: Small  # that a rival's plan would claim, and this seat's would not
    buys_points: Small  # that the seat could claim in this round's market
    rival_buys_points: Small
    paddock_dinosaurs: Small  # that an objective of full paddocks still needs
    rival_paddock_dinosaurs: Small
    near_points: Small  # that lack only one, with the plan
    closing_points: Small  # which a rival has claimed in this phase
    met: Small  # solo, like the rest
    scored: Small
    bonus: Small


class WayInputs:
    """The open objectives that are come by in one way."""

    own_points: Small  # that the seat can expect, like the next two
    rival_points: Small
    contested_points: Small
    nearness: Annotated[Array[Small], 3]  # in time: how far within one, two and three rounds
    rival_nearness: Annotated[Array[Small], 3]
    lead: Annotated[Array[Small], 3]


class TimingInputs:
    ways: Annotated[Array[WayInputs], 3]
    own_points: Annotated[Array[Small], FAMILIES]
    leader_points: Small
    time_left: Annotated[Array[Small], 5]  # in steps of a round


class Inputs:
    table: TableInputs
    rivals: Annotated[Array[RivalInputs], RIVALS]  # the leader first
    showing: ShowingInputs
    holdings: HoldingInputs
    slots: SlotInputs
    open_slots: SlotInputs
    dice: DiceInputs
    store: StoreInputs
    breeding: BreedingInputs
    plan: PlanInputs
    park: ParkInputs
    order: OrderInputs
    races: RaceInputs
    timing: TimingInputs
