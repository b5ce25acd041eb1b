"""Finds which values may reach each variable, field and return value. The analysis goes by names alone."""

import ast
from collections.abc import Iterator

from balance_sim.kit.reading.calls import Calls, globals_in, last_name, outside_functions

FIELD, FILE = ".", ""  # These two scopes belong to no function.
RETURNED = "return"  # A function's return value is tracked as a variable of this name.
Holder = tuple[str, str]  # A holder is a scope and a name.
Flow = tuple[Holder, ast.expr]


class Flows:
    def __init__(self, tree: ast.Module, calls: Calls) -> None:
        self.calls = calls
        self._scopes: dict[ast.AST, str] = {}
        for function in calls.rules:
            self._scopes |= dict.fromkeys(ast.walk(function), function.name)
            self._scopes |= dict.fromkeys(globals_in(function), FILE)
        self.all = [flow for node in [*outside_functions(tree), *self._scopes] for flow in self._flows(node)]

    def holder(self, node: ast.AST) -> Holder:
        return FIELD if isinstance(node, ast.Attribute) else self._scopes.get(node, FILE), last_name(node)

    def variables_beside(self, node: ast.AST) -> list[ast.Name]:
        """Return each mention of a variable in the function that contains the node."""
        scope = self._scopes[node]
        return [name for name, where in self._scopes.items() if where == scope and isinstance(name, ast.Name)]

    def _flows(self, node: ast.AST) -> Iterator[Flow]:
        answer = self._scopes.get(node, FILE), RETURNED
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    yield from self._assigned(target, value)
            case ast.AnnAssign(target, value=ast.expr() as value) | ast.NamedExpr(target, value):
                yield from self._assigned(target, value)
                if node not in self._scopes:
                    yield (FIELD, last_name(target)), value
            case ast.AugAssign(target, ast.Add(), ast.List() | ast.ListComp() as value):
                yield from self._assigned(target, value)
            case ast.For(target, value) | ast.comprehension(target, value):
                yield from self._assigned(target, _entry(value))
            case ast.Return(ast.expr() as value) | ast.YieldFrom(value):
                yield answer, value
            case ast.Yield(ast.expr() as value):
                yield answer, ast.List([value])
            case ast.FunctionDef(name, arguments):
                for argument, value in zip(arguments.args[::-1], arguments.defaults[::-1], strict=False):
                    yield (name, argument.arg), value
            case ast.Call(ast.Attribute(owner, "append" | "insert" | "extend" as name), [*_, value]):
                yield from self._assigned(owner, value if name == "extend" else ast.List([value]))
            case ast.Call():
                yield from self._passed(node)

    def _assigned(self, target: ast.expr, value: ast.expr) -> Iterator[Flow]:
        match target:
            case ast.Subscript(inner, index):
                yield from self._assigned(inner, value if isinstance(index, ast.Slice) else ast.List([value]))
            case ast.Starred(inner):
                yield from self._assigned(inner, ast.List([value]))
            case ast.Tuple(parts) | ast.List(parts):
                values = paired(target, value) or [_entry(value)] * len(parts)
                for part, given in zip(parts, values, strict=True):
                    yield from self._assigned(part, given)
            case _:
                yield self.holder(target), value

    def _passed(self, call: ast.Call) -> Iterator[Flow]:
        name = last_name(call)
        for keyword in call.keywords:
            if keyword.arg == "key" and isinstance(keyword.value, ast.Lambda) and call.args:
                for argument in keyword.value.args.args:
                    yield (self._scopes.get(call, FILE), argument.arg), _entry(call.args[0])
            yield (FIELD if name == "Move" else name, str(keyword.arg)), keyword.value
        values = [call.func.value, *call.args] if isinstance(call.func, ast.Attribute) else call.args
        for function in self.calls.functions.get(name, ()):
            for parameter, value in zip(function.args.args, values, strict=False):
                yield (name, parameter.arg), value


def paired(target: ast.expr, value: ast.expr) -> list[ast.expr]:
    """Return the value for each part of the target, if both are written out, as in `a, b = b, a`."""
    parts, values = getattr(target, "elts", []), getattr(value, "elts", [])
    is_starred = any(isinstance(node, ast.Starred) for node in (*parts, *values))
    return values if len(parts) == len(values) and not is_starred else []


def _entry(items: ast.expr) -> ast.expr:
    """Return an expression that stands for any one entry of `items`."""
    match items:
        case ast.Call(ast.Name("enumerate"), [inner, *_]):
            return ast.Tuple([ast.Constant(0), _entry(inner)])
        case ast.Call(ast.Name("zip"), lists):
            return ast.Tuple(list(map(_entry, lists)))
    return ast.Subscript(items, ast.Constant(0))
