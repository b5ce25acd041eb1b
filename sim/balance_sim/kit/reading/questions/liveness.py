"""Follows a function's control flow, to find which variables each statement leaves in use."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance_sim.kit.reading.calls import assigned_in

Write = tuple[str, "Step"]  # A write is a variable, and a step that assigns it.


@dataclass(eq=False)
class Step:
    """A simple statement, or the head of a compound one."""

    mentions: list[ast.Name]
    reads: set[str]
    writes: set[str]
    updates: set[str]  # An `+=` reads its variable, and a `:=` may not run, so the old value matters to both.
    after: list["Step"] = field(default_factory=list)
    live: set[str] = field(default_factory=set)  # These variables may be read from here on.
    reaching: set[Write] = field(default_factory=set)  # These writes may still hold as the step begins.


class Flow:
    def __init__(self, function: ast.FunctionDef) -> None:
        self._function, self._variables = function, set(assigned_in([function]))
        self._all: list[Step] = []
        self._steps: dict[ast.AST, Step] = {}
        self._end = self._step([])
        self._start = self._step([function.args], self._block(function.body, self._end, ()))
        self._settle()

    @property
    def may_return_none(self) -> bool:
        returns = (node for node in ast.walk(self._function) if isinstance(node, ast.Return))
        has_none = any(not node.value or "None" in ast.unparse(node.value) for node in returns)
        return has_none or self._end in self._reached()

    def outliving(self, statement: ast.stmt) -> set[str]:
        """Return the variables that may have a value before the statement, and be read after it."""
        step = self._steps[statement]
        live = set[str]().union(*(later.live for later in step.after)) - step.writes
        return live & self.bound_before(statement)

    def bound_before(self, statement: ast.stmt) -> set[str]:
        return {name for name, _ in self._steps[statement].reaching}

    def split_variables(self) -> None:
        """Rename the uses of a variable that have nothing to do with each other.

        The path that skips to a question joins all of a variable's values, which may differ in type.
        """
        groups = {(name, step): {(name, step)} for step in self._all for name in step.writes}
        sources: dict[ast.Name, Write] = {}
        for step in self._all:
            for mention in step.mentions:
                is_read, is_updated = isinstance(mention.ctx, ast.Load), mention.id in step.updates
                joined = [write for write in step.reaching if write[0] == mention.id] * (
                    is_read or is_updated
                )
                joined += [(mention.id, step)] * (mention.id in step.writes and (is_updated or not is_read))
                group = set[Write]().union(*(groups[write] for write in joined))
                groups |= dict.fromkeys(group, group)
                sources |= {mention: joined[0]} if joined else {}
        patterns = [node.pattern for node in ast.walk(self._function) if isinstance(node, ast.match_case)]
        fixed, numbers = set(assigned_in(patterns)), defaultdict[str, dict[int, int]](dict)
        for name in self._start.writes:
            numbers[name][id(groups[name, self._start])] = 0
        for mention, write in sorted(sources.items(), key=lambda item: item[0].lineno):
            number = numbers[mention.id].setdefault(id(groups[write]), len(numbers[mention.id]))
            if number and mention.id not in fixed:
                # The zero keeps these names apart from those that comprehensions' variables are given.
                mention.id = f"{mention.id}_0{number}__"

    def _step(self, code: Sequence[Any], *after: Step) -> Step:
        nodes = [node for part in code if part for node in ast.walk(part)]
        mentions = [node for node in nodes if isinstance(node, ast.Name) and node.id in self._variables]
        reads = {name.id for name in mentions if isinstance(name.ctx, ast.Load)}
        writes = {*assigned_in([part for part in code if part])}
        targets = (node.target for node in nodes if isinstance(node, ast.AugAssign | ast.NamedExpr))
        updates = {getattr(target, "id", "") for target in targets} & writes
        self._all.append(step := Step(mentions, reads | updates, writes, updates, list(after)))
        return step

    def _block(self, body: Sequence[ast.stmt], after: Step, loop: tuple[Step, ...]) -> Step:
        """Return the block's first step. `loop` has the steps to which `continue` and `break` go."""
        for statement in reversed(body):
            after = self._steps[statement] = self._statement(statement, after, loop)
        return after

    def _statement(self, node: ast.stmt, after: Step, loop: tuple[Step, ...]) -> Step:
        match node:
            case ast.If(test, yes, no):
                return self._step([test], self._block(yes, after, loop), self._block(no, after, loop))
            case ast.While(test, body, last):
                is_endless = isinstance(test, ast.Constant) and test.value
                head = self._step([test], *([] if is_endless else [self._block(last, after, loop)]))
                head.after.append(self._block(body, head, (head, after)))
                return head
            case ast.For(target, items, body, last):
                head = self._step([], self._block(last, after, loop))
                head.after.append(self._step([target], self._block(body, head, (head, after))))
                return self._step([items], head)
            case ast.Match(subject, cases):
                otherwise = after
                for case in reversed(cases):
                    guard = self._step([case.guard], self._block(case.body, after, loop), otherwise)
                    otherwise = self._step([], self._step([case.pattern], guard), otherwise)
                return self._step([subject], otherwise)
            case ast.Continue() | ast.Break():
                return loop[isinstance(node, ast.Break)]
            case ast.Return() | ast.Raise():
                return self._step([node])
        return self._step([node], after)

    def _reached(self) -> Iterable[Step]:
        found = {self._start: None}
        waiting = [self._start]
        while waiting:
            new = [step for step in waiting.pop().after if step not in found]
            found |= dict.fromkeys(new)
            waiting += new
        return found

    def _settle(self) -> None:
        steps, sizes = list(self._reached()), -1
        while sizes != (sizes := sum(len(step.live) + len(step.reaching) for step in steps)):
            for step in reversed(steps):
                step.live |= step.reads.union(*(later.live - step.writes for later in step.after))
            for step in steps:
                kept = {write for write in step.reaching if write[0] not in step.writes}
                for later in step.after:
                    later.reaching |= kept | {(name, step) for name in step.writes}
