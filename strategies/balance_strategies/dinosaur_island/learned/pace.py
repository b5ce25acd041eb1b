"""Estimates when a player could claim an objective, and whether this round's market could complete it.

All families of objectives share one unit of time, so what the network learns of one race serves for the
others. The network corrects these rough paces itself.
"""

import numpy as np

from balance_sim.core.kernel import enum_set, is_in, kernel
from balance_sim.dinosaur_island.rules.components import Components, Objective
from balance_sim.dinosaur_island.rules.market import price_of
from balance_sim.dinosaur_island.rules.order import seat_at
from balance_sim.dinosaur_island.rules.owed import storage_room
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    DNA_KINDS,
    MAX_AMOUNT,
    NONE,
    Deck,
    Family,
    attraction_family,
)
from balance_strategies.dinosaur_island.learned.dna import total_grades
from balance_strategies.dinosaur_island.learned.inputs import FEW
from balance_strategies.dinosaur_island.learned.scratch import Outlook
from balance_strategies.dinosaur_island.park_room import is_attraction, spaces_needed

_NO_PRICE = 10 * MAX_AMOUNT

ROUND = 16  # The unit of time is a sixteenth of a round, counted from the end of this one.
SOONEST, NEVER = -ROUND // 2, 6 * ROUND
BOUGHT, BRED, DRAWN = range(3)  # A family is reached in the market, in the lab, or with visitors.
_FAMILIES = {  # Each family has its way, and the time for one more of what it counts.
    Family.ATTRACTIONS: (BOUGHT, 11),
    Family.RIDES: (BOUGHT, 20),
    Family.FOOD: (BOUGHT, 20),
    Family.MERCHANDISE: (BOUGHT, 20),
    Family.LAB_UPGRADES: (BOUGHT, 13),
    Family.SPECIALISTS: (BOUGHT, 12),
    Family.DNA: (BOUGHT, 2),
    Family.DINOSAURS: (BRED, 10),
    Family.SPECIES: (BRED, 16),
    Family.LARGE_CARNIVORES: (BRED, 18),
    Family.FULL_PADDOCKS: (BRED, 11),  # This time is for one dinosaur.
    Family.SECURITY: (BRED, 6),
    Family.EXCITEMENT: (DRAWN, 5),
    Family.GATE_MONEY: (DRAWN, 5),
    Family.PATRON_POINTS: (DRAWN, 7),
    Family.SAFE_ROUND: (DRAWN, 8),
}
WAY_OF, _TIME_PER_UNIT = (
    np.array(column) for column in zip(*(_FAMILIES[family] for family in Family), strict=True)
)
_NEEDS_NO_DINOSAUR = enum_set((Family.SECURITY, Family.SAFE_ROUND))
_PRICE = 4  # A market turn needs about this many dollars to bring something.
_DNA_PER_TURN = 2
_SPARE_STORAGE = 2  # Without this much spare storage, a die's DNA seldom fits.
_TIME_PER_STEP_NEARER = 2  # Each step nearer to the next dinosaur saves this much time.


@kernel
def market_turns_left(game: Game, pack: Components, seat: int) -> int:
    """The seat's market turns left in this round, without one that is under way."""
    if game.phase != Phase.MARKET:
        return pack.rules.market_turns if game.phase == Phase.RESEARCH else 0
    lap, now = (game.turn - 1) // pack.players, (game.turn - 1) % pack.players
    turns = pack.rules.market_turns - 1 - lap
    for place in range(now + 1, pack.players):
        turns += seat_at(game, pack, game.settings.market_order, lap, place) == seat
    return turns


@kernel
def can_buy(game: Game, pack: Components, player: Player, family: int, missing: int, turns: int) -> bool:
    """Whether what is missing could be bought from what is on show, in so many turns."""
    if family == Family.DNA:
        return missing <= min(turns * _most_dna(game, pack, player), storage_room(player, 0, DNA_KINDS))
    if missing > min(2, turns):
        return False
    cheapest = second = _NO_PRICE
    for offer in range(pack.row_count + pack.level_two_count):
        price = _price(game, pack, player, family, offer)
        cheapest, second = min(cheapest, price), min(second, max(cheapest, price))
    return cheapest + second * (missing > 1) <= player.money


@kernel
def _most_dna(game: Game, pack: Components, player: Player) -> int:
    most = 0
    for row in range(pack.row_count):
        if game.settings.row_prices[row] <= player.money:
            most = max(most, pack.rows[row].basic_dna + pack.rows[row].advanced_dna)
    return most


@kernel
def _price(game: Game, pack: Components, player: Player, family: int, offer: int) -> int:
    """The price of an offer, or `_NO_PRICE` if it does not count for the family.

    The offers are the rows' cards, and then the level II tiles.
    """
    if offer >= pack.row_count:
        tile = pack.level_two[offer - pack.row_count]
        is_for_sale = family == Family.LAB_UPGRADES and player.lab[tile.space] == pack.printed_lab[tile.space]
        return tile.price if is_for_sale else _NO_PRICE
    deck = _deck_of(family)
    card = NONE if deck == NONE else game.decks[deck].showing[offer]
    if card == NONE:
        return _NO_PRICE
    if deck == Deck.ATTRACTIONS:
        counts = family == Family.ATTRACTIONS or family == attraction_family(pack.attractions[card].kind)
        if not counts or player.free_spaces < pack.rules.attraction_spaces:
            return _NO_PRICE
    return price_of(pack, player, deck, card, game.settings.row_prices[offer])


@kernel
def _deck_of(family: int) -> int:
    if is_attraction(family):
        return Deck.ATTRACTIONS.value
    if family == Family.LAB_UPGRADES:
        return Deck.LAB_UPGRADES.value
    return Deck.SPECIALISTS.value if family == Family.SPECIALISTS else NONE


@kernel
def time_to_claim(
    game: Game, pack: Components, player: Player, outlook: Outlook, objective: Objective, missing: int
) -> int:
    """The time until the player claims the objective.

    `missing` is what this round's plan would leave undone.
    """
    family = objective.family
    if family == Family.FULL_PADDOCKS:
        missing = dinosaurs_lacking(player, objective) - outlook.plan.dinosaurs
    if missing <= 0:
        return SOONEST
    if spaces_needed(pack, player, objective, missing) > player.free_spaces:
        return NEVER
    time, turns = missing * _TIME_PER_UNIT[family], min(outlook.market_turns, player.money // _PRICE)
    if family == Family.DNA:
        time += _TIME_PER_UNIT[family] * _dna_delay(game, player, objective, turns)
    elif WAY_OF[family] == BOUGHT:
        time -= turns * ROUND // 2
    elif not is_in(family, _NEEDS_NO_DINOSAUR):
        time = max(0, time - _TIME_PER_STEP_NEARER * (outlook.next_nearness + turns))
    return max(SOONEST, min(NEVER, time))


@kernel
def _dna_delay(game: Game, player: Player, objective: Objective, turns: int) -> int:
    """The delay of a DNA objective, counted in DNA: the storage that is lacking, less what this round could
    still bring.
    """
    storage = 0
    for kind in range(DNA_KINDS):
        storage += player.storage[kind]
    grades = total_grades(player.turns.scientists) if game.phase == Phase.RESEARCH else 0
    owed = player.owed.basic_dna + player.owed.advanced_dna
    lacking = max(0, objective.threshold + _SPARE_STORAGE - storage - player.owed.storage)
    return lacking - grades - owed - _DNA_PER_TURN * turns


@kernel
def dinosaurs_lacking(player: Player, objective: Objective) -> int:
    """The dinosaurs needed to fill enough paddocks of the size asked for, starting with the fullest."""
    size, lacking = min(FEW, max(1, objective.paddock_size)), 0
    for least in range(1, size + 1):
        exhibits = 0
        for index in range(player.exhibit_count):
            exhibits += player.exhibits[index].dinosaurs >= least
        lacking += max(0, objective.threshold - exhibits)
    return lacking
