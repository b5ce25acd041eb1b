"""The next few dinosaurs that a seat means to create.

The plan sets what each DNA is worth, and shows in research and the market what this round's worker phase will
need.
"""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, clear_record, copy_record
from balance_sim.dinosaur_island.rules.clauses import Count, When
from balance_sim.dinosaur_island.rules.components import Components, Recipe
from balance_sim.dinosaur_island.rules.gains import workers
from balance_sim.dinosaur_island.rules.perks import apply_discounts
from balance_sim.dinosaur_island.rules.state import Exhibit, Game, Player, before_park
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DNA_KINDS,
    NONE,
    Deck,
    Effect,
    Face,
    Family,
    gives_dna,
    is_colour,
)
from balance_strategies.core.choosing import ramp
from balance_strategies.dinosaur_island.balanced.abilities import ability_worth
from balance_strategies.dinosaur_island.balanced.agent import (
    PLANNED_DINOSAURS,
    PLANNED_UNITS,
    WITHIN_A_ROUND,
    AgentState,
    Demand,
    event_worth,
)
from balance_strategies.dinosaur_island.balanced.prices import exposure
from balance_strategies.dinosaur_island.balanced.races import toward
from balance_strategies.dinosaur_island.balanced.weights import Weights

_BASIC_PER_REFINEMENT = 2


@kernel
def dinosaur_worth(pack: Components, player: Player, recipe: Recipe, agent: AgentState) -> float:
    """What one more dinosaur of a recipe adds to the final score, before its DNA, paddock and workers."""
    prices, weights = agent.prices, agent.weights
    excitement = float(min(recipe.excitement, pack.rules.max_excitement - player.excitement))
    worth = recipe.points + excitement * prices.excitement + pack.rules.dinosaur_seats * prices.seat
    worth += toward(agent, Family.DINOSAURS, 1.0) + toward(agent, Family.EXCITEMENT, excitement)
    if recipe.deck == Deck.LARGE_CARNIVORES:
        worth += toward(agent, Family.LARGE_CARNIVORES, 1.0)
    if pack.interacting:
        worth += _class_synergy(agent, recipe.deck)
    worth += _liking(recipe, weights) * (1 - weights.liking_fades * (1 - agent.goes_on))
    return worth - recipe.threat * prices.threat


@kernel
def _class_synergy(agent: AgentState, deck: int) -> float:
    counts, worth = agent.synergy.counts, event_worth(agent, When.CREATE.value, deck)
    if deck == Deck.HERBIVORES:
        return worth + counts[Count.HERBIVORES]
    if deck == Deck.SMALL_CARNIVORES:
        return worth + counts[Count.SMALL_CARNIVORES] + counts[Count.CARNIVORES]
    return worth + counts[Count.CARNIVORES] if deck == Deck.LARGE_CARNIVORES else worth


@kernel
def note_costs(pack: Components, player: Player, agent: AgentState) -> None:
    for index in range(player.exhibit_count):
        copy_record(agent.costs[index], pack.recipes[player.exhibits[index].recipe])
        if pack.interacting:
            apply_discounts(player, agent.costs[index])


@kernel
def _liking(recipe: Recipe, weights: Weights) -> float:
    """A tuned adjustment to a dinosaur's worth, for what the prices leave out.

    It uses the card's numbers and not its class, so that it follows an edited card.
    """
    liking = weights.dinosaur + weights.dinosaur_points * recipe.points
    liking += weights.dinosaur_excitement * recipe.excitement - weights.dinosaur_threat * recipe.threat
    return liking - weights.dinosaur_basic * recipe.basic - weights.dinosaur_advanced * recipe.advanced


@kernel
def _exhibit_bonus(pack: Components, player: Player, exhibit: Exhibit, agent: AgentState) -> float:
    """What a dinosaur adds by being this exhibit's next."""
    bonus = 0.0
    if exhibit.dinosaurs == 0:
        urgency = 1 - (1 - agent.weights.fill_exhibit) * agent.goes_on
        bonus = pack.rules.empty_exhibit_penalty * urgency + toward(agent, Family.SPECIES, 1.0)
        bonus += ability_worth(pack, player, agent, pack.recipes[exhibit.recipe].ability)
    size = max(agent.paddock_size, exhibit.paddock)
    if agent.paddock_size > 0 and exhibit.dinosaurs < size:
        bonus += toward(agent, Family.FULL_PADDOCKS, (exhibit.dinosaurs + 1) / size)
    elif exhibit.dinosaurs + 1 == exhibit.paddock:
        bonus += agent.synergy.counts[Count.FULL_PADDOCKS]
    return bonus


@kernel
def shortfall(stock: Array[int], recipe: Recipe, advanced_ratio: float) -> float:
    """The DNA that a recipe needs beyond a stock, counted in basic DNA."""
    short_basic = short_advanced = spare_basic = spare_advanced = 0
    for kind in range(BASIC_KINDS):
        short_basic += max(0, recipe.dna[kind] - stock[kind])
        spare_basic += max(0, stock[kind] - recipe.dna[kind])
    for kind in range(BASIC_KINDS, DNA_KINDS):
        short_advanced += max(0, recipe.dna[kind] - stock[kind])
        spare_advanced += max(0, stock[kind] - recipe.dna[kind])
    short_basic += max(0, recipe.any_basic - spare_basic)
    return short_basic + advanced_ratio * (short_advanced + max(0, recipe.any_advanced - spare_advanced))


@kernel
def make_plan(game: Game, pack: Components, agent: AgentState) -> None:
    player, plan, weights = game.players[game.seat], agent.plan, agent.weights
    for index in range(player.exhibit_count):
        exhibit = player.exhibits[index]
        worth = dinosaur_worth(pack, player, agent.costs[index], agent)
        plan.worth[index] = worth + _exhibit_bonus(pack, player, exhibit, agent)
        plan.planned[index] = 0
    for kind in range(DNA_KINDS):
        plan.stock[kind] = player.dna[kind]
        plan.demand[kind].count = 0
        spare = weights.spare_dna if kind < BASIC_KINDS else weights.spare_advanced
        plan.demand[kind].spare = spare * agent.goes_on
    share = weights.wanted_dna * (1.0 if before_park(game.phase) else agent.goes_on)
    plan.count = 0
    for place in range(PLANNED_DINOSAURS):
        index, unit = _best_next(pack, player, agent)
        if index == NONE:
            return
        plan.planned[index] += 1
        plan.exhibits[place], plan.count = index, place + 1
        timely = 1.0 if place < WITHIN_A_ROUND else agent.goes_on
        _reserve(pack, agent.costs[index], agent, unit * share * timely)
        share *= weights.plan_decline


@kernel
def _best_next(pack: Components, player: Player, agent: AgentState) -> tuple[int, float]:
    """The exhibit whose next dinosaur gives most for each DNA still to find, and how much that is."""
    plan, prices = agent.plan, agent.prices
    best, best_unit = NONE, 0.0
    for index in range(player.exhibit_count):
        exhibit = player.exhibits[index]
        count = exhibit.dinosaurs + plan.planned[index]
        if count >= pack.max_paddock:
            continue
        worth = plan.worth[index]
        if plan.planned[index] > 0 and exhibit.dinosaurs == 0:
            worth -= _exhibit_bonus(pack, player, exhibit, agent)
        if count >= exhibit.paddock:
            worth -= agent.settings.paddock_prices[count - 1] * prices.dollar + agent.weights.idle_worker
        short = shortfall(plan.stock, agent.costs[index], agent.weights.advanced_ratio)
        unit = worth / (short + agent.weights.plan_slack)
        if unit > best_unit:
            best, best_unit = index, unit
    return best, best_unit


@kernel
def _want(demand: Demand, worth: float) -> None:
    if demand.count < PLANNED_UNITS:
        demand.worth[demand.count] = max(worth, demand.spare)
        demand.count += 1


@kernel
def _reserve(pack: Components, recipe: Recipe, agent: AgentState, unit: float) -> None:
    """Add a recipe's DNA to the demand, and the basic DNA that would refine into what is missing."""
    plan, weights = agent.plan, agent.weights
    for kind in range(DNA_KINDS):
        worth = unit if kind < BASIC_KINDS else unit * weights.advanced_ratio
        for _ in range(recipe.dna[kind]):
            _want(plan.demand[kind], worth)
            if plan.stock[kind] > 0:
                plan.stock[kind] -= 1
            elif kind >= BASIC_KINDS:
                pair = pack.refinements[kind - BASIC_KINDS]
                _want(plan.demand[pair.first], unit * weights.refining)
                _want(plan.demand[pair.second], unit * weights.refining)
    for index in range(recipe.any_basic + recipe.any_advanced):
        basic = index < recipe.any_basic
        kind = _most_spare(plan.stock, 0 if basic else BASIC_KINDS)
        _want(plan.demand[kind], unit if basic else unit * weights.advanced_ratio)
        plan.stock[kind] = max(0, plan.stock[kind] - 1)


@kernel
def _most_spare(stock: Array[int], first: int) -> int:
    most = first
    for kind in range(first + 1, first + BASIC_KINDS):
        if stock[kind] > stock[most]:
            most = kind
    return most


@kernel
def unit_worth(agent: AgentState, kind: int, held: int) -> float:
    """The worth of one more DNA of a kind, to a player who holds that many."""
    demand = agent.plan.demand[kind]
    return demand.worth[held] if held < demand.count else demand.spare


@kernel
def dna_worth(player: Player, agent: AgentState, kind: int, amount: int) -> float:
    held, worth = player.dna[kind], 0.0
    fits = min(amount, player.storage[kind] - held)
    for unit in range(fits):
        worth += unit_worth(agent, kind, held + unit)
    return worth + toward(agent, Family.DNA, float(fits))


@kernel
def wild_dna_worth(player: Player, agent: AgentState, first: int, amount: int) -> float:
    """The worth of DNA of the player's choice, among the three kinds from `first`."""
    clear_record(agent.taken)
    worth, fits = 0.0, 0
    for _ in range(amount):
        best, best_worth = NONE, -1.0
        for kind in range(first, first + BASIC_KINDS):
            held = player.dna[kind] + agent.taken[kind]
            if held < player.storage[kind] and unit_worth(agent, kind, held) > best_worth:
                best, best_worth = kind, unit_worth(agent, kind, held)
        if best == NONE:
            break
        agent.taken[best] += 1
        worth += best_worth
        fits += 1
    return worth + toward(agent, Family.DNA, float(fits))


@kernel
def storage_worth(pack: Components, player: Player, agent: AgentState, kind: int) -> float:
    """The worth of raising one limit by one: more for a low limit, a full store or a plan that needs it."""
    limit, weights = player.storage[kind], agent.weights
    if limit >= pack.rules.max_storage:
        return 0.0
    start = pack.least_start.basic_storage if kind < BASIC_KINDS else pack.least_start.advanced_storage
    room = limit - player.dna[kind]
    lasting = weights.storage * agent.rounds_left * (start + 1) / (limit + 1)
    wanted = weights.storage_need * unit_worth(agent, kind, limit) + agent.races[Family.DNA].step
    return lasting + wanted / (1 + room)


@kernel
def spare_hands(game: Game, pack: Components, player: Player, agent: AgentState) -> int:
    """Workers left once the threat as it stands is covered."""
    return workers(pack, player) + player.turns.extra_workers - max(0, exposure(game, player, agent))


@kernel
def worker_now(game: Game, pack: Components, player: Player, agent: AgentState) -> float:
    """The worth of one more worker this round: more when there is DNA to use and threat to cover."""
    weights, stock = agent.weights, 0.0
    for kind in range(BASIC_KINDS):
        stock += player.dna[kind] + weights.advanced_ratio * player.dna[BASIC_KINDS + kind]
    wanted = weights.work_a_round + weights.work_a_dna * stock
    return weights.spare_worker + weights.needed_worker * ramp(
        wanted - spare_hands(game, pack, player, agent), weights.work_doubt
    )


@kernel
def note_gaps(pack: Components, player: Player, agent: AgentState) -> None:
    """What is missing for the first planned dinosaur, and for the first two together."""
    clear_record(agent.gaps)
    for place in range(min(WITHIN_A_ROUND, agent.plan.count)):
        exhibit, gap = player.exhibits[agent.plan.exhibits[place]], agent.gaps[place]
        recipe = agent.costs[agent.plan.exhibits[place]]
        if place > 0:
            copy_record(gap, agent.gaps[place - 1])
        gap.hands += 1 + recipe.threat + (exhibit.dinosaurs + place >= exhibit.paddock)
        gap.wild_basic += recipe.any_basic
        gap.wild_advanced += recipe.any_advanced
        gap.basic, gap.advanced, gap.spare = 0, gap.wild_advanced, -gap.wild_basic
        for kind in range(DNA_KINDS):
            gap.dna[kind] += recipe.dna[kind] - (place == 0) * player.dna[kind]
        inputs = 0  # This counts the spare basic DNA of the kinds that refine into what is missing.
        for kind in range(BASIC_KINDS):
            pair = pack.refinements[kind]
            inputs += (gap.dna[BASIC_KINDS + kind] > 0) * (
                int(gap.dna[pair.first] < 0) + int(gap.dna[pair.second] < 0)
            )
            gap.basic += max(0, gap.dna[kind])
            gap.spare += max(0, -gap.dna[kind])
            gap.advanced += max(0, gap.dna[BASIC_KINDS + kind])
        gap.spare = min(gap.spare, inputs)


@kernel
def refinement_slots(pack: Components, player: Player) -> int:
    slots = 0
    for space in range(pack.lab_spaces):
        if player.lab[space] != NONE and pack.tiles[player.lab[space]].effect == Effect.REFINE:
            slots += pack.tiles[player.lab[space]].slots
    return slots


@kernel
def makeable_worth(agent: AgentState, basic: int, advanced: int, refinements: int, hands: int) -> float:
    """The worth of the planned dinosaurs that could be made this round, with that much more wild DNA."""
    return _makeable(agent, basic, advanced, refinements, hands, NONE, 0)


@kernel
def could_complete(agent: AgentState, kind: int) -> bool:
    """Whether a face can bring a planned dinosaur nearer. Spare basic DNA can still be refined."""
    if agent.plan.count == 0 or not gives_dna(kind):
        return False
    last = min(WITHIN_A_ROUND, agent.plan.count) - 1
    return kind < BASIC_KINDS or not is_colour(kind) or agent.gaps[last].dna[kind] > 0


@kernel
def die_completion(agent: AgentState, kind: int, amount: int, refinements: int, hands: int) -> float:
    """The worth of the planned dinosaurs that could be made this round with a die's DNA and one market
    turn's, whether that turn buys basic or advanced DNA.
    """
    basic, advanced = amount * (kind == Face.BASIC), amount * (kind == Face.ADVANCED)
    colour = kind if is_colour(kind) else NONE
    return max(
        _makeable(agent, basic + agent.market_basic, advanced, refinements, hands, colour, amount),
        _makeable(agent, basic, advanced + agent.market_advanced, refinements, hands, colour, amount),
    )


@kernel
def _makeable(
    agent: AgentState, basic: int, advanced: int, refinements: int, hands: int, colour: int, amount: int
) -> float:
    weights, worth = agent.weights, 0.0
    for place in range(min(WITHIN_A_ROUND, agent.plan.count)):
        gap = agent.gaps[place]
        short_basic, short_advanced, spare = gap.basic, gap.advanced, gap.spare
        if colour != NONE:
            used = min(amount, max(0, gap.dna[colour]))
            short_basic -= used * (colour < BASIC_KINDS)
            spare += (amount - used) * (colour < BASIC_KINDS)
            short_advanced -= used * (colour >= BASIC_KINDS)
        refined = max(0, short_advanced - advanced)
        if refined > refinements or short_basic + max(0, _BASIC_PER_REFINEMENT * refined - spare) > basic:
            break
        staffed = ramp(hands - gap.hands - refined + weights.work_optimism, weights.work_doubt)
        worth += (
            staffed
            * agent.plan.worth[agent.plan.exhibits[place]]
            * (weights.second_dinosaur if place else 1.0)
        )
    return worth * (weights.completion + weights.last_completion * (1 - agent.goes_on))


@kernel
def note_market_dna(pack: Components, player: Player, agent: AgentState) -> None:
    """The most DNA of each rarity that one market turn could buy."""
    agent.market_basic = agent.market_advanced = 0
    for row in range(pack.row_count):
        if agent.settings.row_prices[row] <= player.money:
            agent.market_basic = max(agent.market_basic, pack.rows[row].basic_dna)
            agent.market_advanced = max(agent.market_advanced, pack.rows[row].advanced_dna)
