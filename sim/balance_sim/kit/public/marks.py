"""How a game's file marks its optional parts."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from balance_sim.core.kernel import F

MARK = "balance_part"  # the attribute of a marked function
STRATEGY, FIGURE = "strategy", "figure"


@dataclass(frozen=True)
class Between:
    value: float
    low: float
    high: float


def between(value: float, low: float, high: float) -> Any:
    """A number with its range: a setting that is only an estimate, or a weight to tune."""
    if not low <= value <= high or low == high:
        raise ValueError(f"write between(value, low, high), with the value inside the range, not {value}")
    return Between(value, low, high)


def _marked(function: F, mark: object) -> F:
    setattr(function, MARK, mark)
    return function


def strategy(function: F) -> F:
    """Marks `NAME(game, pack, move)`, which says what a move is worth. The player makes the best."""
    return _marked(function, STRATEGY)


def figure(function: F) -> F:
    """Marks `NAME(game, pack)` or `NAME(game, pack, seat)`: a number of a finished game, for the reports."""
    return _marked(function, FIGURE)


def takes(card: type) -> Callable[[F], F]:
    """Marks `NAME(game, pack, move)`, which gives the card of that class that the move takes, or NONE."""
    if not inspect.isclass(card):
        raise TypeError("say which class of card it gives, as in @takes(Card)")
    return lambda function: _marked(function, card)
