"""Adds guards to a game's code, so that it does what Python does or raises, whether compiled or not."""

import ast
import copy
from typing import Any

from balance_sim.kit.reading.calls import CHANGING_METHODS, Calls, assigned_in, is_new_list, last_name
from balance_sim.kit.reading.flows import Flows, paired
from balance_sim.kit.reading.nones import Nones
from balance_sim.kit.reading.sayings import Deferred

MAX_ITERATIONS = 1_000_000
_LENGTHEN = ("append", "extend", "insert")
_ITERATIONS = "laps__"
_COUNT_ITERATION = f"""
{_ITERATIONS} += 1
if {_ITERATIONS} > {MAX_ITERATIONS}:
    raise RuntimeError("this loop went round {MAX_ITERATIONS:,} times, and seems never to end")
"""
_MAY_OVERFLOW = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv)
_MAY_RETURN_LARGE = {"abs", "int", "round", "divmod", "floor", "ceil", "trunc"}
_MAY_RETURN_LARGE |= {"sumprod", "comb", "perm", "factorial", "gcd", "lcm"}


def statements(code: str, origin: ast.AST) -> list[ast.stmt]:
    """Parse the code, and give every node the location of `origin`."""
    body = ast.parse(code).body
    for node in (part for statement in body for part in ast.walk(statement)):
        ast.copy_location(node, origin)
    return body


def call(function: str, arguments: list[Any], origin: ast.AST) -> ast.Call:
    name = ast.copy_location(ast.Name(function, ast.Load()), origin)
    return ast.copy_location(ast.Call(name, arguments, []), origin)


def guarded(tree: ast.Module, *, is_compiled: bool) -> ast.Module:
    """Return a copy in which no loop is endless, and in which the rules check their numbers and indexes."""
    tree = Deferred(is_compiled=is_compiled).visit(copy.deepcopy(tree))
    calls = Calls(tree)
    nones = Nones(tree, Flows(tree, calls))
    subscripts = (node for rule in calls.rules for node in ast.walk(rule) if isinstance(node, ast.Subscript))
    for node in [node for node in subscripts if nones.may_hold(node.slice)]:
        if is_compiled:
            node.slice = call("not_none__", [node.slice], node)
        else:
            node.value = call("without_none__", [node.value], node)
    for rule in calls.rules:
        _Operators(
            {*calls.functions, *assigned_in([rule])}, {*calls.functions, *CHANGING_METHODS}, is_compiled
        ).generic_visit(rule)
    return ast.fix_missing_locations(_Guards(every_loop=not is_compiled).visit(tree))  # type: ignore[no-any-return]


class _Operators(ast.NodeTransformer):
    """Turns arithmetic into calls of the helpers in `checks.py`, or in `arithmetic.py` for compiled code."""

    def __init__(self, taken: set[str], acting: set[str], is_compiled: bool) -> None:
        self._taken, self._is_compiled, self._acting = taken, is_compiled, acting

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if is_new_list(node):
            return self.generic_visit(node)
        is_negative = isinstance(node.right, ast.UnaryOp) and isinstance(node.right.op, ast.USub)
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            return call("negative_power__" if is_negative else "power__", [node.left, node.right], node)
        return self._operation(node)

    def _operation(self, node: ast.BinOp) -> ast.expr:
        operands = [node.left, node.right]
        if isinstance(node.op, ast.Pow | ast.LShift):
            return call("power__" if isinstance(node.op, ast.Pow) else "shift__", operands, node)
        if self._is_compiled:
            return call(f"{type(node.op).__name__}__", operands, node)
        return call("fitting__", [node], node) if isinstance(node.op, _MAY_OVERFLOW) else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not) or type(getattr(node.operand, "value", None)) in (int, float):
            return self.generic_visit(node)
        self.generic_visit(node)
        if self._is_compiled:
            return call(f"{type(node.op).__name__}__", [node.operand], node)
        return call("fitting__", [node], node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        """In `a.hand, b.hand = b.hand, a.hand`, the second value is copied before the first overwrites it."""
        self.generic_visit(node)
        values = paired(node.targets[0], node.value)
        for place in range(1, len(values)):
            target, value = getattr(node.targets[0], "elts", [])[place], values[place]
            if isinstance(target, ast.Attribute | ast.Subscript) and not isinstance(value, ast.Constant):
                # One of Python's own lists takes the object itself, so the copy depends on the owner's type.
                has_call = any(last_name(part) in self._acting for part in ast.walk(target.value))
                owner = [] if isinstance(target, ast.Attribute) or has_call else [_unguarded(target.value)]
                values[place] = call("copied__", [value, *owner], value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        """Rewrite `a[i] += x` so that `a` and `i` are evaluated once, and a list still changes in place."""
        self.generic_visit(node)
        if is_new_list(node.value):
            return node
        target, before = node.target, list[ast.stmt]()
        for part in ("value", "slice"):
            inner = getattr(target, part, None)
            if inner and not isinstance(inner, ast.Constant | ast.Slice):
                before += [
                    ast.Assign(
                        [ast.Name(name := f"{part}_{node.lineno}_{node.col_offset}__", ast.Store())], inner
                    )
                ]
                setattr(target, part, ast.Name(name, ast.Load()))
        old = copy.deepcopy(target)
        old.ctx = ast.Load()
        if isinstance(node.op, ast.Pow | ast.LShift):
            new = self._operation(ast.copy_location(ast.BinOp(old, node.op, node.value), node))
        else:
            new = call(f"{type(node.op).__name__}_in_place__", [old, node.value], node)
        return [ast.copy_location(line, node) for line in [*before, ast.Assign([target], new)]]

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        name = last_name(node)
        if name == "sum" and node.args:
            node.args[0] = in_order(node.args[0])
        if self._is_compiled or name in self._taken:
            return node
        if (name in ("sum", "pow") and isinstance(node.func, ast.Name)) or ast.unparse(node.func) in (
            "prod",
            "math.prod",
        ):
            node.func = ast.copy_location(
                ast.Name("power__" if name == "pow" else f"{name}__", ast.Load()), node
            )
        return call("fitting__", [node], node) if name in _MAY_RETURN_LARGE else node

    def visit_Match(self, node: ast.Match) -> Any:
        """Leave the patterns alone, since a pattern may hold `-1` but cannot hold a call."""
        node.subject = self.visit(node.subject)
        for case in node.cases:
            pattern, case.pattern = case.pattern, ast.MatchAs()
            self.generic_visit(case)
            case.pattern = pattern
        return node


class _Guards(ast.NodeTransformer):
    """Limits the iterations of loops, sorts the sets that they go over, and makes `is` compare by value.

    A compiled `for` needs no limit unless it lengthens a list.
    """

    def __init__(self, *, every_loop: bool) -> None:
        self._every_loop, self._has_loop = every_loop, False

    def _may_not_end(self, node: ast.AST) -> bool:
        if isinstance(node, ast.For):
            return self._every_loop or any(map(_may_lengthen, ast.walk(node)))
        return isinstance(node, ast.While)

    def generic_visit(self, node: Any) -> Any:
        is_scope = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
        outer, self._has_loop = self._has_loop, self._has_loop and not is_scope
        super().generic_visit(node)
        if isinstance(node, ast.For | ast.comprehension):
            node.iter = in_order(node.iter)
        if self._may_not_end(node):
            node.body[:0], self._has_loop = statements(_COUNT_ITERATION, node), True
        elif is_scope:
            if self._has_loop:
                first = next(place for place, statement in enumerate(node.body) if not _must_lead(statement))
                node.body[first:first] = statements(f"{_ITERATIONS} = 0", node.body[first])
            self._has_loop = outer
        elif isinstance(node, ast.Compare):
            return _by_value(node)
        elif isinstance(node, ast.MatchSingleton) and node.value is not None:
            # A detail of a move, and any compiled field, holds True as 1.
            return ast.copy_location(ast.MatchValue(ast.Constant(int(node.value))), node)
        return node


def _unguarded(items: Any) -> ast.expr:
    inner: ast.expr = items.args[0] if last_name(items) == "without_none__" else items
    return copy.deepcopy(inner)


def _may_lengthen(node: ast.AST) -> bool:
    is_added_to = isinstance(node, ast.AugAssign) and is_new_list(node.value)
    return is_added_to or getattr(node, "attr", "") in _LENGTHEN


def _must_lead(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


def in_order(items: ast.expr) -> ast.expr:
    """Sort `items` if it is a set, since a set's own order may differ from one Python to the next."""
    is_set = (
        isinstance(items, ast.SetComp | ast.Set) or getattr(getattr(items, "func", None), "id", "") == "set"
    )
    return call("sorted", [items], items) if is_set else items


def _by_value(test: ast.Compare) -> ast.expr:
    match test:
        case ast.Compare(_, _, [ast.Constant(None)]) | ast.Compare(ast.Constant(None)):
            return test
        case ast.Compare(left, [ast.Is()], [right]):
            return call("is__", [left, right], test)
        case ast.Compare(left, [ast.IsNot()], [right]):
            return ast.copy_location(ast.UnaryOp(ast.Not(), call("is__", [left, right], test)), test)
    return test
