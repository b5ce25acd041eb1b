"""The part of a position that holds a waiting question: its answers, and the functions that wait for it."""

from typing import Annotated, Any

from balance_sim.core.chance import below
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import MAX_MOVES, Moves
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array
from balance_sim.kit.public.asking import CANNOT_ASK
from balance_sim.kit.public.fields import NONE

STACK = "asked__"  # This is the last field of a position, if the game asks questions.
MAX_WORDS = 4096
MAX_DEPTH = 24
_FOLD = 12  # The details of a move lie this many bits apart.
DECLINED = 1 << 62  # This bit marks the answer that chooses nothing, so that a replay can say so.
TOO_MUCH = "the variables that wait for this answer hold more than 1,500 numbers. Keep long lists in Game"


class Stack:
    used: int  # This many of `codes` are in use. It is 0 unless a question waits.
    answer: int
    mover: int  # This was `game.seat` when the question was put.
    has_waited: bool  # The last answer came from a player, as the code of a move.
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
def _offered(
    stack: Stack, count: int, seen: int, word: int, is_legal: bool, is_move: bool
) -> tuple[int, int]:
    """Add an option, unless it is there already, as for a second copy of a card.

    The result is the new `count` and `seen`. Each option sets one bit of `seen`, so that the others are
    searched only if that bit was set before.
    """
    stack.codes[count] = word
    bit = int(is_legal) << ((word ^ word >> _FOLD ^ word >> 2 * _FOLD if is_move else word) & 63)
    if seen & bit:
        for place in range(count):
            if stack.codes[place] == word:
                return count, seen
    return count + int(is_legal), seen | bit


@kernel
def _list_answers(stack: Stack, moves: Moves) -> None:
    for place in range(stack.count):
        moves.codes[place] = stack.codes[place]
    moves.count = stack.count


@kernel
def _is_answer(stack: Stack, code: int) -> bool:
    found = False
    for place in range(stack.count):
        found |= stack.codes[place] & ~DECLINED == code
    return found


@kernel
def _answer(stack: Stack, code: int) -> None:
    """The engine gives only legal answers, but a strategy may give any."""
    if not _is_answer(stack, code):
        raise ValueError(
            "a question waits, and this move is no answer to it. Test game.can_answer(move) first"
        )
    stack.answer = code


@kernel
def _require_answer(count: int) -> None:
    if count == 0:
        raise ValueError("this question has no answer to choose. Test for that before you ask")


@kernel
def _require_seats(game: Any, count: int) -> None:
    if game.kit.players != count:
        raise ValueError("there is an answer for each seat, and the variables here are more or fewer")


@kernel
def _must_wait(game: Any, count: int) -> bool:
    """A lone answer needs no asking."""
    return bool(count > 1 and game.kit.moves_made + 1 >= game.asked__.random_until)


@kernel
def _question(game: Any, seat: int, count: int) -> int:
    """Return the word of the answer, or else make the game wait for it."""
    stack, kit = game.asked__, game.kit
    stack.has_waited = stack.used != 0
    if stack.used:
        game.seat, stack.used, stack.count = stack.mover, 0, 0
        return int(stack.answer)
    if not 0 <= seat < kit.players:
        raise ValueError("a question must go to one of the seats, from 0")
    if count > MAX_MOVES:
        raise ValueError("a question may have 1,024 answers at most. Split it into two")
    if _must_wait(game, count):
        stack.mover, stack.used, stack.count, game.seat = game.seat, count, count, seat
        return NONE
    is_choice = int(count > 1)
    kit.moves_made, kit.last_round = kit.moves_made + is_choice, game.round_number
    stack.decisions += is_choice
    return int(stack.codes[below(kit.choices, kit.moves_made, count)]) if count else NONE


@kernel
def _next_unanswered(game: Any) -> int:
    for seat in range(game.kit.players):
        if not game.asked__.answered >> seat & 1:
            return seat
    return -1


@kernel
def _seal(stack: Stack, seat: int, word: int) -> None:
    stack.sealed[seat] = word
    stack.answered |= 1 << seat


@kernel
def unseal(stack: Stack) -> None:
    """Forget the sealed answers. If their question still waits, those seats will be asked again."""
    stack.answered = 0
    for seat in range(MAX_SEATS):
        stack.sealed[seat] = 0


@kernel
def _cannot_ask(is_asked: bool) -> int:
    if is_asked:  # Numba would drop the return after a constant test, and with it the answer's type.
        raise ValueError(CANNOT_ASK)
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
    "offered__": _offered,
    "require_seats__": _require_seats,
    "must_wait__": _must_wait,
    "list_answers__": _list_answers,
    "is_answer__": _is_answer,
    "give_answer__": _answer,
    "require_answer__": _require_answer,
    "question__": _question,
    "next_unanswered__": _next_unanswered,
    "seal__": _seal,
    "unseal__": unseal,
    "cannot_ask__": _cannot_ask,
    "go_deeper__": _go_deeper,
}
