"""The part of a workspace in which `learned` and `expert` think, and note what training needs."""

from typing import Annotated

from balance_sim.moves import MAX_MOVES
from balance_sim.play import MAX_SEATS
from balance_sim.records import Array, Small
from balance_strategies.network.layers import GATES, MAX_INPUTS, MAX_MOVE_INPUTS, Activations, Layers

MAX_LOGGED = 1 << 13  # decisions in one call of the loop
MAX_OPTIONS = 1 << 13
NO_EXAMPLE = -1
MOST_RANKED = 3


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


class Survey:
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
    surveys: Annotated[Array[Survey], MAX_LOGGED]
    options: Annotated[Array[Option], MAX_OPTIONS]


class Reviewed:
    """One move of a game that is gone through again. Only `made` is filled in if it was forced."""

    made: int
    value: float
    seat: int
    ranked: int  # how many of the best moves follow
    best: Annotated[Array[int], MOST_RANKED]
    values: Annotated[Array[float], MOST_RANKED]


class Review:
    is_on: bool
    moves: Annotated[Array[Reviewed], MAX_LOGGED]


class Thinking:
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
