"""What a card is worth, from its effects alone, so that a designer's new card is judged like any other."""

import math

from balance_sim.dinosaur_island.rules.components import Components, Effects, Tile
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.park import doubled_seats
from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    AttractionKind,
    Effect,
    Family,
    attraction_family,
    is_gain,
    is_seat_perk,
    is_visitor_perk,
)
from balance_sim.kernel import kernel
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.balanced.prices import seats_worth, space_cost
from balance_strategies.dinosaur_island.balanced.races import hooligan_share, toward

UNVALUED = math.nan  # for an effect that no branch names, so that it cannot pass for another
_LIKELY = 0.5  # the chance of getting what a perk needs, such as the chef's food attraction
_DICE_A_ROUND = 2.0  # that a player claims


@kernel
def workers_worth(pack: Components, player: Player, agent: AgentState, count: int) -> float:
    fit = min(count, pack.rules.max_workers - workers(pack, player))
    return fit * agent.prices.worker * (1 + agent.rounds_left)


@kernel
def paddock_worth(pack: Components, agent: AgentState) -> float:
    return pack.paddock_prices[0] * agent.prices.dollar + agent.weights.free_paddock


@kernel
def gain_worth(pack: Components, player: Player, agent: AgentState, effect: int, amount: int) -> float:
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
        return amount * paddock_worth(pack, agent)
    if effect == Effect.EXCITEMENT:
        return min(amount, pack.rules.max_excitement - player.excitement) * prices.excitement
    if effect == Effect.WORKERS:
        return workers_worth(pack, player, agent, amount)
    if effect == Effect.FREE_HIRE:
        return amount * pack.rows[0].price * prices.dollar * agent.goes_on
    if effect == Effect.SECURITY or effect == Effect.BONUS:  # a bonus could be security
        return amount * prices.threat
    return UNVALUED


@kernel
def perk_worth(pack: Components, player: Player, agent: AgentState, effect: int, amount: int) -> float:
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
        return min(amount, pack.paddock_prices[0] + 1) * weights.discounted_work * prices.dollar
    if effect == Effect.ATTRACTION_DISCOUNT:
        return amount * weights.discounted_attractions * prices.dollar * agent.rounds_left / parks
    if effect == Effect.STACK_PURCHASES:
        return amount * weights.stack_purchase * agent.goes_on / parks
    each = UNVALUED
    if effect == Effect.WORKER_SCIENTISTS:
        each = weights.worker_scientist
    elif effect == Effect.DIE_MONEY:
        each = _DICE_A_ROUND * prices.dollar
    elif effect == Effect.STORAGE_EXCITEMENT:
        each = _LIKELY * prices.excitement
    elif effect == Effect.DIE_COPIES:
        each = weights.die_copy
    return amount * each * agent.rounds_left / parks


@kernel
def park_perk_worth(
    pack: Components, player: Player, agent: AgentState, effect: int, amount: int, visitors: float
) -> float:
    """The worth of a perk in one park phase with that many visitors."""
    prices = agent.prices
    hooligans = visitors * hooligan_share(pack)
    patron = pack.rules.gate_price * prices.dollar + pack.rules.patron_points
    if effect == Effect.VISITORS:
        return amount * prices.visitor
    if effect == Effect.HOOLIGAN_FEE:
        return amount * hooligans * prices.dollar
    if effect == Effect.GUARDS or effect == Effect.RESCUES:
        return amount * prices.threat / (1 + agent.rounds_left)
    if effect == Effect.DOUBLING:
        before, _ = doubled_seats(pack, player, player.perks[Effect.DOUBLING])
        after, _ = doubled_seats(pack, player, player.perks[Effect.DOUBLING] + amount)
        return max(0.0, min(after, visitors - hooligans) - before) * pack.rules.patron_points
    left = max(0.0, hooligans - player.perks[Effect.REDRAWS] - player.perks[Effect.SEND_BACK])
    swapped = min(left, amount) * patron
    if effect == Effect.SEND_BACK:
        return swapped - amount * prices.visitor
    if effect == Effect.REDRAWS:
        return swapped
    return UNVALUED


@kernel
def effect_worth(pack: Components, player: Player, agent: AgentState, effect: int, amount: int) -> float:
    if is_gain(effect):
        return gain_worth(pack, player, agent, effect, amount)
    return perk_worth(pack, player, agent, effect, amount)


@kernel
def effects_worth(pack: Components, player: Player, agent: AgentState, effects: Effects) -> float:
    worth = 0.0
    for index in range(effects.count):
        worth += effect_worth(pack, player, agent, effects.effect[index], effects.amount[index])
    return worth


@kernel
def specialist_worth(pack: Components, player: Player, agent: AgentState, card: int) -> float:
    """The worth of having a specialist from now on, apart from their workers and what hiring gives once."""
    specialist = pack.specialists[card]
    each_round = effects_worth(pack, player, agent, specialist.each_round) * agent.rounds_left
    return each_round + effects_worth(pack, player, agent, specialist.ongoing) * (1 + agent.rounds_left)


@kernel
def slot_worth(pack: Components, player: Player, agent: AgentState, tile: Tile, slot: int) -> float:
    weights = agent.weights
    if tile.effect == Effect.REFINE:
        return weights.refine_slot
    if tile.effect == Effect.CREATE:
        return weights.create_slot
    if tile.effect == Effect.REPEAT:
        return weights.repeat_slot
    if tile.effect == Effect.TOOL_BENCH or tile.effect == Effect.BUY_SECURITY:
        return tile.amounts[slot] * agent.prices.dollar + weights.bench_slot
    worth = effect_worth(pack, player, agent, tile.effect, tile.amounts[slot])
    return worth * weights.money_slot if tile.effect == Effect.MONEY else worth


@kernel
def tile_worth(pack: Components, player: Player, agent: AgentState, index: int) -> float:
    """What a lab tile's slots should earn from now on, over what their workers would earn elsewhere."""
    tile, weights = pack.tiles[index], agent.weights
    worth, used = weights.tool_bench if tile.unlimited else 0.0, 1.0
    for slot in range(tile.slots):
        earned = slot_worth(pack, player, agent, tile, slot) - tile.workers[slot] * weights.slot_worker
        worth += used * max(0.0, earned)
        used *= weights.slot_decline
    return worth * (weights.tile_now + agent.rounds_left) * weights.lab_upgrade


@kernel
def attraction_worth(pack: Components, player: Player, agent: AgentState, card: int) -> float:
    attraction = pack.attractions[card]
    family = attraction_family(attraction.kind)
    race = toward(agent, family, 1.0) + toward(agent, Family.ATTRACTIONS, 1.0)
    worth = attraction.points + seats_worth(pack, agent, attraction.seats) + race
    worth += agent.weights.attraction * agent.goes_on
    if attraction.kind == AttractionKind.FOOD:
        takings = agent.races[Family.GATE_MONEY].step * pack.rules.food_price
        worth += attraction.seats * (agent.weights.food_seat * agent.rounds_left + takings)
    return worth - space_cost(player, agent, pack.rules.attraction_spaces, family)
