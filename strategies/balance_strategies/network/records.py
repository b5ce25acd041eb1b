"""The search context: the part of a workspace in which the network chooses."""

from typing import Annotated

from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import MAX_POOL, MAX_SEATS
from balance_sim.core.records import Array, Byte
from balance_strategies.network.layers import OUTPUTS, Activations

MAX_NETWORKS = 8  # A file may hold this many networks, which take turns by game.
MAX_STATE_BYTES = 1 << 18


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
    forecast: Forecast
