"""`greedy`: sheds roofs as fast as it can."""

from balance_sim.moves import Moves
from balance_sim.rhino_hero.rules.game import next_builder
from balance_sim.rhino_hero.rules.state import Components, Game, symbol_of
from balance_sim.rhino_hero.rules.vocabulary import Symbol
from balance_strategies.choosing import best_move
from balance_strategies.rhino_hero.weights import AgentState


def choose(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: object) -> int:
    """A double first, and otherwise the roof after which its own turn comes soonest."""
    for index in range(moves.count):
        symbol = symbol_of(moves.codes[index])
        seat, direction = next_builder(game.builder, game.direction, pack.players, symbol)
        wait = (game.seat - seat) * direction % pack.players
        agent.scores[index] = 1 if symbol == Symbol.DOUBLE else -wait
    return best_move(agent.scores, moves.count, agent.context.rng)
