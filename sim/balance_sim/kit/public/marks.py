"""The decorators that mark a game's optional functions, and `between`, which gives a number a range."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from balance_sim.core.kernel import F

MARK = "balance_part"  # A marked function has an attribute of this name.
STRATEGY, FIGURE, SCORE_PART = "strategy", "figure", "score_part"


@dataclass(frozen=True)
class Between:
    value: float
    low: float
    high: float


def between(value: float, low: float, high: float) -> Any:
    """Give a number a range: a setting that is only an estimate, or a weight to tune.

    Args:
        value: The number that is used by default. It must lie within the range.
        low: The lower end of the range.
        high: The upper end of the range, which must be above `low`.

    Example:
        class Weights:
            greed: float = between(1, 0, 5)
    """
    if not low <= value <= high or low == high:
        raise ValueError(f"write between(value, low, high), with the value inside the range, not {value}")
    return Between(value, low, high)


def _marked(function: F, mark: object) -> F:
    setattr(function, MARK, mark)
    return function


def strategy(function: F) -> F:
    """Mark a function as a strategy, whose player makes the move that the function values most.

    Args:
        function: It takes `(game, pack, move)`, and optionally `weights`, and returns a number. Its `game`
            is a copy, which it may change.

    Example:
        @strategy
        def greedy(game, pack, move):
            seat = game.seat
            make_move(game, pack, move)
            return score(game, pack, seat)
    """
    return _marked(function, STRATEGY)


def figure(function: F) -> F:
    """Mark a function as a figure, which is measured in each finished game and shown in the reports.

    Args:
        function: It takes `(game, pack)` or `(game, pack, seat)`, and returns a number. Its docstring is
            the figure's label. With `-> bool`, the figure is a share.

    Example:
        @figure
        def coins_left(game, pack, seat):
            return game.players[seat].coins
    """
    return _marked(function, FIGURE)


def score_part(function: F) -> F:
    """Mark a function as one part of a seat's score, so that reports show where the points come from.

    A file with parts may leave out `score`, which is then their sum.

    Args:
        function: It takes `(game, pack, seat)`, and returns the points. Its docstring is the part's label.

    Example:
        @score_part
        def from_coins(game, pack, seat):
            return game.players[seat].coins // 3
    """
    return _marked(function, SCORE_PART)


def takes(card: type) -> Callable[[F], F]:
    """Mark the function that says which card a move takes, for `components` and `rebalance`.

    The function takes `(game, pack, move)`, and returns a card or NONE. Each table may have one.

    Args:
        card: The class of the table's rows.

    Example:
        @takes(Card)
        def bought(game, pack, move):
            return move.card if move.action == Action.BUY else NONE
    """
    if not inspect.isclass(card):
        raise TypeError("say which class of card it gives, as in @takes(Card)")
    return lambda function: _marked(function, card)
