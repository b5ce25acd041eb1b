"""The records of the players of a user's game: their weights and their workspace."""

from typing import Annotated

from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import MAX_SEATS, SeatContext
from balance_sim.core.records import Array
from balance_sim.kit.knowledge import Memory
from balance_sim.kit.records import Chance, Result, State
from balance_strategies.core.weights import SharedWeights, weight
from balance_strategies.kit.encoding import Sight
from balance_strategies.kit.format1_records import Inputs, Scratch
from balance_strategies.network.observer import NoMoveInputs
from balance_strategies.network.tree import Tree
from balance_strategies.search import SharedWorkspace

MAX_OWN_WEIGHTS = 32


class Weights(SharedWeights):
    """The weights of every user's game. A game's own weights are added to these."""

    lapses: float = weight(
        "share", "Of its decisions, those that the player makes at random", 0, 1, tuned=False
    )


class OwnWeights:
    values: Annotated[Array[float], MAX_OWN_WEIGHTS]


class AllWeights(Weights):
    own: OwnWeights


class AgentState:
    context: SeatContext
    weights: AllWeights
    entrant: int  # This is the player's place in the lineup.
    rule: int  # The player follows the game's strategy of this number.
    scores: Annotated[Array[float], MAX_MOVES]


class Workspace(SharedWorkspace):
    sight: Sight
    state: State
    deal: State  # A search starts each of its lines from this.
    tree: Tree
    memory: Memory  # This is what the seats know in a position whose outcome is forecast.
    chance: Chance
    result: Result
    agents: Annotated[Array[AgentState], MAX_SEATS]
    # The rest is for networks of format 1.
    before: Inputs
    after: Inputs
    scratch: Scratch
    move_inputs: NoMoveInputs
