"""How `balanced` places workers: first whole chains that end in a dinosaur, then the best single tasks."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, option_of, target_of, via_of
from balance_sim.core.records import clear_record
from balance_sim.dinosaur_island.rules.clauses import When
from balance_sim.dinosaur_island.rules.components import Components, Recipe
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DNA_KINDS,
    NONE,
    Effect,
    Family,
    is_gain,
    is_seat_perk,
    is_visitor_perk,
)
from balance_sim.dinosaur_island.rules.workers import (
    open_slot,
    paddock_price,
    security_price,
    slot_amount,
    slot_workers,
)
from balance_strategies.core.choosing import clamp
from balance_strategies.dinosaur_island.balanced.agent import AgentState, event_worth
from balance_strategies.dinosaur_island.balanced.effects import UNVALUED, gain_worth, park_perk_worth
from balance_strategies.dinosaur_island.balanced.plan import unit_worth, wild_dna_worth
from balance_strategies.dinosaur_island.balanced.prices import cash, exposure, seats_this_round, security_need
from balance_strategies.dinosaur_island.balanced.races import toward

_IN_CHAIN = 100.0  # These points put a step of the chosen chain ahead of any single task.
_IMPOSSIBLE = -1.0


@kernel
def score_work(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    player = game.players[game.seat]
    chain = _best_chain(game, pack, player, agent)
    for index in range(moves.count):
        move = moves.codes[index]
        if kind_of(move) == Move.STOP:
            agent.scores[index] = 0.0
            continue
        hands = slot_workers(pack, player, via_of(move))
        worth = _task_worth(game, pack, player, agent, move)
        if pack.interacting:
            worth += _work_synergy(agent, kind_of(move))
        worth /= hands
        if chain != NONE and _is_next_step(pack, player, agent, chain, move):
            worth = _IN_CHAIN * (1 + 1 / hands) + worth
        agent.scores[index] = worth


@kernel
def _work_synergy(agent: AgentState, kind: int) -> float:
    if kind == Move.SECURE:
        return event_worth(agent, When.SECURE.value, NONE)
    if kind == Move.ENLARGE:
        return event_worth(agent, When.ENLARGE.value, NONE)
    return event_worth(agent, When.REFINE.value, NONE) if kind == Move.REFINE else 0.0


@kernel
def _note_lab(pack: Components, player: Player, agent: AgentState) -> None:
    lab = agent.lab
    clear_record(lab)
    for space in range(pack.lab_spaces):
        if player.lab[space] == NONE:
            continue
        tile = pack.tiles[player.lab[space]]
        slot = open_slot(tile, player.turns.slots_used[space])
        if slot == NONE:
            continue
        hands, amount = tile.workers[slot], tile.amounts[slot]
        if tile.effect == Effect.CREATE or tile.effect == Effect.REPEAT:
            lab.create_workers = hands if lab.create_workers == 0 else min(hands, lab.create_workers)
        elif tile.effect == Effect.REFINE:
            lab.refinements += player.turns.workers_left if tile.unlimited else tile.slots - slot
        elif tile.effect == Effect.MONEY:
            lab.money = max(lab.money, amount)
        elif tile.effect == Effect.TOOL_BENCH or tile.effect == Effect.PADDOCK:
            discount = (
                amount
                if tile.effect == Effect.TOOL_BENCH
                else agent.settings.paddock_prices[0] * pack.max_paddock
            )
            if lab.enlarge_workers == 0 or (hands <= lab.enlarge_workers and discount > lab.enlarge_discount):
                lab.enlarge_workers, lab.enlarge_discount = hands, discount


@kernel
def _best_chain(game: Game, pack: Components, player: Player, agent: AgentState) -> int:
    """The exhibit whose next dinosaur is most worth making this round, if any is."""
    _note_lab(pack, player, agent)
    best, best_worth = NONE, 0.0
    for index in range(player.exhibit_count if agent.lab.create_workers > 0 else 0):
        worth = _chain_worth(game, pack, player, agent, index)
        if worth > best_worth:
            best, best_worth = index, worth
    return best


@kernel
def _refinements_for(pack: Components, player: Player, agent: AgentState, recipe: Recipe) -> int:
    """How many refinements a recipe takes, or NONE if it is out of reach. Leaves the DNA used in `taken`."""
    taken, refinements = agent.taken, 0
    for kind in range(DNA_KINDS):
        taken[kind] = recipe.dna[kind]
    for kind in range(BASIC_KINDS, DNA_KINDS):
        short = max(0, taken[kind] - player.dna[kind])
        if taken[kind] > player.storage[kind]:
            return NONE
        pair = pack.refinements[kind - BASIC_KINDS]
        taken[kind] -= short
        taken[pair.first] += short
        taken[pair.second] += short
        refinements += short
    spare_basic = spare_advanced = 0
    for kind in range(BASIC_KINDS):
        if taken[kind] > player.dna[kind]:
            return NONE
        spare_basic += player.dna[kind] - taken[kind]
        spare_advanced += player.dna[BASIC_KINDS + kind] - taken[BASIC_KINDS + kind]
    enough = spare_basic >= recipe.any_basic and spare_advanced >= recipe.any_advanced
    return refinements if enough and refinements <= agent.lab.refinements else NONE


@kernel
def _chain_worth(game: Game, pack: Components, player: Player, agent: AgentState, index: int) -> float:
    """The worth of refining, enlarging, creating and securing for one dinosaur, less what the same workers
    and DNA would earn otherwise.
    """
    exhibit, lab, weights = player.exhibits[index], agent.lab, agent.weights
    recipe = agent.costs[index]
    refinements = _refinements_for(pack, player, agent, recipe)
    if refinements == NONE or exhibit.dinosaurs >= pack.max_paddock:
        return _IMPOSSIBLE
    hands, worth = refinements + lab.create_workers, agent.plan.worth[index]
    worth += refinements * event_worth(agent, When.REFINE.value, NONE)
    money = player.money
    if exhibit.dinosaurs == exhibit.paddock:
        price = paddock_price(agent.settings, player, exhibit, lab.enlarge_discount)
        if lab.enlarge_workers == 0 or price > player.money + lab.money:
            return _IMPOSSIBLE
        hands += lab.enlarge_workers + (price > player.money)
        worth += cash(player, agent, -price) + event_worth(agent, When.ENLARGE.value, NONE)
        money = max(0, money - price)
    left = player.turns.workers_left
    if hands > left:
        return _IMPOSSIBLE
    uncovered = exposure(game, player, agent)
    price_each = security_price(agent.settings, player, 0)
    before, after = (
        _levels(left, player.money, price_each, lab.money),
        _levels(left - hands, money, price_each, lab.money),
    )
    eaten_before = clamp(uncovered - before, 0.0, 1.0 * player.excitement)
    eaten_after = clamp(uncovered + recipe.threat - after, 0.0, 1.0 * (player.excitement + recipe.excitement))
    worth -= (eaten_after - eaten_before) * agent.prices.eaten * weights.unsecured
    worth += weights.dinosaur_now * agent.goes_on
    return (
        worth
        - hands * (weights.idle_worker * agent.goes_on + weights.last_idle_worker * (1 - agent.goes_on))
        - _spent_dna_worth(player, agent, recipe)
    )


@kernel
def _levels(hands: int, money: int, price: int, wage: int) -> float:
    """The security that those workers could buy, with some of them fetching the money for it."""
    return min(1.0 * hands, (money + hands * wage) / max(1, price + wage)) if price > 0 else 1.0 * hands


@kernel
def _spent_dna_worth(player: Player, agent: AgentState, recipe: Recipe) -> float:
    worth, units = 0.0, recipe.any_basic + recipe.any_advanced
    least = unit_worth(agent, 0, max(0, player.dna[0] - 1))
    for kind in range(DNA_KINDS):
        units += agent.taken[kind]
        for unit in range(agent.taken[kind]):
            worth += unit_worth(agent, kind, player.dna[kind] - 1 - unit)
        if kind < BASIC_KINDS and player.dna[kind] > 0:
            least = min(least, unit_worth(agent, kind, player.dna[kind] - 1))
    worth += (recipe.any_basic + recipe.any_advanced * agent.weights.advanced_ratio) * least
    return (worth * agent.weights.keep_dna + units * agent.races[Family.DNA].step) * agent.goes_on


@kernel
def _is_next_step(pack: Components, player: Player, agent: AgentState, chain: int, move: int) -> bool:
    kind, target = kind_of(move), target_of(move)
    exhibit = player.exhibits[chain]
    if kind == Move.CREATE:
        return target == chain
    if kind == Move.REFINE:
        return player.dna[target] < agent.costs[chain].dna[target]
    if exhibit.dinosaurs < exhibit.paddock:
        return False
    if kind == Move.USE_TILE:
        effect = pack.tiles[player.lab[option_of(move)]].effect
        poor = paddock_price(agent.settings, player, exhibit, agent.lab.enlarge_discount) > player.money
        return effect == Effect.PADDOCK or (effect == Effect.MONEY and poor)
    return kind == Move.ENLARGE and target == chain


@kernel
def _task_worth(game: Game, pack: Components, player: Player, agent: AgentState, move: int) -> float:
    kind, target = kind_of(move), target_of(move)
    amount = slot_amount(pack, player, option_of(move), via_of(move))
    if kind == Move.SECURE:
        price = security_price(agent.settings, player, amount)
        return security_worth(game, pack, player, agent) + cash(player, agent, -price)
    if kind == Move.ENLARGE:
        price = paddock_price(agent.settings, player, player.exhibits[target], amount)
        return enlarging_worth(pack, player, agent, target) + cash(player, agent, -price)
    if kind == Move.REFINE:
        pair = pack.refinements[target - BASIC_KINDS]
        spent = unit_worth(agent, pair.first, player.dna[pair.first] - 1)
        spent += unit_worth(agent, pair.second, player.dna[pair.second] - 1)
        return (
            unit_worth(agent, target, player.dna[target]) - spent - agent.races[Family.DNA].step
        ) * agent.goes_on
    if kind == Move.CREATE:
        return _IMPOSSIBLE  # A dinosaur worth making is scored as a chain.
    return tile_use_worth(game, pack, player, agent, pack.tiles[player.lab[option_of(move)]].effect, amount)


@kernel
def _rescue_worth(game: Game, player: Player, agent: AgentState, levels: int) -> float:
    """The worth of covering that much more threat this round."""
    uncovered = exposure(game, player, agent)
    if uncovered <= 0:
        return 0.0
    # With more threat than visitors, the first levels save nobody. So the rescue's worth is spread over all
    # the levels.
    saved = min(levels, uncovered) * min(1.0, player.excitement / uncovered)
    care = max(0.0, agent.weights.rescue - agent.weights.early_rescue * agent.rounds_left)
    unharmed = agent.races[Family.SAFE_ROUND].prize * min(1.0, levels / uncovered)
    return unharmed + saved * (agent.prices.eaten * care + agent.races[Family.PATRON_POINTS].step)


@kernel
def security_worth(game: Game, pack: Components, player: Player, agent: AgentState) -> float:
    need = security_need(player, agent, 0.0)
    bought_later = (
        security_price(agent.settings, player, 0) * agent.prices.dollar + agent.weights.security_ahead
    )
    later = need * min(bought_later, agent.prices.eaten * agent.rounds_left)
    return _rescue_worth(game, player, agent, 1) + later + toward(agent, Family.SECURITY, 1.0)


@kernel
def enlarging_worth(pack: Components, player: Player, agent: AgentState, index: int) -> float:
    """The worth of a bigger paddock before its dinosaur is ready."""
    exhibit = player.exhibits[index]
    beyond = exhibit.dinosaurs + agent.plan.planned[index] - exhibit.paddock
    if beyond <= 0:
        return 0.0
    return agent.goes_on * (
        paddock_price(agent.settings, player, exhibit, 0) * agent.prices.dollar + agent.weights.paddock_ahead
    )


@kernel
def tile_use_worth(
    game: Game, pack: Components, player: Player, agent: AgentState, effect: int, amount: int
) -> float:
    if effect == Effect.MONEY:
        # A worker who fetches money lets another buy the security that is still missing.
        stuck = player.turns.workers_left > 1 and player.money < security_price(agent.settings, player, 0)
        return (
            cash(player, agent, amount)
            + stuck * _rescue_worth(game, player, agent, 1) * agent.weights.funding
        )
    if effect == Effect.BASIC_DNA or effect == Effect.ADVANCED_DNA:
        return wild_dna_worth(player, agent, 0 if effect == Effect.BASIC_DNA else BASIC_KINDS, amount)
    if effect == Effect.SECURITY:
        return amount * security_worth(game, pack, player, agent)
    if effect == Effect.PADDOCK:
        return gain_worth(pack, player, agent, effect, float(amount)) * agent.goes_on
    if is_gain(effect):
        return gain_worth(pack, player, agent, effect, float(amount))
    if is_seat_perk(effect):
        return seats_this_round(pack, agent, amount + player.perks[effect]) - seats_this_round(
            pack, agent, player.perks[effect]
        )
    if effect == Effect.GUARDS or effect == Effect.RESCUES:
        return _rescue_worth(game, player, agent, amount)
    if is_visitor_perk(effect):
        return park_perk_worth(pack, player, agent, effect, float(amount), float(player.excitement))
    if effect == Effect.SECURITY_DISCOUNT or effect == Effect.PADDOCK_DISCOUNT:
        # Only the remaining workers can use the discount.
        return amount * agent.prices.dollar * (player.turns.workers_left > 1)
    return UNVALUED
