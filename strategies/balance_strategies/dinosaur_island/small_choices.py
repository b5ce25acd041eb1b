"""How `balanced` places what it is owed, and what its diners pay."""

from balance_sim.dinosaur_island.components import Components
from balance_sim.dinosaur_island.moves import Move
from balance_sim.dinosaur_island.park import patrons_points, paying_diners
from balance_sim.dinosaur_island.state import Game, Player
from balance_sim.dinosaur_island.vocabulary import Effect, Family
from balance_sim.kernel import kernel
from balance_sim.moves import Moves, kind_of, target_of
from balance_strategies.dinosaur_island.lab import enlarging_worth, security_worth
from balance_strategies.dinosaur_island.mind import Mind
from balance_strategies.dinosaur_island.plan import storage_worth, unit_worth, wild_dna_worth
from balance_strategies.dinosaur_island.prices import cash

_HAIR = 0.01  # points: enough to settle a tie, and no more


@kernel
def score_owed(game: Game, pack: Components, moves: Moves, mind: Mind) -> None:
    player = game.players[game.seat]
    for index in range(moves.count):
        kind, target = kind_of(moves.codes[index]), target_of(moves.codes[index])
        if kind == Move.GAIN_DNA:
            worth = unit_worth(mind, target, player.dna[target]) - _HAIR * player.dna[target]
        elif kind == Move.SPEND_DNA:
            worth = _HAIR * player.dna[target] - unit_worth(mind, target, player.dna[target] - 1)
        elif kind == Move.RAISE_STORAGE:
            worth = storage_worth(pack, player, mind, target)
        elif kind == Move.FREE_PADDOCK:
            worth = _paddock_worth(pack, player, mind, target)
        else:
            worth = _bonus_worth(game, pack, player, mind, target)
        mind.scores[index] = worth


@kernel
def _paddock_worth(pack: Components, player: Player, mind: Mind, index: int) -> float:
    exhibit = player.exhibits[index]
    soon = (1 + mind.plan.planned[index]) / (1 + exhibit.paddock - exhibit.dinosaurs)
    return enlarging_worth(pack, player, mind, index) + _HAIR * soon * mind.plan.worth[index]


@kernel
def _bonus_worth(game: Game, pack: Components, player: Player, mind: Mind, effect: int) -> float:
    if effect == Effect.SECURITY:
        return security_worth(game, pack, player, mind)
    if effect == Effect.BASIC_DNA:
        return wild_dna_worth(player, mind, 0, pack.rules.bonus_dna)
    best = 0.0
    for index in range(player.exhibit_count):
        if player.exhibits[index].paddock < pack.max_paddock:
            best = max(best, enlarging_worth(pack, player, mind, index))
    return best


@kernel
def park_claims(game: Game, pack: Components, player: Player, paying: int) -> int:
    """The points of the objectives that the patrons would claim if that many diners paid."""
    takings = player.visitors.money + paying * pack.rules.food_price
    scoring = (player.visitors.seated_patrons - paying) * pack.rules.patron_points
    points = 0
    for index in range(game.goal_count):
        objective = game.goals[index].objective
        counted = objective.family == Family.GATE_MONEY or objective.family == Family.PATRON_POINTS
        if counted and game.goals[index].claimed_round == 0:
            have = takings if objective.family == Family.GATE_MONEY else scoring
            points += objective.points * (have >= objective.threshold)
    return points


@kernel
def score_diners(game: Game, pack: Components, moves: Moves, mind: Mind) -> None:
    player = game.players[game.seat]
    for index in range(moves.count):
        paying = paying_diners(moves.codes[index])
        money = cash(pack, player, mind, paying * pack.rules.food_price)
        claims = park_claims(game, pack, player, paying) * mind.weights.objective_claim
        points = patrons_points(pack, player, paying)
        earlier = _rivals_ahead(game, pack, player.points + points) * mind.weights.turn_order * mind.goes_on
        mind.scores[index] = points + money + claims + earlier


@kernel
def _rivals_ahead(game: Game, pack: Components, points: int) -> int:
    """How many rivals would move after this seat next round. Those yet to score take no money."""
    ahead, scored = 0, True
    for place in range(pack.players):
        rival = game.players[game.order[place]]
        if game.order[place] == game.seat:
            scored = False
        elif scored:
            ahead += rival.points > points
        else:
            ahead += rival.points + rival.visitors.seated_patrons * pack.rules.patron_points >= points
    return ahead
