"""The observer's working space: the copy on which a move is tried, and what one group of inputs passes to the
next.
"""

from typing import Annotated

from balance_sim.core.records import Array
from balance_sim.dinosaur_island.rules.state import Player, State
from balance_sim.dinosaur_island.rules.vocabulary import (
    DNA_KINDS,
    MAX_DICE,
    MAX_EXHIBITS,
    MAX_OBJECTIVES,
    MAX_PLAYERS,
)
from balance_strategies.dinosaur_island.choices import Choice
from balance_strategies.dinosaur_island.learned.inputs import RIVALS, BreedingInputs, RivalInputs

MAX_PLANNED = 5  # A plan holds this many dinosaurs.


class Stock:
    """A stock of DNA. After a recipe is taken from it, a colour that is short is below 0."""

    dna: Annotated[Array[int], DNA_KINDS]
    wild_basic: int
    wild_advanced: int
    refines: int  # The lab still allows this many refinements.
    missing_basic: int  # `missing_basic` and `missing_advanced` are counted before refining.
    missing_advanced: int
    gap: int  # This much is missing after refining, counted in basic DNA.


class Dinosaur:
    exhibit: int
    others: int  # The exhibit holds this many dinosaurs before this one.
    refines: int


class Breeding:
    """The dinosaurs that the DNA pays for."""

    count: int
    dinosaurs: Annotated[Array[Dinosaur], MAX_PLANNED]
    planned: Annotated[Array[int], MAX_EXHIBITS]  # Each exhibit gets this many of the dinosaurs.
    stock: Stock  # The dinosaurs leave this DNA.
    next_exhibit: int  # The first unaffordable dinosaur is for this exhibit, unless this is NONE.
    nearest: Stock  # This DNA would be left after that dinosaur too.
    paid: Stock  # `paid` and `bought` are working space.
    bought: Stock
    wanted: Annotated[Array[int], DNA_KINDS]  # One more dinosaur in each exhibit would take this DNA.


class RoundPlan:
    """What the dinosaurs that could be created this round would add."""

    dinosaurs: int
    large_carnivores: int
    points: int
    excitement: int
    threat: int
    filled: int
    enlargements: int
    paddock_cost: int
    workers: int


class Slots:
    """The lab slots that are open for making dinosaurs."""

    refine: int
    create: int
    create_workers: Annotated[Array[int], MAX_PLANNED]


class Outlook:
    """What a player can still do this round."""

    plan: RoundPlan
    next_nearness: int  # This is the nearness of the first dinosaur that the DNA does not pay for.
    market_turns: int


class Rival:
    rank: int  # The rivals are ranked by prospect.
    score: int
    prospect: int  # The prospect is the expected score after this round's plan and park.
    track: int  # These are the expected points on the track after this round's park, in halves.
    outlook: Outlook
    next_points: int
    visitors: int  # `visitors` and `seated` count those still to come this round, in halves.
    seated: int
    eaten: int
    diners: int


class RaceStanding:
    """The race for one objective, between the seat to move and its rivals."""

    seat: int  # This is the rival with most progress, or the richest of those.
    turns: int  # That rival has this many market turns left.
    progress: int
    planned: int
    is_claimed: bool
    time: int  # The quickest rival would need this much time.
    is_leader: bool  # The quickest rival is also the leading one.
    # The last two fields are filled again for each move that is tried.
    is_open: bool  # The seat can still claim the objective.
    own_time: int


class RivalCache:
    """The rivals' inputs, and what they were worked out from. That seldom changes during one seat's turn."""

    moment: Annotated[Array[int], 6]
    players: Annotated[Array[Player], MAX_PLAYERS]
    inputs: Annotated[Array[RivalInputs], RIVALS]


class Scratch:
    state: State
    has_copy: bool  # The decision's game is copied into `state` only once a move is tried.
    choice: Choice
    # These fields are filled once for the position.
    rival_score: float  # This is halfway between the best rival's prospect and the mean.
    best_rival: int  # This is the best rival's prospect.
    leader: int  # This is the best rival's seat.
    rivals: Annotated[Array[Rival], MAX_PLAYERS]  # The index is a seat.
    races: Annotated[Array[RaceStanding], MAX_OBJECTIVES]
    rival_wants: Annotated[Array[int], MAX_DICE]
    rival_cache: RivalCache
    rival_breeding: BreedingInputs  # This is working space for one rival.
    hooligan_share: int  # This many of 32 visitors are hooligans.
    slots_before: Slots
    breeding_before: Breeding
    # These fields are filled again for each move that is tried.
    slots: Slots
    breeding: Breeding
    # One die gives at most this much of each colour or wild face.
    on_dice: Annotated[Array[int], DNA_KINDS + 2]
    outlook: Outlook
    visitors: int  # `visitors`, `seated` and `track_gain` are in halves, and include the plan's dinosaurs.
    seated: int
    track_gain: int
