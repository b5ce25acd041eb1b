"""How often events happen and how fast counts grow, for judging an ability before it acts.

The rates are a seat's average for a round, in three-player games of `balanced` with the shipped pack, to a
tenth and at least that. They are a first guess for any other pack.
"""

from balance_sim.dinosaur_island.rules.clauses import (
    CLASSES,
    COUNTS,
    EVERY_CLASS,
    CardClass,
    Count,
    When,
    concerns,
)
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.enum_sets import enum_set, is_in
from balance_sim.kernel import kernel
from balance_strategies.dinosaur_island.balanced.agent import AgentState

_EVENTS_A_ROUND = {
    When.BUILD: 0.5,
    When.HIRE: 0.4,
    When.UPGRADE: 0.2,
    When.RECIPE: 0.5,
    When.CREATE: 1.1,
    When.DIE: 1.7,
    When.REFINE: 0.6,
    When.SECURE: 1.7,
    When.ENLARGE: 0.5,
    When.PASS: 0.4,
    When.EATEN: 0.8,
    When.OBJECTIVE: 0.4,
}
_GROWTH_A_ROUND: dict[int, float] = {
    Count.EXCITEMENT: 2.6,
    Count.DINOSAURS: 1.1,
    Count.DNA: 0.7,
    Count.GATE_MONEY: 2.6,
    Count.PATRON_POINTS: 1.8,
    Count.LAB_UPGRADES: 0.2,
    Count.ATTRACTIONS: 0.5,
    Count.SPECIES: 0.5,
    Count.RIDES: 0.2,
    Count.FOOD: 0.2,
    Count.MERCHANDISE: 0.1,
    Count.LARGE_CARNIVORES: 0.5,
    Count.FULL_PADDOCKS: 0.5,
    Count.SPECIALISTS: 0.4,
    Count.SECURITY: 1.8,
    Count.HERBIVORES: 0.4,
    Count.SMALL_CARNIVORES: 0.1,
    Count.CARNIVORES: 0.6,
    Count.EXHIBITS: 0.5,
    Count.WORKERS: 0.3,
    Count.THREAT: 1.6,
    Count.ROUND: 1.0,
}
# A kernel can index a tuple, and not a dictionary.
_EVENT_RATES = tuple(_EVENTS_A_ROUND.get(when, 0.0) for when in When)
_GROWTH_RATES = tuple(_GROWTH_A_ROUND.get(count, 0.0) for count in range(COUNTS))

_AFTER_THE_MARKET = enum_set(
    (When.CREATE, When.REFINE, When.SECURE, When.ENLARGE, When.EATEN, When.OBJECTIVE)
)
_CLASSES_OF_A_KIND = 3  # of attractions, and of recipes
_UNTAKEN_RECIPES = 2  # weigh as much as the park's own, in guessing its next dinosaurs


@kernel
def events_a_round(when: int) -> float:
    return _EVENT_RATES[when]


@kernel
def events_to_come(agent: AgentState, when: int) -> float:
    """For one player. A card is judged when it is bought, with that round's work and park still ahead."""
    return _EVENT_RATES[when] * (agent.rounds_left + is_in(when, _AFTER_THE_MARKET))


@kernel
def growth(pack: Components, agent: AgentState, count: int, rounds: float) -> float:
    """How much a count should rise in that many rounds."""
    rise, now = _GROWTH_RATES[count] * rounds, agent.counts[count]
    if count == Count.EXCITEMENT:
        return max(0.0, min(rise, pack.rules.max_excitement - now))
    if count == Count.SPECIALISTS:
        return max(0.0, min(rise, pack.rules.specialist_limit - now))
    if count == Count.WORKERS:
        return max(0.0, min(rise, pack.rules.max_workers - now))
    return rise


@kernel
def class_share(classes: int) -> float:
    """The share of attractions, or of recipes, that are of those classes."""
    if classes == EVERY_CLASS:
        return 1.0
    named = 0
    for card_class in range(CLASSES):
        named += is_in(card_class, classes)
    return named / _CLASSES_OF_A_KIND


@kernel
def own_class_share(pack: Components, player: Player, classes: int) -> float:
    """The same among what this park will add: its next dinosaurs come mostly from the recipes that it has."""
    if classes < 1 << CardClass.HERBIVORE.value:
        return class_share(classes)
    named, open_exhibits = _UNTAKEN_RECIPES * class_share(classes), _UNTAKEN_RECIPES
    for index in range(1, player.exhibit_count):
        exhibit = player.exhibits[index]
        if exhibit.dinosaurs < pack.max_paddock:
            open_exhibits += 1
            named += concerns(classes, exhibit.deck)
    return named / open_exhibits
