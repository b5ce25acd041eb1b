"""What the network should have said, from a log of self-play: TD(λ) along each seat's own decisions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_strategies.network.records import MAX_LOGGED, NO_EXAMPLE


class Examples(NamedTuple):
    """In the order of their stages."""

    inputs: NDArray[np.float32]  # with a last column of ones, for the bias
    columns: NDArray[np.int64]  # which inputs those are; the rest are 0 throughout
    stages: NDArray[np.int64]
    targets: NDArray[np.float32]


def examples_from(log: Any, rewards: NDArray[Any], inputs: int, trace_decay: float) -> Examples:
    """A game that did not fit in the log is left out."""
    made = np.asarray(log["decisions"][: log["count"]])
    if log["count"] > MAX_LOGGED:
        made = made[made["game"] < made["game"][-1]]
    targets = lambda_returns(made["game"], made["seat"], made["best"], made["chosen"], rewards, trace_decay)
    kept = np.flatnonzero(made["example"] != NO_EXAMPLE)
    kept = kept[np.argsort(made["stage"][kept], kind="stable")]
    rows = np.asarray(log["examples"])["inputs"][made["example"][kept], :inputs]
    used = np.flatnonzero(np.bitwise_or.reduce(rows, axis=0))
    seen = np.ones((len(kept), len(used) + 1), np.float32)
    seen[:, :-1] = rows.take(used, axis=1)
    rest = (targets - made["baseline"])[kept].astype(np.float32)
    return Examples(seen, np.append(used, inputs), made["stage"][kept], rest)


def lambda_returns(
    games: NDArray[Any],
    seats: NDArray[Any],
    best: NDArray[Any],
    chosen: NDArray[Any],
    rewards: NDArray[Any],
    trace_decay: float,
) -> NDArray[np.float64]:
    """The value to learn for each move that was made.

    It is the best value at the seat's next decision, plus λ times the surprise after that. So what a seat
    lost by exploring is not held against the moves before (Harutyunyan's Q*(λ)).
    """
    targets = [0.0] * len(games)
    following: dict[tuple[int, int], float] = {}
    backwards = zip(*(each[::-1].tolist() for each in (games, seats, best, chosen)), strict=True)
    for back, (game, seat, best_value, chosen_value) in enumerate(backwards, 1):
        target = targets[-back] = following[game, seat] if (game, seat) in following else rewards[game, seat]
        following[game, seat] = best_value + trace_decay * (target - chosen_value)
    return np.array(targets)
