"""Finds the lines that Python would run without an error, though they cannot do what their author meant."""

import ast
from collections.abc import Iterator

from balance_sim.kit.reading.calls import (
    Calls,
    assigned_in,
    globals_in,
    is_generator,
    last_name,
    outside_functions,
)

Slip = tuple[int, str]  # A slip is a line number and a problem.

_KEEP_IN_GAME = "would carry over from one game to the next. Keep what changes in Game"
_KIT_METHODS = {"roll", "next_seat", "add", "remove", "pop", "count", "clear"}
_KIT_METHODS |= {"fill", "shuffle", "can_draw", "draw", "deal", "discard"}
_PURE_CALLS = {"Move", "abs", "all", "any", "bool", "float", "int", "len", "list", "max", "min", "range"}
_PURE_CALLS |= {"enumerate", "reversed", "round", "set", "sorted", "sum", "tuple", "zip"}
_PURE_CALLS |= {"can_draw", "count", "copy", "_replace"}
_CHANGE_THEIR_OWNER = ("append", "extend", "insert", "pop", "remove", "sort", "reverse", "clear")


def slips_in(tree: ast.Module, calls: Calls) -> Iterator[Slip]:
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    fields = {
        last_name(node.target) for cls in classes for node in cls.body if isinstance(node, ast.AnnAssign)
    }
    methods = [node for cls in classes for node in cls.body if isinstance(node, ast.FunctionDef)]
    properties = {method.name for method in methods if method.decorator_list}
    needs_call = (_KIT_METHODS | {method.name for method in methods}) - fields - properties
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    constants = {*assigned_in(tree.body), *functions, *(cls.name for cls in classes)}
    for function in calls.rules:
        names = globals_in(function)
        yield from _missing_brackets(function, needs_call, [name for name in names if name.id in functions])
        yield from _outside_state(function, names, constants)
        yield from _bad_returns(function)
        for node in ast.walk(function):
            if isinstance(node, ast.Expr) and (problem := _no_effect_problem(node.value, function, calls)):
                yield node.lineno, problem
            elif (
                isinstance(node, ast.Compare)
                and len(node.ops) > 1
                and {ast.Is, ast.IsNot} & set(map(type, node.ops))
            ):
                yield node.lineno, "write a chain with 'is' as two tests, joined by 'and'"


def _no_effect_problem(value: ast.expr, function: ast.FunctionDef, calls: Calls) -> str:
    """Return the problem with an expression statement that does nothing, or "" if it may do something."""
    if isinstance(value, ast.Constant) and (isinstance(value.value, str) or value.value in (None, ...)):
        return ""
    called = calls.functions.get(last_name(value), []) if isinstance(value, ast.Call) else []
    if called and all(map(is_generator, called)):
        return "this does nothing, since nobody takes what it yields. Put 'yield from' before it"
    if isinstance(value, ast.GeneratorExp):
        return "this does nothing, since nobody loops over it. Write a for loop, or 'yield from' before it"
    if called and not all(map(_returns_value, called)):
        return ""  # The function may be a stub that its author has yet to write.
    if calls.may_change(value) or any(_may_act(code, calls) for code in [value, *calls.reached_from(value)]):
        return ""
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        return "this compares, and so does nothing. To assign, write one ="
    if function.name == "list_moves" or is_generator(function):
        return (
            f"this does nothing. To offer it, put '{'yield' if _is_move(value) else 'yield from'}' before it"
        )
    return "this does nothing, since its value is dropped. Assign it, return it, or leave it out"


def _returns_value(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in outside_functions(function))


def _may_act(code: ast.AST, calls: Calls) -> bool:
    # If a list is changed here, `may_change` has found that it is the function's own.
    harmless = {*_PURE_CALLS, *_CHANGE_THEIR_OWNER, *calls.functions}
    for node in ast.walk(code):
        if isinstance(node, ast.Raise | ast.Assert | ast.Yield | ast.YieldFrom | ast.NamedExpr | ast.Try):
            return True
        if isinstance(node, ast.AugAssign) and isinstance(node.value, ast.List | ast.ListComp):
            return True
        if isinstance(node, ast.Call) and last_name(node) not in harmless:
            return True
    return False


def _is_move(node: ast.AST | None) -> bool:
    inner = node.func if isinstance(node, ast.Call) else getattr(node, "value", None)
    return isinstance(inner, ast.Name) and inner.id == "Move"


def _bad_returns(function: ast.FunctionDef) -> Iterator[Slip]:
    for node in outside_functions(function):
        if (
            not isinstance(node, ast.Return)
            or not node.value
            or ast.unparse(node.value) in ("None", "[]", "()")
        ):
            continue
        if _is_move(node.value) and (function.name == "list_moves" or is_generator(function)):
            yield (
                node.lineno,
                "a move is offered by 'yield', not by 'return'. To stop there, add a bare 'return'",
            )
        elif is_generator(function):
            yield (
                node.lineno,
                "Python drops what is returned beside 'yield'. Write 'yield from', then 'return'",
            )


def _missing_brackets(function: ast.FunctionDef, methods: set[str], names: list[ast.Name]) -> Iterator[Slip]:
    """Find functions that are used without a call. Python takes one as true, and as unequal to any number."""
    for parent in ast.walk(function):
        used = [getattr(parent, "test", None), *getattr(parent, "ifs", ())]
        if isinstance(parent, ast.BoolOp | ast.UnaryOp | ast.BinOp | ast.Compare | ast.Expr | ast.Return):
            used += ast.iter_child_nodes(parent)
        elif isinstance(parent, ast.GeneratorExp):
            used.append(parent.elt)
        elif isinstance(parent, ast.Call) and last_name(parent) == "bool":
            used += parent.args
        for node in used:
            is_function = node in names and not isinstance(parent, ast.Return)
            if node and (is_function or (isinstance(node, ast.Attribute) and node.attr in methods)):
                brackets = "(...)" if is_function else "()"
                yield (
                    node.lineno,
                    f"{last_name(node)} is never called here. Write {ast.unparse(node)}{brackets}",
                )


def _outside_state(function: ast.FunctionDef, names: list[ast.Name], constants: set[str]) -> Iterator[Slip]:
    for node in ast.walk(function):
        if isinstance(node, ast.Global) and set(node.names) & set(assigned_in(function.body)):
            yield node.lineno, f"a global variable {_KEEP_IN_GAME}"
        elif isinstance(node, ast.Attribute | ast.Subscript):
            owner = node.value
            while isinstance(owner, ast.Attribute | ast.Subscript):
                owner = owner.value
            is_change = not isinstance(node.ctx, ast.Load) or last_name(node) in _CHANGE_THEIR_OWNER
            if is_change and owner in names and last_name(owner) in constants:
                yield node.lineno, f"a change to {last_name(owner)} {_KEEP_IN_GAME}"
