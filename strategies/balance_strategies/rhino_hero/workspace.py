"""Where `search` and users' strategies do their work."""

from typing import Annotated

from balance_sim.kernel import kernel
from balance_sim.play import MAX_SEATS
from balance_sim.records import Array
from balance_sim.rhino_hero.rules.game import next_builder
from balance_sim.rhino_hero.rules.state import Chance, Components, Game, Result, State, symbol_of, walls_of
from balance_sim.rhino_hero.rules.vocabulary import KINDS
from balance_strategies import user_code
from balance_strategies.network.observer import NoMoveInputs
from balance_strategies.rhino_hero.learned import Inputs, Scratch
from balance_strategies.rhino_hero.weights import AgentState
from balance_strategies.workspace import SharedWorkspace


class Choice(user_code.Choice):
    symbol: int
    walls: int
    next_seat: int  # who would build on it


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
