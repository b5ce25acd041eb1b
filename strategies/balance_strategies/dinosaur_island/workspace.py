"""Where `search` and users' strategies do their work."""

from typing import Annotated

from balance_sim.dinosaur_island.rules.results import Result
from balance_sim.dinosaur_island.rules.state import Chance, State
from balance_sim.moves import MAX_MOVES
from balance_sim.play import MAX_SEATS
from balance_sim.records import Array
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.choices import Choice
from balance_strategies.dinosaur_island.learned.inputs import Inputs
from balance_strategies.dinosaur_island.learned.moves import MoveInputs
from balance_strategies.dinosaur_island.learned.scratch import Scratch
from balance_strategies.workspace import SharedWorkspace


class Workspace(SharedWorkspace):
    choices: Annotated[Array[Choice], MAX_MOVES]
    state: State
    chance: Chance
    result: Result
    agents: Annotated[Array[AgentState], MAX_SEATS]
    scratch: Scratch
    before: Inputs
    after: Inputs
    move_inputs: MoveInputs
