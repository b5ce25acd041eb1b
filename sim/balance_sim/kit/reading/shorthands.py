"""Rewrites a game's shorthands for tables and hands as ordinary Python, straight after it is parsed."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from balance_sim.kit.reading.calls import assigned_in, last_name, outside_functions
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.guards import statements

# `pack.cards.gold` reads a field with this prefix, so that no id is taken for another field or a method.
BY_ID = "id__"
Ids = dict[str, dict[str, int]]  # Each table has the ids that the rules name, each with its first line.

_EVERY_ROW = "all"
_OWN_FIELDS = ("length", "cells")
_TAKE_THE_PACK = ("set_up", "list_moves", "make_move", "is_over", "score", "play_game")
# Each hand goes straight to its new owner, so that no other seat has held it.
_PASSES = {
    "pass_left": ("len({0}) - 1", "range(len({0}) - 1, 0, -1)", "- 1", "0"),
    "pass_right": ("0", "range(len({0}) - 1)", "+ 1", "len({0}) - 1"),
}


def write_out(tree: ast.Module) -> Ids:
    """Change the tree, and return the ids that it names."""
    _refuse_indexed_supplies(tree)
    shorthands = _Shorthands(tree)
    shorthands.visit(tree)
    _quote_later_classes(tree)
    return dict(shorthands.ids)


def _fields(tree: ast.Module) -> Iterator[tuple[ast.ClassDef, ast.AnnAssign]]:
    for cls in (node for node in outside_functions(tree) if isinstance(node, ast.ClassDef)):
        yield from ((cls, node) for node in cls.body if isinstance(node, ast.AnnAssign))


def _fields_of_kind(tree: ast.Module, kind: str) -> dict[str, str]:
    """Return the fields whose type is written as `kind[...]`, each with the name in its brackets."""
    return {
        last_name(field.target): last_name(field.annotation.slice)
        for _, field in _fields(tree)
        if isinstance(field.annotation, ast.Subscript) and last_name(field.annotation.value) == kind
    }


def _quote_later_classes(tree: ast.Module) -> None:
    """Let a column name a row of its own table or of a later one, as Python 3.14 does."""
    rows = _fields_of_kind(tree, "Table").values()
    for cls, field in [(cls, field) for cls, field in _fields(tree) if cls.name in rows]:
        earlier = [node for node in tree.body if node.lineno < cls.lineno]
        known = {*assigned_in(earlier), *(getattr(node, "name", "") for node in earlier)}
        later = {node.name for node in tree.body if isinstance(node, ast.ClassDef)} - known
        if any(getattr(node, "id", "") in later for node in ast.walk(field.annotation)):
            field.annotation = ast.copy_location(
                ast.Constant(ast.unparse(field.annotation)), field.annotation
            )


def _aliases(function: ast.AST) -> dict[str, ast.expr]:
    """Return the variables that the function assigns only once, with their values."""
    assigned, found = list(assigned_in([function])), dict[str, ast.expr]()
    for node in ast.walk(function):
        if isinstance(node, ast.Assign):
            targets, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
            pairs = zip(targets, values, strict=True) if len(targets) == len(values) else ()
            found |= {target.id: value for target, value in pairs if isinstance(target, ast.Name)}
    return {name: value for name, value in found.items() if assigned.count(name) == 1}


def _refuse_indexed_supplies(tree: ast.Module) -> None:
    """`supply[card]` reads like a count, but would give one of the cards that are left."""
    supplies = _fields_of_kind(tree, "Supply")
    names = [last_name(field.target) for _, field in _fields(tree)]
    functions = (node for node in outside_functions(tree) if isinstance(node, ast.FunctionDef))
    for function in functions if supplies else ():
        aliases = _aliases(function)
        for node in ast.walk(function):
            if isinstance(node, ast.Subscript):
                owner = aliases.get(getattr(node.value, "id", ""), node.value)
                if (
                    isinstance(owner, ast.Attribute)
                    and owner.attr in supplies
                    and names.count(owner.attr) == 1
                ):
                    count = f"{ast.unparse(node.value)}.count({ast.unparse(node.slice)})"
                    raise LineError(node.lineno, f"a Supply takes no index. Write {count}, add() or remove()")


class _Shorthands(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        self.ids = defaultdict[str, dict[str, int]](dict)
        self._tables, self._aliases = _fields_of_kind(tree, "Table"), dict[str, ast.expr]()
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        rules = (function for function in functions if function.name in _TAKE_THE_PACK)
        self._packs = {"pack", *(argument.arg for rule in rules for argument in rule.args.args[1:2])}
        classes = (node for node in outside_functions(tree) if isinstance(node, ast.ClassDef))
        self._passes = _PASSES.keys() - {getattr(node, "name", "") for cls in classes for node in cls.body}

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        outer, self._aliases = self._aliases, self._aliases | _aliases(node)
        self.generic_visit(node)
        self._aliases = outer
        return node

    def _table(self, node: ast.expr) -> str:
        match self._aliases.get(getattr(node, "id", ""), node):
            case ast.Attribute(ast.Name(owner), table) if owner in self._packs and table in self._tables:
                return table
        return ""

    def visit_Call(self, node: ast.Call) -> Any:
        if not (isinstance(node.func, ast.Attribute) and self._table(node.func.value)):
            return self.generic_visit(node)
        if node.func.attr == _EVERY_ROW:
            raise LineError(node.lineno, f"write {ast.unparse(node.func)} without brackets")
        method, node.func = node.func, ast.Constant(None)  # A method's name is no id.
        self.generic_visit(node)
        node.func = method
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if node.attr in self._passes and getattr(node.value, "attr", "") == "players":
            raise LineError(node.lineno, f'write {ast.unparse(node)}("hand") on a line of its own')
        table = self._table(node.value)
        if not table or node.attr in _OWN_FIELDS or node.attr.endswith("__"):
            return self.generic_visit(node)
        if node.attr == _EVERY_ROW:
            rows: Any = statements(f"range(len({ast.unparse(node.value)}))", node)[0]
            return rows.value
        self.ids[table].setdefault(node.attr, node.lineno)
        node.attr = BY_ID + node.attr
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(seats, name), arguments, keywords) if name in self._passes:
                if keywords or len(arguments) > 1 or not all(map(_names_a_field, arguments)):
                    problem = f'name the field that is passed, as in game.players.{name}("hand")'
                    raise LineError(node.lineno, problem)
                if not isinstance(seats, ast.Attribute) or any(
                    isinstance(part, ast.Call) for part in ast.walk(seats)
                ):
                    raise LineError(node.lineno, f'write it on the field, as in game.players.{name}("hand")')
                field = "".join(f".{ast.literal_eval(argument)}" for argument in arguments)
                return _passing(name, ast.unparse(seats), field, node)
        return self.generic_visit(node)


def _names_a_field(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.isidentifier()


def _passing(name: str, seats: str, field: str, origin: ast.Expr) -> list[ast.stmt]:
    first, takers, giver, last = (part.format(seats) for part in _PASSES[name])
    kept = f"passed_{origin.lineno}_{origin.col_offset}__"
    code = f"""
{kept} = copied__({seats}[{first}]{field})
for taker__ in {takers}:
    {seats}[taker__]{field} = {seats}[taker__ {giver}]{field}
{seats}[{last}]{field} = {kept}
"""
    return statements(code, origin)
