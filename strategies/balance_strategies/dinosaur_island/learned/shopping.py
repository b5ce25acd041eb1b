"""What a player could still buy this round towards an objective."""

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.limits import MAX_AMOUNT, NONE
from balance_sim.dinosaur_island.rules.market import price_of
from balance_sim.dinosaur_island.rules.order import seat_at
from balance_sim.dinosaur_island.rules.owed import storage_room
from balance_sim.dinosaur_island.rules.state import Game, Phase, Player
from balance_sim.dinosaur_island.rules.vocabulary import DNA_KINDS, Deck, Family, attraction_family
from balance_sim.kernel import kernel
from balance_strategies.dinosaur_island.park_room import is_attraction

_NO_PRICE = 10 * MAX_AMOUNT


@kernel
def market_turns_left(game: Game, pack: Components, seat: int) -> int:
    """Not counting one that is under way."""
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
    """Of a row's card, or after the rows a level II tile, if it counts for the family."""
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
