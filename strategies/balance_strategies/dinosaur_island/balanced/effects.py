"""What each effect is worth, in points."""

import math

from balance_sim.dinosaur_island.rules.clauses import Count, When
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
from balance_sim.kernel import kernel
from balance_strategies.choosing import clamp
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.balanced.outlook import events_a_round
from balance_strategies.dinosaur_island.balanced.prices import seats_worth, threat_price
from balance_strategies.dinosaur_island.balanced.races import hooligan_share

UNVALUED = math.nan  # for an effect that no branch names, so that it cannot pass for another
_LIKELY = 0.5  # the chance of getting what a perk needs, such as the chef's food attraction
_ONE_COLOUR = 0.7  # of the worth of DNA that the player may choose
_USUAL_BASIC, _USUAL_ADVANCED = 3.0, 2.0  # in a recipe, and so the most that a discount saves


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
    if effect == Effect.SECURITY or effect == Effect.BONUS:  # a bonus could be security
        return _cover_worth(player, agent, amount) + amount * agent.synergy.counts[Count.SECURITY]
    if effect == Effect.THREAT:
        return _cover_worth(player, agent, -amount)
    if effect == Effect.POINTS:
        return amount
    return _colour_worth(player, agent, colour_of(effect), amount) if is_colour_gain(effect) else UNVALUED


@kernel
def _cover_worth(player: Player, agent: AgentState, levels: float) -> float:
    """Of more security against the same threat. A loss is judged at the worst that it leaves."""
    return levels * (agent.prices.threat if levels >= 0 else threat_price(player, agent, -levels))


@kernel
def _colour_worth(player: Player, agent: AgentState, kind: int, amount: float) -> float:
    each = agent.weights.regular_dna if kind < BASIC_KINDS else agent.weights.regular_advanced
    return clamp(amount, -1.0 * player.storage[kind], 1.0 * player.storage[kind]) * each * _ONE_COLOUR


@kernel
def _dna_discount_worth(agent: AgentState, effect: int, amount: float) -> float:
    if effect == Effect.BASIC_DISCOUNT:
        saved = min(amount, _USUAL_BASIC) * agent.weights.regular_dna
    else:
        saved = min(amount, _USUAL_ADVANCED) * agent.weights.regular_advanced
    return saved * events_a_round(When.CREATE.value)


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
    each = UNVALUED
    if effect == Effect.WORKER_SCIENTISTS:
        each = weights.worker_scientist
    elif effect == Effect.DIE_MONEY:
        each = events_a_round(When.DIE.value) * prices.dollar
    elif effect == Effect.STORAGE_EXCITEMENT:
        each = _LIKELY * prices.excitement
    elif effect == Effect.DIE_COPIES:
        each = weights.die_copy
    return amount * each * agent.rounds_left / parks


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
    if effect == Effect.SET or is_twist_rule(effect):  # the same for every seat
        return 0.0
    return perk_worth(pack, player, agent, effect, amount)
