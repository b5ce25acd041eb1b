"""The inputs for the dinosaurs that the DNA pays for, taken greedily, and for what the next one lacks."""

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.state import Exhibit, Player
from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, DNA_KINDS, MARKET_DECKS
from balance_sim.kernel import kernel
from balance_sim.records import clear_record, copy_record
from balance_strategies.dinosaur_island.learned.inputs import FEW, MOST, BreedingInputs, ClassInputs, capped
from balance_strategies.dinosaur_island.learned.scratch import MOST_PLANNED, Breeding, Stock
from balance_strategies.dinosaur_island.learned.stock import pay, settle_debts, take_stock

NEAR = 5  # basic DNA
# Exhibits are planned for in the order of a rank: the points of the dinosaur, and these.
_RANK_IF_READY, _RANK_IF_FIRST, _RANK_A_GAP, _RANK_IF_FULL = 1000, 8, -3, -2
_STARTING_EXHIBIT = 0


@kernel
def observe_breeding(
    breeding: Breeding, pack: Components, player: Player, refines: int, inputs: BreedingInputs, in_full: bool
) -> None:
    """Unless `in_full`, it stops at the next dinosaur."""
    clear_record(inputs)
    take_stock(breeding.stock, player, refines)
    breeding.count = 0
    index = _survey_exhibits(breeding, pack, player, inputs)
    while index != NONE and breeding.nearest.gap == 0 and breeding.count < MOST_PLANNED:
        _add_dinosaur(breeding, player, index)
        points = pack.recipes[player.exhibits[index].recipe].points
        inputs.affordable = breeding.count
        inputs.affordable_points = capped(inputs.affordable_points + points, MOST)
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
    rank = recipe.points + _RANK_A_GAP * breeding.paid.gap + _RANK_IF_READY * (breeding.paid.gap == 0)
    return rank + _RANK_IF_FIRST * (dinosaurs == 0) + _RANK_IF_FULL * (dinosaurs >= exhibit.paddock)


@kernel
def _survey_exhibits(breeding: Breeding, pack: Components, player: Player, inputs: BreedingInputs) -> int:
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
    """The one to plan for next, but for the starting exhibit. `breeding.nearest` is what it would leave."""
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
            rank = _RANK_IF_READY + recipe.points + _RANK_A_GAP * paid.gap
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
