"""An ability as the kernels read it: clauses that say when they act, on what test, and to what effect."""

from enum import IntEnum
from typing import Annotated

from balance_sim.core.kernel import is_in, kernel
from balance_sim.core.records import Array
from balance_sim.dinosaur_island.rules.vocabulary import (
    MAX_CLAUSES,
    MAX_EFFECTS,
    NONE,
    AttractionKind,
    Deck,
    Family,
)

NO_ABILITY = 0  # the number of the ability with no clause
EVERY_CLASS = 0  # in place of a set of classes


class When(IntEnum):
    ONCE = 0
    EACH_ROUND = 1  # as the round begins
    ROUND_END = 2  # a plot twist's `each_round`
    ONGOING = 3
    AT_END = 4
    # Events.
    BUILD = 5
    HIRE = 6
    UPGRADE = 7
    RECIPE = 8
    CREATE = 9
    DIE = 10
    REFINE = 11
    SECURE = 12
    ENLARGE = 13
    PASS = 14
    EATEN = 15
    OBJECTIVE = 16


WHENS = len(When)
FIRST_EVENT = int(When.BUILD)


class Count(IntEnum):
    """What an ability can count. A family of objectives has the same number here."""

    EXCITEMENT = Family.EXCITEMENT
    DINOSAURS = Family.DINOSAURS
    DNA = Family.DNA
    GATE_MONEY = Family.GATE_MONEY
    PATRON_POINTS = Family.PATRON_POINTS
    LAB_UPGRADES = Family.LAB_UPGRADES
    ATTRACTIONS = Family.ATTRACTIONS
    SPECIES = Family.SPECIES
    RIDES = Family.RIDES
    FOOD = Family.FOOD
    MERCHANDISE = Family.MERCHANDISE
    LARGE_CARNIVORES = Family.LARGE_CARNIVORES
    FULL_PADDOCKS = Family.FULL_PADDOCKS
    SAFE_ROUND = Family.SAFE_ROUND
    SPECIALISTS = Family.SPECIALISTS
    SECURITY = Family.SECURITY
    HERBIVORES = 32  # leaves room for more families
    SMALL_CARNIVORES = 33
    CARNIVORES = 34
    EXHIBITS = 35
    WORKERS = 36
    MONEY = 37
    THREAT = 38
    ROUND = 39


COUNTS = max(Count) + 1  # the length of an array that any count can index


class Condition(IntEnum):
    ALWAYS = 0
    AT_LEAST = 1
    AT_MOST = 2
    FIRST = 3  # in this round's turn order
    LAST = 4


class CardClass(IntEnum):
    """A kind of attraction, or a recipe's stack. The starting exhibit is of no class."""

    RIDE = AttractionKind.RIDE
    FOOD = AttractionKind.FOOD
    MERCHANDISE = AttractionKind.MERCHANDISE
    HERBIVORE = Deck.HERBIVORES
    SMALL_CARNIVORE = Deck.SMALL_CARNIVORES
    LARGE_CARNIVORE = Deck.LARGE_CARNIVORES


CLASSES = len(CardClass)


class ClauseEffect:
    effect: int
    amount: int  # or for `Effect.SET`, an index into the pack's `setting_changes`
    count: int  # the amount is given for every `per` of this Count; NONE if it is given once
    per: int
    classes: int  # a bit for each CardClass that a discount is for


class Clause:
    when: int
    rival: bool  # the event is a rival's
    classes: int  # a bit for each CardClass that the event must concern
    condition: int
    count: int  # that the condition compares with the threshold
    threshold: int
    effect_count: int
    effects: Annotated[Array[ClauseEffect], MAX_EFFECTS]


class Ability:
    clause_count: int
    whens: int  # a bit for each When of a clause that is not about rivals
    rival_whens: int
    counts: int  # a bit for each Count that a clause reads
    varies: bool  # an ongoing clause has a condition or a count
    has_drawback: bool
    clauses: Annotated[Array[Clause], MAX_CLAUSES]


@kernel
def concerns(classes: int, card_class: int) -> bool:
    """Whether a card of that class, or of none, is among the classes that a clause names."""
    return classes == EVERY_CLASS or (card_class != NONE and is_in(card_class, classes))
