"""Rewrites a game's functions in the part of Python that Numba compiles. Every line keeps its number."""

import ast
import builtins
import copy
import inspect
from enum import IntEnum
from functools import reduce
from typing import Any, Protocol

from balance_sim.kit.reading.calls import COMPREHENSIONS, assigned_in, last_name
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.guards import call, statements
from balance_sim.kit.reading.scopes import unbound_reads
from balance_sim.kit.reading.shapes import NO_DEFAULT
from balance_sim.kit.reading.templates import looped
from balance_sim.kit.running.folds import fold_function, fold_of
from balance_sim.kit.running.generators import inlined

METHOD = "method__"  # This prefix and a name make the function that calls any object's method of that name.
MOVES = "moves__"
ALWAYS = "always__"  # The global of this name is always True.
# These functions may take a set, since its order cannot matter to them.
_TAKE_SETS = ("sorted", "any", "all", "min", "max")
_MAX_UNROLLED, _MAX_UNROLLED_NODES = 8, 100  # Each copy of a loop's body adds to the time to compile.
_NOT_UNROLLED = (ast.For, ast.While, ast.Break, ast.Continue, ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)


class ProgramLike(Protocol):
    """The rest of the game's code, as `program.py` gathers it."""

    game: Definition
    functions: dict[str, ast.FunctionDef]
    methods: dict[str, list[str]]
    properties: set[str]
    listers: set[str]
    own: dict[str, Any]
    refusals: Any

    def add(self, function: ast.FunctionDef, *, takes_sets: bool = False) -> None: ...
    def constant(self, function: str, value: Any, node: ast.expr) -> ast.expr: ...


def _as_int(node: ast.expr) -> ast.expr:
    return ast.BinOp(node, ast.Add(), ast.Constant(0))


def _widened(item: ast.expr) -> ast.expr:
    """Convert a list's item from bool to int, unless it is plainly not a bool."""
    is_number = isinstance(item, ast.Constant) and not isinstance(item.value, bool)
    is_wide = (
        is_number or isinstance(item, ast.Starred | ast.Tuple | ast.List) or last_name(item) == "widened__"
    )
    return item if is_wide else call("widened__", [item], item)


def _as_tuple(node: Any) -> Any:
    is_listed = isinstance(node, ast.List | ast.Set) and node.elts
    return ast.copy_location(ast.Tuple(node.elts, ast.Load()), node) if is_listed else node


def _unrolled(loop: ast.For, count: int) -> list[ast.stmt]:
    lines = []
    for place in range(count):
        lines += statements(f"{ast.unparse(loop.target)} = {ast.unparse(loop.iter)}[{place}]", loop)
        lines += copy.deepcopy(loop.body)
    return lines


class Simplifier(ast.NodeTransformer):
    """Rewrites one function for Numba."""

    def __init__(self, program: ProgramLike, function: ast.FunctionDef, lists_moves: bool) -> None:
        self._program, self._name, self._lists_moves = program, function.name, lists_moves
        inner = {node.name for node in ast.walk(function) if isinstance(node, ast.FunctionDef)}
        self._variables = {*assigned_in([function]), *inner - {function.name}}
        self._function = function
        self._names, self._moves = program.game.script.names, program.game.moves
        self.unordered: list[ast.expr] = []  # These expressions may be sets, since their order cannot show.

    def _global(self, node: ast.expr) -> Any:
        return (
            self._names.get(node.id)
            if isinstance(node, ast.Name) and node.id not in self._variables
            else None
        )

    def _enum(self, node: ast.expr) -> Any:
        found = self._global(node)
        return found if inspect.isclass(found) and issubclass(found, IntEnum) else None

    def _refuse(self, node: ast.expr | ast.stmt, problem: str) -> Any:
        self._program.refusals[self._name].setdefault(getattr(node, "lineno", None), problem)
        return node

    def visit_Name(self, node: ast.Name) -> Any:
        if members := self._enum(node):
            return ast.Constant(tuple(map(int, members)))  # type: ignore[arg-type]
        if node.id in self._variables or node.id in self._program.own or "__" in node.id:
            return node
        if node.id not in self._names and not hasattr(builtins, node.id):
            return self._refuse(node, f"there is no '{node.id}'")
        return self._program.constant(self._name, self._names.get(node.id, vars(builtins).get(node.id)), node)

    def visit_Constant(self, node: ast.Constant) -> Any:
        is_number = type(node.value) in (int, complex)
        return self._program.constant(self._name, node.value, node) if is_number else node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        owner, members = self._global(node.value), self._enum(node.value)
        if members and node.attr in members.__members__:
            return ast.Constant(int(members[node.attr]))
        if members or inspect.ismodule(owner):
            if members or not hasattr(owner, node.attr):
                return self._refuse(node, f"{owner.__name__} has no {node.attr}")
            return self._program.constant(self._name, getattr(owner, node.attr), node)
        if node.attr in self._program.properties and isinstance(node.ctx, ast.Load):
            return call(METHOD + node.attr, [self.visit(node.value)], node)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if self._enum(node.value):
            return self._refuse(node, f"for the member with a number, write {last_name(node.value)}(number)")
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        function, taken = node.func, {*self._names, *self._variables}
        fold, given = fold_of(node, taken)
        if fold and (fold != "set" or node in self.unordered):
            return self._folded(fold, node.args[0], given)
        name = getattr(function, "id", "")
        if name == "enumerate" and [keyword.arg for keyword in node.keywords] == ["start"]:
            node.args.append(node.keywords.pop().value)
        if name in {"enumerate", "zip"} - taken and node.keywords:
            return self._refuse(node, f"{name} takes no {node.keywords[0].arg}= when compiled. Leave it out")
        if name == "len":
            self.unordered += node.args
        if name in {"min", "max"} - taken and len(node.args) > 1 and not node.keywords:
            return self.visit(reduce(lambda one, other: call(f"{name}__", [one, other], node), node.args))
        if self._enum(function) and len(node.args) == 1:
            return call("member__", [self.visit(node.args[0]), self.visit(function)], node)
        if self._global(function) is self._moves.cls:
            node.args, node.keywords = self._details(node), []
        elif isinstance(function, ast.Attribute) and self._is_method(function):
            node.func = ast.copy_location(ast.Name(METHOD + function.attr, ast.Load()), node)
            node.args.insert(0, function.value)
        elif last_name(node) == "append":
            node.args = list(map(_widened, node.args))
        return self.generic_visit(node)

    def visit_List(self, node: ast.List) -> Any:
        if isinstance(node.ctx, ast.Load):
            node.elts = list(map(_widened, node.elts))
        return self.generic_visit(node)

    def visit_Delete(self, node: ast.Delete) -> Any:
        if not all(isinstance(target, ast.Subscript) for target in node.targets):
            return self._refuse(node, "del of a variable or a field cannot be compiled. Leave it out")
        return self.generic_visit(node)

    def _is_method(self, function: ast.Attribute) -> bool:
        return function.attr in self._program.methods and not inspect.ismodule(self._global(function.value))

    def _details(self, call: ast.Call) -> list[ast.expr]:
        """Return all the details of a `Move(...)` call, in order and as integers."""
        details, script = self._moves.details, self._program.game.script
        given = dict(zip(details, call.args, strict=False)) | {
            str(keyword.arg): keyword.value for keyword in call.keywords
        }
        defaults = {
            name: ast.Constant(int(detail.default))
            for name, detail in details.items()
            if detail.default is not NO_DEFAULT
        }
        is_starred = any(isinstance(arg, ast.Starred) for arg in call.args)
        if (defaults | given).keys() != details.keys() or len(call.args) > len(details) or is_starred:
            raise script.mistake(call.lineno, f"a Move takes {', '.join(details)}, each written out")
        return [_as_int((defaults | given)[name]) for name in details]

    def _folded(self, fold: str, items: ast.expr, given: dict[str, ast.expr]) -> ast.Call:
        calls = self._program.game.script.calls
        if (
            "key" in given
            and calls.may_change(items)
            and (fold == "sorted" or isinstance(items, ast.ListComp))
        ):
            items = call("list", [items], items)  # Python has every item before it asks for a key.
        name = f"fold{len(self._program.functions)}__"
        helper, arguments = fold_function(fold, items, given, name, self._variables)
        self._program.add(helper, takes_sets=fold in _TAKE_SETS and "key" not in given)
        return call(name, list(map(self.visit, arguments)), items)

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        return self._folded("list", node, {})

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        return self.visit_ListComp(node)

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        items = ast.copy_location(ast.ListComp(node.elt, node.generators), node)
        return self._folded("set", items, {}) if node in self.unordered else node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        """Numba miscompiles `:=`, unless its value comes out of a branch."""
        value = self.visit(node.value)
        node.value = ast.IfExp(ast.Name(ALWAYS, ast.Load()), value, copy.deepcopy(value))
        return node

    def visit_For(self, node: ast.For) -> Any:
        is_pythons = last_name(node.iter) not in (*self._names, *self._variables)
        if is_pythons and (loops := inlined(node)):
            self._variables |= set(assigned_in(loops))
            return self._visit_all(loops)
        if self._unrolls(node):
            return self._visit_all(_unrolled(node, len(self._global(node.iter))))
        node.iter = _as_tuple(node.iter)
        return self.generic_visit(node)

    def _unrolls(self, loop: ast.For) -> bool:
        """Return whether a short loop goes over a few constant pairs, such as a board's directions.

        Numba would jump to each pair through a table. Written out, their numbers fold into the checks.
        """
        items, nodes = self._global(loop.iter), [node for line in loop.body for node in ast.walk(line)]
        is_few = isinstance(items, list | tuple) and 0 < len(items) <= _MAX_UNROLLED
        is_plain = not loop.orelse and not any(isinstance(node, _NOT_UNROLLED) for node in nodes)
        if not (is_few and is_plain and len(nodes) <= _MAX_UNROLLED_NODES):
            return False
        # A variable that only an earlier lap sets would have no type in the first copy.
        return all(type(item) is tuple for item in items) and unbound_reads(self._function).isdisjoint(nodes)

    def _visit_all(self, body: list[ast.stmt]) -> list[ast.stmt]:
        self.generic_visit(module := ast.Module(body, []))
        return module.body

    def visit_Compare(self, node: ast.Compare) -> Any:
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = _as_tuple(node.comparators[-1])
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    # Compiled code only notes that it raised. The message comes from playing the game again uncompiled.

    def visit_Raise(self, node: ast.Raise) -> Any:
        return statements("raise RuntimeError", node)

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.msg = None
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Constant():
                return ast.copy_location(ast.Pass(), node)
            case ast.Yield(value=ast.expr() as move) if self._lists_moves:
                return self.generic_visit(self._offer(move))
            case ast.YieldFrom(value=moves) if self._lists_moves:
                return self._visit_all(self._offers(moves))
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> Any:
        if not self._lists_moves or node.value is None or ast.unparse(node.value) == "None":
            return self.generic_visit(node)
        return [*self._visit_all(self._offers(node.value)), *statements("return", node)]

    def _offer(self, move: ast.expr) -> ast.stmt:
        offer = call("offer_move__", [ast.Name(MOVES, ast.Load()), move], move)
        return ast.copy_location(ast.Expr(offer), move)

    def _offers(self, moves: Any) -> list[ast.stmt]:
        if isinstance(moves, ast.List | ast.Tuple):
            return list(map(self._offer, moves.elts))
        if isinstance(moves, ast.GeneratorExp | ast.ListComp):
            loops = looped(moves, [self._offer(moves.elt)])
            self._variables |= set(assigned_in(loops))
            return loops
        if isinstance(moves, ast.Call) and last_name(moves) in self._program.listers:
            moves.args.insert(0 if isinstance(moves.func, ast.Attribute) else 1, ast.Name(MOVES, ast.Load()))
            return [ast.copy_location(ast.Expr(moves), moves)]
        move = ast.copy_location(ast.Name("each__", ast.Load()), moves)
        return [
            ast.copy_location(ast.For(ast.Name(move.id, ast.Store()), moves, [self._offer(move)], []), moves)
        ]
