"""Gathers a game's functions, its methods and its constants, each as it is to be compiled.

Importing this module imports Numba.
"""

import ast
import copy
import inspect
from collections import defaultdict, namedtuple
from collections.abc import Iterator
from typing import Any

import numpy as np

from balance_sim.compiler.struct_lists import ConstantList, constant_giver
from balance_sim.kit.public.cards import Cards, Deck, Hand, Pile
from balance_sim.kit.public.maps import Grid, Map
from balance_sim.kit.public.position import Position
from balance_sim.kit.public.seating import Seating
from balance_sim.kit.public.supply import Supply
from balance_sim.kit.reading.calls import last_name, outside_functions
from balance_sim.kit.reading.concealing import PILE_SHOWERS
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.guards import call, guarded, statements
from balance_sim.kit.reading.moves import MoveForm
from balance_sim.kit.reading.questions.askers import ASKING
from balance_sim.kit.reading.questions.rewriting import resumable
from balance_sim.kit.reading.scopes import check_unbound_variables, escaping_walruses, rename_inner_variables
from balance_sim.kit.reading.views import MAX_INT, MIN_INT
from balance_sim.kit.running.arithmetic import BUILT_IN
from balance_sim.kit.running.generators import unsupported_generators
from balance_sim.kit.running.maths import MATH
from balance_sim.kit.running.simplifying import MOVES, Simplifier

MOVE = "Move__"
_NOT_A_DEF = "cannot be compiled, since a lambda, a decorator or a function makes it. Write it as a plain def"
_WITH_METHODS = (Position, Seating, Cards, Pile, Hand, Deck, Supply, Map, Grid)
_FUNCTIONS = BUILT_IN | MATH


class UnsupportedValueError(Exception):
    """Compiled code cannot hold a value so that it acts as in Python."""


class Freezer:
    def __init__(self, form: MoveForm) -> None:
        self._form = form
        self.move: Any = None if form.is_enum else namedtuple("Move", form.details)

    def frozen(self, value: Any) -> Any:
        """Return the value as compiled code holds it.

        Any other type is refused, since Numba would compile much that then acts differently from Python.
        """
        if isinstance(value, np.int64 | np.float64 | np.bool_):
            value = value.item()
        if isinstance(value, int) and MIN_INT <= value <= MAX_INT:
            return int(value)
        if value is None or isinstance(value, float):
            return value
        if isinstance(value, list | tuple | range):
            items = tuple(map(self.frozen, value))
            if self.move and isinstance(value, self._form.cls):
                return self.move(*items)
            return ConstantList(items) if isinstance(value, list) else items
        if isinstance(value, type) and issubclass(value, tuple):
            return self.move if value is self._form.cls else value
        if callable(value) and value in _FUNCTIONS:
            return _FUNCTIONS[value]
        if isinstance(value, int):
            raise UnsupportedValueError(
                "is beyond the 64 bits of a whole number. Use a float, such as math.inf"
            )
        advice = (
            "Add .tolist()" if isinstance(value, np.ndarray) else "Use numbers, lists, math and own functions"
        )
        raise UnsupportedValueError(f"cannot be used in play. {advice}")


class Program:
    """A game's code, ready to compile. Each method becomes a function that is named after its class."""

    def __init__(self, game: Definition) -> None:
        script = game.script
        tree = guarded(resumable(script.tree, is_compiled=True).tree, is_compiled=True)
        self.game, self._freezer = game, Freezer(game.moves)
        self.functions: dict[str, ast.FunctionDef] = {}
        # The reasons for refusing are kept by function, and then by line.
        self.refusals = defaultdict[str, dict[int | None, str]](dict)
        self.constants: dict[str, Any] = {MOVE: self._freezer.move}
        self.methods = {name: list[str]() for cls in _WITH_METHODS for name in _methods(cls)}
        self.methods |= {name: [] for name in PILE_SHOWERS}
        self.method_names: dict[Any, str] = {}
        self.properties: set[str] = set()
        # Once the file has run, a name may mean something other than its last `def`.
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
        self.refusals[name].update(
            unsupported_generators(node, self.game.script.calls, lists_moves=lists_moves)
        )
        self.refusals[name].update(escaping_walruses(node))
        if not name.endswith(ASKING):  # A function that can stop has had its checks, whose flags it saves.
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
        """Return the expression that stands for a constant, which `function` reads at `node`."""
        try:
            frozen = self._freezer.frozen(value)
        except UnsupportedValueError as error:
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
    """Unwrap a function from `functools.cache`, since it gives the same results without the cache."""
    return value.__wrapped__ if callable(value) and hasattr(value, "cache_clear") else value


def _first_line(function: ast.FunctionDef) -> int:
    return min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)])
