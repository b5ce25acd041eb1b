"""Works out which table a card or a pile is from, since in play a card is only a number."""

import ast
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from balance_sim.core.errors import listed
from balance_sim.kit.reading.calls import Calls, last_name, outside_functions
from balance_sim.kit.reading.effects.words import THIS, Rows, Word, unquoted
from balance_sim.kit.reading.errors import LineError
from balance_sim.kit.reading.flows import RETURNED, Flows, Holder
from balance_sim.kit.reading.questions.askers import ASK, ASK_ALL
from balance_sim.kit.reading.questions.forms import details_of

_HOLD_ONE = ("Dealt", "Secret")
_GIVE_AN_ENTRY = ("draw", "pop", "min", "max")
_GIVE_THE_ENTRIES = ("list", "sorted", "reversed", "set", "top")


class Source(NamedTuple):
    table: str  # This is empty if the table is not known.
    depth: int = 0  # A card has 0, and a pile or a list of cards has 1.
    is_row: bool = False  # A row is `pack.cards[card]`, and not the card's number.
    column: str = ""  # A single cell has its column here.


def _nested(sources: set[Source], levels: int) -> set[Source]:
    return {found._replace(depth=found.depth + levels) for found in sources if found.depth + levels >= 0}


class Sources:
    def __init__(
        self, tree: ast.Module, tables: Mapping[str, Rows], words: Mapping[str, Word], packs: set[str]
    ) -> None:
        """`packs` has the names by which the file knows its pack."""
        self._packs, self._details = packs, details_of(tree)
        # Nothing calls the words yet, and values are followed only through functions that a rule calls.
        caller = ast.parse(f"def set_up(): return [{', '.join(words)}]").body
        self._tables, self._flows = tables, Flows(tree, Calls(ast.Module([*tree.body, *caller], [])))
        self._fields = defaultdict[str, set[Source]](set)
        self._declared = defaultdict[Holder, set[Source]](set)
        for node in outside_functions(tree):
            if isinstance(node, ast.AnnAssign):
                self._fields[last_name(node.target)] |= self._annotated(node.annotation)
            elif isinstance(node, ast.FunctionDef):
                for argument in (argument for argument in node.args.args if argument.annotation):
                    self._declared[node.name, argument.arg] |= self._annotated(argument.annotation)
        self._acting = [rows.table for rows in tables.values() if rows.columns]
        for word in words.values() if len(self._acting) == 1 else ():
            self._declared[word.name, THIS].add(Source(self._acting[0]))

    def of(self, node: ast.expr) -> Source:
        """Return what an argument of `resolve` or `total` holds. Refuse it unless that is sure."""
        found, text = self._of(node, frozenset()), ast.unparse(node)
        known = {source for source in found if source.table}
        if not known and len(self._acting) == 1:
            known = {source._replace(table=self._acting[0]) for source in found} or {Source(self._acting[0])}
        if len(known) != 1 or min(known).depth > (0 if min(known).is_row else 1):
            forms = " or ".join(f"pack.{table}[card]" for table in self._acting)
            raise LineError(node.lineno, f"say which card {text} is. Give a pile's field, or write {forms}")
        (source,) = known
        if source.table not in self._acting:
            problem = f"is from {source.table}, and only {listed(self._acting)} can have effects"
            raise LineError(node.lineno, f"{text} {problem}")
        return source

    def _annotated(self, hint: ast.expr | None) -> set[Source]:
        match hint and unquoted(hint):
            case ast.Name(name):
                return {Source(rows.table) for rows in self._tables.values() if rows.cls == name}
            case ast.Subscript(holder, inner) if last_name(holder) != "Table":
                item, *sizes = getattr(inner, "elts", [inner])
                levels = len(sizes) if last_name(holder) == "Array" else last_name(holder) not in _HOLD_ONE
                return _nested(self._annotated(item), levels)
        return set()

    def _table(self, node: ast.expr) -> str:
        is_pack = isinstance(node, ast.Attribute) and last_name(node.value) in self._packs
        return last_name(node) if is_pack and last_name(node) in self._tables else ""

    def _of(self, node: ast.AST, seen: frozenset[Holder]) -> set[Source]:
        match node:
            case ast.Subscript(items) if table := self._table(items):
                return {Source(table, is_row=True)}
            case ast.Attribute(owner) if table := self._table(owner):
                return {Source(table)}
            case ast.Attribute() if table := self._table(node):
                return {Source(table, 1, is_row=True)}
            case ast.Attribute(owner, "discards") | ast.Subscript(owner, ast.Slice()):
                return self._of(owner, seen)
            case ast.Attribute(owner, name):
                rows = (found for found in self._of(owner, seen) if found.is_row)
                cells = {row._replace(column=name) for row in rows if name in self._tables[row.table].columns}
                return cells or self._fields[name]
            case ast.Subscript(items):
                return _nested(self._of(items, seen), -1)
            case ast.Name():
                return self._held(self._flows.holder(node), seen)
            case ast.IfExp(_, one, other):
                return self._of(one, seen) | self._of(other, seen)
            case ast.NamedExpr(_, value):
                return self._of(value, seen)
            case ast.ListComp(item) | ast.GeneratorExp(item) | ast.List([item, *_]) | ast.Tuple([item, *_]):
                parts = getattr(node, "elts", [item])
                return _nested({found for part in parts for found in self._of(part, seen)} or {Source("")}, 1)
            case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [rows])]) if self._table(rows):
                return {Source(self._table(rows), 1)}
            case ast.Call():
                return self._returned(node, seen)
        return set()

    def _returned(self, call: ast.Call, seen: frozenset[Holder]) -> set[Source]:
        name, owner = last_name(call), getattr(call.func, "value", None)
        if name in (ASK, ASK_ALL):
            return _nested(self._answered(call, seen), name == ASK_ALL)
        if name in self._flows.calls.functions and not (owner and name in _GIVE_AN_ENTRY):
            return self._held((name, RETURNED), seen)
        if name in (*_GIVE_AN_ENTRY, *_GIVE_THE_ENTRIES) and (items := owner or next(iter(call.args), None)):
            return _nested(self._of(items, seen), -(name in _GIVE_AN_ENTRY))
        return set()

    def _answered(self, call: ast.Call, seen: frozenset[Holder]) -> set[Source]:
        """A named detail has the type that `Move` gives it. Otherwise the options must say."""
        for keyword in (keyword for keyword in call.keywords if keyword.arg in self._details):
            return self._annotated(self._details[str(keyword.arg)].annotation)
        options = call.args[-1] if call.args else ast.Constant(None)
        return _nested(self._of(options.body if isinstance(options, ast.Lambda) else options, seen), -1)

    def _held(self, holder: Holder, seen: frozenset[Holder]) -> set[Source]:
        values = (value for to, value in self._flows.all if to == holder and holder not in seen)
        return self._declared[holder] or {
            found for value in values for found in self._of(value, seen | {holder})
        }
