"""Finds which of a file's functions call which, and which may change something.

The analysis goes by names alone, so it may see a call or a change that never happens.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
_RULES = ("list_moves", "make_move", "is_over", "score", "set_up", "tie_break", "side", "has_won", "progress")
PLAY_GAME, IS_POSSIBLE = "play_game", "is_possible"
_MARKS = ("strategy", "figure", "score_part", "takes")
CHANGING_METHODS = {
    *("add", "remove", "pop", "clear", "fill", "shuffle", "draw", "deal", "discard", "roll", "next_seat"),
    *("add_under", "move_to", "stack_discards"),
    *("append", "extend", "insert", "sort", "reverse"),
}


class Calls:
    def __init__(self, tree: ast.Module) -> None:
        self.functions = defaultdict[str, list[ast.FunctionDef]](list)  # Methods count as functions here.
        self._mentions = defaultdict[str, set[str]](set)
        self._members = _members_in(tree)
        roots = {*_RULES, IS_POSSIBLE, *[PLAY_GAME] * is_scripted(tree)}
        for node in outside_functions(tree):
            if isinstance(node, ast.FunctionDef):
                self.functions[node.name].append(node)
                self._mentions[node.name] |= self._used_by(node)
                if _mentioned(node.decorator_list).intersection(_MARKS):
                    roots.add(node.name)
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                called = {last_name(part) for part in ast.walk(node) if isinstance(part, ast.Call)}
                for name in assigned_in([node]):
                    self._mentions[name] |= _mentioned([node.value]) - called
                    if called.intersection(_MARKS):
                        roots.add(name)
        self.rules = self._reached(roots)  # The rules are the functions that may run during a game.

    def _reached(self, names: Iterable[str]) -> list[ast.FunctionDef]:
        found, waiting = set[str](), set(names)
        while waiting:
            found |= waiting
            waiting = {name for caller in waiting for name in self._mentions.get(caller, ())} - found
        return [function for name in sorted(found) for function in self.functions.get(name, ())]

    def reached_from(self, node: ast.AST) -> list[ast.FunctionDef]:
        return self._reached(self._used_by(node))

    def _used_by(self, code: ast.AST) -> set[str]:
        """Leave out fields and a function's own variables, which may be named like one of the functions."""
        nodes = [node for node in ast.walk(code) if isinstance(getattr(node, "ctx", None), ast.Load)]
        members = {node.attr for node in nodes if isinstance(node, ast.Attribute)} & self._members
        # `globals_in` takes the variables of an inner function for those of the outer one.
        has_inner = any(isinstance(node, ast.FunctionDef) for node in outside_functions(code))
        if isinstance(code, ast.FunctionDef) and not has_inner:
            return members | _mentioned([*globals_in(code), code.args, *code.decorator_list])
        return members | {node.id for node in nodes if isinstance(node, ast.Name)}

    def may_change(self, node: ast.AST) -> bool:
        """Return whether running the node may change the position or a list."""
        return any(map(_changes, [node, *self.reached_from(node)]))


def reads(statement: ast.stmt, name: str) -> bool:
    """Return whether a function, or any other statement, reads a top-level name."""
    nodes = globals_in(statement) if isinstance(statement, ast.FunctionDef) else ast.walk(statement)
    return any(
        isinstance(node, ast.Name) and node.id == name and type(node.ctx) is ast.Load for node in nodes
    )


def _members_in(tree: ast.Module) -> set[str]:
    """Return the names that a class defines, other than its annotated fields."""
    classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    nodes = [node for cls in classes for node in outside_functions(cls)]
    assigned = assigned_in([node for node in nodes if isinstance(node, ast.Assign)])
    return {*assigned, *(node.name for node in nodes if isinstance(node, ast.FunctionDef))}


def is_scripted(tree: ast.Module) -> bool:
    """Return whether the file has the whole game as one function that asks, in place of moves."""
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return PLAY_GAME in functions and "make_move" not in functions


def _changes(code: ast.AST) -> bool:
    own = new_lists(code) if isinstance(code, ast.FunctionDef) else set()
    for node in ast.walk(code):
        if getattr(node, "id", "") == "make_move":  # It may give an answer, and so run any rule.
            return True
        if isinstance(node, ast.Attribute | ast.Subscript):
            is_change = not isinstance(node.ctx, ast.Load) or last_name(node) in CHANGING_METHODS
            if is_change and getattr(node.value, "id", "") not in own:
                return True
    return False


def new_lists(function: ast.AST) -> set[str]:
    """Return the function's variables that only ever hold a list which the function made itself."""
    names = list(assigned_in([function]))
    made = [
        getattr(node.targets[0], "id", "")
        for node in ast.walk(function)
        if isinstance(node, ast.Assign) and is_new_list(node.value)
    ]
    return {name for name in made if made.count(name) == names.count(name)}


def is_new_list(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return is_new_list(node.left) or is_new_list(node.right)
    is_made = isinstance(node, ast.Call) and last_name(node) in ("list", "sorted")
    return is_made or isinstance(node, ast.List | ast.ListComp)


def outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes below `node`, without entering a function or a lambda."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from outside_functions(child)


def is_generator(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in outside_functions(function))


def last_name(node: ast.AST) -> str:
    """Return the last name in an expression, which is `c` for `c`, `a.b.c` and `a.b.c(x)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "id", getattr(node, "attr", ""))


def _mentioned(code: Sequence[ast.AST]) -> set[str]:
    nodes = (node for part in code for node in ast.walk(part))
    return {last_name(node) for node in nodes if isinstance(getattr(node, "ctx", None), ast.Load)}


def assigned_in(nodes: Sequence[ast.AST]) -> Iterator[str]:
    """Yield the variables that the nodes assign, except those of comprehensions and lambdas."""
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif not isinstance(node, (*COMPREHENSIONS, ast.Lambda)):
            if isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
                yield node.name
            yield from assigned_in(list(ast.iter_child_nodes(node)))


def globals_in(function: ast.FunctionDef) -> list[ast.Name]:
    """Return each place where the function's body reads a name that is not one of its own variables."""

    def free(node: ast.AST, bound: set[str]) -> Iterator[ast.Name]:
        if isinstance(node, ast.Name) and node.id not in bound:
            yield node
        elif isinstance(node, COMPREHENSIONS):
            yield from free(node.generators[0].iter, bound)
            bound = bound | set(assigned_in(list(ast.iter_child_nodes(node))))
        elif isinstance(node, ast.Lambda):
            bound = bound | set(assigned_in([node.args]))
        for child in ast.iter_child_nodes(node):
            if child is not getattr(node, "annotation", None):
                yield from free(child, bound)

    variables = set(assigned_in([function]))
    return [name for statement in function.body for name in free(statement, variables)]
