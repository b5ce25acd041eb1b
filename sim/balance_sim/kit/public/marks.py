"""The decorators that mark a game's optional functions, and `between`, which gives a number a range."""

import inspect
from collections.abc import Callable, Mapping, Sequence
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


@dataclass(frozen=True)
class Example:
    """The set-up that a worked example asks for."""

    players: int | None
    options: Mapping[str, Any]
    settings: Mapping[str, Any]
    factions: Sequence[str]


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
            With a fourth argument, as in `colour: Colour`, it gives a part for each member of that IntEnum.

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


def example(
    function: Any = None,
    /,
    *,
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    factions: Sequence[str] = (),
) -> Any:
    """Mark a function as a worked example, which `balance game check` runs as a test.

    The function takes `(game, pack, test)`, and begins just after `set_up`. It is never compiled, so any
    Python will do. Its docstring is its title. It may assign to any field of `game`, and `test` has these:

    - `put(pile, *cards)` makes a pile, a hand or a deck hold just these cards, which are given by id.
    - `stack(deck, *cards)` moves these cards to the top. In a deck, the first card named is drawn first.
    - `dice(*rolls)` says what the next dice show.
    - `play(*moves)` makes moves and answers questions, each as a `Move` or by its name in a replay.
    - `can_play(move)` says whether a move is legal, and `moves` names all that are.
    - `cards(pile)` lists the ids of a pile's cards, in the order that `put` takes.
    - `scores` is a list by seat, `is_over` a bool, and `winners` a list of seats, from 0.

    Args:
        function: The example, if the decorator is used with no arguments.
        players: How many play. The default is the fewest that the game allows.
        options: Values for fields of `Options`, by name.
        settings: Changes to the settings and the tables, with the keys that `--set` takes.
        factions: The id of the row that each seat is dealt, if the game has a `Dealt` field.

    Example:
        @example(players=3, settings={"wage": 3})
        def an_inn_must_be_saved_for(game, pack, test):
            test.put(game.players[0].hand, "inn", "stall")
            assert not test.can_play("build inn")
            test.play("work", "work", "work", "build inn")
            assert test.cards(game.players[0].built) == ["inn"]
    """
    if not (function is None or inspect.isfunction(function)):
        raise TypeError("name each argument, as in @example(players=3)")
    given = Example(players, dict(options or {}), dict(settings or {}), tuple(factions))
    return _marked(function, given) if function else lambda function: _marked(function, given)
