"""The search context: the part of a workspace in which the network chooses, and logs what training needs."""

from typing import Annotated

from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import MAX_POOL, MAX_SEATS
from balance_sim.core.records import Array, Byte, Small
from balance_strategies.network.layers import GATES, OUTPUTS, Activations

MAX_INPUTS, MAX_MOVE_INPUTS = 704, 192
MAX_NETWORKS = 8  # A file may hold this many networks, which take turns by game.
MAX_LOGGED = 1 << 13  # One call of the loop can log this many decisions.
MAX_OPTIONS = 1 << 13
NO_EXAMPLE = -1
MAX_STATE_BYTES = 1 << 18


class Decision:
    game: int  # This is the game's row in the results.
    seat: int
    best: float  # This is the value of the best move.
    chosen: float  # This is the value of the move that was made.
    # This is an index into the log's examples, or NO_EXAMPLE. `baseline` and `stage` belong to that example.
    example: int
    baseline: float  # This part of the value did not come from the network.
    stage: int


class Example:
    """The inputs after a move that was made."""

    inputs: Annotated[Array[Small], MAX_INPUTS]


class PolicyTarget:
    """A decision in which every move was valued."""

    gates: Annotated[Array[Small], GATES]
    stage: int
    first_option: int


class ValuedMove:
    """One valued move of a `PolicyTarget`."""

    inputs: Annotated[Array[Small], MAX_MOVE_INPUTS]
    value: float


class TrainingLog:
    is_kept: bool  # Only training keeps a log.
    count: int  # This counts all decisions, including those that did not fit.
    example_count: int
    policy_target_count: int
    option_count: int
    decisions: Annotated[Array[Decision], MAX_LOGGED]
    examples: Annotated[Array[Example], MAX_LOGGED]
    policy_targets: Annotated[Array[PolicyTarget], MAX_LOGGED]
    options: Annotated[Array[ValuedMove], MAX_OPTIONS]


class StateBytes:
    cells: Annotated[Array[Byte], MAX_STATE_BYTES]


class Forecast:
    """A position in which every seat's prospects are wanted, and what its rollouts found."""

    state: StateBytes  # The first `length` bytes of the game's state go here.
    length: int  # While this is 0, the network plays as usual.
    # If so, the forecast looks as far ahead as it will from the position after the move.
    is_before_move: bool
    finished: float  # This share of the rollouts reached the end of the game.
    # A seat's wins in the finished rollouts are given as a share of all rollouts.
    wins: Annotated[Array[float], MAX_SEATS]
    values: Annotated[Array[float], MAX_SEATS]  # A seat's mean value is from the unfinished rollouts.
    latest: Annotated[Array[float], MAX_SEATS]  # A rollout leaves its values here.


class Entrant:
    """The networks of one strategy in a lineup, as the addresses of their `Layers`."""

    count: int
    networks: Annotated[Array[int], MAX_NETWORKS]
    looks_ahead: bool
    is_learning: bool


class SearchContext:
    # The arrays that vector code reads come first, where they are aligned.
    activations: Activations
    entrants: Annotated[Array[Entrant], MAX_POOL]
    experience: int  # In training, this is the address of the `Experience`.
    extra_reach: float  # More moves are valued with this. It is 0 in play, and a review takes in every move.
    stage: int
    logits: Annotated[Array[float], MAX_MOVES]
    values: Annotated[Array[float], MAX_MOVES]
    chances: Annotated[Array[float], MAX_MOVES]
    outputs: Annotated[Array[float], OUTPUTS]
    log: TrainingLog
    forecast: Forecast
