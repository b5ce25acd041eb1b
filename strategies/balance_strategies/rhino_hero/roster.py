"""The strategies that Rhino Hero ships with, and their workspace."""

from pathlib import Path
from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array
from balance_sim.rhino_hero.rules.game import next_builder
from balance_sim.rhino_hero.rules.state import (
    KINDS,
    Chance,
    Components,
    Game,
    Result,
    State,
    Symbol,
    symbol_of,
    walls_of,
)
from balance_sim.rhino_hero.ruleset import RULESET
from balance_strategies.core import user_code
from balance_strategies.core.choosing import best_move, choose_at_random
from balance_strategies.core.user_code import asker
from balance_strategies.network.observer import NoMoveInputs
from balance_strategies.network.player import network_player
from balance_strategies.rhino_hero import balanced
from balance_strategies.rhino_hero.balanced import AgentState, Weights
from balance_strategies.rhino_hero.learned import OBSERVER, Inputs, Scratch
from balance_strategies.roster import EXPERT, LEARNED, NETWORK_PLAYERS, USER_KERNEL, Roster
from balance_strategies.search import SharedWorkspace, searcher


def choose_greedily(game: Game, pack: Components, moves: Moves, agent: AgentState, workspace: object) -> int:
    """`greedy`: sheds roofs as fast as it can.

    It lays a double first, and otherwise the roof after which its own turn comes soonest.
    """
    for index in range(moves.count):
        symbol = symbol_of(moves.codes[index])
        seat, direction = next_builder(game.builder, game.direction, pack.players, symbol)
        wait = (game.seat - seat) * direction % pack.players
        agent.scores[index] = 1 if symbol == Symbol.DOUBLE else -wait
    return best_move(agent.scores, moves.count, agent.context.rng)


class Choice(user_code.Choice):
    symbol: int
    walls: int
    next_seat: int  # This seat would build on the roof.


class Workspace(SharedWorkspace):
    choices: Annotated[Array[Choice], KINDS]
    state: State
    chance: Chance
    result: Result
    agents: Annotated[Array[AgentState], MAX_SEATS]
    scratch: Scratch
    before: Inputs
    after: Inputs
    move_inputs: NoMoveInputs


@kernel
def describe(game: Game, pack: Components, roof: int, choice: Choice) -> None:
    choice.symbol, choice.walls = symbol_of(roof), walls_of(roof)
    choice.next_seat, _ = next_builder(game.builder, game.direction, pack.players, choice.symbol)


ROSTER = Roster(
    game=RULESET.name,
    agent=AgentState,
    workspace=Workspace,
    choice=Choice,
    weights=Weights,
    kernels={
        "random": choose_at_random,
        "greedy": choose_greedily,
        "balanced": balanced.choose,
        "search": searcher("rhino_hero", RULESET.verbs, balanced.score_moves, fine_rewards=False),
        **dict.fromkeys((LEARNED, EXPERT), network_player("rhino_hero", RULESET.verbs, OBSERVER)),
        USER_KERNEL: asker("rhino_hero", balanced.score_moves, describe),
    },
    about={
        "random": "Picks evenly among the kinds of roof in its hand.",
        "greedy": "Sheds roofs as fast as it can.",
        "novice": "Thinks as balanced does, but misjudges moves.",
        "balanced": "Races too, but passes danger on and keeps symbols for ties.",
        **NETWORK_PLAYERS,
        "search": "Plays its moves out on deals of the unseen roofs, 200 rollouts a decision.",
    },
    observer=OBSERVER,
    styles=("greedy", "novice", "balanced"),
    sources=Path(__file__).parent,
)
