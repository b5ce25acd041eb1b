"""Writes the function through which the engine calls a game's rules, for compiled and plain play alike."""

from collections.abc import Sequence
from enum import IntEnum
from textwrap import indent

from balance_sim.core.chance import Stream, below
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import MAX_MOVES, Moves
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.public.position import note_starter
from balance_sim.kit.reading.calls import IS_POSSIBLE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.functions import OwnFigure
from balance_sim.kit.reading.moves import DETAIL_BITS, DETAIL_MASK, MAX_DETAIL, MIN_DETAIL
from balance_sim.kit.reading.structs import allowed_in

# Generated names end in two underscores, so that they clash with none of the game's own.
DISPATCH = "dispatch__"
_MAX_SIDE = 9999
_MOVE, _IS_OVER = "move__(argument__)", "return 1.0 if is_over(game, pack) else 0.0"
# Passing the turn on to find who starts is no part of the first round.
_SET_UP = "set_up(game, pack)\ngame.kit.counted_round = 0"
# A scripted game begins with a move of no meaning, which the rule MAKE_MOVE goes on to make.
_BEGIN = """if rule__ == {set_up_rule}:
 if argument__ != {only_begin}:
{set_up}
 if argument__ == {only_set_up}:
  return 0.0
 rule__ = {move_rule}
"""
ONLY_SET_UP, ONLY_BEGIN = 1, 2  # These arguments of SET_UP let an example arrange a scripted game's position.
_PLAY_OUT = """kit__, moves__, decisions__ = game.kit, new_moves__(), 0
next__ = fraction__(kit__.choices, kit__.moves_made)
while not kit__.is_over and kit__.moves_made < argument__ and 0 <= game.seat < kit__.players:
 # Drawn a move early, so that it is ready when the processor has guessed a branch wrong.
 luck__, next__ = {luck}, fraction__(kit__.choices, kit__.moves_made + 1)
 moves__.count = 0
{list_moves}
 if moves__.count == 0:
  break
 decisions__ += moves__.count > 1
 kit__.last_round = game.round_number
{note_starter}
 make_move(game, pack, move__(moves__.codes[luck__ * moves__.count >> 32]))
 kit__.is_over = True if is_over(game, pack) else False
 kit__.moves_made += 1
"""
# Within a playout, a question is answered where it is asked, so nothing has to be saved.
_WITH_QUESTIONS = """game.asked__.random_until = argument__
{play_out}
decisions__ += game.asked__.decisions
game.asked__.random_until = game.asked__.decisions = 0
"""


class Rule(IntEnum):
    """The number of each rule that the engine can call. The strategies come next, and then the figures."""

    MAKE_MOVE = 0  # MAKE_MOVE and SET_UP return whether the game is over.
    LIST_MOVES = 1
    SET_UP = 2
    SCORE = 3
    TIE_BREAK = 4
    PIECE = 5
    PLAY_OUT = 6  # This plays at random, up to a given number of moves. It works only when compiled.
    SIDE = 7
    HAS_WON = 8
    PROGRESS = 9
    IS_POSSIBLE = 10


def rule_names(game: Definition) -> list[str]:
    """Return the name of the function that each rule calls, by number. PIECE has the first `@takes`."""
    functions = game.functions
    names = {rule: rule.name.lower() for rule in Rule} | {
        Rule.PIECE: next(iter(functions.takers.values()), "")
    }
    for rule in (Rule.SIDE, Rule.HAS_WON, Rule.PROGRESS):  # The file may have a helper of such a name.
        names[rule] = names[rule] if names[rule] in functions.winning.functions else ""
    names[Rule.IS_POSSIBLE] = IS_POSSIBLE if IS_POSSIBLE in functions.optional else ""
    return [
        *names.values(),
        *(strategy.name for strategy in functions.strategies),
        *(figure.function for figure in functions.figures),
    ]


def dispatch_code(game: Definition, list_moves: str, more: Sequence[str] = ()) -> str:
    """Return the source of the dispatch function. `list_moves` is the statement that fills `moves__`.

    The code needs `HELPERS`, and the functions `move__`, `moves_at__` and `weights_at__`, which take an int.
    `more` has the bodies of further rules.
    """
    functions, questions, note_starter = game.functions, game.script.questions, "note_starter__(game)"
    set_up = _SET_UP if "set_up" in functions.optional else "pass"
    if questions.asks:
        list_moves = f"if game.asked__.used:\n list_answers__(game.asked__, moves__)\nelse:\n {list_moves}"
        note_starter = "pass" if questions.is_scripted else f"if not game.asked__.used:\n {note_starter}"
    play_out = _PLAY_OUT.format(
        luck="fraction__(kit__.choices, kit__.moves_made)" if questions.asks else "next__",
        list_moves=indent(list_moves, " "),
        note_starter=indent(note_starter, " "),
    )
    play_out = _WITH_QUESTIONS.format(play_out=play_out) if questions.asks else play_out
    bodies = [
        f"{note_starter}\nmake_move(game, pack, {_MOVE})\n{_IS_OVER}",
        f"moves__ = moves_at__(other__)\n{list_moves}\nreturn 0.0",
        "" if questions.is_scripted else f"{set_up}\n{_IS_OVER}",
        _score_code(game),
        _answer("tie_break", "argument__") if "tie_break" in functions.optional else "return 0.0",
        _piece_code(game),
        f"{play_out}return decisions__ + 0.0",
        *_winning_code(game),
        "return 1.0 if is_possible(game, pack) else 0.0" if IS_POSSIBLE in functions.optional else "",
    ]
    for strategy in functions.strategies:
        bodies.append(_answer(strategy.name, _MOVE, "weights_at__(other__)" if strategy.has_weights else ""))
    for figure in functions.figures:
        bodies.append(f"return {_figure_code(figure)}")
    code = "".join(
        f"if rule__ == {rule}:\n{indent(body, ' ')}\n" for rule, body in enumerate([*bodies, *more]) if body
    )
    if questions.is_scripted:
        rules = {"set_up_rule": int(Rule.SET_UP), "move_rule": int(Rule.MAKE_MOVE)}
        code = (
            _BEGIN.format(
                **rules, only_set_up=ONLY_SET_UP, only_begin=ONLY_BEGIN, set_up=indent(set_up, "  ")
            )
            + code
        )
    return f"def {DISPATCH}(game, pack, other__, rule__, argument__):\n{indent(code, ' ')} return 0.0\n"


def only_reading(game: Definition) -> list[str]:
    """Return the names of the rules that must leave the position as they found it."""
    functions = game.functions
    names = [
        "list_moves",
        "is_over",
        *game.script.names.keys() & {"score"},
        *functions.winning.functions,
        *functions.optional & {"tie_break", IS_POSSIBLE},
        *functions.takers.values(),
    ]
    return [*names, *(figure.function for figure in functions.figures)]


def offer_code(game: Definition) -> str:
    """Return the source of `code_of__(move)` and `offer_move__(moves, move)`, which need `HELPERS`."""
    details = []
    for name, detail in game.moves.details.items():
        value = "move" if game.moves.is_enum else f"move.{name}"
        if allowed := allowed_in(detail.shape, may_be_none=not game.moves.is_enum):
            usual = [int(detail.default)] if isinstance(detail.default, int) else []
            value = f"member__({value}, {(*allowed.values, *usual)})"
        details.append(f"{value} + 0,")
    return (
        f"def code_of__(move):\n return encode__(({' '.join(details)}))\n"
        "def offer_move__(moves, move):\n offer__(moves, code_of__(move))\n"
    )


def _answer(function: str, *arguments: str) -> str:
    return f"return number__({function}({', '.join(filter(None, ('game', 'pack', *arguments)))}))"


def _score_code(game: Definition) -> str:
    if "score" in game.script.names:
        return _answer("score", "argument__")
    parts = (figure for figure in game.functions.figures if figure.is_part)
    return "return 0.0" + "".join(f" + {_figure_code(part)}" for part in parts)


def _figure_code(figure: OwnFigure) -> str:
    seat, member = ", argument__" * figure.by_seat, "" if figure.member is None else f", {figure.member}"
    return f"number__({figure.function}(game, pack{seat}{member}))"


def _winning_code(game: Definition) -> list[str]:
    """Return the bodies of the rules SIDE, HAS_WON and PROGRESS. One that the game lacks has none."""
    winning = game.functions.winning
    bodies = {
        "side": "return side__(side(game, pack, argument__))",
        "has_won": f"return won__(has_won(game, pack{', argument__' if winning.has_sides else ''}))",
        "progress": _answer("progress"),
    }
    return [body if name in winning.functions else "" for name, body in bodies.items()]


def _piece_code(game: Definition) -> str:
    """Return the body of the rule PIECE. Pieces are numbered through the tables, one after another."""
    lines = ["first__ = 0"]
    for table, function in game.functions.takers.items():
        lines += [
            f"card__ = {function}(game, pack, {_MOVE})",
            f"if card__ != {NONE}:",
            f" return first__ + row__(card__, len(pack.{table})) + 0.0",
            f"first__ += len(pack.{table})",
        ]
    return "\n".join([*lines, f"return {NONE}.0"])


@kernel
def _number(answer: float) -> float:
    if answer is None or answer - answer != 0:
        raise TypeError("it must return a number, and a finite one")
    return answer + 0.0


@kernel
def _side(answer: int) -> float:
    if answer is None or not 0 <= answer <= _MAX_SIDE or answer != int(answer):
        raise ValueError("it must return a whole number from 0 to 9999, and never NONE")
    return answer + 0.0


@kernel
def _won(answer: bool) -> float:
    if answer is None:
        raise TypeError("it must return True or False")
    return 1.0 if answer else 0.0


@kernel
def _fraction(stream: Stream, index: int) -> int:
    """Return a random fraction in 32 bits, as `below` uses it."""
    return below(stream, index, 1 << 32)


@kernel
def _row(card: int, rows: int) -> int:
    if card is None or not 0 <= card < rows:
        raise ValueError("it must return a card or NONE")
    return card + 0


@kernel
def _member(value: int, members: tuple[int, ...]) -> int:
    for member in members:
        if value == member:
            return member
    raise ValueError("a move, or a detail of it, is not one of the values that its type has")


@kernel
def detail_of(code: int, place: int) -> int:
    return (code >> place * DETAIL_BITS & DETAIL_MASK) + MIN_DETAIL


@kernel
def _encode(details: Sequence[int]) -> int:
    code = 0
    for place in range(len(details)):
        if not MIN_DETAIL <= details[place] <= MAX_DETAIL:
            raise ValueError("a move's details must be from -2048 to 2047")
        code |= details[place] - MIN_DETAIL << place * DETAIL_BITS
    return code


@kernel
def _offer(moves: Moves, code: int) -> None:
    if moves.count == MAX_MOVES:
        raise ValueError("a position may have 1024 moves at most. Split the choice into two moves")
    moves.codes[moves.count] = code
    moves.count += 1


HELPERS = {
    "number__": _number,
    "note_starter__": note_starter,
    "row__": _row,
    "side__": _side,
    "won__": _won,
    "detail__": detail_of,
    "encode__": _encode,
    "offer__": _offer,
    "member__": _member,
    "fraction__": _fraction,
}
