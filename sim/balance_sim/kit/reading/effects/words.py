"""Finds a game's `@effect` and `@moment` functions, and its `Effects` columns, in its syntax tree."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from balance_sim.kit.public.effects import EFFECT, MOMENT
from balance_sim.kit.reading.calls import assigned_in, last_name, outside_functions
from balance_sim.kit.reading.errors import LineError

THIS, ABOUT = "this", "about"  # The kit fills in the parameters of these names, and a cell gives the others.
ON, IF, UNLESS, AND, NOT = KEYWORDS = "on", "if", "unless", "and", "not"
_KIT = "balance.kit.game"
_LEADING = ("game", "pack", "me")


class Role(Enum):
    EFFECT = auto()
    MODIFIER = auto()
    CONDITION = auto()
    MOMENT = auto()


@dataclass(frozen=True)
class Word:
    name: str
    number: int  # Words are numbered from 1, in the order of the file.
    role: Role
    parameters: tuple[str, ...]  # These follow `game`, `pack` and `me`.
    node: ast.FunctionDef

    @property
    def arguments(self) -> list[str]:
        """The parameters that a cell gives."""
        return [name for name in self.parameters if name not in (THIS, ABOUT)]

    @property
    def has_body(self) -> bool:
        return not all(
            isinstance(line, ast.Pass)
            or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
            for line in self.node.body
        )


class KitNames:
    """Tells the kit's names, however they were imported, from the file's own that are spelt alike."""

    def __init__(self, tree: ast.Module) -> None:
        self._names, self._modules, self._has_all = dict[str, str](), set[str](), False
        for node in ast.walk(tree):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                source, bound = getattr(node, "module", None), alias.asname or alias.name
                if source == _KIT:
                    self._names[bound] = alias.name
                    self._has_all |= alias.name == "*"
                elif ".".join(filter(None, (source, alias.name))) == _KIT:
                    self._modules.add(bound)
        defined = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        self._own = {node.name for node in defined}
        self._own.update(assigned_in([node for node in tree.body if node not in defined]))

    def of(self, node: ast.AST) -> str:
        """Return the kit's name for what the node mentions, or "" if that is not the kit's."""
        if isinstance(node, ast.Attribute):
            return node.attr if ast.unparse(node.value) in self._modules else ""
        if not isinstance(node, ast.Name) or node.id in self._own:
            return ""
        return self._names.get(node.id, node.id if self._has_all else "")


def unquoted(hint: ast.expr) -> ast.expr:
    if isinstance(hint, ast.Constant) and isinstance(hint.value, str):
        with suppress(SyntaxError):
            return ast.parse(hint.value, mode="eval").body
    return hint


def words_in(tree: ast.Module, kit: KitNames) -> dict[str, Word]:
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    words: dict[str, Word] = {}
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        marks = [mark for mark in map(kit.of, node.decorator_list) if mark in (EFFECT, MOMENT)]
        if not marks:
            continue
        if functions.get(node.name) is not node or len(node.decorator_list) > 1:
            problem = "is a word of the cards, so define it once, at the top level, with one decorator"
            raise LineError(node.lineno, f"{node.name} {problem}")
        if node.name in KEYWORDS or node.name != node.name.lower():
            raise LineError(node.lineno, f"name a word in lower case, and other than '{ON}' or '{UNLESS}'")
        role = Role.MOMENT if marks == [MOMENT] else _role(node)
        words[node.name] = Word(node.name, len(words) + 1, role, _parameters(node), node)
        _require_answer(words[node.name])
    return words


def _parameters(node: ast.FunctionDef) -> tuple[str, ...]:
    given = node.args
    names = [argument.arg for argument in (*given.posonlyargs, *given.args)]
    is_short = len(names) < len(_LEADING) or {THIS, ABOUT} & set(names[: len(_LEADING)])
    if is_short or given.vararg or given.kwonlyargs or given.kwarg:
        leading = ", ".join(_LEADING)
        raise LineError(node.lineno, f"define it as {node.name}({leading}), with the cell's arguments after")
    return tuple(names[len(_LEADING) :])


def _answers(node: ast.FunctionDef) -> list[ast.expr]:
    return [part.value for part in outside_functions(node) if isinstance(part, ast.Return) and part.value]


def _role(node: ast.FunctionDef) -> Role:
    returns = ast.unparse(unquoted(node.returns)) if node.returns else "None"
    if returns not in ("bool", "int", "None"):
        raise LineError(node.lineno, "a condition returns bool, a modifier int, and any other word nothing")
    return {"bool": Role.CONDITION, "int": Role.MODIFIER}.get(returns, Role.EFFECT)


def _require_answer(word: Word) -> None:
    """Refuse a word whose answer would be dropped, or that owes one and gives none."""
    answers, line = _answers(word.node), word.node.lineno
    if word.role is Role.EFFECT:
        for answer in (answer for answer in answers if ast.unparse(answer) not in ("True", "False", "None")):
            problem = "Add '-> bool' to its def if it is a condition, or '-> int' if it is a modifier"
            raise LineError(answer.lineno, f"an effect may only 'return True', to cancel. {problem}")
    elif word.role is not Role.MOMENT and not answers:
        raise LineError(line, f"{word.name} is annotated with what it returns, and returns nothing")
    elif word.role is Role.MOMENT and not answers and (word.arguments or word.has_body):
        raise LineError(line, f"{word.name} must return whether the event is the one that the card names")


def fields_in(tree: ast.Module, name: str) -> Iterator[ast.AnnAssign]:
    """Yield the fields of a top-level class, with those of its bases first."""

    def fields(body: list[ast.stmt], name: str) -> Iterator[ast.AnnAssign]:
        places = [at for at, node in enumerate(body) if isinstance(node, ast.ClassDef) and node.name == name]
        for place in places[-1:]:
            for base in getattr(body[place], "bases", ()):
                yield from fields(body[:place], last_name(base))
            yield from (node for node in getattr(body[place], "body", ()) if isinstance(node, ast.AnnAssign))

    return fields(tree.body, name)


@dataclass(frozen=True)
class Rows:
    """A table, as the file declares it."""

    table: str
    cls: str
    columns: tuple[str, ...]  # These are its `Effects` columns.
    line: int


def tables_in(tree: ast.Module, kit: KitNames) -> dict[str, Rows]:
    tables = {}
    for setting in fields_in(tree, "Settings"):
        hint, name = unquoted(setting.annotation), last_name(setting.target)
        if isinstance(hint, ast.Subscript) and kit.of(hint.value) == "Table":
            cls = last_name(unquoted(hint.slice))
            own = [field for field in fields_in(tree, cls) if kit.of(unquoted(field.annotation)) == "Effects"]
            names = tuple(dict.fromkeys(last_name(field.target) for field in own))
            tables[name] = Rows(name, cls, names, own[0].lineno if own else setting.lineno)
    return tables
