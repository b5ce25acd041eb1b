"""Notes which of a game's moves and lines have run, and describes those that have not."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from enum import IntEnum
from itertools import groupby
from types import CodeType, FrameType
from typing import Any

from balance_sim.core.errors import shortened
from balance_sim.kit.reading.calls import IS_POSSIBLE, Calls, last_name
from balance_sim.kit.reading.cells.steps import Placed, Steps
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.functions import PARTS
from balance_sim.kit.reading.questions.askers import ASKING
from balance_sim.kit.tracing import tracing
from balance_sim.kit.watched import WatchedStepper
from balance_sim.kit.wording import spaced
from balance_sim.packs.model import Pack

# Functions with these marks are no rules, unless a rule calls them.
_NOT_RULES = ("strategy", "example", "property", "cache", "lru_cache")
# `is_possible` has lines for positions that no real game reaches.
_RULES = set(PARTS) - {"describe", IS_POSSIBLE}
_WIDTH = 90


class Coverage:
    def __init__(self, game: Definition, pack: Pack) -> None:
        self._cells = {_key(placed): placed for placed in Steps(game.vocabulary, pack).clauses.values()}
        self._game, self._functions = game, _rules_in(ast.parse(game.script.code))
        self._statements = {
            line: node
            for function in self._functions
            for node in ast.walk(function)
            if isinstance(node, ast.stmt) and _should_run(node)
            for line in _own_lines(node)
        }
        self._unrun, self._moves = set(self._statements.values()), set[int]()
        self._waiting: dict[CodeType, set[int]] = {}  # These are each function's lines that have yet to run.

    def watching(self) -> AbstractContextManager[None]:
        return tracing(self._game.script.file, self._on_call)

    def _on_call(self, frame: FrameType) -> Any:
        code = frame.f_code
        if code not in self._waiting:
            # The functions that the kit adds have two underscores in their names, and borrow their lines.
            is_added = "__" in code.co_name.removesuffix(ASKING)
            lines = () if is_added else (line for *_, line in code.co_lines())
            self._waiting[code] = {line for line in lines if line and line in self._statements}
        return self._on_line if self._waiting[code] else None

    def _on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        waiting = self._waiting[frame.f_code]
        if event == "line" and frame.f_lineno in waiting:
            statement = self._statements[frame.f_lineno]
            self._unrun.discard(statement)
            waiting.difference_update(_own_lines(statement))
        return self._on_line

    def note_game(self, stepper: WatchedStepper) -> None:
        """Note the moves and the cards' effects of the game that the stepper has played."""
        self._moves.update(stepper.history)
        for place in stepper.clauses_run:
            self._cells.pop(_key(stepper.clauses[place]), None)

    def never_run(self) -> list[str]:
        cells = (f"On {placed.row.label}: {placed.clause.text()}" for placed in self._cells.values())
        return [
            *self._unmade_moves(),
            *cells,
            *(text for rule in self._functions for text in self._unrun_in(rule)),
        ]

    def _unmade_moves(self) -> Iterator[str]:
        form = self._game.moves
        made = [form.values_of(move) for move in self._moves]
        for place, (name, detail) in enumerate(form.details.items()):
            members = list(detail.shape.cls) if detail.shape.kind is IntEnum else []
            values = {move[place] for move in made}
            for word in (spaced(member.name) for member in members if member not in values):
                yield f"Any move whose {spaced(name)} is '{word}'." if place else f"The move '{word}'."

    def _unrun_in(self, function: ast.FunctionDef) -> Iterator[str]:
        if self._is_unrun(function.body):
            about = (ast.get_docstring(function) or "").partition("\n")[0]
            kind = "The effect" if "effect" in map(last_name, function.decorator_list) else "All of"
            named = f"{kind} '{spaced(function.name)}', from line {function.lineno}"
            yield f"{named}: {about}" if about else f"{named}."
        else:
            yield from self._unrun_within(function, spaced(function.name))

    def _is_unrun(self, body: Sequence[ast.stmt]) -> bool:
        nodes = [node for statement in body for node in ast.walk(statement) if isinstance(node, ast.stmt)]
        nodes = list(filter(_should_run, nodes))
        return bool(nodes) and self._unrun.issuperset(nodes)

    def _unrun_within(self, owner: ast.AST, where: str) -> Iterator[str]:
        for case in getattr(owner, "cases", ()):
            yield from self._unrun_within(case, where)
        for part in ("body", "orelse"):
            block = getattr(owner, part, [])
            for is_unrun, group in groupby(block, lambda statement: self._is_unrun([statement])):
                statements = list(group)
                if is_unrun:
                    reason = _condition(owner, part) if statements[0] is block[0] else ""
                    yield self._described(statements, where + reason)
                else:
                    yield from (text for inner in statements for text in self._unrun_within(inner, where))

    def _described(self, statements: Sequence[ast.stmt], where: str) -> str:
        """Quote what the lines would have said, since that is in a rulebook's words, or else the first."""
        first, last = statements[0].lineno, statements[-1].end_lineno
        calls = (
            node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Call)
        )
        said = next(
            (ast.unparse(call.args[0]) for call in calls if last_name(call) == "say" and call.args), ""
        )
        quoted = said.removeprefix("f") or self._game.script.quoted(first).strip()
        lines = f"Line {first}" if first == last else f"Lines {first} to {last}"
        return f"{lines}, in {where}: {shortened(quoted, _WIDTH)}"


def _key(placed: Placed) -> tuple[str, ...]:
    return placed.table, placed.row.id, placed.column, str(placed.clause)


def _rules_in(tree: ast.Module) -> list[ast.FunctionDef]:
    """Return the functions that play or measure a game, without those that only a strategy uses."""
    calls = Calls(tree)
    roots = [
        node
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and calls.functions[node.name][-1] is node
        and (node.name in _RULES or set(map(last_name, node.decorator_list)) - {*_NOT_RULES})
    ]
    last = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    replaced = {node for node in tree.body if isinstance(node, ast.FunctionDef)} - {*last.values()}
    reached = {function for root in roots for function in calls.reached_from(root)} - replaced
    examples = {node for node in reached if "example" in map(last_name, node.decorator_list)}
    return sorted({*roots, *reached} - examples, key=lambda function: function.lineno)


def _should_run(node: ast.stmt) -> bool:
    """A `raise` is meant never to run, and Python makes no code of the other kinds here."""
    if isinstance(node, ast.Expr | ast.AnnAssign):
        return not (
            node.value is None or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        )
    return not isinstance(node, ast.FunctionDef | ast.Raise | ast.Pass | ast.Global | ast.Nonlocal)


def _own_lines(node: Any) -> range:
    """Return a statement's lines, without those of the statements within it."""
    head = next((getattr(node, part) for part in ("test", "iter", "subject") if hasattr(node, part)), node)
    return range(node.lineno, head.end_lineno + 1)


def _condition(owner: ast.AST, part: str) -> str:
    if isinstance(owner, ast.match_case):
        return f", in the case {shortened(ast.unparse(owner.pattern), _WIDTH)}"
    if isinstance(owner, ast.If):
        return f", {'when' if part == 'body' else 'unless'} {shortened(ast.unparse(owner.test), _WIDTH)}"
    return ""
