"""The method by which the rules show what is hidden. `reading/showing.py` rewrites each call of it."""

from typing import Any


class Showing:
    def show(
        self, what: Any, seat: int | None = None, *, card: int | None = None, top: int | None = None
    ) -> None:
        """Let a seat see something hidden, which it then remembers.

        Args:
            what: A hand, a deck, a `Secret`, an entry of a hand or an array, or an object that holds those.
            seat: The seat that sees it. By default, every seat does.
            card: Show only one copy of this card, which the hand must hold.
            top: Show only this many cards from the top.

        Example:
            game.show(rival.hand, game.seat)
            game.show(me.hand, card=shield)
            game.show(game.deck, game.seat, top=3)
            game.show(game.players[move.rival].role, game.seat)
        """
        raise ValueError(
            "write game.show(...) as a line of its own, in a file whose own classes have no method 'show'"
        )
