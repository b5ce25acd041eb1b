"""All that a game supplies to the learner: how a position, and a move in it, become the network's inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Small, dtype_of

_MIN_CHANCE = 0.01


class NoMoveInputs:
    """The move inputs of a game that has none.

    The policy then finds all moves alike, and every one is valued.
    """

    unused: Small


@kernel
def _describe_no_move(
    scratch: object, game: object, pack: object, position: object, move: int, inputs: NoMoveInputs
) -> bool:
    return True


@kernel
def _only_question(game: object) -> int:
    return 0


def _stated_rewards(results: NDArray[Any], players: int) -> NDArray[Any]:
    return results["rewards"]


def shares_of(values: NDArray[Any], rounds_left: float) -> NDArray[Any]:
    """Each seat's chance of winning, for a network whose values are roughly those chances already."""
    chances = values.clip(_MIN_CHANCE, 1)
    return np.asarray(chances / chances.sum())


class LookAheadAction(IntEnum):
    """What a look-ahead does at a decision."""

    PLAYED = 0  # The network chooses the move.
    SKIPPED = 1  # The choice cannot matter, so the last legal move is made.
    BEYOND = 2  # The decision lies beyond the horizon, so the look-ahead stops.


@dataclass(frozen=True)
class Horizon:
    """Where a look-ahead pays, and how far. It must stop short of the game's end, which has no value."""

    # This takes the game as seen, and returns how many moves may get a rollout.
    candidates: Callable[[Any], int]
    # This takes the game as seen and the copy that is played on, and says what to do at the copy's decision.
    turn: Callable[[Any, Any], int]


@dataclass(frozen=True)
class Rollouts:
    """How a replay finds every seat's prospects in a position, from all that a spectator sees.

    `build` takes `value_moves`, and gives a kernel of the pack, the agent, the layers, the workspace and a
    stream. That kernel plays `workspace.state` on with the stream's random numbers, until the game is over or
    it has filled `forecast.latest`. It returns False if another stream could make no difference.
    """

    build: Callable[[Callable[..., None]], Callable[..., bool]]
    count: int


@dataclass(frozen=True)
class Observer:
    """How a network observes one game.

    Values are in rewards, which should differ between seats by about 1. A stored network finds its inputs by
    name. So an input may be added, but none may change its meaning.
    """

    inputs: type  # This is a record of `Small` fields.
    stages: tuple[str, ...]  # Each stage of the game has its own heads.
    unit: float  # Training explores by this small difference in value, such as one point.
    # `observe(scratch, game, pack, inputs)` fills the inputs for the seat to move, and returns the stage.
    observe: Callable[[Any, Any, Any, Any], int]
    # `observe_move(scratch, game, pack, inputs, move)` brings those inputs up to just after the move, with no
    # chance and no playing on. It returns the stage, and a baseline to which the network's output is added.
    observe_move: Callable[[Any, Any, Any, Any, int], tuple[int, float]]
    move_inputs: type = NoMoveInputs  # The policy reads these, which saves valuing most moves.
    # `describe_move(scratch, game, pack, inputs, move, move_inputs)` fills the move's inputs. It returns
    # False for a move that another is sure to equal or beat.
    describe_move: Callable[[Any, Any, Any, Any, int, Any], bool] = _describe_no_move
    # A network may spend more effort on some of these. `question_of(game)` says which is being asked.
    questions: tuple[str, ...] = ("any",)
    question_of: Callable[[Any], int] = _only_question
    # The rewards are indexed by game and seat.
    rewards: Callable[[NDArray[Any], int], NDArray[Any]] = _stated_rewards
    # This takes each seat's value and the rounds left, and returns each seat's chance of winning.
    win_chances: Callable[[NDArray[Any], float], NDArray[Any]] = shares_of
    counts_points: bool = False  # This is True if `unit` is one point of score.
    win_reward: float = 1.0  # A win is worth this much more than a loss, where points are not counted.
    rollouts: Rollouts | None = None  # Without these, a replay shows no chances of winning.
    horizon: Horizon | None = None  # Without a horizon, `expert` does not look ahead.
    names: tuple[str, ...] = ()  # These name the inputs, if the record's fields do not.

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return self.names or tuple(_names(dtype_of(self.inputs), ""))

    @cached_property
    def move_input_names(self) -> tuple[str, ...]:
        return tuple(_names(dtype_of(self.move_inputs), ""))


def _names(dtype: np.dtype[Any], path: str) -> list[str]:
    if dtype.subdtype:
        return [name for index in range(dtype.shape[0]) for name in _names(dtype.base, f"{path}[{index}]")]
    if dtype.names:
        return [name for field in dtype.names for name in _names(dtype[field], f"{path}.{field}")]
    if dtype != np.int16:
        raise TypeError(f"The input {path} must be Small")
    return [path.removeprefix(".")]
