"""Phase 4: visitors pay, take seats, are eaten, and score."""

from balance_sim.core.chance import Stream, below, branch
from balance_sim.core.kernel import is_in, kernel
from balance_sim.core.moves import Moves, offer, option_of, target_of
from balance_sim.dinosaur_island.rules.abilities import note_event
from balance_sim.dinosaur_island.rules.clauses import NO_ABILITY, When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.gains import gain_money
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.research import roll
from balance_sim.dinosaur_island.rules.scoring import note_park
from balance_sim.dinosaur_island.rules.state import Chance, Game, Player, Question, Source, State
from balance_sim.dinosaur_island.rules.vocabulary import NONE, AttractionKind, Effect

_BYTE = 256  # A move's target holds less than this, and a big park can have more diners.


@kernel
def next_turn(state: State, pack: Components, chance: Chance) -> bool:
    """Begin the next turn, or return False if the phase is over.

    The players draw visitors in one lap, the dinosaurs escape, and the players score in a second lap.
    """
    game = state.game
    if game.turn == 2 * pack.players:
        note_park(state, pack)
        return False
    if game.turn == pack.players:
        _reroll_threat_die(game, pack, chance)
        for seat in range(pack.players):
            escape(game, pack, game.players[seat])
    scoring = game.turn >= pack.players
    game.seat = game.order[game.turn - pack.players if scoring else game.turn]
    game.turn += 1
    player = game.players[game.seat]
    if not scoring:
        draw_visitors(game, player, branch(chance.stream, Source.BAG + game.seat, game.round_number))
        admit(game, player)
        return True
    place_survivors(pack, player)
    _note_eaten(game, pack, player)
    if player.visitors.diners > 0:
        game.question = Question.DINERS
    else:
        score_patrons(game, pack, player, 0)
    return True


@kernel
def _note_eaten(game: Game, pack: Components, player: Player) -> None:
    """Record an event for each visitor eaten. Abilities react once the patrons have scored."""
    if is_in(When.EATEN.value, player.whens):
        note_event(game, pack, When.EATEN.value, NONE, NO_ABILITY)
        game.event.times = player.visitors.eaten


@kernel
def _draw(game: Game, player: Player, stream: Stream, first: int, count: int) -> None:
    for index in range(first, first + min(count, game.bag_patrons + game.bag_hooligans)):
        hooligan = int(below(stream, index, game.bag_patrons + game.bag_hooligans) < game.bag_hooligans)
        _take_from_bag(game, player, 1 - hooligan, hooligan)


@kernel
def draw_visitors(game: Game, player: Player, stream: Stream) -> None:
    visitors = player.visitors
    count = max(0, player.excitement + player.perks[Effect.VISITORS])
    _draw(game, player, stream, 0, count)
    send_back, redraws = max(0, player.perks[Effect.SEND_BACK]), max(0, player.perks[Effect.REDRAWS])
    hooligans = min(send_back, visitors.hooligans)
    patrons = min(send_back - hooligans, visitors.patrons)
    _return_to_bag(game, player, patrons, hooligans)
    # Redrawn hooligans return to the bag only afterwards, so they cannot be their own replacements.
    aside = min(redraws, visitors.hooligans, game.bag_patrons + game.bag_hooligans)
    _draw(game, player, stream, count, aside)
    _return_to_bag(game, player, 0, aside)


@kernel
def _take_from_bag(game: Game, player: Player, patrons: int, hooligans: int) -> None:
    player.visitors.patrons += patrons
    player.visitors.hooligans += hooligans
    game.bag_patrons -= patrons
    game.bag_hooligans -= hooligans


@kernel
def _return_to_bag(game: Game, player: Player, patrons: int, hooligans: int) -> None:
    _take_from_bag(game, player, -patrons, -hooligans)


@kernel
def open_seats(player: Player) -> int:
    """Seats that any visitor may take."""
    return max(0, player.seats + player.perks[Effect.SEATS])


@kernel
def patron_seats(player: Player) -> int:
    has_food = player.attraction_kinds[AttractionKind.FOOD] > 0
    return max(0, player.perks[Effect.PATRON_SEATS] + (player.perks[Effect.CHEF_SEATS] if has_food else 0))


@kernel
def admit(game: Game, player: Player) -> None:
    """Every patron pays, seated or not. Hooligans take seats first."""
    visitors = player.visitors
    visitors.money = visitors.patrons * game.settings.gate_price
    gain_money(player, visitors.money + visitors.hooligans * player.perks[Effect.HOOLIGAN_FEE])
    visitors.seated_hooligans = min(visitors.hooligans, open_seats(player))
    left = open_seats(player) - visitors.seated_hooligans + patron_seats(player)
    visitors.seated_patrons = min(visitors.patrons, left)


@kernel
def _reroll_threat_die(game: Game, pack: Components, chance: Chance) -> None:
    if pack.rules.reroll_threat_die and game.held_die != NONE:
        held = game.dice[game.held_die]
        roll(pack, held, branch(chance.stream, Source.REROLL.value, game.round_number))
        game.threat_pips = held.face.pips


@kernel
def uncovered_threat(game: Game, player: Player) -> int:
    """The player's threat, with the held die's pips, less security and guards. Above 0, visitors are eaten.

    Args:
        game: The game that the strategy was given.
        player: One of `game.players`.

    Example:
        if move.kind == Move.SECURE and uncovered_threat(game, game.players[game.seat]) > 0:
            move.worth += 5
    """
    return player.threat + game.threat_pips - player.security - player.perks[Effect.GUARDS]


@kernel
def escape(game: Game, pack: Components, player: Player) -> None:
    """One visitor is eaten for each point of threat that security does not cover."""
    visitors = player.visitors
    present = visitors.patrons + visitors.hooligans
    in_danger = min(uncovered_threat(game, player), present)
    visitors.eaten = max(0, min(present, in_danger - player.perks[Effect.RESCUES])) if in_danger > 0 else 0
    seated_patrons = min(visitors.eaten, visitors.seated_patrons)
    seated_hooligans = min(visitors.eaten - seated_patrons, visitors.seated_hooligans)
    queuing = visitors.eaten - seated_patrons - seated_hooligans
    queuing_patrons = min(queuing, visitors.patrons - visitors.seated_patrons)
    visitors.seated_patrons -= seated_patrons
    visitors.seated_hooligans -= seated_hooligans
    patrons = seated_patrons + queuing_patrons
    _return_to_bag(game, player, patrons, visitors.eaten - patrons)
    visitors.unharmed = patrons == 0
    if pack.solo_rounds:  # In a solo game, an eaten patron never comes back.
        game.bag_patrons -= patrons
        game.lost_patrons += patrons
    player.eaten += visitors.eaten
    player.points -= visitors.eaten * pack.rules.eaten_penalty


@kernel
def doubled_seats(pack: Components, player: Player, doublings: int) -> tuple[int, int]:
    """Seats at the doubled attractions, and how many of them serve food.

    Those with most seats are doubled. On a tie food comes last, since a diner who pays is not doubled.
    """
    seats = food = chosen = 0
    for _ in range(min(doublings, player.attraction_count)):
        best, best_rank = 0, NONE
        for index in range(player.attraction_count):
            attraction = pack.attractions[player.attractions[index]]
            rank = 2 * attraction.seats + (attraction.kind != AttractionKind.FOOD)
            if rank > best_rank and not chosen >> index & 1:
                best, best_rank = index, rank
        chosen |= 1 << best
        attraction = pack.attractions[player.attractions[best]]
        seats += attraction.seats
        food += attraction.seats if attraction.kind == AttractionKind.FOOD else 0
    return seats, food


@kernel
def place_survivors(pack: Components, player: Player) -> None:
    """Patrons sit at a doubled attraction first, then at food, in seats that the hooligans left them."""
    visitors = player.visitors
    seats, food = doubled_seats(pack, player, player.perks[Effect.DOUBLING])
    placed = min(visitors.seated_patrons, open_seats(player) - visitors.seated_hooligans)
    visitors.doubled = min(placed, seats)
    visitors.doubled_diners = min(visitors.doubled, food)
    visitors.diners = visitors.doubled_diners + min(placed - visitors.doubled, player.food_seats - food)


@kernel
def offer_moves(player: Player, moves: Moves) -> None:
    for paying in range(player.visitors.diners + 1):
        offer(moves, Move.SERVE_FOOD, paying % _BYTE, paying // _BYTE)


@kernel
def paying_diners(move: int) -> int:
    return target_of(move) + option_of(move) * _BYTE


@kernel
def patrons_points(pack: Components, player: Player, paying: int) -> int:
    """The points of the seated patrons if `paying` diners pay in place of scoring.

    Doubled diners pay last.
    """
    visitors = player.visitors
    doubled_paying = max(0, paying - (visitors.diners - visitors.doubled_diners))
    return (visitors.seated_patrons - paying + visitors.doubled - doubled_paying) * pack.rules.patron_points


@kernel
def score_patrons(game: Game, pack: Components, player: Player, paying: int) -> None:
    visitors = player.visitors
    visitors.scoring = (visitors.seated_patrons - paying) * pack.rules.patron_points
    visitors.money += paying * game.settings.food_price
    player.money += paying * game.settings.food_price
    player.points += patrons_points(pack, player, paying)
