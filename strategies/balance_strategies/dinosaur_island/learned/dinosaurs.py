"""The network's inputs for the dinosaurs that a seat could create.

The breeding inputs take greedily the dinosaurs that the DNA pays for, and say what the next one lacks. The
plan inputs say which of them this round's workers, dice and market could really bring.
"""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record, copy_record
from balance_sim.dinosaur_island.rules.components import Components, Recipe
from balance_sim.dinosaur_island.rules.state import Exhibit, Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DNA_KINDS,
    MARKET_DECKS,
    NONE,
    Deck,
    Face,
    Family,
)
from balance_sim.dinosaur_island.rules.workers import paddock_price
from balance_strategies.dinosaur_island.learned.dna import REFINED_FROM, pay, settle_debts, take_stock
from balance_strategies.dinosaur_island.learned.inputs import (
    FEW,
    INPUT_CAP,
    BreedingInputs,
    ClassInputs,
    PlanInputs,
    capped,
)
from balance_strategies.dinosaur_island.learned.scratch import (
    MAX_PLANNED,
    Breeding,
    RoundPlan,
    Scratch,
    Slots,
    Stock,
)

NEAR = 5  # A dinosaur that lacks this much basic DNA or more has a nearness of 0.
# Exhibits are planned in order of rank. A rank is the dinosaur's points plus these terms.
_RANK_IF_READY, _RANK_IF_FIRST, _RANK_PER_GAP, _RANK_IF_FULL = 1000, 8, -3, -2
_STARTING_EXHIBIT = 0


@kernel
def observe_breeding(
    breeding: Breeding, pack: Components, player: Player, refines: int, inputs: BreedingInputs, in_full: bool
) -> None:
    """Fill `breeding` and its inputs.

    Without `in_full`, the leftover DNA and the second unaffordable dinosaur are skipped.
    """
    clear_record(inputs)
    take_stock(breeding.stock, player, refines)
    breeding.count = 0
    index = _describe_exhibits(breeding, pack, player, inputs)
    while index != NONE and breeding.nearest.gap == 0 and breeding.count < MAX_PLANNED:
        _add_dinosaur(breeding, player, index)
        points = pack.recipes[player.exhibits[index].recipe].points
        inputs.affordable = breeding.count
        inputs.affordable_points = capped(inputs.affordable_points + points, INPUT_CAP)
        index = _nearest_exhibit(breeding, pack, player)
    breeding.next_exhibit = index
    if index != NONE:
        _next_dinosaur(breeding, pack, player, inputs)
    if in_full:
        _leftovers(breeding.stock, pack, player, inputs)
        if index != NONE:
            _second_dinosaur(breeding, pack, player, inputs)


@kernel
def _try_exhibit(breeding: Breeding, pack: Components, player: Player, index: int) -> int:
    """Pay for one more dinosaur there, into `breeding.paid`. Returns the exhibit's rank."""
    exhibit = player.exhibits[index]
    recipe, dinosaurs = pack.recipes[exhibit.recipe], exhibit.dinosaurs + breeding.planned[index]
    pay(breeding.paid, breeding.stock, pack, player, recipe)
    rank = recipe.points + _RANK_PER_GAP * breeding.paid.gap + _RANK_IF_READY * (breeding.paid.gap == 0)
    return rank + _RANK_IF_FIRST * (dinosaurs == 0) + _RANK_IF_FULL * (dinosaurs >= exhibit.paddock)


@kernel
def _describe_exhibits(breeding: Breeding, pack: Components, player: Player, inputs: BreedingInputs) -> int:
    """Describe each class, and find the exhibit that `_nearest_exhibit` would."""
    clear_record(breeding.wanted)
    best, best_rank = NONE, 0
    for index in range(player.exhibit_count):
        exhibit, breeding.planned[index] = player.exhibits[index], 0
        described = inputs.classes[0 if exhibit.deck == NONE else exhibit.deck - MARKET_DECKS + 1]
        if exhibit.dinosaurs >= pack.max_paddock:
            continue
        rank = _try_exhibit(breeding, pack, player, index)
        _describe(exhibit, breeding.paid, described)
        for kind in range(DNA_KINDS):
            breeding.wanted[kind] += pack.recipes[exhibit.recipe].dna[kind]
        if index != _STARTING_EXHIBIT and (best == NONE or rank > best_rank):
            best, best_rank = index, rank
            copy_record(breeding.nearest, breeding.paid)
    return best


@kernel
def _describe(exhibit: Exhibit, paid: Stock, inputs: ClassInputs) -> None:
    nearness = capped(NEAR - paid.gap, NEAR)
    if inputs.exhibits == 0 or nearness > inputs.nearness:
        inputs.missing_basic = min(NEAR, paid.missing_basic)
        inputs.missing_advanced = min(NEAR, paid.missing_advanced)
        inputs.nearness, inputs.is_ready = nearness, paid.gap == 0
    inputs.exhibits += 1
    inputs.empty += exhibit.dinosaurs == 0
    inputs.room = min(FEW, inputs.room + exhibit.paddock - exhibit.dinosaurs)


@kernel
def _nearest_exhibit(breeding: Breeding, pack: Components, player: Player) -> int:
    """The exhibit to plan for next, other than the starting one.

    `breeding.nearest` gets the DNA that it would leave.
    """
    best, best_rank = NONE, 0
    for index in range(_STARTING_EXHIBIT + 1, player.exhibit_count):
        if player.exhibits[index].dinosaurs + breeding.planned[index] < pack.max_paddock:
            rank = _try_exhibit(breeding, pack, player, index)
            if best == NONE or rank > best_rank:
                best, best_rank = index, rank
                copy_record(breeding.nearest, breeding.paid)
    return best


@kernel
def _add_dinosaur(breeding: Breeding, player: Player, index: int) -> None:
    dinosaur = breeding.dinosaurs[breeding.count]
    dinosaur.exhibit, dinosaur.others = index, player.exhibits[index].dinosaurs + breeding.planned[index]
    dinosaur.refines = breeding.stock.refines - breeding.nearest.refines
    breeding.count += 1
    breeding.planned[index] += 1
    copy_record(breeding.stock, breeding.nearest)
    settle_debts(breeding.stock)


@kernel
def _next_dinosaur(breeding: Breeding, pack: Components, player: Player, inputs: BreedingInputs) -> None:
    index, nearest = breeding.next_exhibit, breeding.nearest
    exhibit = player.exhibits[index]
    recipe, dinosaurs = pack.recipes[exhibit.recipe], exhibit.dinosaurs + breeding.planned[index]
    inputs.next_points, inputs.next_is_first = capped(recipe.points, FEW), dinosaurs == 0
    inputs.next_needs_room = dinosaurs >= exhibit.paddock
    inputs.next_missing_basic = min(NEAR, nearest.missing_basic)
    inputs.next_missing_advanced = min(NEAR, nearest.missing_advanced)
    inputs.next_nearness, inputs.next_is_near = capped(NEAR - nearest.gap, NEAR), nearest.gap <= 1


@kernel
def _second_dinosaur(breeding: Breeding, pack: Components, player: Player, inputs: BreedingInputs) -> None:
    bought, paid, best_rank = breeding.bought, breeding.paid, 0
    first = pack.recipes[player.exhibits[breeding.next_exhibit].recipe]
    clear_record(bought)
    for kind in range(DNA_KINDS):
        bought.dna[kind] = max(0, breeding.stock.dna[kind] - first.dna[kind])
    for index in range(_STARTING_EXHIBIT + 1, player.exhibit_count):
        exhibit = player.exhibits[index]
        recipe = pack.recipes[exhibit.recipe]
        if exhibit.dinosaurs + breeding.planned[index] + (index == breeding.next_exhibit) < pack.max_paddock:
            pay(paid, bought, pack, player, recipe)
            rank = _RANK_IF_READY + recipe.points + _RANK_PER_GAP * paid.gap
            if rank > best_rank:
                best_rank, inputs.second_points = rank, capped(recipe.points, FEW)
                inputs.second_missing_basic = min(NEAR, paid.missing_basic)
                inputs.second_missing_advanced = min(NEAR, paid.missing_advanced)


@kernel
def _leftovers(stock: Stock, pack: Components, player: Player, inputs: BreedingInputs) -> None:
    basic, advanced = stock.wild_basic, stock.wild_advanced
    for kind in range(BASIC_KINDS):
        basic, advanced = basic + stock.dna[kind], advanced + stock.dna[BASIC_KINDS + kind]
    inputs.left_basic, inputs.left_advanced = capped(basic, 20), capped(advanced, FEW)
    starting = player.exhibits[_STARTING_EXHIBIT]
    recipe = pack.recipes[starting.recipe]
    if advanced >= recipe.advanced:
        inputs.starters = capped(basic // max(1, recipe.basic), min(3, pack.max_paddock - starting.dinosaurs))


@kernel
def observe_plan(
    scratch: Scratch, breeding: Breeding, game: Game, pack: Components, workers: int, inputs: PlanInputs
) -> None:
    clear_record(inputs)
    clear_record(scratch.outlook.plan)
    plan = scratch.outlook.plan
    if breeding.count > 0:
        _make_plan(plan, breeding, scratch.slots, game, pack, workers)
        inputs.creatable, inputs.points = plan.dinosaurs, capped(plan.points, INPUT_CAP)
        inputs.excitement, inputs.threat = capped(plan.excitement, FEW), capped(plan.threat, FEW)
        inputs.filled, inputs.enlargements = plan.filled, plan.enlargements
        inputs.workers_used = capped(plan.workers, FEW)
    if breeding.next_exhibit != NONE:
        _plan_next_dinosaur(scratch, breeding, pack, game.players[game.seat], inputs)
        if scratch.outlook.market_turns > 0:
            _buying_dna(scratch, breeding, game, pack, inputs)


@kernel
def _make_plan(
    plan: RoundPlan, breeding: Breeding, slots: Slots, game: Game, pack: Components, workers: int
) -> None:
    player = game.players[game.seat]
    for index in range(min(breeding.count, slots.create)):
        dinosaur = breeding.dinosaurs[index]
        exhibit = player.exhibits[dinosaur.exhibit]
        recipe, is_full = pack.recipes[exhibit.recipe], dinosaur.others >= exhibit.paddock
        enlarges = is_full and plan.enlargements >= player.owed.paddocks
        needed = slots.create_workers[index] + dinosaur.refines + enlarges
        if plan.workers + needed > workers:
            return
        add_to_plan(plan, recipe, dinosaur.others == 0)
        plan.workers += needed
        plan.enlargements += is_full
        plan.paddock_cost += paddock_price(game.settings, player, exhibit, 0) if enlarges else 0


@kernel
def add_to_plan(plan: RoundPlan, recipe: Recipe, is_first: bool) -> None:
    plan.dinosaurs, plan.filled = plan.dinosaurs + 1, plan.filled + is_first
    plan.large_carnivores += recipe.deck == Deck.LARGE_CARNIVORES
    plan.points, plan.excitement = plan.points + recipe.points, plan.excitement + recipe.excitement
    plan.threat += recipe.threat


@kernel
def _plan_next_dinosaur(
    scratch: Scratch, breeding: Breeding, pack: Components, player: Player, inputs: PlanInputs
) -> None:
    recipe, nearest = pack.recipes[player.exhibits[breeding.next_exhibit].recipe], breeding.nearest
    over = basic = advanced = on_one = 0
    for kind in range(DNA_KINDS):
        short = max(0, recipe.dna[kind] - breeding.stock.dna[kind])
        over += max(0, player.dna[kind] + short - player.storage[kind])
        wild = scratch.on_dice[Face.BASIC if kind < BASIC_KINDS else Face.ADVANCED]
        offered = min(short, max(scratch.on_dice[kind], wild))
        basic, advanced = basic + offered * (kind < BASIC_KINDS), advanced + offered * (kind >= BASIC_KINDS)
        on_one = max(on_one, offered)
    inputs.next_over_storage = min(NEAR, over)
    inputs.next_basic_on_dice, inputs.next_advanced_on_dice = min(NEAR, basic), min(NEAR, advanced)
    inputs.next_on_one_die = on_one > 0 and on_one >= nearest.missing_basic + nearest.missing_advanced


@kernel
def _buying_dna(
    scratch: Scratch, breeding: Breeding, game: Game, pack: Components, inputs: PlanInputs
) -> None:
    """Fill the inputs for buying the next dinosaur's missing DNA, either directly or with refining, whichever
    is better.
    """
    nearest, player = breeding.nearest, game.players[game.seat]
    turns, price = _dna_cost(game, pack, nearest.missing_basic, nearest.missing_advanced)
    refined = breeding.stock.refines - nearest.refines
    if refined > 0:
        advanced = nearest.missing_advanced - refined
        other = _dna_cost(game, pack, nearest.gap - REFINED_FROM * advanced, advanced)
        turns, price = _lesser(other, (turns, price))
    inputs.next_turns, inputs.next_price = min(NEAR, turns), min(20, price)
    if (
        turns <= scratch.outlook.market_turns
        and price <= player.money
        and breeding.count < scratch.slots.create
    ):
        inputs.next_can_be_bought = 1
        inputs.next_bought_points = capped(
            pack.recipes[player.exhibits[breeding.next_exhibit].recipe].points, FEW
        )


@kernel
def _lesser(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    return one if one < other else other


@kernel
def _dna_cost(game: Game, pack: Components, basic: int, advanced: int) -> tuple[int, int]:
    """The turns and the dollars, buying each sort from the one row that is quickest, and then cheapest."""
    for_basic = (NEAR * (basic > 0), 0)
    for_advanced = (NEAR * (advanced > 0), 0)
    for row in range(pack.row_count):
        terms, price = pack.rows[row], game.settings.row_prices[row]
        if terms.basic_dna > 0:
            turns = -(-basic // terms.basic_dna)
            for_basic = _lesser(for_basic, (turns, turns * price))
        if terms.advanced_dna > 0:
            turns = -(-advanced // terms.advanced_dna)
            for_advanced = _lesser(for_advanced, (turns, turns * price))
    return for_basic[0] + for_advanced[0], for_basic[1] + for_advanced[1]


@kernel
def planned_progress(plan: RoundPlan, family: int) -> int:
    """What the plan would add to the count of an objective's family."""
    if family == Family.EXCITEMENT:
        return plan.excitement
    if family == Family.DINOSAURS:
        return plan.dinosaurs
    if family == Family.SPECIES:
        return plan.filled
    return plan.large_carnivores if family == Family.LARGE_CARNIVORES else 0
