"""Where `search` and users' strategies do their work."""

from typing import Annotated

from balance_sim.kernel import kernel
from balance_sim.play import MAX_SEATS
from balance_sim.records import Array
from balance_sim.rhino_hero.game import next_builder
from balance_sim.rhino_hero.schema import KINDS
from balance_sim.rhino_hero.state import Chance, Components, Game, Result, State, symbol_of, walls_of
from balance_strategies import own
from balance_strategies.desk import SharedDesk
from balance_strategies.rhino_hero.weights import Mind


class Choice(own.Choice):
    symbol: int
    walls: int
    next_seat: int  # who would build on it


class Desk(SharedDesk):
    choices: Annotated[Array[Choice], KINDS]
    state: State
    chance: Chance
    result: Result
    minds: Annotated[Array[Mind], MAX_SEATS]


@kernel
def describe(game: Game, pack: Components, roof: int, choice: Choice) -> None:
    choice.symbol, choice.walls = symbol_of(roof), walls_of(roof)
    choice.next_seat, _ = next_builder(game.builder, game.direction, pack.players, choice.symbol)
