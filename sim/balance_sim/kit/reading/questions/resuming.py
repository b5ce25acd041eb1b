"""Makes a flattened function save its variables at a question, and skip back there when it is answered."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from balance_sim.kit.reading.calls import assigned_in, is_new_list, last_name
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.questions.askers import ASKING, Askers, Callee, callee_of
from balance_sim.kit.reading.questions.forms import QUESTION, SEAT_IN_TURN
from balance_sim.kit.reading.questions.liveness import Flow
from balance_sim.kit.reading.scopes import check_unbound_variables, flag_of
from balance_sim.kit.reading.templates import filled

HIDDEN = ("game__", "pack__")  # A function that can stop takes these before its own parameters.
# `at__` is the number of the stop to skip to, or 0 once the function runs as it was written.
_STOP = """
if at__:
{restore}
    at__ = 0
else:
    pass
returned{number}__ = CALL
if game__.asked__.used:
{save}
    push__(game__.asked__, {number})
    return None
"""


@dataclass(frozen=True)
class Stop:
    """A call at which a function may wait for an answer."""

    function: str
    line: int
    saved: tuple[str, ...]  # The variables are saved in this order.
    is_sealed: bool  # The call is an `ask_all`.


def _stopping_call(node: ast.AST) -> Any:
    call = node.value if isinstance(node, ast.Assign | ast.Expr) else None
    is_stop = isinstance(call, ast.Call) and (last_name(call) == QUESTION or last_name(call).endswith(ASKING))
    return call if is_stop else None


class Resumer:
    """Rewrites the functions of one file. A stop's number is its place in `stops`, from 1."""

    def __init__(self, askers: Askers, may_return_none: set[Callee]) -> None:
        self._askers, self._may_return_none = askers, may_return_none
        self.stops: list[Stop] = []

    def rewrite(self, function: ast.FunctionDef, callee: Callee, *, is_compiled: bool) -> None:
        self._function, self._given = function, {*self._askers.passed_again(callee, function), *HIDDEN}
        Flow(function).split_variables()
        check_unbound_variables(function)
        self._flow, self._variables = Flow(function), set(assigned_in(function.body))
        self._empty_lists = dict(_empty_lists(function))
        # A variable is named before the skipped line that sets it. Numba must have seen a store to it by
        # then, but drops this one before it infers the types.
        names = "".join(f"{name} = " for name in sorted(self._variables - {*assigned_in([function.args])}))
        head = f"{'if not always__: ' * is_compiled}{names}None\nat__ = last_stop__(game__.asked__)"
        function.body = [*filled(head, function.body[0], {}), *self._block(function.body)]
        first = int(callee[0])
        function.args.args[first:first] = [ast.copy_location(ast.arg(name), function) for name in HIDDEN]

    def _block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """Guard each statement before the block's last stop, so that it can be skipped."""
        waiting = [node for node in body if any(map(_stopping_call, ast.walk(node)))]
        block: list[Any] = []
        skipped = None  # A run of statements that cannot stop shares this guard.
        for node in body:
            if not waiting or node in self._empty_lists:
                block, skipped = [*block, node], None
            elif node is waiting[0]:
                lines, waiting, skipped = self._statement(node), waiting[1:], None
                block += [_guard(f"at__ <= {len(self.stops)}", lines)] if waiting else lines
            elif skipped:
                skipped.body.append(node)
            else:
                block.append(skipped := _guard("not at__", [node]))
        return block

    def _statement(self, node: Any) -> list[ast.stmt]:
        if call := _stopping_call(node):
            return self._stop(node, call)
        first = len(self.stops)
        node.body = self._block(node.body)
        last = len(self.stops)
        node.orelse = self._block(node.orelse)
        code = "at__ or TEST" if last == len(self.stops) else "not at__ and TEST"
        code += f" or 0 < at__ <= {last}" if first < last < len(self.stops) else ""
        node.test = filled(code, node.test, {"TEST": node.test})[0].value
        return [node]

    def _stop(self, statement: Any, call: Any) -> list[ast.stmt]:
        checks = [ast.copy_location(ast.Expr(check), call) for check in _unchecked(call)]
        needed = [*self._askers.arguments_passed_again(call), *_starred(call)]
        kept = {getattr(value, "id", "") for value in needed} & self._flow.bound_before(statement)
        names = (self._flow.outliving(statement) | kept) - self._given
        self._refuse_shared_lists(names | self._given, call)
        flags = {name: flag_of(name) for name in names if flag_of(name) in self._variables}
        saved = (*sorted(names - {*flags.values()}), *sorted(flags.values()))
        is_sealed = last_name(call) == QUESTION and last_name(call.args[1]).startswith(SEAT_IN_TURN)
        self.stops.append(Stop(self._function.name.removesuffix(ASKING), call.lineno, saved, is_sealed))
        guards = {name: f"    if {flags[name]}: " if name in flags else "    " for name in saved}
        code = _STOP.format(
            number=len(self.stops),
            restore="\n".join(guards[name] + self._restoring(name) for name in saved[::-1]),
            save="\n".join(f"{guards[name]}save__(game__, pack__, {name})" for name in saved),
        )
        if last_name(call) != QUESTION:
            call.args[:0] = [ast.Name(name, ast.Load()) for name in HIDDEN]
        lines = filled(code, call, {"CALL": call})
        lines[0].orelse = checks
        if isinstance(statement, ast.Assign):
            value = f"returned{len(self.stops)}__"
            is_optional = last_name(call) == QUESTION or callee_of(call) in self._may_return_none
            statement.value = filled(value if is_optional else f"present__({value})", call, {})[0].value
            lines.append(statement)
        return lines

    def _restoring(self, name: str) -> str:
        value = f"restored__(game__, pack__, {name})"
        return f"{name}.extend({value})" if name in self._empty_lists.values() else f"{name} = {value}"

    def _refuse_shared_lists(self, names: set[str], call: ast.Call) -> None:
        """Each variable is saved by itself, so two that hold one list would afterwards hold two."""
        assignments = [
            (getattr(node.targets[0], "id", ""), node.value)
            for node in ast.walk(self._function)
            if isinstance(node, ast.Assign)
        ]
        made = {name: value for name, value in assignments if is_new_list(value)}
        changed = set(self._askers.changed_in(self._function))
        for name, value in assignments:
            is_entry = isinstance(value, ast.Subscript) or last_name(value) == "entry__"
            source = next((part.id for part in ast.walk(value) if getattr(part, "id", "") in made), "")  # type: ignore[attr-defined]
            holds_lists = source and any(map(is_new_list, _entries(made[source])))
            is_shared = source and (holds_lists if is_entry else isinstance(value, ast.Name))
            if is_shared and {name, source} <= names and {name, source} & changed:
                problem = (
                    f"two variables hold one list of {source}, which a question would part. Use just one"
                )
                raise LineError(call.lineno, problem)


def _guard(test: str, body: list[ast.stmt]) -> ast.If:
    guard: ast.If = filled(f"if {test}: pass", body[0], {})[0]
    guard.body = body
    return guard


def _empty_lists(function: ast.FunctionDef) -> Iterator[tuple[ast.stmt, str]]:
    """Yield each `name = []` that is the variable's only assignment, and comes before all its uses.

    It is never skipped, and the list is refilled. Numba learns the type of the entries from a later `append`,
    but only if the variable has a single value.
    """

    def mentions(name: str, code: list[Any]) -> int:
        return sum(getattr(node, "id", "") == name for part in code for node in ast.walk(part))

    names = list(assigned_in([function]))
    owners = (node for node in ast.walk(function) if isinstance(node, ast.stmt))
    for block in (getattr(owner, part, []) for owner in owners for part in ("body", "orelse")):
        for place, node in enumerate(block):
            match node:
                case ast.Assign([ast.Name(name)], ast.List([])) if names.count(name) == 1:
                    if mentions(name, block[place:]) == mentions(name, [function]):
                        yield node, name


def _entries(items: Any) -> Iterator[ast.expr]:
    yield from getattr(items, "elts", ())
    yield from [items.elt] if isinstance(items, ast.ListComp) else ()


def _starred(call: ast.Call) -> Iterator[ast.expr]:
    return (value.value for value in call.args if isinstance(value, ast.Starred))


def _unchecked(call: ast.Call) -> Iterator[ast.expr]:
    """Take the checks for unbound variables out of the arguments, since most are not restored."""
    places: list[tuple[Any, Any]] = [(call.args, place) for place in range(len(call.args))]
    owners = [*call.keywords, *([call.func] if isinstance(call.func, ast.Attribute) else [])]
    for owner, key in [*places, *((vars(owner), "value") for owner in owners)]:
        if isinstance(owner[key], ast.Call):
            yield owner[key]
            owner[key] = owner[key].args[0]
