"""What a card is worth, from its effects alone, so that a designer's new card is judged like any other."""

from balance_sim.dinosaur_island.components import Components, Effects, Tile
from balance_sim.dinosaur_island.gains import workers
from balance_sim.dinosaur_island.park import doubled_seats
from balance_sim.dinosaur_island.state import Player
from balance_sim.dinosaur_island.vocabulary import AttractionKind, Effect, Family
from balance_sim.kernel import kernel
from balance_strategies.dinosaur_island.mind import Mind
from balance_strategies.dinosaur_island.prices import seats_worth, space_cost
from balance_strategies.dinosaur_island.races import hooligan_share, toward

_LIKELY = 0.5  # the chance of getting what a perk needs, such as the chef's food attraction
_DICE_A_ROUND = 2.0  # that a player claims


@kernel
def workers_worth(pack: Components, player: Player, mind: Mind, count: int) -> float:
    fit = min(count, pack.rules.max_workers - workers(pack, player))
    return fit * mind.prices.worker * (1 + mind.rounds_left)


@kernel
def paddock_worth(pack: Components, mind: Mind) -> float:
    return pack.paddock_prices[0] * mind.prices.dollar + mind.weights.free_paddock


@kernel
def gain_worth(pack: Components, player: Player, mind: Mind, effect: int, amount: int) -> float:
    prices, weights = mind.prices, mind.weights
    if effect == Effect.MONEY:
        return amount * prices.dollar
    if effect == Effect.BASIC_DNA:
        return amount * weights.regular_dna
    if effect == Effect.ADVANCED_DNA:
        return amount * weights.regular_advanced
    if effect == Effect.STORAGE:
        return amount * weights.storage * mind.rounds_left
    if effect == Effect.PADDOCK:
        return amount * paddock_worth(pack, mind)
    if effect == Effect.EXCITEMENT:
        return min(amount, pack.rules.max_excitement - player.excitement) * prices.excitement
    if effect == Effect.WORKERS:
        return workers_worth(pack, player, mind, amount)
    if effect == Effect.FREE_HIRE:
        return amount * pack.rows[0].price * prices.dollar * mind.goes_on
    return amount * prices.threat  # security, or a bonus that could be


@kernel
def perk_worth(pack: Components, player: Player, mind: Mind, effect: int, amount: int) -> float:
    """The worth of a perk in an average round from now on."""
    prices, weights, parks = mind.prices, mind.weights, 1 + mind.rounds_left
    if effect <= Effect.CHEF_SEATS:
        usable = effect != Effect.CHEF_SEATS or player.attraction_kinds[AttractionKind.FOOD] > 0
        return (
            weights.perk_seats
            * seats_worth(pack, mind, amount)
            / parks
            * (1.0 if usable else _LIKELY * mind.goes_on)
        )
    if effect <= Effect.HOOLIGAN_FEE:
        visitors = player.excitement + weights.excitement_pace * mind.rounds_left * _LIKELY
        worth = park_perk_worth(pack, player, mind, effect, amount, min(visitors, pack.rules.max_excitement))
        if effect == Effect.DOUBLING:
            return worth + amount * weights.doubling_ahead * mind.rounds_left / parks
        if effect == Effect.GUARDS or effect == Effect.RESCUES:
            return worth * weights.perk_guards
        swaps = effect == Effect.REDRAWS or effect == Effect.SEND_BACK
        return worth * (weights.perk_redraws if swaps else weights.perk_visitors)
    if effect == Effect.SECURITY_DISCOUNT or effect == Effect.PADDOCK_DISCOUNT:
        return min(amount, pack.paddock_prices[0] + 1) * weights.discounted_work * prices.dollar
    if effect == Effect.ATTRACTION_DISCOUNT:
        return amount * weights.discounted_attractions * prices.dollar * mind.rounds_left / parks
    if effect == Effect.STACK_PURCHASES:
        return amount * weights.stack_purchase * mind.goes_on / parks
    each = weights.worker_scientist
    if effect == Effect.DIE_MONEY:
        each = _DICE_A_ROUND * prices.dollar
    elif effect == Effect.STORAGE_EXCITEMENT:
        each = _LIKELY * prices.excitement
    elif effect == Effect.DIE_COPIES:
        each = weights.die_copy
    return amount * each * mind.rounds_left / parks


@kernel
def park_perk_worth(
    pack: Components, player: Player, mind: Mind, effect: int, amount: int, visitors: float
) -> float:
    """The worth of a perk in one park phase with that many visitors."""
    prices = mind.prices
    hooligans = visitors * hooligan_share(pack)
    patron = pack.rules.gate_price * prices.dollar + pack.rules.patron_points
    if effect == Effect.VISITORS:
        return amount * prices.visitor
    if effect == Effect.HOOLIGAN_FEE:
        return amount * hooligans * prices.dollar
    if effect == Effect.GUARDS or effect == Effect.RESCUES:
        return amount * prices.threat / (1 + mind.rounds_left)
    if effect == Effect.DOUBLING:
        before, _ = doubled_seats(pack, player, player.perks[Effect.DOUBLING])
        after, _ = doubled_seats(pack, player, player.perks[Effect.DOUBLING] + amount)
        return max(0.0, min(after, visitors - hooligans) - before) * pack.rules.patron_points
    left = max(0.0, hooligans - player.perks[Effect.REDRAWS] - player.perks[Effect.SEND_BACK])
    swapped = min(left, amount) * patron
    return swapped - amount * prices.visitor if effect == Effect.SEND_BACK else swapped


@kernel
def effect_worth(pack: Components, player: Player, mind: Mind, effect: int, amount: int) -> float:
    if effect <= Effect.BONUS:
        return gain_worth(pack, player, mind, effect, amount)
    return perk_worth(pack, player, mind, effect, amount)


@kernel
def effects_worth(pack: Components, player: Player, mind: Mind, effects: Effects) -> float:
    worth = 0.0
    for index in range(effects.count):
        worth += effect_worth(pack, player, mind, effects.effect[index], effects.amount[index])
    return worth


@kernel
def specialist_worth(pack: Components, player: Player, mind: Mind, card: int) -> float:
    """The worth of having a specialist from now on, apart from their workers and what hiring gives once."""
    specialist = pack.specialists[card]
    each_round = effects_worth(pack, player, mind, specialist.each_round) * mind.rounds_left
    return each_round + effects_worth(pack, player, mind, specialist.ongoing) * (1 + mind.rounds_left)


@kernel
def _slot_worth(pack: Components, player: Player, mind: Mind, tile: Tile, slot: int) -> float:
    weights = mind.weights
    if tile.effect == Effect.REFINE:
        return weights.refine_slot
    if tile.effect == Effect.CREATE:
        return weights.create_slot
    if tile.effect == Effect.REPEAT:
        return weights.repeat_slot
    if tile.effect == Effect.TOOL_BENCH or tile.effect == Effect.BUY_SECURITY:
        return tile.amounts[slot] * mind.prices.dollar + weights.bench_slot
    worth = effect_worth(pack, player, mind, tile.effect, tile.amounts[slot])
    return worth * weights.money_slot if tile.effect == Effect.MONEY else worth


@kernel
def tile_worth(pack: Components, player: Player, mind: Mind, index: int) -> float:
    """What a lab tile's slots should earn from now on, over what their workers would earn elsewhere."""
    tile, weights = pack.tiles[index], mind.weights
    worth, used = weights.tool_bench if tile.unlimited else 0.0, 1.0
    for slot in range(tile.slots):
        earned = _slot_worth(pack, player, mind, tile, slot) - tile.workers[slot] * weights.slot_worker
        worth += used * max(0.0, earned)
        used *= weights.slot_decline
    return worth * (weights.tile_now + mind.rounds_left) * weights.lab_upgrade


@kernel
def attraction_worth(pack: Components, player: Player, mind: Mind, card: int) -> float:
    attraction = pack.attractions[card]
    if attraction.kind == AttractionKind.RIDE:
        race = toward(mind, Family.RIDES, 1.0)
    elif attraction.kind == AttractionKind.FOOD:
        race = toward(mind, Family.FOOD, 1.0)
    else:
        race = toward(mind, Family.MERCHANDISE, 1.0)
    race += toward(mind, Family.ATTRACTIONS, 1.0)
    worth = attraction.points + seats_worth(pack, mind, attraction.seats) + race
    worth += mind.weights.attraction * mind.goes_on
    if attraction.kind == AttractionKind.FOOD:
        takings = mind.races[Family.GATE_MONEY].step * pack.rules.food_price
        worth += attraction.seats * (mind.weights.food_seat * mind.rounds_left + takings)
    return worth - space_cost(player, mind, pack.rules.attraction_spaces, Family.RIDES + attraction.kind)
