"""The part of a position that holds a waiting question: its answers, and the functions that wait for it."""

from typing import Annotated, Any

from balance_sim.core.chance import below
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array

STACK = "asked__"  # This is the last field of a position, if the game asks questions.
MAX_WORDS = 4096
MAX_DEPTH = 24
DECLINED = 1 << 62  # This bit marks the answer that chooses nothing, so that a replay can say so.
NO_ANSWER = -1
TOO_MUCH = "the variables that wait for this answer hold more than 1,500 numbers. Keep long lists in Game"


class Stack:
    used: int  # This many of `codes` are in use. It is 0 unless a question waits.
    answer: int
    mover: int  # This was `game.seat` when the question was put.
    is_setting_up: bool
    has_begun: bool
    # While fewer moves than this have been made, a question is answered at random, and does not wait.
    random_until: int
    decisions: int  # This counts such answers.
    answered: int  # Each seat that has given its sealed answer has a bit here.
    sealed: Annotated[Array[int], MAX_SEATS]
    count: int  # The first `count` codes are the legal answers, and the saved variables follow.
    codes: Annotated[Array[int], MAX_WORDS]


@kernel
def push(stack: Stack, word: int) -> None:
    if stack.used == MAX_WORDS:
        raise ValueError(TOO_MUCH)
    stack.codes[stack.used] = word
    stack.used += 1


@kernel
def pop(stack: Stack) -> int:
    stack.used -= 1
    return stack.codes[stack.used]


@kernel
def _last_stop(stack: Stack) -> int:
    return pop(stack) if stack.used else 0


@kernel
def _keep_if_new(stack: Stack, is_declined: bool) -> None:
    """Drop the answer that was just offered if it is there already, as for a second copy of a card."""
    last = stack.count - 1
    code = stack.codes[last] | DECLINED if is_declined else stack.codes[last]
    stack.codes[last] = code
    for place in range(last):
        if stack.codes[place] == code:
            stack.count = last


@kernel
def _list_answers(stack: Stack, moves: Moves) -> None:
    for place in range(stack.count):
        moves.codes[place] = stack.codes[place]
    moves.count = stack.count


@kernel
def _require_answer(stack: Stack) -> None:
    if stack.count == 0:
        raise ValueError("this question has no answer to choose. Test for that before you ask")


@kernel
def _question(game: Any, seat: int) -> int:
    """Return the answer's code, or else make the game wait for it. A lone answer needs no asking."""
    stack = game.asked__
    if stack.used:
        game.seat, stack.used, stack.count = stack.mover, 0, 0
        return int(stack.answer)
    if not 0 <= seat < game.kit.players:
        raise ValueError("a question must go to one of the seats, from 0")
    count, choice = stack.count, 0
    if count > 1:
        if game.kit.moves_made + 1 >= stack.random_until:
            stack.mover, stack.used, game.seat = game.seat, count, seat
            return NO_ANSWER
        game.kit.moves_made += 1
        stack.decisions += 1
        choice = below(game.kit.choices, game.kit.moves_made, count)
    stack.count, game.kit.last_round = 0, game.round_number
    return int(stack.codes[choice]) if count else NO_ANSWER


@kernel
def _next_unanswered(game: Any) -> int:
    for seat in range(game.kit.players):
        if not game.asked__.answered >> seat & 1:
            return seat
    return -1


@kernel
def _seal(stack: Stack, seat: int, code: int) -> None:
    stack.sealed[seat] = code
    stack.answered |= 1 << seat


@kernel
def unseal(stack: Stack) -> None:
    """Forget the sealed answers. If their question still waits, those seats will be asked again."""
    stack.answered = 0
    for seat in range(MAX_SEATS):
        stack.sealed[seat] = 0


@kernel
def _cannot_ask() -> int:
    if MAX_WORDS:
        raise ValueError(
            "no question can be asked here. Ask in make_move or play_game, or in a function that they call, "
            "but not from a lambda or a generator"
        )
    return 0


@kernel
def _go_deeper(game: Any) -> None:
    if game.kit.depth == MAX_DEPTH:
        raise RecursionError("effects have set each other off 24 deep, and seem never to end")
    game.kit.depth += 1


# The keys are the names that the rewritten code calls, compiled or not.
KERNELS = {
    "push__": push,
    "last_stop__": _last_stop,
    "keep_if_new__": _keep_if_new,
    "list_answers__": _list_answers,
    "require_answer__": _require_answer,
    "question__": _question,
    "next_unanswered__": _next_unanswered,
    "seal__": _seal,
    "unseal__": unseal,
    "cannot_ask__": _cannot_ask,
    "go_deeper__": _go_deeper,
}
