"""Finds the functions that may ask a question. The analysis goes by names alone."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from balance_sim.kit.reading.calls import CHANGING_METHODS, assigned_in, is_generator, last_name

ASK, ASK_ALL = "ask", "ask_all"
ASKING = "__asking"  # The copy of a function that can stop at a question has this after its name.

Callee = tuple[bool, str]  # A callee is whether it is a method, and its name.
_ALWAYS_PASSED = ("game", "pack", "self")


def callee_of(call: ast.Call) -> Callee:
    return isinstance(call.func, ast.Attribute), last_name(call).removesuffix(ASKING)


def calls_in(node: ast.AST) -> Iterator[ast.Call]:
    """Yield the calls that run with the node, which leaves out those within a lambda or an inner function."""
    if isinstance(node, ast.Call):
        yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.Lambda | ast.FunctionDef):
            yield from calls_in(child)


def owners_in(tree: ast.Module) -> list[ast.Module | ast.ClassDef]:
    """Return the file and its classes, whose functions are the ones that may ask."""
    return [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]


class Askers:
    def __init__(self, tree: ast.Module) -> None:
        self.functions = defaultdict[Callee, list[ast.FunctionDef]](list)
        for owner in owners_in(tree):
            for node in owner.body:
                if isinstance(node, ast.FunctionDef) and not is_generator(node):
                    self.functions[owner is not tree, node.name].append(node)
        self.callees: set[Callee] = set()
        while found := {
            callee
            for callee, functions in self.functions.items()
            if callee not in self.callees and any(map(self.asks, functions))
        }:
            self.callees |= found
        self._changed: set[tuple[Callee, str]] = set()
        while self.callees and (changed := set(self._changes()) - self._changed):
            self._changed |= changed

    def is_question(self, call: ast.Call) -> bool:
        """A file may have a method of its own by the same name, which then is no question."""
        callee = callee_of(call)
        return callee in ((True, ASK), (True, ASK_ALL)) and callee not in self.functions

    def may_stop(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and (self.is_question(node) or callee_of(node) in self.callees)

    def asks(self, node: ast.AST) -> bool:
        return not isinstance(node, ast.Lambda) and any(map(self.may_stop, calls_in(node)))

    def passed_again(self, callee: Callee, function: ast.FunctionDef) -> set[str]:
        """Return the parameters that the caller gives again after a question, and that are not saved.

        A list that the function changes is among them, so that it stays the caller's own list.
        """
        names = {argument.arg for argument in function.args.args} - set(assigned_in(function.body))
        return {name for name in names if name in _ALWAYS_PASSED or (callee, name) in self._changed}

    def arguments_passed_again(self, call: ast.Call) -> Iterator[ast.expr]:
        callee = callee_of(call)
        for function in self.functions.get(callee, ()):
            again = self.passed_again(callee, function)
            yield from (value for name, value in _bound(function, call) if name in again)

    def changed_in(self, function: ast.FunctionDef) -> Iterator[str]:
        """Yield the variables whose list the function may change, by itself or through a call."""
        for node in ast.walk(function):
            match node:
                case ast.Subscript(owner, _, ast.Store() | ast.Del()):
                    yield _list_name(owner)
                case ast.AugAssign(target, ast.Add() | ast.Mult(), ast.List() | ast.ListComp()):
                    yield _list_name(target)
                case ast.Call(ast.Attribute(owner, name)) if name in CHANGING_METHODS:
                    yield _list_name(owner)
            if isinstance(node, ast.Call):
                for other in self.functions.get(callee := callee_of(node), ()):
                    changed = (
                        value for name, value in _bound(other, node) if (callee, name) in self._changed
                    )
                    yield from map(_list_name, changed)

    def _changes(self) -> Iterator[tuple[Callee, str]]:
        for callee, functions in self.functions.items():
            yield from ((callee, name) for function in functions for name in self.changed_in(function))


def _list_name(node: ast.expr) -> str:
    """Return `rows` for `rows` and for `rows[a][b]`, and "" for anything that is not held by a variable."""
    return _list_name(node.value) if isinstance(node, ast.Subscript) else getattr(node, "id", "")


def _bound(function: ast.FunctionDef, call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
    """Yield each parameter's name with its argument."""
    values = [call.func.value, *call.args] if isinstance(call.func, ast.Attribute) else call.args
    yield from zip((argument.arg for argument in function.args.args), values, strict=False)
    yield from ((str(keyword.arg), keyword.value) for keyword in call.keywords)
