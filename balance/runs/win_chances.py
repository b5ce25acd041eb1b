"""Each seat's chance of winning throughout a game, and how much of each change an event caused."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.review import Reviewer
from balance_sim.passages import View

_FADE = 0.9  # A drift counts for this much less at each earlier view.


def win_chances(
    reviewer: Reviewer, views: Sequence[View], rounds: int, shares: Sequence[float], end: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The chances and the swings, by view and seat. From the view `end` on, the game is over.

    A move's swing sets the position after it against the one after the network's own choice, with any luck
    still to come. So it is what the choice and the luck did. The estimate also drifts, merely because the
    network sees further as play goes on. That is in no swing, and is spread back over the earlier chances,
    so that no one step seems to have caused it.
    """

    def valued(state: bytes, place: int, *, is_before_move: bool = False) -> NDArray[Any]:
        forecast = reviewer.forecast(state, is_before_move=is_before_move)
        unfinished = reviewer.observer.win_chances(forecast.values, rounds * (1 - place / end))
        return np.asarray(forecast.wins + (1 - forecast.finished) * unfinished)

    after = np.array(
        [valued(views[place].state, place) for place in range(end)] + [shares] * (len(views) - end)
    )
    before = np.vstack([after[:1], after[:-1]])
    drift = np.zeros_like(after)
    for place in range(end, 0, -1):
        view = views[place]
        if view.before:
            before[place] = valued(view.before, place, is_before_move=True)
        # If a move does better than the network's own with no luck, the network had misjudged the position.
        if view.chooser is not None and after[place, view.chooser] > before[place, view.chooser]:
            before[place] = after[place]
        drift[place - 1] = _FADE * (drift[place] + before[place] - after[place - 1])
    chances = (after + drift).clip(0, 1)
    return chances / chances.sum(axis=1, keepdims=True), after - before
