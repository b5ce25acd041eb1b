"""Rewrites a game's functions in the part of Python that Numba compiles. Every line keeps its number."""

import ast
import copy
import inspect
from enum import IntEnum
from typing import Any

from balance_sim.kit.public.cards import Deck, Pile
from balance_sim.kit.public.position import Position
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.guards import guarded, statements
from balance_sim.kit.reading.shapes import NO_DEFAULT
from balance_sim.kit.running.folds import assigned_in, fold_function, fold_of, looped

METHOD = "method__"  # before a name: the function that calls any object's method of that name
_MOVES = "moves__"
ALWAYS = "always__"  # True
_TAKE_SETS = ("sorted", "sum", "any", "all", "min", "max")  # since the order cannot matter to them


def flat_name(qualified: str) -> str:
    return qualified.replace(".", "__")


class Simplified:
    """A method is a function here, named after its class."""

    def __init__(self, game: Definition) -> None:
        tree, self.game = guarded(game.script.tree, every_loop=False), game
        self.functions: dict[str, ast.FunctionDef] = {}
        self.methods = {name: list[str]() for cls in (Position, Pile, Deck) for name in _methods(cls)}
        self.properties: set[str] = set()
        found = {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}
        for cls in (each for each in tree.body if isinstance(each, ast.ClassDef)):
            for method in (each for each in cls.body if isinstance(each, ast.FunctionDef)):
                found[flat_name(f"{cls.name}.{method.name}")] = method
                self.methods.setdefault(method.name, []).append(flat_name(f"{cls.name}.{method.name}"))
                if any(getattr(each, "id", "") == "property" for each in method.decorator_list):
                    self.properties.add(method.name)
        delegated = (each.value for each in ast.walk(tree) if isinstance(each, ast.YieldFrom))
        self.listers = {"list_moves", *(_called(each) for each in delegated)}
        for name, function in found.items():
            self.add(name, function)

    def add(self, name: str, function: ast.FunctionDef, *, takes_sets: bool = False) -> None:
        self.functions[name] = function
        lists_moves, function.name = function.name in self.listers, name
        function.decorator_list, function.returns = [], None
        for argument in function.args.args:
            argument.annotation = None
        if lists_moves:
            function.args.args.insert(1, ast.arg(_MOVES))
        simplifier = _Simplifier(self, set(assigned_in([function])), lists_moves)
        if takes_sets:
            simplifier.unordered += [each.iter for each in ast.walk(function) if isinstance(each, ast.For)]
        ast.fix_missing_locations(simplifier.generic_visit(function))


def _methods(cls: type) -> list[str]:
    return [name for name, each in vars(cls).items() if inspect.isfunction(each)]


def _called(node: ast.expr) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "id", getattr(function, "attr", ""))


def _call(function: str, arguments: list[Any], like: ast.AST) -> ast.Call:
    return ast.copy_location(
        ast.Call(ast.copy_location(ast.Name(function, ast.Load()), like), arguments, []), like
    )


def _as_int(node: ast.expr) -> ast.expr:
    return ast.BinOp(node, ast.Add(), ast.Constant(0))


def _as_tuple(node: Any) -> Any:
    is_listed = isinstance(node, ast.List | ast.Set)
    return ast.copy_location(ast.Tuple(node.elts, ast.Load()), node) if is_listed else node


class _Simplifier(ast.NodeTransformer):
    """For one function."""

    def __init__(self, whole: Simplified, variables: set[str], lists_moves: bool) -> None:
        self._whole, self._variables, self._lists_moves = whole, variables, lists_moves
        self._names, self._moves = whole.game.script.names, whole.game.moves
        self.unordered: list[ast.expr] = []  # where a set may stand, since its order cannot show

    def _global(self, node: ast.expr) -> Any:
        return (
            self._names.get(node.id)
            if isinstance(node, ast.Name) and node.id not in self._variables
            else None
        )

    def _enum(self, node: ast.expr) -> Any:
        found = self._global(node)
        return found if inspect.isclass(found) and issubclass(found, IntEnum) else None

    def visit_Name(self, node: ast.Name) -> Any:
        members = self._enum(node)
        return ast.Constant(tuple(map(int, members))) if members else node  # type: ignore[arg-type]

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        members = self._enum(node.value)
        if members and node.attr in members.__members__:
            return ast.Constant(int(members[node.attr]))
        if members:
            raise self._whole.game.script.mistake(node.lineno, f"{members.__name__} has no {node.attr}")
        if node.attr in self._whole.properties and isinstance(node.ctx, ast.Load):
            return _call(METHOD + node.attr, [self.visit(node.value)], node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        function = node.func
        fold = fold_of(node, {*self._names, *self._variables})
        if fold and (fold != "set" or node in self.unordered):
            return self._folded(fold, node.args[0], node.keywords)
        if getattr(function, "id", "") == "len":
            self.unordered += node.args
        if self._enum(function) and len(node.args) == 1:
            return self.visit(node.args[0])
        if self._global(function) is self._moves.cls:
            node.args, node.keywords = self._details(node), []
        elif isinstance(function, ast.Attribute) and self._is_method(function):
            node.func = ast.copy_location(ast.Name(METHOD + function.attr, ast.Load()), node)
            node.args.insert(0, function.value)
        return self.generic_visit(node)

    def _is_method(self, function: ast.Attribute) -> bool:
        return function.attr in self._whole.methods and not inspect.ismodule(self._global(function.value))

    def _details(self, call: ast.Call) -> list[ast.expr]:
        """All of a move's, in order and as whole numbers."""
        details, script = self._moves.details, self._whole.game.script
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

    def _folded(self, fold: str, items: ast.expr, keywords: list[ast.keyword]) -> ast.Call:
        helper = fold_function(fold, items, keywords, f"fold_{len(self._whole.functions)}__", self._variables)
        arguments = [ast.Name(arg.arg, ast.Load()) for arg in helper.args.args]
        self._whole.add(helper.name, helper, takes_sets=fold in _TAKE_SETS and not keywords)
        return _call(helper.name, arguments, items)

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        return self._folded("list", node, [])

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        return self.visit_ListComp(node)

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        items = ast.copy_location(ast.ListComp(node.elt, node.generators), node)
        return self._folded("set", items, []) if node in self.unordered else node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        """Numba miscompiles `:=`, unless its value comes out of a branch."""
        value = self.visit(node.value)
        node.value = ast.IfExp(ast.Name(ALWAYS, ast.Load()), value, copy.deepcopy(value))
        return node

    def visit_For(self, node: ast.For) -> Any:
        node.iter = _as_tuple(node.iter)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        node.comparators = list(map(_as_tuple, node.comparators))
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    # Compiled code only notes that it raised. The message comes from running the same uncompiled.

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
                return [self.generic_visit(each) for each in self._offers(moves)]
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> Any:
        if not self._lists_moves or node.value is None:
            return self.generic_visit(node)
        return [*map(self.generic_visit, self._offers(node.value)), *statements("return", node)]

    def _offer(self, move: ast.expr) -> ast.stmt:
        details = ast.Tuple([_as_int(move)], ast.Load()) if self._moves.is_enum else move
        return ast.copy_location(
            ast.Expr(_call("offer__", [ast.Name(_MOVES, ast.Load()), details], move)), move
        )

    def _offers(self, moves: Any) -> list[ast.stmt]:
        if isinstance(moves, ast.List | ast.Tuple):
            return list(map(self._offer, moves.elts))
        if isinstance(moves, ast.GeneratorExp | ast.ListComp):
            loops = looped(moves, [self._offer(moves.elt)])
            self._variables |= set(assigned_in(loops))
            return loops
        if _called(moves) in self._whole.listers and _called(moves) not in ("", "range"):
            moves.args.insert(0 if isinstance(moves.func, ast.Attribute) else 1, ast.Name(_MOVES, ast.Load()))
            return [ast.copy_location(ast.Expr(moves), moves)]
        each = ast.copy_location(ast.Name("each__", ast.Load()), moves)
        return [
            ast.copy_location(ast.For(ast.Name(each.id, ast.Store()), moves, [self._offer(each)], []), moves)
        ]
