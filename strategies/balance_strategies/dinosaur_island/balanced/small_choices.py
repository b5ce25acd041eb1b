"""How `balanced` places what it is owed, and what its diners pay."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, target_of
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.park import patrons_points, paying_diners
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import Effect, Family
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.balanced.effects import UNVALUED
from balance_strategies.dinosaur_island.balanced.lab import enlarging_worth, security_worth
from balance_strategies.dinosaur_island.balanced.plan import storage_worth, unit_worth, wild_dna_worth
from balance_strategies.dinosaur_island.balanced.prices import cash
from balance_strategies.dinosaur_island.balanced.rivals import low_score_advantage

_TIE_BREAK = 0.01  # This many points settle a tie, and change nothing else.


@kernel
def score_owed(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    player = game.players[game.seat]
    for index in range(moves.count):
        kind, target = kind_of(moves.codes[index]), target_of(moves.codes[index])
        if kind == Move.GAIN_DNA:
            worth = unit_worth(agent, target, player.dna[target]) - _TIE_BREAK * player.dna[target]
        elif kind == Move.SPEND_DNA:
            worth = _TIE_BREAK * player.dna[target] - unit_worth(agent, target, player.dna[target] - 1)
        elif kind == Move.RAISE_STORAGE:
            worth = storage_worth(pack, player, agent, target)
        elif kind == Move.FREE_PADDOCK:
            worth = _paddock_worth(pack, player, agent, target)
        else:
            worth = _bonus_worth(game, pack, player, agent, target)
        agent.scores[index] = worth


@kernel
def _paddock_worth(pack: Components, player: Player, agent: AgentState, index: int) -> float:
    exhibit = player.exhibits[index]
    soon = (1 + agent.plan.planned[index]) / (1 + exhibit.paddock - exhibit.dinosaurs)
    return enlarging_worth(pack, player, agent, index) + _TIE_BREAK * soon * agent.plan.worth[index]


@kernel
def _bonus_worth(game: Game, pack: Components, player: Player, agent: AgentState, effect: int) -> float:
    if effect == Effect.SECURITY:
        return security_worth(game, pack, player, agent)
    if effect == Effect.BASIC_DNA:
        return wild_dna_worth(player, agent, 0, pack.rules.bonus_dna)
    if effect != Effect.PADDOCK:
        return UNVALUED
    best = 0.0
    for index in range(player.exhibit_count):
        if player.exhibits[index].paddock < pack.max_paddock:
            best = max(best, enlarging_worth(pack, player, agent, index))
    return best


@kernel
def park_claims(game: Game, pack: Components, player: Player, paying: int) -> int:
    """The points of the objectives that the patrons would claim if that many diners paid."""
    takings = player.visitors.money + paying * game.settings.food_price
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
def score_diners(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    player, advantage = game.players[game.seat], low_score_advantage(game, pack)
    for index in range(moves.count):
        paying = paying_diners(moves.codes[index])
        money = cash(player, agent, paying * game.settings.food_price)
        claims = park_claims(game, pack, player, paying) * agent.weights.objective_claim
        points = patrons_points(pack, player, paying)
        earlier = _rivals_ahead(game, pack, player.points + points) * agent.weights.turn_order * agent.goes_on
        agent.scores[index] = points + money + claims + earlier * advantage


@kernel
def _rivals_ahead(game: Game, pack: Components, points: int) -> int:
    """How many rivals would move after this seat next round.

    Rivals who have yet to score are assumed to have no diner pay.
    """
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
