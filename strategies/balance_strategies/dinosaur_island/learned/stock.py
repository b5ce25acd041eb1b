"""What a recipe would take from the DNA in store, and what it would lack."""

from balance_sim.dinosaur_island.rules.components import Components, Recipe
from balance_sim.dinosaur_island.rules.dna_costs import dna_discounts
from balance_sim.dinosaur_island.rules.owed import storage_room
from balance_sim.dinosaur_island.rules.state import Player
from balance_sim.dinosaur_island.rules.vocabulary import ADVANCED_KINDS, BASIC_KINDS, DNA_KINDS
from balance_sim.kernel import kernel
from balance_sim.records import copy_record
from balance_strategies.dinosaur_island.learned.scratch import Stock

REFINED_FROM = 2  # basic DNA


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
    """From the shortfall of single colours and the balance of all. Wild DNA below 0 is due in any colour."""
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
    """Wild DNA, or a discount, has made up for each colour that was short."""
    for kind in range(BASIC_KINDS):
        other = BASIC_KINDS + kind
        stock.wild_basic += min(0, stock.dna[kind])
        stock.wild_advanced += min(0, stock.dna[other])
        stock.dna[kind], stock.dna[other] = max(0, stock.dna[kind]), max(0, stock.dna[other])
