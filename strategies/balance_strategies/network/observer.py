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
    """With nothing to tell moves apart by, the policy finds all alike, and every one is valued."""

    unused: Small


@kernel
def _describe_no_move(
    scratch: object, game: object, pack: object, position: object, move: int, inputs: NoMoveInputs
) -> bool:
    return True


def _stated_rewards(results: NDArray[Any], players: int) -> NDArray[Any]:
    return results["rewards"]


def shares_of(values: NDArray[Any], rounds_left: float) -> NDArray[Any]:
    """For a network whose values are about the chances themselves."""
    chances = values.clip(_MIN_CHANCE, 1)
    return np.asarray(chances / chances.sum())


class Turn(IntEnum):
    """What a look-ahead does at a decision."""

    PLAYED = 0  # by the network
    SKIPPED = 1  # since it cannot matter: the last legal move is made
    BEYOND = 2  # the horizon


@dataclass(frozen=True)
class Horizon:
    """Where a look-ahead pays, and how far. It must stop short of the game's end, which has no value."""

    candidates: Callable[[Any], int]  # from the game as seen: the most moves to play on
    turn: Callable[[Any, Any], int]  # from that game and the copy that is played on: a `Turn`


@dataclass(frozen=True)
class Rollouts:
    """How a replay finds every seat's prospects in a position, from all that a spectator sees.

    `build` takes `value_moves`, and gives a kernel of the pack, the agent, the layers, the workspace and a
    stream. That kernel plays `workspace.state` on with the stream's luck, until the game is over or it has
    filled `forecast.latest`. It returns False if other luck could make no difference.
    """

    build: Callable[[Callable[..., None]], Callable[..., bool]]
    count: int


@dataclass(frozen=True)
class Observer:
    """Values are in rewards, which should differ between seats by about 1.

    A stored network finds its inputs by name. So one may be added, but none may change its meaning.
    """

    inputs: type  # a record of `Small` fields
    stages: tuple[str, ...]  # each has heads of its own
    unit: float  # a small difference in value, such as a point, by which training explores
    # Scratch, game as seen, pack, inputs to fill: the position, for the seat to move. Returns the stage.
    observe: Callable[[Any, Any, Any, Any], int]
    # The same and a move: brings those inputs up to just after it, with no chance and no playing on.
    # Returns the stage, and a baseline to which the network's output is added.
    observe_move: Callable[[Any, Any, Any, Any, int], tuple[int, float]]
    move_inputs: type = NoMoveInputs  # for the policy, which saves valuing most moves
    # The same, and move inputs to fill. Returns False for a move that another is sure to equal or better.
    describe_move: Callable[[Any, Any, Any, Any, int, Any], bool] = _describe_no_move
    rewards: Callable[[NDArray[Any], int], NDArray[Any]] = _stated_rewards  # by game and seat
    # From each seat's value and the rounds left to play: each one's chance of winning.
    win_chances: Callable[[NDArray[Any], float], NDArray[Any]] = shares_of
    counts_points: bool = False  # whether `unit` is one point of score
    win_reward: float = 1.0  # A win is worth this much more than a loss, where points are not counted.
    rollouts: Rollouts | None = None  # Without these, a replay shows no chances of winning.
    horizon: Horizon | None = None  # without one, `expert` does not look ahead
    names: tuple[str, ...] = ()  # of the inputs, if they are not those of the record's fields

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
