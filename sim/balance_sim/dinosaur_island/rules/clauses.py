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

NO_ABILITY = 0  # Cards without an ability point to this one, which has no clauses.
EVERY_CLASS = 0  # An empty set of classes means that every class counts.


class When(IntEnum):
    """When a clause of an ability acts: at a fixed moment, or from `BUILD` on, after an event.

    Example:
        scores_at_end = clause.when == When.AT_END
    """

    ONCE = 0
    EACH_ROUND = 1  # The clause acts as the round begins.
    ROUND_END = 2  # A plot twist's `each_round` clause acts as the round ends.
    ONGOING = 3
    AT_END = 4
    # The members from here on are events.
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
    """What an ability can count. A family of objectives has the same number here.

    Example:
        >>> Count.DINOSAURS == Family.DINOSAURS
        True
    """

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
    HERBIVORES = 32  # The gap leaves room for more families of objectives.
    SMALL_CARNIVORES = 33
    CARNIVORES = 34
    EXHIBITS = 35
    WORKERS = 36
    MONEY = 37
    THREAT = 38
    ROUND = 39


COUNTS = max(Count) + 1  # Any `Count` can index an array of this length.


class Condition(IntEnum):
    """The test that a clause must pass in order to act.

    `AT_LEAST` and `AT_MOST` compare the clause's `count` with its `threshold`. `FIRST` and `LAST` test the
    player's place in this round's turn order.

    Example:
        is_conditional = clause.condition != Condition.ALWAYS
    """

    ALWAYS = 0
    AT_LEAST = 1
    AT_MOST = 2
    FIRST = 3
    LAST = 4


class CardClass(IntEnum):
    """A kind of attraction, or a recipe's stack. The starting exhibit has no class.

    Example:
        >>> CardClass.HERBIVORE == Deck.HERBIVORES
        True
    """

    RIDE = AttractionKind.RIDE
    FOOD = AttractionKind.FOOD
    MERCHANDISE = AttractionKind.MERCHANDISE
    HERBIVORE = Deck.HERBIVORES
    SMALL_CARNIVORE = Deck.SMALL_CARNIVORES
    LARGE_CARNIVORE = Deck.LARGE_CARNIVORES


CLASSES = len(CardClass)


class ClauseEffect:
    effect: int
    amount: int  # For `Effect.SET`, this is an index into the pack's `setting_changes`.
    count: int  # The amount is given for every `per` of this `Count`, or just once if this is NONE.
    per: int
    classes: int  # Each `CardClass` that a discount applies to has a bit here.


class Clause:
    when: int
    rival: bool  # The clause reacts to a rival's event.
    classes: int  # Each `CardClass` whose events trigger the clause has a bit here.
    condition: int
    count: int  # The condition compares this `Count` with the threshold.
    threshold: int
    effect_count: int
    effects: Annotated[Array[ClauseEffect], MAX_EFFECTS]


class Ability:
    clause_count: int
    whens: int  # The `When` of each clause that is not about rivals has a bit here.
    rival_whens: int
    counts: int  # Each `Count` that a clause reads has a bit here.
    varies: bool  # An ongoing clause has a condition or a count.
    has_drawback: bool
    clauses: Annotated[Array[Clause], MAX_CLAUSES]


@kernel
def concerns(classes: int, card_class: int) -> bool:
    """Whether a clause or an effect applies to a class of card.

    Args:
        classes: The `classes` field of a clause or an effect. It has a bit for each class, and 0 means all.
        card_class: A `CardClass`, or NONE for a card of no class.

    Example:
        >>> concerns(1 << CardClass.FOOD, CardClass.RIDE)
        False
        >>> concerns(0, CardClass.RIDE)
        True
    """
    return classes == EVERY_CLASS or (card_class != NONE and is_in(card_class, classes))
