"""The inputs for what could be done this round about the dinosaurs that the DNA pays for, and the next."""

from balance_sim.dinosaur_island.rules.components import Components, Recipe
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, DNA_KINDS, Deck, Face, Family
from balance_sim.dinosaur_island.rules.workers import paddock_price
from balance_sim.kernel import kernel
from balance_sim.records import clear_record
from balance_strategies.dinosaur_island.learned.breeding import NEAR
from balance_strategies.dinosaur_island.learned.inputs import FEW, MOST, PlanInputs, capped
from balance_strategies.dinosaur_island.learned.scratch import Breeding, Plan, Scratch, Slots
from balance_strategies.dinosaur_island.learned.stock import REFINED_FROM


@kernel
def observe_plan(
    scratch: Scratch, breeding: Breeding, game: Game, pack: Components, workers: int, inputs: PlanInputs
) -> None:
    clear_record(inputs)
    clear_record(scratch.outlook.plan)
    plan = scratch.outlook.plan
    if breeding.count > 0:
        _make_plan(plan, breeding, scratch.slots, game, pack, workers)
        inputs.creatable, inputs.points = plan.dinosaurs, capped(plan.points, MOST)
        inputs.excitement, inputs.threat = capped(plan.excitement, FEW), capped(plan.threat, FEW)
        inputs.filled, inputs.enlargements = plan.filled, plan.enlargements
        inputs.workers_used = capped(plan.workers, FEW)
    if breeding.next_exhibit != NONE:
        _next_dinosaur(scratch, breeding, pack, game.players[game.seat], inputs)
        if scratch.outlook.market_turns > 0:
            _buying_dna(scratch, breeding, game, pack, inputs)


@kernel
def _make_plan(
    plan: Plan, breeding: Breeding, slots: Slots, game: Game, pack: Components, workers: int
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
def add_to_plan(plan: Plan, recipe: Recipe, is_first: bool) -> None:
    plan.dinosaurs, plan.filled = plan.dinosaurs + 1, plan.filled + is_first
    plan.large_carnivores += recipe.deck == Deck.LARGE_CARNIVORES
    plan.points, plan.excitement = plan.points + recipe.points, plan.excitement + recipe.excitement
    plan.threat += recipe.threat


@kernel
def _next_dinosaur(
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
    """By the better of two ways: buying what the next dinosaur lacks, or what it lacks after refining."""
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
def planned_progress(plan: Plan, family: int) -> int:
    """What the plan would add to the count of an objective's family."""
    if family == Family.EXCITEMENT:
        return plan.excitement
    if family == Family.DINOSAURS:
        return plan.dinosaurs
    if family == Family.SPECIES:
        return plan.filled
    return plan.large_carnivores if family == Family.LARGE_CARNIVORES else 0
