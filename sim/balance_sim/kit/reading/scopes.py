"""Keeps Python's rules for variables, which Numba and the rewriting of comprehensions would break."""

import ast
from collections.abc import Iterator
from itertools import count
from typing import Any

from balance_sim.kit.reading.calls import COMPREHENSIONS, assigned_in
from balance_sim.kit.reading.guards import call, statements


def rename_inner_variables(function: ast.FunctionDef) -> None:
    """Give the variables of each comprehension and lambda unique names, so that they can join any scope."""
    numbers = count()

    def rename(node: ast.AST, names: dict[str, str]) -> None:
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names.get(node.arg, node.arg)
        elif isinstance(node, (*COMPREHENSIONS, ast.Lambda)):
            own = [node.args] if isinstance(node, ast.Lambda) else [loop.target for loop in node.generators]
            inner = names | {name: f"{name}_{next(numbers)}__" for name in assigned_in(own)}
            if isinstance(node, ast.Lambda):
                rename_children(node, inner)
                return
            first = node.generators[0]
            items, first.iter = first.iter, ast.Constant(None)
            rename(items, names)
            rename_children(node, inner)
            first.iter = items
        else:
            rename_children(node, names)

    def rename_children(node: ast.AST, names: dict[str, str]) -> None:
        for child in ast.iter_child_nodes(node):
            rename(child, names)

    rename(function, {})


def unbound_reads(function: ast.FunctionDef) -> set[ast.Name]:
    """Return each place where a variable may be read before it is set."""
    arguments = set(assigned_in([function.args]))
    inner = [
        node for node in ast.walk(function) if isinstance(node, ast.FunctionDef) and node is not function
    ]
    variables = set(assigned_in(function.body)) - set(assigned_in(inner)) - arguments
    maybe_unbound: set[ast.Name] = set()
    _run(function.body, set(), variables, maybe_unbound)
    return maybe_unbound


def check_unbound_variables(function: ast.FunctionDef) -> None:
    """Give a flag to each variable that may be read before it is set, since Numba would read it as 0."""
    maybe_unbound = unbound_reads(function)
    if flagged := sorted({name.id for name in maybe_unbound}):
        _Flags(maybe_unbound, flagged).generic_visit(function)
        function.body[:0] = _setting(flagged, False, function.body[0])


def _run(
    body: list[ast.stmt], bound: set[str], variables: set[str], maybe_unbound: set[ast.Name]
) -> set[str]:
    """Note each read of a variable that may be unbound, and return the variables surely bound afterwards."""

    def run(block: list[Any], *more: ast.AST) -> set[str]:
        return _run(block, bound | set(assigned_in(more)), variables, maybe_unbound)

    for statement in body:
        heads = [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
        for node in (node for head in heads for node in ast.walk(head)):
            is_read = isinstance(getattr(node, "ctx", None), ast.Load) or isinstance(statement, ast.AugAssign)
            if is_read and isinstance(node, ast.Name) and node.id in variables - bound:
                maybe_unbound.add(node)
        bound = bound | {name for head in heads for name in _surely_set(head)}
        match statement:
            case ast.If(_, yes, no):
                bound = run(yes) & run(no)
            case ast.For() | ast.While():
                run(statement.body, getattr(statement, "target", ast.Pass()))
                run(statement.orelse)
            case ast.Match(_, cases):
                for case in cases:
                    run([*([ast.Expr(case.guard)] if case.guard else []), *case.body], case.pattern)
            case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                return variables
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                bound = bound | set(assigned_in(getattr(statement, "targets", heads[:1])))
    return bound


def _surely_set(node: ast.AST) -> Iterator[str]:
    """Yield the variables that are set by a `:=` which always runs."""
    if isinstance(node, ast.NamedExpr):
        yield node.target.id
    parts: list[Any] = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.BoolOp | ast.IfExp | ast.Compare):
        parts = [part for part in parts if isinstance(part, ast.expr)][: 1 + isinstance(node, ast.Compare)]
    for part in () if isinstance(node, (*COMPREHENSIONS, ast.Lambda)) else parts:
        yield from _surely_set(part)


def flag_of(name: str) -> str:
    return f"{name}_is_bound__"


def _setting(names: list[str], value: bool, origin: ast.AST) -> list[ast.stmt]:
    return statements("\n".join(f"{flag_of(name)} = {value}" for name in names), origin)


class _Flags(ast.NodeTransformer):
    def __init__(self, maybe_unbound: set[ast.Name], flagged: list[str]) -> None:
        self._maybe_unbound, self._flagged = maybe_unbound, flagged

    def _raised_by(self, targets: list[Any], origin: ast.AST) -> list[ast.stmt]:
        return _setting([name for name in self._flagged if name in assigned_in(targets)], True, origin)

    def _checked(self, node: ast.Name) -> ast.expr:
        return call("bound__", [ast.Name(name, ast.Load()) for name in (node.id, flag_of(node.id))], node)

    def visit_Name(self, node: ast.Name) -> Any:
        return self._checked(node) if node in self._maybe_unbound and isinstance(node.ctx, ast.Load) else node

    def visit_Assign(self, node: ast.Assign) -> Any:
        """Set the flags after the assignment.

        Its targets go unchecked, as `i, row[i] = ...` reads the new `i`.
        """
        reads = [part for target in node.targets for part in ast.walk(target) if isinstance(part, ast.Name)]
        self._maybe_unbound -= {name for name in reads if name.id in assigned_in(node.targets)}
        return [self.generic_visit(node), *self._raised_by(node.targets, node)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return [self.generic_visit(node), *self._raised_by([node.target] if node.value else [], node)]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        may_be_unbound = isinstance(node.target, ast.Name) and node.target in self._maybe_unbound
        check = [ast.copy_location(ast.Expr(self._checked(node.target)), node)] if may_be_unbound else []  # type: ignore[arg-type]
        return [*check, self.generic_visit(node)]

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        node.body[:0] = self._raised_by([node.target], node)
        return node

    def visit_match_case(self, node: ast.match_case) -> Any:
        self.generic_visit(node)
        node.body[:0] = self._raised_by([node.pattern], node.pattern)
        return node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        self.generic_visit(node)
        if node.target.id not in self._flagged:
            return node
        flag = ast.NamedExpr(ast.Name(flag_of(node.target.id), ast.Store()), ast.Constant(True))
        return call("bound__", [node, flag], node)


def escaping_walruses(function: ast.FunctionDef) -> Iterator[tuple[int, str]]:
    """Refuse a `:=` whose variable is used outside its comprehension, since that becomes a function."""
    scopes = [set(ast.walk(node)) for node in ast.walk(function) if isinstance(node, COMPREHENSIONS)]
    walruses = [node for node in set().union(*scopes) if isinstance(node, ast.NamedExpr)]
    for walrus in walruses:
        setters = {other for other in walruses if other.target.id == walrus.target.id}
        within = set().union(*(scope for scope in scopes if scope & setters))
        outside = (node for node in ast.walk(function) if node not in within)
        if any(getattr(node, "id", getattr(node, "arg", "")) == walrus.target.id for node in outside):
            problem = (
                "a := in a comprehension cannot set a variable that is used outside it. Write a for loop"
            )
            yield walrus.lineno, problem
