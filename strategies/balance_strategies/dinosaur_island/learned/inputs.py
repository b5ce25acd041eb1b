"""The network's inputs, in groups that a move changes together.

All are small whole numbers. An amount in buckets is split over several inputs, so that its worth need not be
linear. A derived input is capped at about the most that play reaches, so that an absurd pack shows the
network nothing far from what it has learnt.

A stored network finds its inputs by the names of these fields, so none may be renamed.
"""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, Small
from balance_sim.dinosaur_island.rules.clauses import FIRST_EVENT, WHENS, Count
from balance_sim.dinosaur_island.rules.vocabulary import FAMILIES, MAX_PLAYERS, AttractionKind, Effect

# These effects and counts have inputs of their own. The lists may grow only at their ends.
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
RECIPE_CLASSES = 4  # The classes are the starting exhibit and then the three stacks.
KINDS = len(AttractionKind)
RIVALS = MAX_PLAYERS - 1
FEW = 12
INPUT_CAP = 30  # A far higher cap would overflow the first layer's sums.


@kernel
def capped(amount: int, most: int) -> int:
    return max(0, min(most, amount))


@kernel
def signed(amount: int, most: int) -> int:
    return max(-most, min(most, amount))


@kernel
def add_to(inputs: Array[int], index: int, amount: int) -> None:
    inputs[index] = signed(inputs[index] + amount, INPUT_CAP)


class RivalInputs:
    """One rival, as the seat to move sees it."""

    is_there: Small
    lead: Small  # This is the rival's lead over the seat before its move, in units of 2 points.
    money: Small
    excitement: Small
    seats: Small
    coming: Small  # This many patrons have yet to score in this round's park.
    uncovered: Small  # Security and guards leave this much threat uncovered.
    basic_dna: Small
    advanced_dna: Small
    workers: Small
    room: Small  # Each free place in a paddock counts by the points of the dinosaur that would fill it.
    empty: Small  # This many exhibits are empty.
    exhibits: Small
    lab_upgrades: Small
    specialists: Small
    free_spaces: Small
    track_lead: Small  # The lead on the track decides the next round's order.
    turns_left: Small  # This is the sum of the unused scientists' grades.
    top_scientist: Small
    place: Small
    eaten: Small  # This many visitors are expected to be eaten.
    creatable: Small  # The rival could create this many dinosaurs this round.
    points: Small  # The creatable dinosaurs would score this much, in units of 2 points.
    next_points: Small
    next_nearness: Small


class TableInputs:
    """What the seat's move does not change."""

    players: Annotated[Array[Small], MAX_PLAYERS]
    round_number: Small
    early_rounds: Annotated[Array[Small], 4]
    # These flag the last rounds before the round limit or a solo game's end.
    last_rounds: Annotated[Array[Small], 3]
    in_research: Small
    in_market: Small
    in_work: Small
    in_park: Small
    in_clean_up: Small
    place: Small
    is_first: Small
    is_last: Small
    rival_turns: Small  # Rivals take this many turns before the seat's next one in this phase.
    market_turns: Small  # The seat has this many market turns after the current one.
    research_order: Annotated[Array[Small], 2]  # A phase's order has one flag for reverse and one for snake.
    market_order: Annotated[Array[Small], 2]
    turn_order: Annotated[Array[Small], 2]  # The flags are for a fixed and a rotating order.
    hooligans: Small  # This many of 32 visitors are hooligans.
    patrons: Small  # The unit is 4 patrons.
    gate_price: Small
    food_price: Small
    pass_money: Small
    row_prices: Small
    paddock_prices: Small
    patron_points: Small
    eaten_penalty: Small
    dollar_points: Small  # $30 scores this many points.
    dice: Small
    discard_rows: Small
    scientist_grades: Small
    top_grade: Small
    market_length: Small
    pips: Small  # The held die's pips are 0 until they are known.
    stacked_recipes: Annotated[Array[Small], RECIPE_CLASSES - 1]


class ShowingInputs:
    """The cards on show."""

    # The cheapest attraction of each kind costs this much less than $16.
    cheapest: Annotated[Array[Small], KINDS]
    attractions: Annotated[Array[Small], KINDS]
    most_seats: Small
    most_workers: Small
    lab_upgrades: Small
    recipes: Annotated[Array[Small], RECIPE_CLASSES - 1]


class HoldingInputs:
    """What the seat's cards do in every round."""

    workers: Small
    many_workers: Small  # This counts the workers beyond 5.
    specialists: Small
    specialist_room: Small
    must_fire: Small
    must_cover: Small
    free_hires: Small
    lab_room: Small
    attractions: Annotated[Array[Small], KINDS]
    perks: Annotated[Array[Small], PERKS]
    income: Annotated[Array[Small], GAINS]
    dormant: Annotated[Array[Small], GAINS]  # These gains come from clauses whose condition is not met.
    from_events: Annotated[Array[Small], GAINS]
    # Each event has its gains here in thirds, since a clause may react to only one class in three.
    event_money: Annotated[Array[Small], EVENTS]
    event_points: Annotated[Array[Small], EVENTS]
    event_goods: Annotated[Array[Small], EVENTS]
    # A rival's events have one input for claiming a die, and one for all others.
    rival_event_money: Annotated[Array[Small], 2]
    rival_event_points: Annotated[Array[Small], 2]
    rival_event_goods: Annotated[Array[Small], 2]
    end_points_per: Annotated[Array[Small], COUNTS]  # One more of each count gains this much, in halves.
    gains_per: Annotated[Array[Small], COUNTS]
    dormant_end_points: Small
    dormant_distance: Small
    class_discounts: Annotated[Array[Small], 3]  # The discounts are on basic DNA, advanced DNA and dollars.


class SlotInputs:
    """Lab slots: all of them, or those that are still open."""

    refine: Small
    create: Small
    create_workers: Small
    bench_discount: Small
    bench: Small
    security: Small
    repeats: Small
    gifts: Annotated[Array[Small], GAINS]  # These gains come from slots that take one worker.
    dear_gifts: Annotated[Array[Small], GAINS]  # These gains come from slots that take several workers.


class ClassInputs:
    """One class of recipe. What is missing is for one more dinosaur, in the exhibit nearest to that."""

    exhibits: Small
    empty: Small
    room: Small
    missing_basic: Small
    missing_advanced: Small
    nearness: Small  # Nearness allows for refining.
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
    wanted_basic: Small  # The seat holds this much basic DNA in the colours that its exhibits take.
    wanted_advanced: Small
    basic_room: Small  # The seat has this much storage in the basic colours that its exhibits take.
    advanced_room: Small
    most_wanted: Small  # The exhibits take at most this much of one colour.


class BreedingInputs:
    classes: Annotated[Array[ClassInputs], RECIPE_CLASSES]
    # The DNA in store pays for these dinosaurs.
    affordable: Small
    affordable_points: Small
    # The next dinosaur is the first that the DNA does not pay for.
    next_points: Small
    next_is_first: Small
    next_needs_room: Small
    next_missing_basic: Small
    next_missing_advanced: Small
    next_nearness: Small
    next_is_near: Small
    # The second dinosaur would follow the next one, if that one's missing DNA were bought.
    second_points: Small
    second_missing_basic: Small
    second_missing_advanced: Small
    # The affordable dinosaurs leave this DNA.
    left_basic: Small
    left_advanced: Small
    starters: Small  # The leftover DNA would pay for this many dinosaurs in the starting exhibit.


class PlanInputs:
    """The affordable dinosaurs that this round's workers and lab could create, and DNA for the next one."""

    creatable: Small
    points: Small
    excitement: Small
    threat: Small
    filled: Small  # The plan fills this many empty exhibits.
    enlargements: Small
    workers_used: Small
    next_over_storage: Small
    next_basic_on_dice: Small
    next_advanced_on_dice: Small
    next_on_one_die: Small
    # These market turns and dollars would buy the next dinosaur's missing DNA.
    next_turns: Small
    next_price: Small
    next_can_be_bought: Small
    next_bought_points: Small


class DiceInputs:
    """The dice that are still unclaimed during research."""

    count: Small
    top_pips: Small
    second_pips: Small
    basic: Small
    advanced: Small
    wild: Small
    workers: Small
    paddocks: Small
    # These are the most DNA that one die would add, and the second most.
    storable: Annotated[Array[Small], 2]
    cold_storages: Small
    rivals_want: Small  # The rivals want this much from all the dice, counted in basic DNA.
    rivals_want_most: Small  # The rivals want at most this much from one die.


class ParkInputs:
    money: Annotated[Array[Small], 7]  # The money is split into buckets.
    odd_dollars: Small  # These dollars would score nothing.
    excitement: Small
    excitement_room: Small
    seats: Small
    food_seats: Small
    dinosaurs: Small
    free_spaces: Small
    few_spaces: Small
    empty_penalty: Small
    unfilled_penalty: Small  # This round's dinosaurs would leave this much of the penalty.
    security: Small
    security_price: Small
    # The uncovered threat is split into buckets, and leaves out the pips.
    uncovered: Annotated[Array[Small], 3]
    # These inputs describe this round's park as it stands. Visitors are counted in halves.
    visitors: Small
    seated: Small
    spare_seats: Small
    doubled: Small
    eaten: Small
    spare_security: Small
    # These inputs describe the park with the dinosaurs that could be created.
    planned_seated: Small
    planned_eaten: Small
    planned_cost: Small  # Paddocks and security for those dinosaurs would cost this much.
    planned_shortfall: Small  # The seat lacks this many dollars of that cost.
    spare_workers: Small
    missing_workers: Small
    scientists: Small
    scientist_grades: Small
    top_scientist: Small
    workers_now: Small
    few_workers: Small
    is_done: Small  # The seat has no worker left to place.
    owed_storage: Small
    owed_paddocks: Small
    owed_bonuses: Small
    owed_basic: Small
    owed_advanced: Small
    owed_spending: Small
    lead: Small  # The unit is 2 points.
    close_lead: Small  # This lead includes what this round will add.


class OrderInputs:
    """The next round's turn order, from the expected points on the track.

    A gap is to the lowest rival, and is above 0 if this seat is lower.
    """

    place: Small
    is_first: Small
    is_last: Small
    is_surely_first: Small  # The seat goes first even if the rivals' diners pay and do not score.
    gap: Small
    close_gap: Small
    gap_if_paid: Small  # This is the gap if the seat's own diners pay.
    gap_if_all_paid: Small
    last_gap: Small  # This is the gap to the highest rival.
    reversed_place: Small  # If research will run backwards, the last two inputs replace all the others.
    reversed_gap: Small


class RaceInputs:
    """The objectives that the seat could still claim, by family."""

    points: Annotated[Array[Small], FAMILIES]
    missing: Annotated[Array[Small], FAMILIES]
    nearness: Annotated[Array[Small], FAMILIES]
    rival_missing: Annotated[Array[Small], FAMILIES]
    rival_nearness: Annotated[Array[Small], FAMILIES]
    # These flag whether 0, 1, 2 or 3 more claims would end the game.
    claims_to_end: Annotated[Array[Small], 4]
    open_count: Small
    ending: Small  # This is the progress on the last claim that the game's end needs.
    planned_points: Small  # This round's dinosaurs and park would claim this many points.
    planned_end: Small
    rival_planned_end: Small  # The rivals' plans would end the game.
    all_planned_end: Small
    threatened_points: Small  # A rival's plan would claim this many points that the seat's plan would not.
    buys_points: Small  # The seat could claim this many points in this round's market.
    rival_buys_points: Small
    paddock_dinosaurs: Small  # An objective of full paddocks still needs this many dinosaurs.
    rival_paddock_dinosaurs: Small
    near_points: Small  # With the plan, objectives worth this many points lack only one unit.
    closing_points: Small  # A rival has claimed objectives worth this many points in this phase.
    met: Small  # Only a solo game uses the last three inputs.
    scored: Small
    bonus: Small


class WayInputs:
    """The open objectives that are reached in one way: in the market, in the lab, or with visitors."""

    # These are the points that the seat can expect, that its rivals can, and that both can.
    own_points: Small
    rival_points: Small
    contested_points: Small
    nearness: Annotated[Array[Small], 3]  # These say how far within one, two and three rounds the claims are.
    rival_nearness: Annotated[Array[Small], 3]
    lead: Annotated[Array[Small], 3]


class TimingInputs:
    ways: Annotated[Array[WayInputs], 3]
    own_points: Annotated[Array[Small], FAMILIES]
    leader_points: Small
    time_left: Annotated[Array[Small], 5]  # The time is split into buckets of one round.


class Inputs:
    table: TableInputs
    rivals: Annotated[Array[RivalInputs], RIVALS]  # The leading rival comes first.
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
