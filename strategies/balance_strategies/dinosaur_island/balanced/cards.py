"""What a card is worth, from its effects alone, so that a designer's new card is judged like any other."""

from balance_sim.dinosaur_island.rules.clauses import NO_ABILITY, Count, When
from balance_sim.dinosaur_island.rules.components import Components, Tile
from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    AttractionKind,
    Effect,
    Family,
    attraction_family,
)
from balance_sim.kernel import kernel
from balance_strategies.dinosaur_island.balanced.abilities import ability_worth, lasting_worth
from balance_strategies.dinosaur_island.balanced.agent import AgentState, event_worth
from balance_strategies.dinosaur_island.balanced.effects import effect_worth
from balance_strategies.dinosaur_island.balanced.prices import seats_worth, space_cost
from balance_strategies.dinosaur_island.balanced.races import toward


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
    worth = effect_worth(pack, player, agent, tile.effect, float(tile.amounts[slot]))
    return worth * weights.money_slot if tile.effect == Effect.MONEY else worth


@kernel
def tile_worth(pack: Components, player: Player, agent: AgentState, index: int) -> float:
    """What a lab tile should earn from now on, over what its workers would earn elsewhere."""
    tile, weights = pack.tiles[index], agent.weights
    worth, used = weights.tool_bench if tile.unlimited else 0.0, 1.0
    for slot in range(tile.slots):
        earned = slot_worth(pack, player, agent, tile, slot) - tile.workers[slot] * weights.slot_worker
        worth += used * max(0.0, earned)
        used *= weights.slot_decline
    worth = worth * (weights.tile_now + agent.rounds_left) * weights.lab_upgrade
    if tile.ability == NO_ABILITY:
        return worth
    return worth + lasting_worth(pack, player, agent, pack.abilities[tile.ability])


@kernel
def attraction_worth(pack: Components, player: Player, agent: AgentState, card: int) -> float:
    attraction = pack.attractions[card]
    family = attraction_family(attraction.kind)
    race = toward(agent, family, 1.0) + toward(agent, Family.ATTRACTIONS, 1.0)
    worth = attraction.points + seats_worth(pack, agent, attraction.seats) + race
    worth += agent.weights.attraction * agent.goes_on
    if attraction.kind == AttractionKind.FOOD:
        takings = agent.races[Family.GATE_MONEY].step * agent.settings.food_price
        worth += attraction.seats * (agent.weights.food_seat * agent.rounds_left + takings)
    if attraction.ability != NO_ABILITY:
        worth += _built_ability_worth(pack, player, agent, attraction.ability, family)
    worth += event_worth(agent, When.BUILD.value, attraction.kind)
    return worth - space_cost(player, agent, pack.rules.attraction_spaces, family)


@kernel
def _built_ability_worth(
    pack: Components, player: Player, agent: AgentState, ability: int, family: int
) -> float:
    """An attraction that counts attractions counts itself."""
    agent.counts[family] += 1
    agent.counts[Count.ATTRACTIONS] += 1
    worth = ability_worth(pack, player, agent, ability)
    agent.counts[family] -= 1
    agent.counts[Count.ATTRACTIONS] -= 1
    return worth
