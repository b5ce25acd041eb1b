"""Reads a call of `game.ask` or `game.ask_all`, and writes the code that offers its answers as moves."""

import ast
from dataclasses import dataclass
from typing import Any

from balance_sim.kit.reading.calls import last_name
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.questions.askers import ASK_ALL
from balance_sim.kit.reading.questions.stack import DECLINED
from balance_sim.kit.reading.templates import filled, substituted

QUESTION = "question__"  # The rewritten code stops at a call of this name.
SEAT_IN_TURN = "seat_value"  # The variable that goes round the seats in an `ask_all` begins with this.
_OPTIONAL = "optional"
# Each option is kept as a word, which is its own value if it is a number. Only a question that has to wait
# turns them into moves, so that a playout does not pay for that.
_OFFER = """
{count} = {seen} = 0
for {option} in OPTIONS:
    {count}, {seen} = offered__(game__.asked__, {count}, {seen}, WORD, True if IS_LEGAL else False, IS_MOVE)
"""
_DECLINE = """
{count}, {seen} = offered__(game__.asked__, {count}, {seen}, NONE, True if OPTIONAL else False, IS_MOVE)
"""
_ENCODE = """
if must_wait__(game__, {count}):
    for {place} in range({count}):
        {word} = game__.asked__.codes[{place}]
        game__.asked__.codes[{place}] = code_of__(MOVE) | (DECLINED if {word} == NONE and CAN_DECLINE else 0)
"""
# The last option waits for the answer only to give it its type. Its value might be another seat's secret.
_BLANK = """
{option} = like_option__({option}, move__(0))
"""
_ASK = """
{word} = question__(game__, SEAT, {count})
"""
_DECODE = """
if game__.asked__.has_waited:
    {word} = move__({word}){field}
"""
_EVERY_SEAT = """
{seat} = next_unanswered__(game__)
while {seat} >= 0:
    seal__(game__.asked__, {seat}, {word})
    {seat} = next_unanswered__(game__)
"""


def details_of(tree: ast.Module) -> dict[str, ast.AnnAssign]:
    """Return the details of the file's `Move` by name. An IntEnum has none."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == "Move"]
    fields = (node for cls in classes[-1:] for node in cls.body if isinstance(node, ast.AnnAssign))
    return {last_name(field.target): field for field in fields}


@dataclass
class Question:
    call: ast.Call
    details: dict[str, ast.AnnAssign]
    seat: ast.expr | None  # A question to all seats has None.
    fixed: list[ast.expr]  # Every answer begins with these details.
    detail: str  # The options are values of this detail. If it is empty, they are moves or first details.
    options: ast.expr
    optional: ast.expr | None

    def lowered(self, result: str, width: int = 0) -> list[Any]:
        """Return the statements that put the question, and leave the answer in the variable `result`.

        If the answers of all seats are at once unpacked into `width` variables, they need no list.
        """
        names = {name: f"{name}_{result}" for name in ("option", "word", "count", "seen", "place", "seat")}
        seat = self.seat or ast.Name(names["seat"], ast.Load())
        is_by_value = bool(self.detail or not self.details)
        code = (
            _OFFER
            + (_DECLINE if self.optional else "")
            + ("" if self.detail else "require_answer__({count})")
        )
        code += _ENCODE + _ASK + _DECODE if is_by_value else _BLANK + _ASK
        code = code.format(**names, field=f".{self.detail}" if self.detail else "")
        asking = filled(code, self.call, {"SEAT": seat, **self._parts(names["option"], names["word"], seat)})
        answer = "{}" if is_by_value else f"like_option__({names['option']}, move__({{}}))"
        if self.seat:
            return asking + filled(f"{result} = {answer.format(names['word'])}", self.call, {})
        body = filled(_EVERY_SEAT.format(**names), self.call, {})
        body[1].body[:0] = asking
        answer = answer.format("game__.asked__.sealed[{}]")
        code = f"{result} = [{answer.format('seat__')} for seat__ in range(game__.kit.players)]"
        if width:
            answers = "".join(f"{answer.format(seat)}, " for seat in range(width))
            code = f"require_seats__(game__, {width})\n{result} = {answers}"
        return body + filled(f"{code}\nunseal__(game__.asked__)", self.call, {})

    def _parts(self, option: str, word: str, seat: ast.expr) -> dict[str, Any]:
        def parsed(code: str, **parts: ast.expr) -> Any:
            return filled(code, self.call, parts)[0].value

        options, is_legal = self.options, parsed("True")
        if isinstance(options, ast.Lambda):
            options = substituted(options.body, {options.args.args[0].arg: seat})
        match options if self.detail else None:
            # A filter's test is passed on, and not branched on, since the processor often guesses it wrong.
            case ast.GeneratorExp(
                ast.Name(item), [ast.comprehension(ast.Name(name), items, [test])]
            ) | ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(name), items, [test])]) if (
                item == name
            ):
                options, is_legal = items, substituted(test, {name: parsed(option)})
        fixed = {f"FIXED{place}": value for place, value in enumerate(self.fixed)}
        move = f"Move({''.join(f'{name}, ' for name in fixed)}{self.detail}={word})" if self.detail else word
        needed = "".join(f", {name}=NONE" for name, field in [*self.details.items()][1:] if not field.value)
        whole = f"code_of__(move_or__({option}, Move(first_of__({option}){needed})))"
        # A plain number may be -1 in earnest, so only `optional` makes that a refusal.
        has_none = self.detail and ast.unparse(self.details[self.detail].annotation) != "int"
        return {
            "OPTIONS": options,
            "IS_LEGAL": is_legal,
            "IS_MOVE": parsed(str(bool(self.details and not self.detail))),
            "WORD": parsed(whole if self.details and not self.detail else option),
            "MOVE": parsed(move, **fixed),
            "OPTIONAL": self.optional,
            "DECLINED": parsed(str(DECLINED)),
            "CAN_DECLINE": parsed(str(bool(has_none or self.optional))),
        }

    def refusal(self) -> ast.expr:
        """Return an expression that raises but has the answer's type, for where no question can wait."""
        options = self.options.body if isinstance(self.options, ast.Lambda) else self.options
        code = "cannot_ask__(True)" if self.detail else "list(OPTIONS)[cannot_ask__(True)]"
        seat = self.options.args.args[0].arg if isinstance(self.options, ast.Lambda) else "seat__"
        code = code if self.seat else f"[{code} for {seat} in range(1)]"
        return filled(code, self.call, {"OPTIONS": options})[0].value  # type: ignore[no-any-return]


def question_of(call: ast.Call, details: dict[str, ast.AnnAssign]) -> Question:
    """Read the call's arguments, and refuse those that could not mean what they say."""
    fixed, named = list(call.args), {str(keyword.arg): keyword.value for keyword in call.keywords}
    optional, is_to_all = named.pop(_OPTIONAL, None), last_name(call) == ASK_ALL
    first, *others = [*details] or [""]
    opening = f"game.{ASK_ALL}(" if is_to_all else "game.ask(seat, "
    usage = f"{opening}[Move.YES, Move.NO])"
    if others:
        usage = f"{opening}{ast.unparse(details[first].annotation)}.NAME, {others[0]}=options)"
    elif first:
        usage = f"{opening}{first}=options)"
    is_starred = any(isinstance(argument, ast.Starred) for argument in fixed)
    seat = None if is_to_all or not fixed else fixed.pop(0)
    if is_starred or len(named) > 1 or not (named or fixed) or not (seat or is_to_all):
        raise LineError(call.lineno, f"write a question as {usage}")
    detail, options = named.popitem() if named else ("", fixed.pop())
    if not detail and fixed and len(fixed) + 1 == len(details):
        detail = others[-1]
    if (detail or fixed or optional) and detail not in list(details)[len(fixed) :]:
        raise LineError(call.lineno, f"say which detail of Move the options are, as in {usage}")
    if isinstance(options, ast.Lambda) and not (is_to_all and len(options.args.args) == 1):
        raise LineError(call.lineno, f"only {ASK_ALL} takes a lambda, and that takes a seat")
    question = Question(call, details, seat, fixed, detail, options, optional)
    _require_first_detail(question, usage)
    return question


def _require_first_detail(question: Question, usage: str) -> None:
    """Refuse values of another type for a move's first detail, since a replay would misname them."""
    first = next(iter(question.details.values()), None)
    wanted = ast.unparse(first.annotation) if first else "Move"
    options = question.options.body if isinstance(question.options, ast.Lambda) else question.options
    values = question.fixed[:1] if question.detail else getattr(options, "elts", [options])
    for value in values if wanted not in ("int", "bool", "Seat") else ():
        owner = getattr(value.value, "id", "") if isinstance(value, ast.Attribute) else ""
        is_number = isinstance(value, ast.Constant) or (
            isinstance(value, ast.Call) and last_name(value) == "range"
        )
        if (owner[:1].isupper() and owner != wanted) or (is_number and len(question.details) != 1):
            problem = f"an answer is a move, so it begins with a member of {wanted}. Add one there, and write"
            raise LineError(value.lineno, f"{problem} {usage}")
