"""What each effect is worth in points, and how often events happen and how fast counts grow."""

import math

from balance_sim.core.kernel import enum_set, is_in, kernel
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
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.park import doubled_seats
from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    AttractionKind,
    Effect,
    colour_of,
    is_colour_gain,
    is_gain,
    is_seat_perk,
    is_twist_rule,
    is_visitor_perk,
)
from balance_strategies.core.choosing import clamp
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.balanced.prices import seats_worth, threat_price
from balance_strategies.dinosaur_island.balanced.races import hooligan_share

# These rates serve to value an ability before it acts. They are a seat's average for a round, in three-player
# games of `balanced` with the shipped pack, rounded to a tenth and at least 0.1. They are a first guess for
# any other pack.

_EVENTS_PER_ROUND = {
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
_GROWTH_PER_ROUND: dict[int, float] = {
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
_EVENT_RATES = tuple(_EVENTS_PER_ROUND.get(when, 0.0) for when in When)
_GROWTH_RATES = tuple(_GROWTH_PER_ROUND.get(count, 0.0) for count in range(COUNTS))

_AFTER_THE_MARKET = enum_set(
    (When.CREATE, When.REFINE, When.SECURE, When.ENLARGE, When.EATEN, When.OBJECTIVE)
)
_CLASSES_OF_A_KIND = 3  # There are three classes of attractions, and three of recipes.
_UNTAKEN_RECIPES = 2  # The guess at a park's next dinosaurs counts this many unknown recipes beside its own.

UNVALUED = math.nan  # An effect that no branch handles gets NaN, so that it cannot pass for another.
_LIKELY = 0.5  # This is the chance of getting what a perk needs, such as the chef's food attraction.
_ONE_COLOUR = 0.7  # DNA of a fixed colour is worth this share of DNA that the player may choose.
# A typical recipe takes this much DNA, so a discount saves no more.
_TYPICAL_BASIC, _TYPICAL_ADVANCED = 3.0, 2.0


@kernel
def events_per_round(when: int) -> float:
    return _EVENT_RATES[when]


@kernel
def events_to_come(agent: AgentState, when: int) -> float:
    """How many such events one player can still expect.

    A card is judged when it is bought, with that round's work and park still ahead.
    """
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
    """The share of this park's future additions that are of those classes.

    Its next dinosaurs come mostly from the recipes that it has.
    """
    if classes < 1 << CardClass.HERBIVORE.value:
        return class_share(classes)
    named, open_exhibits = _UNTAKEN_RECIPES * class_share(classes), _UNTAKEN_RECIPES
    for index in range(1, player.exhibit_count):
        exhibit = player.exhibits[index]
        if exhibit.dinosaurs < pack.max_paddock:
            open_exhibits += 1
            named += concerns(classes, exhibit.deck)
    return named / open_exhibits


@kernel
def workers_worth(pack: Components, player: Player, agent: AgentState, count: float) -> float:
    fit = min(count, pack.rules.max_workers - workers(pack, player))
    return fit * agent.prices.worker * (1 + agent.rounds_left) + fit * agent.synergy.counts[Count.WORKERS]


@kernel
def paddock_worth(agent: AgentState) -> float:
    return agent.settings.paddock_prices[0] * agent.prices.dollar + agent.weights.free_paddock


@kernel
def gain_worth(pack: Components, player: Player, agent: AgentState, effect: int, amount: float) -> float:
    prices, weights = agent.prices, agent.weights
    if effect == Effect.MONEY:
        return amount * prices.dollar
    if effect == Effect.BASIC_DNA:
        return amount * weights.regular_dna
    if effect == Effect.ADVANCED_DNA:
        return amount * weights.regular_advanced
    if effect == Effect.STORAGE:
        return amount * weights.storage * agent.rounds_left
    if effect == Effect.PADDOCK:
        return amount * paddock_worth(agent)
    if effect == Effect.EXCITEMENT:
        gained = clamp(
            amount, -1.0 * player.excitement, 1.0 * (pack.rules.max_excitement - player.excitement)
        )
        return gained * prices.excitement + gained * agent.synergy.counts[Count.EXCITEMENT]
    if effect == Effect.WORKERS:
        return workers_worth(pack, player, agent, amount)
    if effect == Effect.FREE_HIRE:
        return amount * agent.settings.row_prices[0] * prices.dollar * agent.goes_on
    if effect == Effect.SECURITY or effect == Effect.BONUS:  # A bonus can be taken as security.
        return _cover_worth(player, agent, amount) + amount * agent.synergy.counts[Count.SECURITY]
    if effect == Effect.THREAT:
        return _cover_worth(player, agent, -amount)
    if effect == Effect.POINTS:
        return amount
    return _colour_worth(player, agent, colour_of(effect), amount) if is_colour_gain(effect) else UNVALUED


@kernel
def _cover_worth(player: Player, agent: AgentState, levels: float) -> float:
    """The worth of more security against the same threat. A loss is priced at the exposure that it leaves."""
    return levels * (agent.prices.threat if levels >= 0 else threat_price(player, agent, -levels))


@kernel
def _colour_worth(player: Player, agent: AgentState, kind: int, amount: float) -> float:
    per_unit = agent.weights.regular_dna if kind < BASIC_KINDS else agent.weights.regular_advanced
    return clamp(amount, -1.0 * player.storage[kind], 1.0 * player.storage[kind]) * per_unit * _ONE_COLOUR


@kernel
def _dna_discount_worth(agent: AgentState, effect: int, amount: float) -> float:
    if effect == Effect.BASIC_DISCOUNT:
        saved = min(amount, _TYPICAL_BASIC) * agent.weights.regular_dna
    else:
        saved = min(amount, _TYPICAL_ADVANCED) * agent.weights.regular_advanced
    return saved * events_per_round(When.CREATE.value)


@kernel
def perk_worth(pack: Components, player: Player, agent: AgentState, effect: int, amount: float) -> float:
    """The worth of a perk in an average round from now on."""
    prices, weights, parks = agent.prices, agent.weights, 1 + agent.rounds_left
    if is_seat_perk(effect):
        usable = effect != Effect.CHEF_SEATS or player.attraction_kinds[AttractionKind.FOOD] > 0
        return (
            weights.perk_seats
            * seats_worth(pack, agent, amount)
            / parks
            * (1.0 if usable else _LIKELY * agent.goes_on)
        )
    if is_visitor_perk(effect):
        visitors = player.excitement + weights.excitement_pace * agent.rounds_left * _LIKELY
        worth = park_perk_worth(pack, player, agent, effect, amount, min(visitors, pack.rules.max_excitement))
        if effect == Effect.DOUBLING:
            return worth + amount * weights.doubling_ahead * agent.rounds_left / parks
        if effect == Effect.GUARDS or effect == Effect.RESCUES:
            return worth * weights.perk_guards
        if effect == Effect.REDRAWS or effect == Effect.SEND_BACK:
            return worth * weights.perk_redraws
        if effect == Effect.VISITORS or effect == Effect.HOOLIGAN_FEE:
            return worth * weights.perk_visitors
    if effect == Effect.SECURITY_DISCOUNT or effect == Effect.PADDOCK_DISCOUNT:
        return min(amount, agent.settings.paddock_prices[0] + 1) * weights.discounted_work * prices.dollar
    if effect == Effect.BASIC_DISCOUNT or effect == Effect.ADVANCED_DISCOUNT:
        return _dna_discount_worth(agent, effect, amount)
    if effect == Effect.ATTRACTION_DISCOUNT:
        return amount * weights.discounted_attractions * prices.dollar * agent.rounds_left / parks
    if effect == Effect.STACK_PURCHASES:
        return amount * weights.stack_purchase * agent.goes_on / parks
    per_unit = UNVALUED
    if effect == Effect.WORKER_SCIENTISTS:
        per_unit = weights.worker_scientist
    elif effect == Effect.DIE_MONEY:
        per_unit = events_per_round(When.DIE.value) * prices.dollar
    elif effect == Effect.STORAGE_EXCITEMENT:
        per_unit = _LIKELY * prices.excitement
    elif effect == Effect.DIE_COPIES:
        per_unit = weights.die_copy
    return amount * per_unit * agent.rounds_left / parks


@kernel
def park_perk_worth(
    pack: Components, player: Player, agent: AgentState, effect: int, amount: float, visitors: float
) -> float:
    """The worth of a perk in one park phase with that many visitors."""
    prices = agent.prices
    hooligans = visitors * hooligan_share(agent.settings)
    patron = agent.settings.gate_price * prices.dollar + pack.rules.patron_points
    if effect == Effect.VISITORS:
        return amount * prices.visitor
    if effect == Effect.HOOLIGAN_FEE:
        return amount * hooligans * prices.dollar
    if effect == Effect.GUARDS or effect == Effect.RESCUES:
        return _cover_worth(player, agent, amount) / (1 + agent.rounds_left)
    if effect == Effect.DOUBLING:
        before, _ = doubled_seats(pack, player, player.perks[Effect.DOUBLING])
        after, _ = doubled_seats(pack, player, player.perks[Effect.DOUBLING] + round(amount))
        return max(0.0, min(after, visitors - hooligans) - before) * pack.rules.patron_points
    left = max(0.0, hooligans - player.perks[Effect.REDRAWS] - player.perks[Effect.SEND_BACK])
    swapped = min(left, amount) * patron
    if effect == Effect.SEND_BACK:
        return swapped - amount * prices.visitor
    if effect == Effect.REDRAWS:
        return swapped
    return UNVALUED


@kernel
def effect_worth(pack: Components, player: Player, agent: AgentState, effect: int, amount: float) -> float:
    if is_gain(effect):
        return gain_worth(pack, player, agent, effect, amount)
    if effect == Effect.SET or is_twist_rule(effect):  # These effects are the same for every seat.
        return 0.0
    return perk_worth(pack, player, agent, effect, amount)
