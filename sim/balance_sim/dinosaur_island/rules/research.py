"""Phase 1: scientists claim dice, raise storage and take recipes."""

from balance_sim.core.chance import Stream, below, branch
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import (
    Moves,
    add_if,
    encode,
    kind_of,
    offer,
    offer_if,
    option_of,
    target_of,
    via_of,
)
from balance_sim.core.records import copy_record
from balance_sim.dinosaur_island.rules import solo
from balance_sim.dinosaur_island.rules.abilities import fire, note_event
from balance_sim.dinosaur_island.rules.clauses import NO_ABILITY, When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import take
from balance_sim.dinosaur_island.rules.gains import gain_dna, gain_money, receive, workers
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.order import note_places, seat_at
from balance_sim.dinosaur_island.rules.scoring import note_purchase
from balance_sim.dinosaur_island.rules.state import Chance, Game, Player, Question, RolledDie, Source, State
from balance_sim.dinosaur_island.rules.vocabulary import (
    DECKS,
    DIE_FACES,
    MARKET_DECKS,
    NONE,
    Effect,
    Face,
    gives_dna,
)

ROUNDS_BEFORE_LATE_HOOLIGANS = 1


@kernel
def begin(game: Game, pack: Components) -> None:
    game.round_number += 1
    game.cold_storage_used = 0
    game.held_die = NONE
    game.threat_pips = 0
    game.claim.amount = 0
    game.bag_patrons = max(0, game.settings.patrons - game.lost_patrons)
    game.bag_hooligans = hooligans_in_play(game)
    note_places(game, pack)
    if pack.solo_rounds:
        solo.price_objectives(game, pack)


@kernel
def hooligans_in_play(game: Game) -> int:
    first_batch = game.perks[Effect.LATE_HOOLIGANS]
    if first_batch <= 0 or game.round_number > ROUNDS_BEFORE_LATE_HOOLIGANS + 1:
        return game.settings.hooligans
    return (
        0 if game.round_number <= ROUNDS_BEFORE_LATE_HOOLIGANS else min(first_batch, game.settings.hooligans)
    )


@kernel
def next_turn(state: State, pack: Components, chance: Chance) -> bool:
    """Begin the next turn, or return False if the phase is over.

    The first lap triggers `each_round` clauses. The dice are then rolled, and a lap follows for each
    scientist and for each worker who may act as one.
    """
    game = state.game
    if _ask_copier(game, pack):
        return True
    lap, place = game.turn // pack.players, game.turn % pack.players
    if lap == 1 and place == 0:
        _roll_dice(game, pack, chance)
        if pack.solo_rounds:
            solo.run_automaton(game, pack, chance)
    worker_lap = lap - pack.scientist_count
    if place == 0 and worker_lap > 0 and worker_lap > _most_worker_scientists(game, pack):
        _hold_threat_die(game)
        return False
    game.seat = (
        game.order[place] if lap == 0 else seat_at(game, pack, game.settings.research_order, lap - 1, place)
    )
    game.turn += 1
    player = game.players[game.seat]
    if lap == 0:
        fire(state, pack, player, When.EACH_ROUND.value)
    elif worker_lap <= 0:
        game.question = Question.SCIENTIST
    elif worker_lap <= min(player.perks[Effect.WORKER_SCIENTISTS], workers(pack, player)):
        game.question = Question.WORKER_SCIENTIST
    return True


@kernel
def roll(pack: Components, rolled: RolledDie, stream: Stream) -> None:
    copy_record(rolled.face, pack.dice[rolled.die].faces[below(stream, rolled.die, DIE_FACES)])


@kernel
def _roll_dice(game: Game, pack: Components, chance: Chance) -> None:
    stream = branch(chance.stream, Source.ROLL.value, game.round_number)
    for index in range(game.die_count):
        roll(pack, game.dice[index], stream)
        game.dice[index].claimed = False


@kernel
def _most_worker_scientists(game: Game, pack: Components) -> int:
    most = 0
    for seat in range(pack.players):
        most = max(most, game.players[seat].perks[Effect.WORKER_SCIENTISTS])
    return most


@kernel
def _hold_threat_die(game: Game) -> None:
    for index in range(game.die_count):
        rolled = game.dice[index]
        if not rolled.claimed and (game.held_die == NONE or rolled.face.pips > game.threat_pips):
            game.held_die = index
            game.threat_pips = rolled.face.pips


@kernel
def _ask_copier(game: Game, pack: Components) -> bool:
    claim = game.claim
    while claim.amount > 0 and claim.rivals_asked < pack.players:
        seat = game.order[claim.rivals_asked]
        claim.rivals_asked += 1
        rival = game.players[seat]
        if seat != claim.seat and rival.turns.dice_copied < rival.perks[Effect.DIE_COPIES]:
            game.seat = seat
            game.question = Question.COPY_DIE
            return True
    return False


@kernel
def offer_moves(game: Game, pack: Components, moves: Moves) -> None:
    player = game.players[game.seat]
    if game.question == Question.SCIENTIST:
        for grade in range(1, pack.top_grade + 1):
            if player.turns.scientists[grade] > 0:
                _offer_tasks(game, pack, grade, moves)
                offer(moves, Move.PASS_SCIENTIST, 0, grade)
        return
    if game.question == Question.WORKER_SCIENTIST:
        _offer_tasks(game, pack, pack.rules.worker_scientist_grade, moves)
    else:
        offer(moves, Move.COPY_DIE, 0, 0)
    offer(moves, Move.DECLINE, 0, 0)


@kernel
def _offer_tasks(game: Game, pack: Components, grade: int, moves: Moves) -> None:
    for index in range(game.die_count):
        rolled = game.dice[index]
        qualified = gives_dna(rolled.face.kind) | (grade >= pack.rules.special_face_grade)
        offer_if(moves, qualified & (not rolled.claimed), Move.CLAIM_DIE, index, grade)
    offer_if(moves, game.cold_storage_used < pack.rules.cold_storage_slots, Move.COLD_STORAGE, 0, grade)
    if game.players[game.seat].free_spaces >= pack.rules.recipe_spaces:
        for deck in range(MARKET_DECKS, DECKS):
            _offer_recipes(game, pack, deck, grade, moves)


@kernel
def _offer_recipes(game: Game, pack: Components, deck: int, grade: int, moves: Moves) -> None:
    for place in range(pack.rules.face_up_recipes):
        card = game.decks[deck].showing[place]
        if card != NONE:
            add_if(moves, grade >= pack.recipes[card].grade, encode(Move.TAKE_RECIPE, deck, grade, place))


@kernel
def make_move(state: State, pack: Components, move: int) -> None:
    game = state.game
    player = game.players[game.seat]
    kind, target, grade = kind_of(move), target_of(move), option_of(move)
    if kind == Move.DECLINE:
        return
    if kind == Move.COPY_DIE:
        player.turns.dice_copied += 1
        _gain_face(player, game.claim.kind, game.claim.amount)
        return
    if game.question == Question.WORKER_SCIENTIST:
        player.turns.extra_workers -= 1
    else:
        player.turns.scientists[grade] -= 1
    if kind == Move.CLAIM_DIE:
        _claim_die(game, pack, game.dice[target], grade)
    elif kind == Move.COLD_STORAGE:
        _use_cold_storage(game, pack, grade)
    elif kind == Move.TAKE_RECIPE:
        card = take(game.decks[target], via_of(move))
        note_purchase(state, target, card)
        player.free_spaces -= pack.rules.recipe_spaces
        add_exhibit(pack, player, card)
        note_event(game, pack, When.RECIPE.value, target, NO_ABILITY)
    else:
        player.turns.extra_workers += 1


@kernel
def _claim_die(game: Game, pack: Components, rolled: RolledDie, grade: int) -> None:
    player, face, claim = game.players[game.seat], rolled.face, game.claim
    rolled.claimed = True
    player.dice_claimed += 1
    gain_money(player, player.perks[Effect.DIE_MONEY])
    note_event(game, pack, When.DIE.value, NONE, NO_ABILITY)
    if face.kind == Face.WORKER:
        receive(pack, player, Effect.WORKERS.value, face.amount)
    elif face.kind == Face.PADDOCK:
        player.owed.paddocks += face.amount
    else:
        _gain_face(player, face.kind, face.amount * grade)
        claim.kind, claim.amount, claim.seat, claim.rivals_asked = (
            face.kind,
            face.amount * grade,
            game.seat,
            0,
        )


@kernel
def _gain_face(player: Player, kind: int, amount: int) -> None:
    if kind == Face.BASIC:
        player.owed.basic_dna += amount
    elif kind == Face.ADVANCED:
        player.owed.advanced_dna += amount
    else:
        gain_dna(player, kind, amount)


@kernel
def _use_cold_storage(game: Game, pack: Components, grade: int) -> None:
    player = game.players[game.seat]
    game.cold_storage_used += 1
    player.owed.storage += grade
    if player.turns.cold_storages == 0:
        receive(pack, player, Effect.EXCITEMENT.value, player.perks[Effect.STORAGE_EXCITEMENT])
    player.turns.cold_storages += 1
    player.cold_storages += 1


@kernel
def add_exhibit(pack: Components, player: Player, recipe: int) -> None:
    exhibit = player.exhibits[player.exhibit_count]
    exhibit.recipe, exhibit.paddock, exhibit.dinosaurs = recipe, pack.rules.new_paddock_size, 0
    exhibit.deck = pack.recipes[recipe].deck
    player.exhibit_count += 1
