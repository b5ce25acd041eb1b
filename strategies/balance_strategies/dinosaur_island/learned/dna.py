"""The inputs for DNA: what is in store, what recipes would take of it, and the dice that are left."""

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, clear_record, copy_record
from balance_sim.dinosaur_island.rules.components import Components, Recipe
from balance_sim.dinosaur_island.rules.owed import storage_room
from balance_sim.dinosaur_island.rules.perks import dna_discounts
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    ADVANCED_KINDS,
    BASIC_KINDS,
    DNA_KINDS,
    MAX_GRADE,
    Face,
    gives_dna,
    is_colour,
)
from balance_strategies.dinosaur_island.learned.inputs import FEW, INPUT_CAP, DiceInputs, StoreInputs, capped
from balance_strategies.dinosaur_island.learned.scratch import Breeding, Scratch, Stock

REFINED_FROM = 2  # One advanced DNA is refined from this many basic DNA.


@kernel
def take_stock(stock: Stock, player: Player, refines: int) -> None:
    copy_record(stock.dna, player.dna)
    basic, advanced = wild_dna(player)
    stock.wild_basic, stock.wild_advanced, stock.refines = basic, advanced, refines


@kernel
def wild_dna(player: Player) -> tuple[int, int]:
    """The basic and advanced DNA that is still to be chosen and can be stored, less any still to be spent."""
    owed = player.owed
    basic, advanced = -owed.spend_basic, -owed.spend_advanced
    if owed.basic_dna + owed.advanced_dna > 0:
        basic += min(owed.basic_dna, storage_room(player, 0, BASIC_KINDS))
        advanced += min(owed.advanced_dna, storage_room(player, BASIC_KINDS, DNA_KINDS))
    return basic, advanced


@kernel
def pay(paid: Stock, stock: Stock, pack: Components, player: Player, recipe: Recipe) -> None:
    """Take one dinosaur's DNA from a copy of the stock, refining for the advanced DNA that is short."""
    basic_off, advanced_off = dna_discounts(player, recipe.deck)
    short_basic = short_advanced = basic = advanced = 0
    for kind in range(BASIC_KINDS):
        other = BASIC_KINDS + kind
        left, other_left = stock.dna[kind] - recipe.dna[kind], stock.dna[other] - recipe.dna[other]
        paid.dna[kind], paid.dna[other] = left, other_left
        short_basic, short_advanced = short_basic + max(0, -left), short_advanced + max(0, -other_left)
        basic, advanced = basic + left, advanced + other_left
    wild_basic = stock.wild_basic + basic_off - recipe.any_basic
    wild_advanced = stock.wild_advanced + advanced_off - recipe.any_advanced
    paid.missing_basic = _missing(short_basic, basic, wild_basic)
    paid.missing_advanced = _missing(short_advanced, advanced, wild_advanced)
    paid.wild_basic, paid.wild_advanced, paid.refines = wild_basic, wild_advanced, stock.refines
    paid.gap = paid.missing_basic + REFINED_FROM * paid.missing_advanced
    if paid.missing_advanced > 0 and paid.refines > 0:
        _refine(paid, pack, basic)


@kernel
def _missing(short: int, balance: int, wild: int) -> int:
    """The DNA that is missing, given the shortfall in single colours and the balance over all colours.

    Wild DNA below 0 is due in any colour.
    """
    return max(0, short - max(0, wild), -balance - wild)


@kernel
def _refine(paid: Stock, pack: Components, basic: int) -> None:
    missing = paid.missing_advanced
    for index in range(ADVANCED_KINDS):
        pair = pack.refinements[index]
        times = max(0, min(missing, paid.refines, -paid.dna[BASIC_KINDS + index]))
        paid.dna[BASIC_KINDS + index] += times
        paid.dna[pair.first] -= times
        paid.dna[pair.second] -= times
        paid.refines, missing, basic = paid.refines - times, missing - times, basic - REFINED_FROM * times
    short = 0
    for kind in range(BASIC_KINDS):
        short += max(0, -paid.dna[kind])
    paid.gap = _missing(short, basic, paid.wild_basic) + REFINED_FROM * missing


@kernel
def settle_debts(stock: Stock) -> None:
    """Cover each colour that is short with wild DNA or a discount."""
    for kind in range(BASIC_KINDS):
        other = BASIC_KINDS + kind
        stock.wild_basic += min(0, stock.dna[kind])
        stock.wild_advanced += min(0, stock.dna[other])
        stock.dna[kind], stock.dna[other] = max(0, stock.dna[kind]), max(0, stock.dna[other])


@kernel
def observe_store(breeding: Breeding, player: Player, inputs: StoreInputs) -> None:
    """Fill the inputs for the DNA in store.

    They name no colour, since the colours differ only in the recipes that use them.
    """
    inputs.basic, inputs.least_basic, inputs.most_basic = _amounts(player.dna, 0)
    inputs.advanced, inputs.least_advanced, inputs.most_advanced = _amounts(player.dna, BASIC_KINDS)
    inputs.basic_storage, inputs.least_basic_storage, _ = _amounts(player.storage, 0)
    inputs.advanced_storage, inputs.least_advanced_storage, _ = _amounts(player.storage, BASIC_KINDS)
    inputs.full_basic, inputs.full_advanced = _full(player, 0), _full(player, BASIC_KINDS)
    inputs.wanted_basic, inputs.basic_room, most_basic = _wanted(breeding, player, 0)
    inputs.wanted_advanced, inputs.advanced_room, most_advanced = _wanted(breeding, player, BASIC_KINDS)
    inputs.most_wanted = min(FEW, max(most_basic, most_advanced))


@kernel
def _amounts(by_colour: Array[int], first: int) -> tuple[int, int, int]:
    """The total, the least and the most over the three colours from `first`."""
    total, least, most = 0, FEW, 0
    for kind in range(first, first + BASIC_KINDS):
        total, least, most = total + by_colour[kind], min(least, by_colour[kind]), max(most, by_colour[kind])
    return min(INPUT_CAP, total), least, min(FEW, most)


@kernel
def _full(player: Player, first: int) -> int:
    full = 0
    for kind in range(first, first + BASIC_KINDS):
        full += player.dna[kind] >= player.storage[kind]
    return full


@kernel
def _wanted(breeding: Breeding, player: Player, first: int) -> tuple[int, int, int]:
    """How much of the DNA for two more dinosaurs in each exhibit is held, and how much would fit; and the
    most of one colour that one more in each would take.
    """
    held = room = most = 0
    for kind in range(first, first + BASIC_KINDS):
        wanted = 2 * breeding.wanted[kind]
        held, room = held + min(wanted, player.dna[kind]), room + min(wanted, player.storage[kind])
        most = max(most, breeding.wanted[kind])
    return min(INPUT_CAP, held), min(INPUT_CAP, room), most


@kernel
def top_scientist(player: Player) -> int:
    top = 0
    for grade in range(1, MAX_GRADE + 1):
        top = grade if player.turns.scientists[grade] > 0 else top
    return top


@kernel
def total_grades(by_grade: Array[int]) -> int:
    """The sum of the scientists' grades, given how many there are of each grade."""
    total = 0
    for grade in range(1, MAX_GRADE + 1):
        total += grade * by_grade[grade]
    return total


@kernel
def observe_dice(scratch: Scratch, game: Game, pack: Components, inputs: DiceInputs) -> None:
    """Fill the inputs for the unclaimed dice, and `scratch.on_dice` with what the seat's best scientist could
    take.
    """
    clear_record(inputs)
    clear_record(scratch.on_dice)
    if game.phase != Phase.RESEARCH:
        return
    player = game.players[game.seat]
    grade = top_scientist(player)
    inputs.cold_storages = capped(pack.rules.cold_storage_slots - game.cold_storage_used, 3)
    count = top = second = 0
    for index in range(game.die_count):
        face = game.dice[index].face
        if not game.dice[index].claimed:
            count, top, second = count + 1, max(top, face.pips), max(second, min(top, face.pips))
            wanted = min(FEW, scratch.rival_wants[index])
            inputs.rivals_want = min(20, inputs.rivals_want + wanted)
            inputs.rivals_want_most = max(inputs.rivals_want_most, wanted)
            if grade > 0:
                _die(scratch, player, face.kind, face.amount, grade, inputs)
    inputs.count, inputs.top_pips, inputs.second_pips = min(FEW, count), capped(top, 6), capped(second, 6)


@kernel
def _die(scratch: Scratch, player: Player, kind: int, amount: int, grade: int, inputs: DiceInputs) -> None:
    if not gives_dna(kind):
        inputs.workers |= kind == Face.WORKER
        inputs.paddocks |= kind == Face.PADDOCK
        return
    taken = amount * grade
    if is_colour(kind):
        taken = min(taken, player.storage[kind] - player.dna[kind])
    else:
        inputs.wild = 1
    scratch.on_dice[kind] = max(scratch.on_dice[kind], taken)
    if kind < BASIC_KINDS or kind == Face.BASIC:
        inputs.basic = capped(inputs.basic + amount, FEW)
    else:
        inputs.advanced, taken = capped(inputs.advanced + amount, FEW), taken * REFINED_FROM
    inputs.storable[1] = max(inputs.storable[1], min(inputs.storable[0], capped(taken, FEW)))
    inputs.storable[0] = max(inputs.storable[0], capped(taken, FEW))
