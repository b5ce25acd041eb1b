"""Phase 2: attractions, lab upgrades, specialists and DNA."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, offer, offer_if, option_of, target_of
from balance_sim.dinosaur_island.rules.abilities import gain_ability, lose_ability, note_event
from balance_sim.dinosaur_island.rules.clauses import NO_ABILITY, When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import discard, take, take_from_stack
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.order import seat_at
from balance_sim.dinosaur_island.rules.scoring import note_purchase
from balance_sim.dinosaur_island.rules.state import Game, Place, Player, Question, State
from balance_sim.dinosaur_island.rules.vocabulary import (
    MARKET_DECKS,
    MAX_SPECIALISTS,
    NONE,
    AttractionKind,
    Deck,
    Effect,
)


@kernel
def next_turn(game: Game, pack: Components) -> bool:
    if game.discard_row != NONE:
        for deck in range(MARKET_DECKS):
            if _can_discard(game, pack, deck):
                game.question = Question.DISCARD
                return True
        game.discard_row = NONE
    if game.turn >= pack.rules.market_turns * pack.players:
        return False
    lap, place = game.turn // pack.players, game.turn % pack.players
    game.seat = seat_at(game, pack, game.settings.market_order, lap, place)
    game.turn += 1
    game.question = Question.MARKET
    return True


@kernel
def price_of(pack: Components, player: Player, deck: int, card: int, row_price: int) -> int:
    if deck == Deck.ATTRACTIONS:
        attraction = pack.attractions[card]
        discount = player.perks[Effect.ATTRACTION_DISCOUNT] + player.discounts[attraction.kind].dollars
        return max(0, row_price + attraction.cost - discount)
    if deck == Deck.LAB_UPGRADES:
        return max(0, row_price + pack.tiles[card].cost)
    return 0 if player.free_hires > 0 else max(0, row_price + pack.specialists[card].cost)


@kernel
def card_and_price(game: Game, pack: Components, kind: int, deck: int, option: int) -> tuple[int, int]:
    """The card that a move buys from a row or from the stack, and its price."""
    card, row_price = option, game.settings.stack_purchase_price
    if kind == Move.BUY:
        card, row_price = game.decks[deck].showing[option], game.settings.row_prices[option]
    return card, price_of(pack, game.players[game.seat], deck, card, row_price)


@kernel
def specialist_limit(game: Game, pack: Components) -> int:
    return min(MAX_SPECIALISTS, pack.rules.specialist_limit + game.perks[Effect.SPECIALIST_LIMIT])


@kernel
def empty_lab_space(pack: Components, player: Player) -> int:
    for space in range(pack.lab_spaces):
        if player.lab[space] == NONE:
            return space
    return NONE


@kernel
def _has_room(game: Game, pack: Components, deck: int) -> bool:
    if deck == Deck.ATTRACTIONS:
        return game.players[game.seat].free_spaces >= pack.rules.attraction_spaces
    if deck == Deck.SPECIALISTS:
        return specialist_limit(game, pack) > 0
    for space in range(pack.lab_spaces):
        if not pack.reserved[space]:
            return True
    return False


@kernel
def _can_discard(game: Game, pack: Components, deck: int) -> bool:
    spared = deck == Deck.LAB_UPGRADES and not pack.rules.dna_discards_lab_upgrades
    return not spared and game.decks[deck].showing[game.discard_row] != NONE


@kernel
def offer_moves(game: Game, pack: Components, moves: Moves) -> None:
    player = game.players[game.seat]
    if game.question == Question.MARKET:
        _offer_turn(game, pack, player, moves)
    elif game.question == Question.FIRE:
        for index in range(player.specialist_count):
            offer(moves, Move.FIRE, index, 0)
    elif game.question == Question.COVER:
        for space in range(pack.lab_spaces):
            if not pack.reserved[space]:
                offer(moves, Move.COVER, space, 0)
    else:
        for deck in range(MARKET_DECKS):
            offer_if(moves, _can_discard(game, pack, deck), Move.DISCARD, deck, 0)


@kernel
def _offer_turn(game: Game, pack: Components, player: Player, moves: Moves) -> None:
    for deck in range(MARKET_DECKS):
        if _has_room(game, pack, deck):
            _offer_deck(game, pack, player, deck, moves)
    for index in range(pack.level_two_count):
        tile = pack.level_two[index]
        uncovered = player.lab[tile.space] == pack.printed_lab[tile.space]
        for_sale = uncovered & (game.level_two_left[index] > 0)
        offer_if(moves, for_sale & (tile.price <= player.money), Move.BUY_LEVEL_TWO, index, 0)
    for row in range(pack.row_count):
        terms = pack.rows[row]
        if terms.basic_dna + terms.advanced_dna > 0:
            offer_if(moves, game.settings.row_prices[row] <= player.money, Move.BUY_DNA, 0, row)
    offer(moves, Move.PASS_MARKET, 0, 0)


@kernel
def _offer_deck(game: Game, pack: Components, player: Player, deck: int, moves: Moves) -> None:
    cards = game.decks[deck]
    for row in range(pack.row_count):
        card = cards.showing[row]
        if card != NONE:
            price = price_of(pack, player, deck, card, game.settings.row_prices[row])
            offer_if(moves, price <= player.money, Move.BUY, deck, row)
    if player.stack_purchases < player.perks[Effect.STACK_PURCHASES]:
        for card in range(pack.decks[deck].count):
            price = price_of(pack, player, deck, card, game.settings.stack_purchase_price)
            in_stack = cards.place[card] == Place.STACK
            offer_if(moves, in_stack & (price <= player.money), Move.BUY_FROM_STACK, deck, card)


@kernel
def make_move(state: State, pack: Components, move: int) -> Question:
    """Make a market move. Returns the question that the move itself raises, if any."""
    game = state.game
    player = game.players[game.seat]
    kind, target, option = kind_of(move), target_of(move), option_of(move)
    if kind == Move.BUY:
        return _buy(state, pack, target, take(game.decks[target], option), game.settings.row_prices[option])
    if kind == Move.BUY_FROM_STACK:
        player.stack_purchases += 1
        take_from_stack(game.decks[target], option)
        return _buy(state, pack, target, option, game.settings.stack_purchase_price)
    if kind == Move.BUY_LEVEL_TWO:
        tile = pack.level_two[target]
        player.money -= tile.price
        game.level_two_left[target] -= 1
        note_purchase(state, Deck.LAB_UPGRADES.value, tile.tile)
        install(state, pack, player, tile.tile, tile.space)
    elif kind == Move.BUY_DNA:
        player.money -= game.settings.row_prices[option]
        player.owed.basic_dna += pack.rows[option].basic_dna
        player.owed.advanced_dna += pack.rows[option].advanced_dna
        game.discard_row = option
    elif kind == Move.PASS_MARKET:
        player.money += game.settings.pass_money
        note_event(game, pack, When.PASS.value, NONE, NO_ABILITY)
    elif kind == Move.FIRE:
        _fire(game, pack, player, target)
        employ(state, pack, player, game.card)
    elif kind == Move.COVER:
        install(state, pack, player, game.card, target)
    else:
        discard(game.decks[target], game.discard_row)
        game.discard_row = NONE
    game.card = NONE
    return Question.NOTHING


@kernel
def _buy(state: State, pack: Components, deck: int, card: int, row_price: int) -> Question:
    game = state.game
    player = game.players[game.seat]
    player.money -= price_of(pack, player, deck, card, row_price)
    note_purchase(state, deck, card)
    if deck == Deck.ATTRACTIONS:
        build(state, pack, player, card)
    elif deck == Deck.LAB_UPGRADES:
        space = empty_lab_space(pack, player)
        if space == NONE:
            game.card = card
            return Question.COVER
        install(state, pack, player, card, space)
    else:
        player.free_hires = max(0, player.free_hires - 1)
        if player.specialist_count >= specialist_limit(game, pack):
            game.card = card
            return Question.FIRE
        employ(state, pack, player, card)
    return Question.NOTHING


@kernel
def build(state: State, pack: Components, player: Player, card: int) -> None:
    attraction = pack.attractions[card]
    player.free_spaces -= pack.rules.attraction_spaces
    player.attractions[player.attraction_count] = card
    player.attraction_count += 1
    player.attraction_kinds[attraction.kind] += 1
    player.attraction_points += attraction.points
    player.seats += attraction.seats
    if attraction.kind == AttractionKind.FOOD:
        player.food_seats += attraction.seats
    gain_ability(state, pack, player, attraction.ability)
    note_event(state.game, pack, When.BUILD.value, attraction.kind, attraction.ability)


@kernel
def install(state: State, pack: Components, player: Player, tile: int, space: int) -> None:
    if player.lab[space] != NONE:
        lose_ability(state.game, pack, player, pack.tiles[player.lab[space]].ability)
    player.lab[space] = tile
    player.lab_upgrades += 1
    gain_ability(state, pack, player, pack.tiles[tile].ability)
    note_event(state.game, pack, When.UPGRADE.value, NONE, pack.tiles[tile].ability)


@kernel
def employ(state: State, pack: Components, player: Player, card: int) -> None:
    specialist = pack.specialists[card]
    player.specialists[player.specialist_count] = card
    player.specialist_count += 1
    player.hired_workers += specialist.workers
    gain_ability(state, pack, player, specialist.ability)
    note_event(state.game, pack, When.HIRE.value, NONE, specialist.ability)


@kernel
def _fire(game: Game, pack: Components, player: Player, index: int) -> None:
    card = player.specialists[index]
    game.decks[Deck.SPECIALISTS].place[card] = Place.DISCARDS
    player.hired_workers -= pack.specialists[card].workers
    player.specialist_count -= 1
    player.specialists[index] = player.specialists[player.specialist_count]
    lose_ability(game, pack, player, pack.specialists[card].ability)
