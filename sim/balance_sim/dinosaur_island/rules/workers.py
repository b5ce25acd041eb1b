"""Phase 3: workers in the lab. Seats move one after another, but none sees a rival's work until the end."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, add_if, encode, kind_of, offer, option_of, target_of, via_of
from balance_sim.core.records import copy_record
from balance_sim.dinosaur_island.rules.abilities import gain_ability, note_event
from balance_sim.dinosaur_island.rules.clauses import NO_ABILITY, When
from balance_sim.dinosaur_island.rules.components import Components, GameSettings, Tile
from balance_sim.dinosaur_island.rules.gains import excite, gain_dna, receive, workers
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.owed import can_enlarge
from balance_sim.dinosaur_island.rules.perks import apply_discounts, has_dna_for, pay_dna
from balance_sim.dinosaur_island.rules.state import Exhibit, Game, Player, Question, State
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DNA_KINDS,
    MAX_PRICES,
    NONE,
    Deck,
    Effect,
    is_lab_gift,
)


@kernel
def next_turn(state: State, pack: Components) -> bool:
    game = state.game
    player = game.players[game.seat]
    if game.turn > 0 and player.turns.workers_left > 0 and not player.turns.stopped:
        game.question = Question.WORK
        return True
    if game.turn == pack.players:
        for seat in range(pack.players):
            if seat != game.seat:
                copy_record(game.players[seat], state.sealed[seat])
        state.first_worker = 0
        return False
    if game.turn > 0:
        copy_record(state.sealed[game.seat], player)
        copy_record(player, state.before_work)
    game.seat = game.order[(state.first_worker + game.turn) % pack.players]
    game.turn += 1
    player = game.players[game.seat]
    if game.turn < pack.players:  # The last seat's work is never hidden.
        copy_record(state.before_work, player)
    player.turns.workers_left = max(0, workers(pack, player) + player.turns.extra_workers)
    return True


@kernel
def security_price(settings: GameSettings, player: Player, discount: int) -> int:
    price = settings.security_prices[min(player.security, MAX_PRICES) - 1]
    return max(0, price - discount - player.perks[Effect.SECURITY_DISCOUNT])


@kernel
def paddock_price(settings: GameSettings, player: Player, exhibit: Exhibit, discount: int) -> int:
    discount += player.perks[Effect.PADDOCK_DISCOUNT]
    if exhibit.deck != NONE:
        discount += player.discounts[exhibit.deck].dollars
    return max(0, settings.paddock_prices[exhibit.paddock - 1] - discount)


@kernel
def can_refine(pack: Components, player: Player, kind: int) -> bool:
    pair = pack.refinements[kind - BASIC_KINDS]
    needed = 2 if pair.first == pair.second else 1
    enough = min(player.dna[pair.first], player.dna[pair.second]) >= needed
    return enough & (player.dna[kind] < player.storage[kind])


@kernel
def open_slot(tile: Tile, used: int) -> int:
    """The next slot of a tile that can take workers, or NONE. Slots fill from left to right."""
    if used < tile.slots:
        return used
    return tile.slots - 1 if tile.unlimited else NONE


@kernel
def slot_amount(pack: Components, player: Player, space: int, via: int) -> int:
    """The amount of the slot that acts: the next open one, or the first when another tile repeats it."""
    tile = pack.tiles[player.lab[space]]
    return tile.amounts[open_slot(tile, player.turns.slots_used[space]) if space == via else 0]


@kernel
def slot_workers(pack: Components, player: Player, via: int) -> int:
    tile = pack.tiles[player.lab[via]]
    return tile.workers[open_slot(tile, player.turns.slots_used[via])]


@kernel
def offer_moves(game: Game, pack: Components, moves: Moves) -> None:
    player = game.players[game.seat]
    for via in range(pack.lab_spaces):
        if player.lab[via] == NONE:
            continue
        tile = pack.tiles[player.lab[via]]
        slot = open_slot(tile, player.turns.slots_used[via])
        if slot == NONE or tile.workers[slot] > player.turns.workers_left:
            continue
        repeats = tile.effect == Effect.REPEAT
        for space in range(0 if repeats else via, pack.lab_spaces if repeats else via + 1):
            if player.lab[space] != NONE:
                _offer_work(game, pack, space, via, moves)
    offer(moves, Move.STOP, 0, 0)


@kernel
def _offer_work(game: Game, pack: Components, space: int, via: int, moves: Moves) -> None:
    player = game.players[game.seat]
    effect = pack.tiles[player.lab[space]].effect
    if effect == Effect.REFINE:
        for kind in range(BASIC_KINDS, DNA_KINDS):
            add_if(moves, can_refine(pack, player, kind), encode(Move.REFINE, kind, space, via))
    elif effect == Effect.CREATE:
        for index in range(player.exhibit_count):
            exhibit = player.exhibits[index]
            ready = (exhibit.dinosaurs < exhibit.paddock) & has_dna_for(player, pack.recipes[exhibit.recipe])
            add_if(moves, ready, encode(Move.CREATE, index, space, via))
    elif effect == Effect.TOOL_BENCH or effect == Effect.BUY_SECURITY:
        discount = slot_amount(pack, player, space, via)
        affordable = security_price(game.settings, player, discount) <= player.money
        add_if(moves, affordable, encode(Move.SECURE, 0, space, via))
        for index in range(player.exhibit_count if effect == Effect.TOOL_BENCH else 0):
            exhibit = player.exhibits[index]
            if exhibit.paddock < pack.max_paddock:
                affordable = paddock_price(game.settings, player, exhibit, discount) <= player.money
                add_if(moves, affordable, encode(Move.ENLARGE, index, space, via))
    elif is_lab_gift(effect):
        useful = effect != Effect.PADDOCK or can_enlarge(pack, player)
        add_if(moves, useful, encode(Move.USE_TILE, 0, space, via))


@kernel
def make_move(state: State, pack: Components, move: int) -> None:
    game = state.game
    player = game.players[game.seat]
    kind, target, space, via = kind_of(move), target_of(move), option_of(move), via_of(move)
    if kind == Move.STOP:
        player.turns.stopped = True
        return
    amount = slot_amount(pack, player, space, via)
    player.turns.workers_left -= slot_workers(pack, player, via)
    player.turns.slots_used[via] += 1
    if kind == Move.REFINE:
        pair = pack.refinements[target - BASIC_KINDS]
        player.dna[pair.first] -= 1
        player.dna[pair.second] -= 1
        gain_dna(player, target, 1)
        note_event(game, pack, When.REFINE.value, NONE, NO_ABILITY)
    elif kind == Move.CREATE:
        _create(state, pack, player, player.exhibits[target])
    elif kind == Move.SECURE:
        player.money -= security_price(game.settings, player, amount)
        player.security += 1
        note_event(game, pack, When.SECURE.value, NONE, NO_ABILITY)
    elif kind == Move.ENLARGE:
        player.money -= paddock_price(game.settings, player, player.exhibits[target], amount)
        player.exhibits[target].paddock += 1
        note_event(game, pack, When.ENLARGE.value, NONE, NO_ABILITY)
    else:
        receive(pack, player, pack.tiles[player.lab[space]].effect, amount)


@kernel
def _create(state: State, pack: Components, player: Player, exhibit: Exhibit) -> None:
    recipe = pack.recipes[exhibit.recipe]
    copy_record(state.cost, recipe)
    apply_discounts(player, state.cost)
    pay_dna(player, state.cost)
    add_dinosaur(pack, player, exhibit)
    new_ability = recipe.ability if exhibit.dinosaurs == 1 else NO_ABILITY
    gain_ability(state, pack, player, new_ability)
    note_event(state.game, pack, When.CREATE.value, recipe.deck, new_ability)


@kernel
def add_dinosaur(pack: Components, player: Player, exhibit: Exhibit) -> None:
    recipe = pack.recipes[exhibit.recipe]
    if exhibit.dinosaurs == 0 and exhibit.recipe != pack.starting_recipe:
        player.species += 1
    if recipe.deck == Deck.LARGE_CARNIVORES:
        player.large_carnivores += 1
    exhibit.dinosaurs += 1
    player.dinosaurs += 1
    player.seats += pack.rules.dinosaur_seats
    player.threat += recipe.threat
    player.extra_excitement += excite(pack, player, recipe.excitement) - recipe.excitement
