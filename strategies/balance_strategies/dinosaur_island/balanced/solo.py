"""How `balanced` keeps, scores and discards the objectives of a solo game."""

from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.objectives import counts_one_round
from balance_sim.dinosaur_island.rules.solo import is_met
from balance_sim.dinosaur_island.rules.state import Game
from balance_sim.dinosaur_island.rules.vocabulary import Family
from balance_sim.kernel import kernel
from balance_sim.moves import Moves, kind_of, target_of
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.balanced.races import rounds_to

_FIRST_CARD = 1000.0  # points that put scoring one card ahead of any discard
_LEAST_GAIN = 0.1  # a card in the hand is never worth more than it scores now


@kernel
def score_objectives(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    """Drop the furthest card. Score the one that will not keep, and more if that beats the bonus."""
    more = _gain_from_the_rest(game, pack, agent)
    for index in range(moves.count):
        kind, target = kind_of(moves.codes[index]), target_of(moves.codes[index])
        family = game.goals[target].objective.family
        if kind == Move.DROP_OBJECTIVE:
            agent.scores[index] = rounds_to(game, pack, game.players[0], target, agent.weights)
            agent.scores[index] += agent.weights.solo_hoard * (family == Family.DNA)
        elif kind == Move.SCORE_OBJECTIVE:
            fleeting = counts_one_round(family) or family == Family.DNA
            agent.scores[index] = (_FIRST_CARD if game.scored_this_round == 0 else more) * (
                2 if fleeting else 1
            )
        else:
            agent.scores[index] = 0.0


@kernel
def _gain_from_the_rest(game: Game, pack: Components, agent: AgentState) -> float:
    """Of scoring every other card that is met now, and not in the last rounds."""
    still_open = met = 0
    for index in range(game.goal_count):
        still_open += game.goals[index].claimed_round == 0
        met += is_met(game, game.goals[index])
    spare = still_open - (pack.solo_rounds - game.round_number)
    gain = 0.0
    for card in range(met):
        gain += (
            pack.solo_points[game.round_number - 1] - pack.solo_points[max(0, pack.solo_rounds - 1 - card)]
        )
    at_stake = not game.bonus_lost and 0 <= spare < met
    return gain + _LEAST_GAIN - pack.rules.solo_bonus * agent.weights.solo_bonus_odds * at_stake
