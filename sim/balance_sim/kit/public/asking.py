"""The methods by which the rules put a question. `reading/questions/` rewrites each call of them."""

from typing import Any

CANNOT_ASK = (
    "no question can be asked here. Ask in make_move or play_game, or in a function that they call, "
    "but not from a lambda or a generator"
)


class Asking:
    def ask(self, seat: int, *details: Any, optional: bool = False, **options: Any) -> Any:
        """Let a seat choose, in the middle of a move, and return its choice.

        Each answer is a move, and equal answers count once. A lone answer is taken without asking.

        Args:
            seat: The seat that chooses. It is `game.seat` until it has answered.
            details: The first details of every answer. Without `options`, this is a list of whole moves, or
                of values of a move's first detail.
            optional: Whether the seat may choose nothing.
            options: The name of one detail of `Move`, with the values to choose from. The answer is one of
                them, or NONE if there are none or the seat declines.

        Example:
            card = game.ask(seat, Action.DISCARD, card=game.players[seat].hand, optional=True)
            if game.ask(rival, [Action.PAY, Action.REFUSE]) == Action.PAY:
                pay(game, rival, seat)
        """
        raise ValueError(CANNOT_ASK)

    def ask_all(self, *details: Any, optional: bool = False, **options: Any) -> list[Any]:
        """Let all seats choose at once and in secret, and return their choices by seat.

        The arguments are those of `ask`. The options may be a lambda, which gives them for each seat.

        Example:
            bids = game.ask_all(Action.BID, coins=lambda seat: range(game.players[seat].coins + 1))
        """
        raise ValueError(CANNOT_ASK)

    def can_answer(self, move: Any) -> bool:
        """Return whether a question waits, to which `move` is an answer. A strategy may want to know.

        Example:
            make_move(game, pack, move)
            if game.can_answer(Move(Action.ALLOW)):
                make_move(game, pack, Move(Action.ALLOW))
        """
        return False
