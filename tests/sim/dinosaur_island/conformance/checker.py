"""What must hold in every position, recounted from the cards alone, and random games that check it.

These are kernels, so that they compile with the engine: no allocation, and no any() or all().
"""

from enum import IntEnum

from balance_sim.core.chance import branch, game_stream, next_below
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import kind_of
from balance_sim.core.play import SEAT_SOURCES
from balance_sim.dinosaur_island.rules.components import face_up
from balance_sim.dinosaur_island.rules.game import is_over, legal_moves, make_move, new_game, step
from balance_sim.dinosaur_island.rules.scoring import result
from balance_sim.dinosaur_island.rules.state import OPENING, Phase, Place, Question
from balance_sim.dinosaur_island.rules.vocabulary import (
    DECKS,
    DNA_KINDS,
    MAX_ROWS,
    NONE,
    AttractionKind,
    Deck,
    Effect,
)
from tests.sim.dinosaur_island.conformance.ability_checks import abilities_hold, all_is_settled, perks_hold

MAX_STEPS = 1_000_000
ATTRACTION_KINDS = len(AttractionKind)


class Fault(IntEnum):
    NOTHING = 0
    NO_MOVE = 1
    REPEATED_MOVE = 2
    ENDLESS = 3
    MONEY = 4
    DNA = 5
    WORKERS = 6
    PADDOCKS = 7
    EXCITEMENT = 8
    THREAT = 9
    DINOSAURS = 10
    SEATS = 11
    ATTRACTIONS = 12
    SPACES = 13
    PERKS = 14
    VISITORS = 15
    CARDS = 16
    TILES = 17
    ORDER = 18
    SCORE = 19
    WIN_SHARES = 20
    ABILITIES = 21
    SECURITY = 22
    FACE_UP = 23
    UNSETTLED = 24


class Tally:
    games: int
    moves: int
    kinds: int  # a bit for each kind of move made


def play_checked(state, pack, chance, moves, row, rng, tally, seed, games):
    """Random games, checked after each move and each step between moves. Returns the first fault."""
    game = state.game
    for number in range(games):
        stream = game_stream(seed, number)
        rng.stream, rng.draws = branch(stream, SEAT_SOURCES, 0), 0
        new_game(state, pack, chance, stream)
        for steps in range(MAX_STEPS + 1):
            fault = Fault.ENDLESS if steps == MAX_STEPS else check_position(game, pack)
            if fault != Fault.NOTHING:
                return fault.value
            if is_over(game):
                break
            if game.question == Question.NOTHING:
                step(state, pack, chance)
                continue
            legal_moves(game, pack, moves)
            fault = check_moves(moves)
            if fault != Fault.NOTHING:
                return fault.value
            # Passing and stopping come last. Every other game shuns them, to reach fuller parks.
            move = moves.codes[next_below(rng, max(1, moves.count - number % 2))]
            make_move(state, pack, move)
            tally.moves += 1
            tally.kinds |= 1 << kind_of(move)
        result(state, pack, row)
        fault = check_result(row, pack)
        if fault != Fault.NOTHING:
            return fault.value
        tally.games += 1
    return Fault.NOTHING.value


@kernel
def check_moves(moves):
    for one in range(moves.count):
        for other in range(one):
            if moves.codes[one] == moves.codes[other]:
                return Fault.REPEATED_MOVE
    return Fault.NOTHING if moves.count > 0 else Fault.NO_MOVE


@kernel
def check_position(game, pack):
    seats = 0
    for seat in range(pack.players):
        seats |= 1 << game.order[seat]
        fault = _check_player(game, pack, game.players[seat])
        if fault != Fault.NOTHING:
            return fault
    if seats != (1 << pack.players) - 1:
        return Fault.ORDER
    if not _visitors_hold(game, pack):
        return Fault.VISITORS
    for deck in range(DECKS):
        if not _cards_hold(game, pack, deck):
            return Fault.CARDS
        if not _face_up_holds(game, pack, deck):
            return Fault.FACE_UP
    if game.turn == OPENING and not all_is_settled(game, pack):
        return Fault.UNSETTLED
    return Fault.NOTHING if _tiles_hold(game, pack) else Fault.TILES


@kernel
def _check_player(game, pack, player):
    if player.money < 0:
        return Fault.MONEY
    if player.security < 1:
        return Fault.SECURITY
    for kind in range(DNA_KINDS):
        if not 0 <= player.dna[kind] <= player.storage[kind] <= pack.rules.max_storage:
            return Fault.DNA
    hired = 0
    for index in range(player.specialist_count):
        hired += pack.specialists[player.specialists[index]].workers
    most = pack.rules.max_workers + pack.scientist_count
    kept = max(0, pack.rules.specialist_limit + game.perks[Effect.SPECIALIST_LIMIT])
    if hired != player.hired_workers or player.specialist_count > kept:
        return Fault.WORKERS
    if not (0 <= player.turns.workers_left <= most and 0 <= player.own_workers <= pack.rules.max_workers):
        return Fault.WORKERS
    fault = _check_park(pack, player)
    if fault != Fault.NOTHING:
        return fault
    if not abilities_hold(game, pack, player):
        return Fault.ABILITIES
    return Fault.NOTHING if perks_hold(game, pack, player) else Fault.PERKS


@kernel
def _check_park(pack, player):
    rules = pack.rules
    excitement = threat = dinosaurs = species = large = 0
    for index in range(player.exhibit_count):
        exhibit = player.exhibits[index]
        recipe = pack.recipes[exhibit.recipe]
        if not 0 <= exhibit.dinosaurs <= exhibit.paddock <= pack.max_paddock or exhibit.paddock < 1:
            return Fault.PADDOCKS
        dinosaurs += exhibit.dinosaurs
        excitement += exhibit.dinosaurs * recipe.excitement
        threat += exhibit.dinosaurs * recipe.threat
        species += int(index > 0 and exhibit.dinosaurs > 0)
        large += exhibit.dinosaurs if recipe.deck == Deck.LARGE_CARNIVORES else 0
    if not 0 <= player.excitement == excitement + player.extra_excitement <= rules.max_excitement:
        return Fault.EXCITEMENT
    if not 0 <= player.threat == threat + player.extra_threat:
        return Fault.THREAT
    if player.dinosaurs != dinosaurs or player.species != species or player.large_carnivores != large:
        return Fault.DINOSAURS
    seats, food_seats, points = rules.stall_seats + dinosaurs * rules.dinosaur_seats, 0, 0
    for kind in range(ATTRACTION_KINDS):
        built = 0
        for index in range(player.attraction_count):
            attraction = pack.attractions[player.attractions[index]]
            if attraction.kind == kind:
                built += 1
                seats += attraction.seats
                food_seats += attraction.seats if kind == AttractionKind.FOOD else 0
                points += attraction.points
        if player.attraction_kinds[kind] != built:
            return Fault.ATTRACTIONS
    if player.attraction_points != points:
        return Fault.ATTRACTIONS
    if player.seats != seats or player.food_seats != food_seats:
        return Fault.SEATS
    free = rules.park_spaces - player.attraction_count * rules.attraction_spaces
    free -= (player.exhibit_count - 1) * rules.recipe_spaces
    return Fault.NOTHING if player.free_spaces == free >= 0 else Fault.SPACES


@kernel
def _visitors_hold(game, pack):
    if game.round_number == 0:
        return True
    patrons, hooligans = game.bag_patrons, game.bag_hooligans
    if patrons < 0 or hooligans < 0:
        return False
    for seat in range(pack.players):
        visitors = game.players[seat].visitors
        patrons += visitors.patrons
        hooligans += visitors.hooligans
        if not 0 <= visitors.doubled_diners <= visitors.diners <= visitors.seated_patrons <= visitors.patrons:
            return False
        if visitors.doubled > visitors.seated_patrons:
            return False
        if not 0 <= visitors.seated_hooligans <= visitors.hooligans:
            return False
    if _between_rounds(game):
        return True
    expected, late = game.settings.hooligans, game.perks[Effect.LATE_HOOLIGANS]
    if late > 0 and game.round_number <= 2:
        expected = min(expected, late * (game.round_number - 1))
    return patrons == max(0, game.settings.patrons - game.lost_patrons) and hooligans == expected


@kernel
def _between_rounds(game):
    """A twist may have changed the bag's settings, and the bag follows as the next round begins."""
    if game.phase == Phase.CLEAN_UP:
        return game.turn > 0
    return game.phase == Phase.OVER or (game.phase == Phase.RESEARCH and game.turn == OPENING)


@kernel
def _holders(game, pack, deck, card):
    waiting = Question.FIRE if deck == Deck.SPECIALISTS else Question.COVER
    bought = deck == Deck.SPECIALISTS or deck == Deck.LAB_UPGRADES
    holders = int(bought and game.question == waiting and game.card == card)
    for seat in range(pack.players):
        player = game.players[seat]
        if deck == Deck.ATTRACTIONS:
            for index in range(player.attraction_count):
                holders += player.attractions[index] == card
        elif deck == Deck.LAB_UPGRADES:
            for index in range(pack.lab_spaces):
                holders += player.lab[index] == card
        elif deck == Deck.SPECIALISTS:
            for index in range(player.specialist_count):
                holders += player.specialists[index] == card
        else:
            for index in range(player.exhibit_count):
                holders += player.exhibits[index].recipe == card
    return holders


@kernel
def _cards_hold(game, pack, deck):
    """Every card in play is in exactly one place."""
    cards, in_stack = game.decks[deck], 0
    for card in range(pack.decks[deck].count):
        place = cards.place[card]
        if (place != Place.BOX) != pack.decks[deck].in_play[card]:
            return False
        shown = 0
        for row in range(face_up(pack, deck)):
            shown += cards.showing[row] == card
        if shown != int(place == Place.SHOWING):
            return False
        in_stack += place == Place.STACK
        if place != Place.BOX:
            holders, taken = _holders(game, pack, deck, card), int(place == Place.TAKEN)
            covered = deck == Deck.LAB_UPGRADES and holders == 0
            if holders != taken and not covered:
                return False
    return in_stack == cards.in_stack


@kernel
def _face_up_holds(game, pack, deck):
    """No more cards show than there are places, and a round begins with no gap that could be filled."""
    cards = game.decks[deck]
    refilled = game.phase == Phase.RESEARCH and game.turn == OPENING and cards.in_stack > 0
    for row in range(MAX_ROWS):
        if row >= face_up(pack, deck):
            if cards.showing[row] != NONE:
                return False
        elif refilled and cards.showing[row] == NONE:
            return False
    return True


@kernel
def _tiles_hold(game, pack):
    """Covered tiles are out of sight, so the tiles gone must match the purchases counted."""
    gone, bought = 0, int(game.question == Question.COVER)
    for card in range(pack.decks[Deck.LAB_UPGRADES].count):
        gone += game.decks[Deck.LAB_UPGRADES].place[card] == Place.TAKEN
    for index in range(pack.level_two_count):
        tile, left = pack.level_two[index], game.level_two_left[index]
        installed = _holders(game, pack, Deck.LAB_UPGRADES.value, tile.tile)
        if left < 0 or left + installed != tile.copies:
            return False
        gone += installed
    for seat in range(pack.players):
        bought += game.players[seat].lab_upgrades
        for space in range(pack.lab_spaces):
            if game.players[seat].lab[space] == NONE and pack.printed_lab[space] != NONE:
                return False
    return gone == bought


@kernel
def check_result(row, pack):
    shares = 0.0
    for seat in range(pack.players):
        own = row.seats[seat]
        track = own.start_points + own.visitor_points + own.eaten_points
        park = own.exhibit_points + own.empty_exhibit_points + own.attraction_points
        rest = own.objective_points + own.money_points + own.ability_points + own.final_points
        if own.score != track + park + rest or own.visitor_points < 0:
            return Fault.SCORE
        if own.final_points != pack.starts[seat].final_points:
            return Fault.SCORE
        beaten = False
        for other in range(pack.players):
            beaten |= (row.seats[other].score, row.seats[other].money) > (own.score, own.money)
        if beaten == (own.win_share > 0):
            return Fault.WIN_SHARES
        shares += own.win_share
    return Fault.NOTHING if abs(shares - 1) < 1e-9 else Fault.WIN_SHARES
