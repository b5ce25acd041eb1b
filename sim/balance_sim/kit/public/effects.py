"""Cards' effects: the type of their column, the marks of their words, and the two functions that use them."""

from typing import Any

from balance_sim.core.kernel import F
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.public.marks import MARK

EFFECT, MOMENT = "effect", "moment"
# Each call in a function of the game is replaced as its file is read, so only other uses get this far.
_NOT_IN_A_RULE = "can only be called by its own name, within a function of the game"


class Effects:
    """The type of a column that says what each card does, in the words that `@effect` and `@moment` mark.

    A cell reads like `draw 2; if have temple: gain_vp 3; on rival_plays person: gain_gold 2 + draw 1`.

    Example:
        class Card:
            cost: int
            effects: Effects
    """


def effect(function: F | str) -> Any:
    """Mark a function as a word for the cells of an `Effects` column. Its docstring is the card's text.

    The word may `return True` to cancel what set it off. With `-> bool`, it is a condition, which stands
    after `if` or `unless`. With `-> int`, it is a standing modifier, which only `total` calls.

    Args:
        function: It takes `(game, pack, me)`, and then the cell's arguments: whole numbers, or by their
            annotations, members of an IntEnum or cards. One named `this` is given the word's own card, and
            one named `about` is given what the rules passed as `about`. They must pass one, unless it is
            written `about=NONE`. A word that does nothing but be counted by `total` may be given as its text
            alone. Each blank is then an argument, and one with a type, as in `{kind:Kind}`, counts only when
            `about` is that.

    Example:
        @effect
        def draw(game, pack, me, amount=1):
            "Draw {amount} card(s)."
            game.deck.deal(game.players[me].hand, amount)

        discount = effect("Your {kind:Kind}s cost {amount} less.")
    """
    setattr(function, MARK, EFFECT)
    return function


def moment(function: F | str) -> Any:
    """Mark a function as an event, which stands after `on` in a cell. Its docstring starts the card's text.

    Args:
        function: It takes what an `@effect` takes, and returns whether this event is one that the card
            waits for. It may be given as its text alone. A blank in that, such as `{kind:Kind}`, is then an
            argument that must be what `about` is.

    Example:
        upkeep = moment("At the start of your turn")

        @moment
        def rival_buys(game, pack, me, about, cost):
            "Whenever a rival buys a card for {cost} or more"
            return pack.cards[about].cost >= cost
    """
    setattr(function, MARK, MOMENT)
    return function


def resolve(game: Any, pack: Any, me: int, *cards: Any, on: Any = None, about: int = NONE) -> bool:
    """Carry out the effects of some cards, in order. Return whether one of them returned True, to cancel.

    Args:
        game: The position.
        pack: The settings and the tables.
        me: The seat for which the effects act.
        cards: Each is a card or a pile. A card that is NONE is passed over, and a pile counts as it was
            before the first effect.
        on: A `@moment`, whose clauses are to act. By default, those with no moment do.
        about: A whole number that the words may read, such as the card that was played.

    Example:
        resolve(game, pack, me, move.card)
        resolve(game, pack, rival, game.players[rival].court, on=rival_plays, about=move.card)
    """
    raise TypeError(f"resolve {_NOT_IN_A_RULE}")


def total(game: Any, pack: Any, me: int, word: Any, *cards: Any, on: Any = None, about: int = NONE) -> int:
    """Add up one word's amounts in the clauses that `resolve` would carry out. Nothing is changed.

    A condition that asks a question or changes the position is not tried, and counts as met.

    Args:
        game: The position.
        pack: The settings and the tables.
        me: The seat whose cards they are.
        word: An `@effect` counts its first number, or 1 if it has none. One with `-> int` counts what it
            returns. A `@moment` counts its clauses.
        cards: Each is a card or a pile.
        on: A `@moment`, whose clauses are to count. By default, those with no moment do.
        about: A whole number that the words may read, such as the card to be priced.

    Example:
        price = pack.cards[card].cost - total(game, pack, me, discount, player.court, about=card)
    """
    raise TypeError(f"total {_NOT_IN_A_RULE}")
