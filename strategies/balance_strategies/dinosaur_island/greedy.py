"""`greedy`: takes whatever would score most if the game ended with this round's park phase."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, option_of, target_of, via_of
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.market import card_and_price
from balance_sim.dinosaur_island.rules.moves import Move, is_market_turn, is_work_move
from balance_sim.dinosaur_island.rules.objectives import progress
from balance_sim.dinosaur_island.rules.park import open_seats, patrons_points, paying_diners, uncovered_threat
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import (
    Deck,
    Effect,
    Family,
    attraction_family,
    is_colour,
)
from balance_sim.dinosaur_island.rules.workers import paddock_price, security_price, slot_amount
from balance_strategies.core.choosing import best_move
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.balanced.small_choices import park_claims


def choose(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: object) -> int:
    player = game.players[game.seat]
    for index in range(moves.count):
        move = moves.codes[index]
        points, dollars = _outcome(game, pack, player, move)
        whole_points = (player.money + dollars) // pack.rules.dollars_per_point
        agent.scores[index] = points + whole_points
    return best_move(agent.scores, moves.count, agent.context.rng)


@kernel
def _claims(game: Game, player: Player, family: int, more: int) -> int:
    """The points of the objectives that so much more of something would claim."""
    points = 0
    for index in range(game.goal_count):
        objective = game.goals[index].objective
        if objective.family == family and game.goals[index].claimed_round == 0 and not player.claimed[index]:
            points += objective.points * (progress(player, objective) + more >= objective.threshold)
    return points


@kernel
def _park_points(game: Game, pack: Components, player: Player, visitors: int, seats: int, threat: int) -> int:
    """How much more this round's park would score with these changes, were every visitor a patron."""
    points = 0
    for side in range(2):
        drawn = min(pack.rules.max_excitement, player.excitement + side * visitors)
        eaten = max(0, min(drawn, uncovered_threat(game, player) + side * threat))
        seated = max(0, min(drawn, open_seats(player) + side * seats) - eaten)
        points = seated * pack.rules.patron_points - eaten * pack.rules.eaten_penalty - points
    return points


@kernel
def _outcome(game: Game, pack: Components, player: Player, move: int) -> tuple[int, int]:
    """The points and the dollars that a move brings."""
    kind, target, option = kind_of(move), target_of(move), option_of(move)
    if kind == Move.SCORE_OBJECTIVE:
        return game.goals[target].objective.points, 0
    if kind == Move.TAKE_RECIPE:
        return -pack.rules.empty_exhibit_penalty, 0
    if kind == Move.CLAIM_DIE:
        face = game.dice[target].face
        room = player.storage[face.kind] - player.dna[face.kind] if is_colour(face.kind) else 0
        return _claims(game, player, Family.DNA.value, min(room, face.amount * option)), player.perks[
            Effect.DIE_MONEY
        ]
    if kind == Move.SERVE_FOOD:
        paying = paying_diners(move)
        points = patrons_points(pack, player, paying) + park_claims(game, pack, player, paying)
        return points, paying * game.settings.food_price
    if is_market_turn(kind):
        return _market_outcome(game, pack, player, move)
    if is_work_move(kind) and kind != Move.REFINE:
        return _work_outcome(game, pack, player, move)
    return 0, 0


@kernel
def _market_outcome(game: Game, pack: Components, player: Player, move: int) -> tuple[int, int]:
    kind, target, option = kind_of(move), target_of(move), option_of(move)
    if kind == Move.PASS_MARKET:
        return 0, game.settings.pass_money
    if kind == Move.BUY_DNA:
        return 0, -game.settings.row_prices[option]
    upgrade = _claims(game, player, Family.LAB_UPGRADES.value, 1)
    if kind == Move.BUY_LEVEL_TWO:
        return upgrade, -pack.level_two[target].price
    card, price = card_and_price(game, pack, kind, target, option)
    if target != Deck.ATTRACTIONS:
        return upgrade * (target == Deck.LAB_UPGRADES), -price
    attraction = pack.attractions[card]
    points = attraction.points + _park_points(game, pack, player, 0, attraction.seats, 0)
    points += _claims(game, player, Family.ATTRACTIONS.value, 1)
    return points + _claims(game, player, attraction_family(attraction.kind), 1), -price


@kernel
def _work_outcome(game: Game, pack: Components, player: Player, move: int) -> tuple[int, int]:
    kind, target = kind_of(move), target_of(move)
    amount = slot_amount(pack, player, option_of(move), via_of(move))
    if kind == Move.SECURE:
        return _park_points(game, pack, player, 0, 0, -1), -security_price(game.settings, player, amount)
    if kind == Move.ENLARGE:
        return 0, -paddock_price(game.settings, player, player.exhibits[target], amount)
    if kind == Move.USE_TILE:
        effect = pack.tiles[player.lab[option_of(move)]].effect
        visitors, seats = amount * (effect == Effect.VISITORS), amount * (effect == Effect.SEATS)
        points = _park_points(game, pack, player, visitors, seats, -amount * (effect == Effect.GUARDS))
        return points, amount * (effect == Effect.MONEY)
    exhibit = player.exhibits[target]
    recipe = pack.recipes[exhibit.recipe]
    points = recipe.points + pack.rules.empty_exhibit_penalty * (exhibit.dinosaurs == 0)
    points += _claims(game, player, Family.DINOSAURS.value, 1)
    points += _claims(game, player, Family.EXCITEMENT.value, recipe.excitement)
    return points + _park_points(
        game, pack, player, recipe.excitement, pack.rules.dinosaur_seats, recipe.threat
    ), 0
