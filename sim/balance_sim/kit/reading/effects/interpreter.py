"""Adds to a game's syntax tree the functions that run its cells, and has `resolve` and `total` call them.

They are ordinary kit Python, so every later check and pass treats them as the file's own. The cells
themselves are numbers in the pack, which `cells/steps.py` writes, so that an edit to one compiles nothing.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent

from balance_sim.core.errors import suggestion
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.calls import Calls, globals_in, last_name, outside_functions
from balance_sim.kit.reading.effects.one_liners import write_out_words
from balance_sim.kit.reading.effects.sources import Source, Sources
from balance_sim.kit.reading.effects.words import ABOUT, THIS, KitNames, Role, Rows, Word, tables_in, words_in
from balance_sim.kit.reading.errors import ADDED, LineError
from balance_sim.kit.reading.guards import statements
from balance_sim.kit.reading.questions.rewriting import NESTED

# The pack's field STEPS holds every cell, as whole numbers:
#   a cell is its row and its end, and then its clauses;
#   a clause is its moment, its end and its first effect, and then its steps;
#   a step is its word, its end and its amount, and then its arguments. A test's amount is the answer wanted.
STEPS = "steps__"
CELL_HEAD, CLAUSE_HEAD, STEP_HEAD = 2, 3, 3
NO_MOMENT = 0
# A row's column has the field FIRST, where its cell starts, and HAS and AMOUNTS, with an entry a word.
FIRST, HAS, AMOUNTS = "first__", "has__", "amounts__"
CELL = "cell__"  # The interpreter keeps the start of the cell that it runs in this variable.
NOTE_CLAUSE = "note_clause__"
RESOLVE, TOTAL = "resolve", "total"
_LEADING = {RESOLVE: 3, TOTAL: 4}  # Each function takes this many arguments before its cards.
_FORMS = {RESOLVE: "resolve(game, pack, seat, card)", TOTAL: "total(game, pack, seat, word, card)"}

_INTERPRETER = f"""
def {{name}}(game, pack, me__, cell__, on__, wanted__, about__):
    answer__, clause__ = 0, cell__ + {CELL_HEAD}
    while clause__ < pack.{STEPS}[cell__ + 1]:
        step__, holds__ = clause__ + {CLAUSE_HEAD}, pack.{STEPS}[clause__] == on__{{also}}
        while holds__ and step__ < pack.{STEPS}[clause__ + 1]:
            word__ = pack.{STEPS}[step__]
{{branches}}
            step__ = pack.{STEPS}[step__ + 1]
        clause__ = pack.{STEPS}[clause__ + 1]
    return answer__
"""
# A condition is tried only for a clause that has the word, since it may not work with another's `about`.
_MENTIONS = f"""
def {ADDED}mentions(pack, clause__, wanted__):
    step__ = clause__ + {CLAUSE_HEAD}
    while step__ < pack.{STEPS}[clause__ + 1] and pack.{STEPS}[step__] != wanted__:
        step__ = pack.{STEPS}[step__ + 1]
    return step__ < pack.{STEPS}[clause__ + 1] or pack.{STEPS}[clause__] == wanted__
"""
_AT_FIRST_EFFECT = f"step__ == pack.{STEPS}[clause__ + 2]"
_AMOUNT = f"pack.{STEPS}[step__ + 2]"


@dataclass(frozen=True)
class Use:
    """A call of `resolve` or `total` in the file."""

    moment: str
    word: str  # `resolve` names no word.
    has_about: bool
    line: int


@dataclass
class Declared:
    """What a file says of its effects, as far as its syntax tree shows."""

    words: dict[str, Word] = field(default_factory=dict)
    tables: dict[str, Rows] = field(default_factory=dict)  # These are the tables with an `Effects` column.
    uses: list[Use] = field(default_factory=list)
    acting: set[str] = field(default_factory=set)  # These tests may ask, or change the position.


def add_effects(tree: ast.Module) -> Declared:
    """Rewrite the tree in place. A file that uses no effects is left as it is."""
    kit = KitNames(tree)
    write_out_words(tree, kit)
    words, tables, calls = words_in(tree, kit), tables_in(tree, kit), list(_calls(tree, kit))
    declared = Declared(words, {name: rows for name, rows in tables.items() if rows.columns})
    if not declared.tables and (lines := [node.lineno for _, node in calls]):
        raise LineError(lines[0], "no table has effects. Give the class of its rows 'effects: Effects'")
    if calls:
        packs = {"pack", *(last_name(pack) for _, node in calls for pack in node.args[1:2])}
        _Writer(tree, declared, Sources(tree, tables, words, packs)).rewrite(calls)
    return declared


def _calls(tree: ast.Module, kit: KitNames) -> Iterator[tuple[str, ast.Call]]:
    for function in (node for node in outside_functions(tree) if isinstance(node, ast.FunctionDef)):
        found = [node for node in ast.walk(function) if isinstance(node, ast.Call)]
        for node in (node for node in found if kit.of(node.func) in _LEADING):
            if isinstance(node.func, ast.Attribute) or node.func in globals_in(function):
                yield kit.of(node.func), node


class _Writer:
    def __init__(self, tree: ast.Module, declared: Declared, sources: Sources) -> None:
        self._tree, self._declared, self._sources = tree, declared, sources
        self._callers: dict[tuple[str, tuple[Source, ...]], str] = {}
        self._added = list[ast.stmt]()

    def rewrite(self, calls: Sequence[tuple[str, ast.Call]]) -> None:
        graph, words = Calls(self._tree), self._declared.words.values()

        def reaches(word: Word, *names: str) -> bool:
            code = {part for node in (word.node, *graph.reached_from(word.node)) for part in ast.walk(node)}
            called = [last_name(node) for node in code if isinstance(node, ast.Call)]
            return not {*called, *(name for name, node in calls if node in code)}.isdisjoint(names)

        reading = [word for word in words if word.role is not Role.EFFECT]
        for word in reading:
            if graph.may_change(word.node) or reaches(word, "ask", "ask_all", RESOLVE):
                if word.role is Role.MODIFIER:
                    problem = "is a modifier, by its '-> int', so it must neither ask nor change the position"
                    raise LineError(word.node.lineno, f"{word.name} {problem}")
                self._declared.acting.add(word.name)
        # A call by address is slower, and `list_moves` may ask for a total of every card.
        is_nested = any(reaches(word, TOTAL) for word in reading if word.name not in self._declared.acting)
        entries = {RESOLVE: f"{NESTED}{ADDED}run", TOTAL: f"{NESTED * is_nested}{ADDED}count"}
        # The sources are all read first, since a rewritten call no longer says what it was given.
        sources = [tuple(map(self._sources.of, node.args[_LEADING[name] :])) for name, node in calls]
        for (name, node), given in zip(calls, sources, strict=True):
            self._replace(name, node, given, entries[name])
        for name in dict(calls):
            self._add_interpreter(name, entries[name])
        self._tree.body += self._added

    def _word(self, node: ast.expr, roles: Sequence[Role], what: str) -> Word:
        valid = {name: word for name, word in self._declared.words.items() if word.role in roles}
        if (name := ast.unparse(node)) not in valid:
            raise LineError(node.lineno, f"name {what} here, and not {name}. {suggestion(name, valid)}")
        return valid[name]

    def _replace(self, name: str, node: ast.Call, sources: tuple[Source, ...], entry: str) -> None:
        given = {keyword.arg: keyword.value for keyword in node.keywords}
        is_starred = any(isinstance(argument, ast.Starred) for argument in node.args)
        if not sources or is_starred or given.keys() - {"on", ABOUT}:
            problem = "More cards or piles may follow, and then on= and about="
            raise LineError(node.lineno, f"write it as {_FORMS[name]}. {problem}")
        on = self._word(given["on"], [Role.MOMENT], "a @moment") if "on" in given else None
        roles = [Role.EFFECT, Role.MODIFIER, *([] if on else [Role.MOMENT])]
        word = self._word(node.args[3], roles, "a word that is no condition") if name == TOTAL else None
        on = word if word and word.role is Role.MOMENT else on
        self._declared.uses.append(
            Use(on.name if on else "", word.name if word else "", ABOUT in given, node.lineno)
        )
        if (name, sources) not in self._callers:
            self._callers[name, sources] = f"{ADDED}{name}{len(self._callers)}"
            code = self._caller(name, self._callers[name, sources], sources, entry)
            self._added += statements(code, node)
        numbers = (found.number if found else NO_MOMENT for found in (on, word or on))
        node.func, node.keywords = ast.Name(self._callers[name, sources], ast.Load()), []
        node.args[3 : _LEADING[name]] = map(ast.Constant, numbers)
        # Adding 0 makes a plain number of a bool or a member, so that one compiled form serves every call.
        about = ast.BinOp(given[ABOUT], ast.Add(), ast.Constant(0)) if ABOUT in given else ast.Constant(NONE)
        node.args.append(about)
        ast.fix_missing_locations(node)

    def _cells(self, sources: Sequence[Source], action: str) -> str:
        """Return code that does `action`, with the cell's start for {}, for each cell that has the word."""
        lines = []
        for place, source in enumerate(sources):
            given, columns = f"cards{place}__", self._declared.tables[source.table].columns
            card = "card__" if source.depth else given
            row = given if source.is_row else f"pack.{source.table}[{card}]"
            for cell in [row] if source.column else [f"{row}.{column}" for column in columns]:
                is_there = "" if source.is_row else f"{card} != {NONE} and "
                code = f"if {is_there}{cell}.{HAS}[wanted__]:\n    {action.format(f'{cell}.{FIRST}')}"
                is_first = source.column or cell.endswith(f".{columns[0]}")
                lines += [f"for card__ in {given}:"] if source.depth and is_first else []
                lines.append(indent(code, "    " * source.depth))
        return "\n".join(lines)

    def _caller(self, name: str, own_name: str, sources: Sequence[Source], entry: str) -> str:
        run = f"answer__ += {entry}(game, pack, me__ + 0, {{}}, on__, wanted__, about__)"
        if name == TOTAL or not any(source.depth for source in sources):
            body = self._cells(sources, run)
        else:
            # The effects may change the piles, so their cells are listed first. Making a list is slow,
            # and most moments concern no card at all.
            listing = self._cells(sources, "cells__.append({})")
            running = f"cells__ = []\n{listing}\nfor each__ in cells__:\n    {run.format('each__')}"
            counting = self._cells(sources, "count__ += 1")
            body = f"count__ = 0\n{counting}\nif count__:\n{indent(running, '    ')}"
        cards = ", ".join(f"cards{place}__" for place in range(len(sources)))
        body = f"answer__ = 0\n{body}\nreturn answer__{' > 0' if name == RESOLVE else ''}"
        return f"def {own_name}(game, pack, me__, on__, wanted__, {cards}, about__):\n{indent(body, '    ')}"

    def _add_interpreter(self, name: str, entry: str) -> None:
        is_run = name == RESOLVE
        noting = f"if {_AT_FIRST_EFFECT}:\n    game.{NOTE_CLAUSE}(me__, clause__, {is_run})"
        chain = [
            f"if word__ == {word.number}:\n{indent(code, '    ')}"
            for word in self._declared.words.values()
            if (code := self._step(word, is_run=is_run))
        ]
        if not is_run:
            noting += "\n    answer__ += on__ == wanted__"
            chain.append(f"if word__ == wanted__ and on__ != wanted__:\n    answer__ += {_AMOUNT}")
        branches = indent("\n".join([noting, "\nel".join(chain)]), " " * 12)
        also = "" if is_run else f" and {ADDED}mentions(pack, clause__, wanted__)"
        code = _INTERPRETER.format(name=entry, branches=branches, also=also) + ("" if is_run else _MENTIONS)
        line = next(iter(self._declared.tables.values())).line
        added = statements(code, ast.Pass(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0))
        for node in (node for node in ast.walk(added[0]) if isinstance(node, ast.Call)):
            # A call that cannot be compiled is then shown at the word's own line.
            for part in ast.walk(node) if last_name(node) in self._declared.words else ():
                ast.copy_location(part, self._declared.words[last_name(node)].node)
        self._added += added

    def _step(self, word: Word, *, is_run: bool) -> str:
        """Return the code for a step of this word, or "" if the interpreter need do nothing special."""
        values = {THIS: f"pack.{STEPS}[cell__]", ABOUT: "about__"}
        values |= {name: f"pack.{STEPS}[step__ + {at}]" for at, name in enumerate(word.arguments, STEP_HEAD)}
        call = (
            f"{word.name}({', '.join(['game', 'pack', 'me__', *map(values.__getitem__, word.parameters)])})"
        )
        if not word.has_body:
            return ""
        if word.role is Role.MODIFIER:
            return "" if is_run else f"if word__ == wanted__:\n    answer__ += {call}"
        if word.role is Role.EFFECT:
            may_cancel = any(isinstance(node, ast.Return) and node.value for node in ast.walk(word.node))
            return "" if not is_run else f"if {call}:\n    answer__ = 1" if may_cancel else call
        is_tried = is_run or word.name not in self._declared.acting
        return f"holds__ = (1 if {call} else 0) == {_AMOUNT}" if is_tried else ""
