"""Where a move is tried, and what one group of inputs notes for the next."""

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

MAX_PLANNED = 5  # dinosaurs


class Stock:
    """DNA. After a recipe is taken from it, a colour that is short is below 0."""

    dna: Annotated[Array[int], DNA_KINDS]
    wild_basic: int
    wild_advanced: int
    refines: int  # that the lab still allows
    missing_basic: int  # before refining, like the next
    missing_advanced: int
    gap: int  # after refining, in basic DNA


class Dinosaur:
    exhibit: int
    others: int  # there before it
    refines: int


class Breeding:
    """The dinosaurs that the DNA pays for."""

    count: int
    dinosaurs: Annotated[Array[Dinosaur], MAX_PLANNED]
    planned: Annotated[Array[int], MAX_EXHIBITS]  # how many of them are for each exhibit
    stock: Stock  # that they leave
    next_exhibit: int  # or NONE
    nearest: Stock  # after the next one too
    paid: Stock  # scratch, like the next
    bought: Stock
    wanted: Annotated[Array[int], DNA_KINDS]  # for one more dinosaur in each exhibit


class Plan:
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
    """Those that are open for making dinosaurs."""

    refine: int
    create: int
    create_workers: Annotated[Array[int], MAX_PLANNED]


class Outlook:
    """What a player can still do this round."""

    plan: Plan
    next_nearness: int  # of the dinosaur after those
    market_turns: int


class Rival:
    rank: int  # among the rivals, by prospect
    score: int
    prospect: int  # the score once this round's plan and park are in
    track: int  # likewise, in halves
    outlook: Outlook
    next_points: int
    visitors: int  # still to come this round, in halves, like the next
    seated: int
    eaten: int
    diners: int


class Race:
    """How far the rivals are with one objective, and the seat itself."""

    seat: int  # the furthest rival, or the richest of those
    turns: int  # that it has left in the market
    progress: int
    planned: int
    is_claimed: bool
    time: int  # that the quickest rival would need
    is_leader: bool  # whether that one leads the rivals
    # Of the move.
    is_open: bool  # to the seat
    own_time: int


class Surveyed:
    """What the rivals were last worked out from. Through one seat's turn it seldom changes."""

    moment: Annotated[Array[int], 6]
    players: Annotated[Array[Player], MAX_PLAYERS]
    inputs: Annotated[Array[RivalInputs], RIVALS]


class Scratch:
    state: State
    has_copy: bool  # of this decision's game, which is made only if a move is tried
    choice: Choice
    # Of the position.
    rival_score: float  # halfway between the best rival's prospect and the mean
    best_rival: int  # its prospect
    leader: int  # and its seat
    rivals: Annotated[Array[Rival], MAX_PLAYERS]  # by seat
    races: Annotated[Array[Race], MAX_OBJECTIVES]
    rival_wants: Annotated[Array[int], MAX_DICE]
    surveyed: Surveyed
    rival_breeding: BreedingInputs  # scratch
    hooligan_share: int  # in 32 visitors
    slots_before: Slots
    breeding_before: Breeding
    # Of the move.
    slots: Slots
    breeding: Breeding
    on_dice: Annotated[Array[int], DNA_KINDS + 2]  # the most on one die, by colour or wild face
    outlook: Outlook
    visitors: int  # in halves, with the plan, like the next
    seated: int
    track_gain: int  # in halves
