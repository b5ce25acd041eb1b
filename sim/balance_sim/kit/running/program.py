"""Gathers a game's functions, its methods and its constants, each as it is to be compiled."""

import ast
import copy
import inspect
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from balance_sim.compiler.struct_lists import constant_giver
from balance_sim.kit.public.cards import Deck, Pile
from balance_sim.kit.public.position import Position
from balance_sim.kit.reading.calls import last_name, outside_functions
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.guards import call, guarded, statements
from balance_sim.kit.running.freezing import Freezer, UnfitError
from balance_sim.kit.running.generators import unfaithful
from balance_sim.kit.running.scopes import check_unbound_variables, escaping_walruses, rename_inner_variables
from balance_sim.kit.running.simplifying import MOVES, Simplifier

MOVE = "Move__"
_NOT_A_DEF = "cannot be compiled, since a lambda, a decorator or a function makes it. Write it as a plain def"


class Program:
    """A method is a function here, named after its class."""

    def __init__(self, game: Definition) -> None:
        tree, script = guarded(game.script.tree, is_compiled=True), game.script
        self.game, self._freezer = game, Freezer(game.moves)
        self.functions: dict[str, ast.FunctionDef] = {}
        self.refusals = defaultdict[str, dict[int | None, str]](dict)  # by function, and then by line
        self.constants: dict[str, Any] = {MOVE: self._freezer.move}
        self.methods = {name: list[str]() for cls in (Position, Pile, Deck) for name in _methods(cls)}
        self.method_names: dict[Any, str] = {}
        self.properties: set[str] = set()
        # What a name means once the file has run may not be its last `def`.
        found = {name: _uncached(value) for name, value in script.names.items()}
        self.own = {name: value for name, value in found.items() if self._is_own_function(value)}
        self.own.update(self._own_methods())
        delegated = (node.value for node in ast.walk(tree) if isinstance(node, ast.YieldFrom))
        called = {last_name(node) for node in delegated if isinstance(node, ast.Call)}
        self.listers = {"list_moves", *called} & {*self.own, *self.methods}
        definitions = (node for node in outside_functions(tree) if isinstance(node, ast.FunctionDef))
        nodes = {(node.name, _first_line(node)): node for node in definitions}
        for name, function in self.own.items():
            code = function.__code__
            if node := nodes.get((code.co_name, code.co_firstlineno)):
                self._add_own(name, function, copy.deepcopy(node))
            else:
                self.functions[name] = statements(f"def {name}(): pass", tree.body[0])[0]  # type: ignore[assignment]
                line = script.line_of(name) or code.co_firstlineno
                self.refusals[name][line] = f"{name.rpartition('__')[2]} {_NOT_A_DEF}"

    def _is_own_function(self, value: Any) -> bool:
        return inspect.isfunction(value) and self.game.script.is_own(value)

    def _own_methods(self) -> Iterator[tuple[str, Any]]:
        script = self.game.script
        classes = (value for value in script.names.values() if inspect.isclass(value))
        bases = (base for cls in classes for base in cls.__mro__ if script.is_own(base))
        for cls in dict.fromkeys(bases):
            for name, member in vars(cls).items():
                function = getattr(member, "fget", member)
                if self._is_own_function(function) and not name.startswith("__"):
                    flat = f"{cls.__name__}{len(self.method_names)}__{name}"
                    flat = self.method_names.setdefault(function, flat)
                    self.methods.setdefault(name, []).append(flat)
                    self.properties |= {name} if isinstance(member, property) else set()
                    yield flat, function

    def _add_own(self, name: str, function: Any, node: ast.FunctionDef) -> None:
        lists_moves = name.rpartition("__")[2] in self.listers
        node.name, node.decorator_list, node.returns = name, [], None
        for argument in (part for part in ast.walk(node.args) if isinstance(part, ast.arg)):
            argument.annotation = None
        rename_inner_variables(node)
        self.refusals[name].update(unfaithful(node, self.game.script.calls, lists_moves=lists_moves))
        self.refusals[name].update(escaping_walruses(node))
        check_unbound_variables(node)
        if lists_moves:
            node.args.args.insert(1, ast.arg(MOVES))
        defaults, node.args.defaults = node.args.defaults, []
        self.add(node, lists_moves=lists_moves)
        values = zip(function.__defaults__ or (), defaults, strict=True)
        node.args.defaults = [self.constant(name, value, default) for value, default in values]

    def add(self, function: ast.FunctionDef, *, lists_moves: bool = False, takes_sets: bool = False) -> None:
        self.functions[function.name] = function
        simplifier = Simplifier(self, function, lists_moves)
        if takes_sets:
            simplifier.unordered += [loop.iter for loop in ast.walk(function) if isinstance(loop, ast.For)]
        ast.fix_missing_locations(simplifier.generic_visit(function))

    def constant(self, function: str, value: Any, node: ast.expr) -> ast.expr:
        """What stands for a value which that function reads at that node."""
        try:
            frozen = self._freezer.frozen(value)
        except UnfitError as error:
            self.refusals[function].setdefault(getattr(node, "lineno", None), f"{ast.unparse(node)} {error}")
            return node
        if isinstance(frozen, int | float):
            return ast.copy_location(ast.Constant(frozen), node)
        name = f"constant{len(self.constants)}__"
        if isinstance(frozen, tuple):
            self.constants[name] = constant_giver(frozen)
            return call(name, [], node)
        self.constants[name] = frozen
        return ast.copy_location(ast.Name(name, ast.Load()), node)


def _methods(cls: type) -> list[str]:
    return [name for name, member in vars(cls).items() if inspect.isfunction(member)]


def _uncached(value: Any) -> Any:
    """A function under `functools.cache` gives the same without it."""
    return value.__wrapped__ if callable(value) and hasattr(value, "cache_clear") else value


def _first_line(function: ast.FunctionDef) -> int:
    return min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)])
