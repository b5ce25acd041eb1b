"""How `balanced` chooses in the market.

A card is valued from its effects alone, so that a designer's new card is judged like any other.
"""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, option_of, target_of
from balance_sim.dinosaur_island.rules.clauses import NO_ABILITY, Count, When
from balance_sim.dinosaur_island.rules.components import Components, Tile
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.market import (
    card_and_price,
    empty_lab_space,
    price_of,
    specialist_limit,
)
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    NONE,
    AttractionKind,
    Deck,
    Effect,
    Family,
    attraction_family,
)
from balance_strategies.dinosaur_island.balanced.abilities import ability_worth, lasting_worth, once_worth
from balance_strategies.dinosaur_island.balanced.agent import AgentState, event_worth
from balance_strategies.dinosaur_island.balanced.effects import effect_worth
from balance_strategies.dinosaur_island.balanced.plan import (
    makeable_worth,
    note_gaps,
    refinement_slots,
    spare_hands,
    wild_dna_worth,
    worker_now,
)
from balance_strategies.dinosaur_island.balanced.prices import cash, seats_worth, space_cost
from balance_strategies.dinosaur_island.balanced.races import toward
from balance_strategies.dinosaur_island.balanced.rivals import attraction_denial

_NO_LIMIT = 1e9
_DENIAL_FIRST = 4.0  # In a discard, a rival's known need outweighs a guess from the seat's own needs.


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
    """The worth of an attraction's ability once it is built.

    An attraction that counts attractions counts itself.
    """
    agent.counts[family] += 1
    agent.counts[Count.ATTRACTIONS] += 1
    worth = ability_worth(pack, player, agent, ability)
    agent.counts[family] -= 1
    agent.counts[Count.ATTRACTIONS] -= 1
    return worth


@kernel
def score_market(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    player = game.players[game.seat]
    lab_room, staff_room = _lab_room_cost(pack, player, agent), _staff_room_cost(game, pack, player, agent)
    note_gaps(pack, player, agent)
    slots, hands = refinement_slots(pack, player), spare_hands(game, pack, player, agent)
    makeable = makeable_worth(agent, 0, 0, slots, hands)
    agent.prices.worker_now = worker_now(game, pack, player, agent)
    for index in range(moves.count):
        move = moves.codes[index]
        kind, target, option = kind_of(move), target_of(move), option_of(move)
        if kind == Move.BUY or kind == Move.BUY_FROM_STACK:
            card, price = card_and_price(game, pack, kind, target, option)
            worth = _card_worth(pack, player, agent, target, card)
            worth += _denial(game, pack, agent, target, option) if kind == Move.BUY else 0.0
            worth -= lab_room if target == Deck.LAB_UPGRADES else staff_room * (target == Deck.SPECIALISTS)
            worth -= agent.weights.stack_purchase * agent.goes_on * (kind == Move.BUY_FROM_STACK)
        elif kind == Move.BUY_LEVEL_TWO:
            offer = pack.level_two[target]
            price = offer.price
            worth = _card_worth(pack, player, agent, Deck.LAB_UPGRADES.value, offer.tile)
            worth -= tile_worth(pack, player, agent, player.lab[offer.space])
            if pack.tiles[offer.tile].effect == Effect.REFINE:
                worth += makeable_worth(agent, 0, 0, pack.tiles[offer.tile].slots, hands) - makeable
        elif kind == Move.BUY_DNA:
            row = pack.rows[option]
            price = game.settings.row_prices[option]
            worth = wild_dna_worth(player, agent, 0, row.basic_dna)
            worth += wild_dna_worth(player, agent, BASIC_KINDS, row.advanced_dna)
            worth *= agent.weights.market_dna + agent.weights.last_market_dna * (1 - agent.goes_on)
            worth += makeable_worth(agent, row.basic_dna, row.advanced_dna, slots, hands) - makeable
            worth += _denial(game, pack, agent, Deck.ATTRACTIONS.value, option)
        else:
            price, worth = -game.settings.pass_money, event_worth(agent, When.PASS.value, NONE)
        short = max(0.0, agent.weights.cash_reserve - (player.money - price))
        agent.scores[index] = worth + cash(player, agent, -price) - short * agent.weights.reserve_dollar


@kernel
def score_losses(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    """Fire or cover what is worth least, and discard what a rival would most want."""
    player = game.players[game.seat]
    for index in range(moves.count):
        kind, target = kind_of(moves.codes[index]), target_of(moves.codes[index])
        if kind == Move.FIRE:
            agent.scores[index] = -_kept_worth(pack, player, agent, player.specialists[target])
        elif kind == Move.COVER:
            agent.scores[index] = -tile_worth(pack, player, agent, player.lab[target])
        else:
            card = game.decks[target].showing[game.discard_row]
            price = price_of(pack, player, target, card, agent.settings.row_prices[game.discard_row])
            agent.scores[index] = _card_worth(pack, player, agent, target, card) - price * agent.prices.dollar
            agent.scores[index] += _DENIAL_FIRST * _denial(game, pack, agent, target, game.discard_row)


@kernel
def _denial(game: Game, pack: Components, agent: AgentState, deck: int, row: int) -> float:
    card = game.decks[deck].showing[row]
    return attraction_denial(game, pack, agent, card) if deck == Deck.ATTRACTIONS and card != NONE else 0.0


@kernel
def _card_worth(pack: Components, player: Player, agent: AgentState, deck: int, card: int) -> float:
    if deck == Deck.ATTRACTIONS:
        return attraction_worth(pack, player, agent, card)
    if deck == Deck.LAB_UPGRADES:
        once = once_worth(pack, player, agent, pack.abilities[pack.tiles[card].ability])
        worth = tile_worth(pack, player, agent, card) + once + toward(agent, Family.LAB_UPGRADES, 1.0)
        return worth + event_worth(agent, When.UPGRADE.value, NONE)
    specialist = pack.specialists[card]
    worth = ability_worth(pack, player, agent, specialist.ability)
    hired = min(specialist.workers, pack.rules.max_workers - workers(pack, player))
    worth += hired * (
        agent.prices.worker_now + agent.prices.worker * agent.rounds_left * agent.weights.hired_worker
    )
    trust = agent.weights.specialist + agent.weights.last_specialist * (1 - agent.goes_on)
    synergy = event_worth(agent, When.HIRE.value, NONE) + hired * agent.synergy.counts[Count.WORKERS]
    return trust * worth + toward(agent, Family.SPECIALISTS, 1.0) + synergy


@kernel
def _kept_worth(pack: Components, player: Player, agent: AgentState, card: int) -> float:
    """What firing a specialist loses.

    The worth has a floor, since a perk that is in force is valued as if it were a second copy.
    """
    ability = pack.abilities[pack.specialists[card].ability]
    hands = pack.specialists[card].workers * agent.prices.worker * (1 + agent.rounds_left)
    worth = agent.weights.specialist * (lasting_worth(pack, player, agent, ability) + hands)
    if ability.has_drawback:
        return worth
    return max(worth, agent.weights.specialist_place * (1 + agent.rounds_left))


@kernel
def _staff_room_cost(game: Game, pack: Components, player: Player, agent: AgentState) -> float:
    limit = specialist_limit(game, pack)
    if player.specialist_count < limit:
        return agent.weights.specialist_place * agent.rounds_left / (limit - player.specialist_count)
    least = _NO_LIMIT
    for index in range(player.specialist_count):
        least = min(least, _kept_worth(pack, player, agent, player.specialists[index]))
    return least if player.specialist_count > 0 else 0.0


@kernel
def _lab_room_cost(pack: Components, player: Player, agent: AgentState) -> float:
    if empty_lab_space(pack, player) != NONE:
        return agent.weights.lab_place * agent.rounds_left
    least = _NO_LIMIT
    for space in range(pack.lab_spaces):
        if not pack.reserved[space]:
            least = min(least, tile_worth(pack, player, agent, player.lab[space]))
    return least
