"""Where `search` and users' strategies do their work."""

from typing import Annotated

from balance_sim.dinosaur_island.results import Result
from balance_sim.dinosaur_island.state import Chance, State
from balance_sim.moves import MAX_MOVES
from balance_sim.play import MAX_SEATS
from balance_sim.records import Array
from balance_strategies.desk import SharedDesk
from balance_strategies.dinosaur_island.choices import Choice
from balance_strategies.dinosaur_island.mind import Mind


class Desk(SharedDesk):
    choices: Annotated[Array[Choice], MAX_MOVES]
    state: State
    chance: Chance
    result: Result
    minds: Annotated[Array[Mind], MAX_SEATS]
