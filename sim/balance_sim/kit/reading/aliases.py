"""Finds a variable that is read after the pile, array or record which it holds may have been overwritten.

Such a variable is an address in the position. So after `kept = a.hand; a.hand = b.hand` it would show b's
cards, where in Python it keeps a's.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from balance_sim.kit.public.cards import Deck
from balance_sim.kit.reading.calls import COMPREHENSIONS, assigned_in, last_name
from balance_sim.kit.reading.flows import RETURNED, Flows, Holder, paired
from balance_sim.kit.reading.shapes import OBJECT, PILES, Shape

Path = tuple[str, ...]  # A path lists the fields that lead to an object, with _ENTRY for any index.
Stale = dict[str, int]  # This maps a variable to the line that may have overwritten its object.

_ENTRY = "[]"
_MAX_LISTS = 3  # Lists within lists are followed to this depth.
_GIVE_NUMBERS = ("len", "sum", "any", "all", "bool", "int", "count", "index")
_GIVE_AN_ENTRY = ("min", "max", "next", "pop")
_SWAP = "Swap two at a time, as in 'a.hand, b.hand = b.hand, a.hand'"


class Held(NamedTuple):
    path: Path
    lists: int = 0  # The object is inside this many of Python's lists or tuples.


def _objects(shape: Shape, path: Path = ()) -> Iterator[Path]:
    if shape.kind in (OBJECT, *PILES) or shape.item:
        yield path
    if shape.kind is Deck:
        yield (*path, "discards")
    elif shape.item and shape.kind not in PILES:
        yield from _objects(shape.item, (*path, _ENTRY))
    for name, field in shape.fields.items() if shape.kind == OBJECT else ():
        yield from _objects(field.shape, (*path, name))


def _listed(values: Iterable[Held]) -> set[Held]:
    return {Held(path, lists + 1) for path, lists in values if lists < _MAX_LISTS}


def _is_within(values: set[Held], paths: set[Path]) -> bool:
    return any(held.path[: len(path)] == path for held in values for path in paths)


class Aliases:
    def __init__(self, flows: Flows, position: Shape) -> None:
        self._flows, self._paths = flows, set(_objects(position)) - {()}
        self._own_fields = set(position.fields)
        self._held = defaultdict[Holder, set[Held]](set)
        # Each open loop has an entry, which holds what was stale at a break or a continue.
        self._jumps: list[Stale] = []
        self.problems: list[tuple[int, str]] = []
        while new := [(to, found) for to, value in flows.all if (found := self._of(value) - self._held[to])]:
            for holder, found in new:
                self._held[holder] |= found
        self.overwrites = bool(self._overwritten(flows.calls.rules))  # The rules assign a pile or an object.
        if self.overwrites:
            for function in flows.calls.rules:
                self._run(function.body, {})

    def _of(self, *nodes: ast.AST) -> set[Held]:
        """Return the objects that the expressions may evaluate to."""
        return {held for node in nodes for held in self._of_one(node)}

    def _of_one(self, node: ast.AST) -> set[Held]:
        match node:
            case ast.Name():
                found = self._held[self._flows.holder(node)]
                # Storing an object in an Array copies it, so the Array is no list around that object.
                return found - {Held((*path, _ENTRY), 1) for path, lists in found if not lists}
            case ast.Attribute(_, name):
                return {Held(path) for path in self._paths if path[-1] == name} | self._held[name, RETURNED]
            case ast.Subscript(items, ast.Slice()):
                return _listed(self._entries(items))
            case ast.Subscript(items) | ast.Starred(items):
                return self._entries(items)
            case ast.List(parts) | ast.Tuple(parts):
                return _listed(self._of(*parts))
            case ast.IfExp(_, one, other) | ast.BinOp(one, _, other):
                return self._of(one, other)
            case ast.BoolOp() | ast.NamedExpr():
                return self._of(*ast.iter_child_nodes(node))
            case ast.Call() if last_name(node) in self._flows.calls.functions:
                return self._held[last_name(node), RETURNED]
            case ast.Call(function, arguments, keywords) if last_name(node) not in _GIVE_NUMBERS:
                entries = self._entries(getattr(function, "value", function), *arguments)
                if last_name(node) in _GIVE_AN_ENTRY:
                    others = [*arguments * (len(arguments) > 1), *(named.value for named in keywords)]
                    return entries | self._of(*others)
                return _listed(_listed(entries) if last_name(node) in ("enumerate", "zip") else entries)
            case ast.ListComp(item) | ast.GeneratorExp(item):
                return _listed(self._of(item))
        return set()

    def _entries(self, *nodes: ast.AST) -> set[Held]:
        found = (
            Held(path, lists - 1) if lists else Held((*path, _ENTRY)) for path, lists in self._of(*nodes)
        )
        return {held for held in found if held.path in self._paths}

    def _targets(self, node: ast.AST) -> set[Path]:
        """Return the objects that the node may overwrite, if it is the target of an assignment."""
        if not isinstance(node, ast.Attribute | ast.Subscript) or not isinstance(node.ctx, ast.Store):
            return set()
        owners = {path for path, lists in self._of(node.value) if not lists}
        if isinstance(node, ast.Subscript):
            return {(*path, _ENTRY) for path in owners} & self._paths
        if not owners and node.attr in self._own_fields:
            owners = {()}
        return {path for path in self._paths if path[-1] == node.attr and (not owners or path[:-1] in owners)}

    def _overwritten(self, code: Iterable[ast.AST]) -> set[Path]:
        return {path for part in code for node in ast.walk(part) for path in self._targets(node)}

    def _run(self, nodes: Iterable[ast.AST], stale: Stale) -> Stale:
        """Go through the code in the order in which it runs, and return what is stale afterwards."""
        for node in nodes:
            stale = self._step(node, stale)
        return stale

    def _step(self, node: ast.AST, stale: Stale) -> Stale:
        match node:
            case ast.Name(name, ast.Store()):
                return {other: line for other, line in stale.items() if other != name}
            case ast.Name(name) if name in stale:
                problem = (
                    f"{name} may hold what line {stale[name]} overwrites, and would show the new contents"
                )
                self.problems.append((node.lineno, f"{problem}. {_SWAP}, or read it from its field again"))
            case ast.Assign(targets, value):
                return self._assign(targets, value, self._step(value, stale))
            case ast.AnnAssign(target, _, ast.expr() as value):
                return self._assign([target], value, self._step(value, stale))
            case ast.AugAssign(_, _, value) | ast.NamedExpr(_, value):
                return self._step(value, stale) | self._step(node.target, stale) | stale
            case ast.If(test, yes, no):
                stale = self._step(test, stale)
                return self._run(yes, stale) | self._run(no, stale)
            case ast.match_case() | ast.FunctionDef():
                return stale | self._run(ast.iter_child_nodes(node), stale)
            case ast.For(target, items, body, last):
                if _is_within(self._of(items), self._overwritten_by(body)):
                    problem = f"this loop may overwrite what it goes over. {_SWAP}, or loop over a range"
                    self.problems.append((node.lineno, problem))
                return self._loop([target, *body], last, self._step(items, stale))
            case ast.While(test, body, last):
                return self._loop([test, *body], last, stale)
            case ast.Break() | ast.Continue():
                self._jumps[-1] |= stale
                return {}
            case ast.Return() | ast.Raise():
                self._run(ast.iter_child_nodes(node), stale)
                return {}
            case ast.Call():
                stale = self._run(ast.iter_child_nodes(node), stale)
                return self._made_stale(node, self._overwritten_by([node])) | stale
            case _ if isinstance(node, COMPREHENSIONS):
                return stale | self._run(reversed(list(ast.iter_child_nodes(node))), stale)
        return self._run(ast.iter_child_nodes(node), stale)

    def _overwritten_by(self, code: list[ast.stmt] | list[ast.Call]) -> set[Path]:
        return self._overwritten(
            [*code, *(rule for node in code for rule in self._flows.calls.reached_from(node))]
        )

    def _loop(self, iteration: list[ast.AST], last: list[ast.stmt], stale: Stale) -> Stale:
        self._jumps.append({})
        for _ in range(2):  # The second pass sees what the first has overwritten.
            stale = stale | self._run(iteration, stale) | self._jumps[-1]
        self._jumps.pop()
        return stale | self._run(last, stale)

    def _assign(self, targets: list[ast.expr], value: ast.expr, stale: Stale) -> Stale:
        # The variable that is copied from is not overwritten, or is overwritten with itself.
        source = getattr(value, "id", "")
        for target in targets:
            parts = getattr(target, "elts", [target])
            objects = [node for node in ast.walk(target) if self._targets(node)]
            is_copied_first = target is targets[0] and paired(target, value) and set(objects) <= set(parts)
            if len(objects) > 1 and not is_copied_first:
                self.problems.append((target.lineno, f"write out each value that is assigned here. {_SWAP}"))
            for part in parts:
                # The variable that is written into does not become stale, and neither does the source.
                spared = {source, getattr(getattr(part, "value", None), "id", "")}
                stale = self._made_stale(part, self._overwritten([part]), spared) | self._step(part, stale)
            # In `a.hand, kept = b.hand, a.hand`, the variable is given what was overwritten before it.
            given = self._made_stale(target, self._overwritten([target]))
            stale = stale | {name: given[name] for name in assigned_in([target]) if name in given}
        return stale

    def _made_stale(self, node: ast.expr, paths: set[Path], spared: Collection[str] = ()) -> Stale:
        """Return the variables in the node's scope that may hold an object of `paths`, or a part of one."""
        names = self._flows.variables_beside(node) if paths else []
        holders = {name.id for name in names if _is_within(self._of(name), paths)}
        return dict.fromkeys(holders.difference(spared), node.lineno)
