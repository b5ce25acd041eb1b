"""The part of a workspace in which `learned` and `expert` think, and note what training needs."""

from typing import Annotated

from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array, Byte, Small
from balance_strategies.network.layers import GATES, MAX_INPUTS, MAX_MOVE_INPUTS, Activations, Layers

MAX_LOGGED = 1 << 13  # decisions in one call of the loop
MAX_OPTIONS = 1 << 13
NO_EXAMPLE = -1
MAX_RANKED = 3
MAX_STATE_BYTES = 1 << 16


class Decision:
    game: int  # its row in the results
    seat: int
    best: float  # the value of the best move
    chosen: float  # and of the one that was made
    example: int  # an index into the log's, or NO_EXAMPLE; the next two go with it
    baseline: float  # the part of the value that was not the network's
    stage: int


class Example:
    """The inputs after a move that was made."""

    inputs: Annotated[Array[Small], MAX_INPUTS]


class PolicyTarget:
    """A decision in which every move was valued."""

    gates: Annotated[Array[Small], GATES]
    stage: int
    first_option: int


class Option:
    """One of those moves."""

    inputs: Annotated[Array[Small], MAX_MOVE_INPUTS]
    value: float


class Log:
    is_kept: bool  # in training only
    count: int  # of decisions, with those that did not fit
    example_count: int
    survey_count: int
    option_count: int
    decisions: Annotated[Array[Decision], MAX_LOGGED]
    examples: Annotated[Array[Example], MAX_LOGGED]
    surveys: Annotated[Array[PolicyTarget], MAX_LOGGED]
    options: Annotated[Array[Option], MAX_OPTIONS]


class Reviewed:
    """One move of a game that is gone through again. Only `made` is filled in if it was forced."""

    made: int
    value: float
    seat: int
    ranked: int  # how many of the best moves follow
    best: Annotated[Array[int], MAX_RANKED]
    values: Annotated[Array[float], MAX_RANKED]


class Review:
    is_on: bool
    moves: Annotated[Array[Reviewed], MAX_LOGGED]


class StateBytes:
    cells: Annotated[Array[Byte], MAX_STATE_BYTES]


class Forecast:
    """A position in which every seat's prospects are wanted, and what its rollouts found."""

    state: StateBytes  # The first `length` bytes of the game's state go here.
    length: int  # While this is 0, the network plays or reviews as usual.
    is_before_move: bool  # Then it is to look as far ahead as it will from the position after the move.
    finished: float  # This share of the rollouts reached the end of the game.
    wins: Annotated[Array[float], MAX_SEATS]  # A seat's wins in those are given as a share of all rollouts.
    values: Annotated[Array[float], MAX_SEATS]  # A seat's mean value is from the other rollouts.
    latest: Annotated[Array[float], MAX_SEATS]  # A rollout leaves its values here.


class SearchContext:
    # The arrays that vector code reads come first, where they are aligned.
    networks: Annotated[Array[Layers], MAX_SEATS]
    activations: Activations
    network_of: Annotated[Array[int], MAX_SEATS]  # by seat, so that seats can share one
    looks_ahead: Annotated[Array[bool], MAX_SEATS]
    stage: int
    logits: Annotated[Array[float], MAX_MOVES]
    values: Annotated[Array[float], MAX_MOVES]
    log: Log
    review: Review
    forecast: Forecast
