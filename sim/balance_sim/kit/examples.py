"""Runs the worked examples in a game's file, uncompiled, and explains one that fails."""

import ast
import copy
import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance_sim.core.chance import game_stream
from balance_sim.core.errors import suggestion
from balance_sim.core.kernel import RuleError
from balance_sim.kit.coverage import Coverage
from balance_sim.kit.faults import Scene, explained
from balance_sim.kit.meanings import meanings_of
from balance_sim.kit.move_names import moves_called
from balance_sim.kit.public.cards import Deck
from balance_sim.kit.public.marks import MARK, Example
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.guards import call, guarded
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.questions.stack import DECLINED
from balance_sim.kit.reading.shapes import PILES, Shape
from balance_sim.kit.results import ask_rule
from balance_sim.kit.running.dispatch import Rule
from balance_sim.kit.speech import named
from balance_sim.kit.watched import WatchedStepper
from balance_sim.kit.wording import choice_text, spaced
from balance_sim.packs.tables.values import normalize
from balance_sim.ruleset import Setup

_MAX_LISTED = 30  # An illegal move's message lists at most this many legal ones.


@dataclass(frozen=True)
class WorkedExample:
    name: str
    title: str  # This is the first line of its docstring, or else its name in words.
    line: int | None
    given: Example


class ExampleError(Exception):
    """An example asked for something that cannot be."""


def examples_in(game: Definition) -> list[WorkedExample]:
    script, examples = game.script, []
    for name, function in script.names.items():
        if script.is_own(function) and isinstance(given := getattr(function, MARK, None), Example):
            line, written = script.line_of(name), script.calls.functions.get(name, [])
            if len(written) != 1:
                raise script.mistake(
                    line, f"each example needs a def and a name of its own, and {name} has not"
                )
            if function.__code__.co_argcount != 3 or inspect.isgeneratorfunction(function):
                raise script.mistake(
                    line, f"write an example as 'def {name}(game, pack, test):', with no yield"
                )
            title = (inspect.getdoc(function) or spaced(name).capitalize()).partition("\n")[0]
            examples.append(WorkedExample(name, title.rstrip("."), line, given))
    return examples


class Test:
    """What an example is given to arrange the position, to make moves and to see the outcome.

    `example` describes each member.
    """

    def __init__(self, stepper: WatchedStepper) -> None:
        self._stepper, self._game, self._setup = stepper, stepper.game, stepper.setup
        self._has_begun = False

    def put(self, pile: Any, *cards: str | int) -> None:
        numbers = self._cards(pile, cards)
        pile.clear()
        for card in numbers[::-1] if self._leaf(pile).shape.kind is Deck else numbers:
            pile.add(card)

    def stack(self, deck: Any, *cards: str | int) -> None:
        if self._leaf(deck).shape.kind is not Deck:
            raise ExampleError("stack takes a Deck. For a pile or a hand, use put")
        top, rest = self._cards(deck, cards), list(deck)[::-1]
        for card in top:
            if card in rest:
                rest.remove(card)
        self.put(deck, *top, *rest)

    def cards(self, pile: Any) -> list[str]:
        shape = (leaf := self._leaf(pile)).shape
        ids = [
            self._setup.pack.tables[shape.table][card].id for card in leaf.value_in(self._stepper.position)
        ]
        return ids[::-1] if shape.kind is Deck else ids

    def dice(self, *rolls: int) -> None:
        self._stepper.dice_to_come += rolls

    def play(self, *moves: Any) -> None:
        self._begin()
        for move in moves:
            legal = self._legal()
            meant = self._meant(move).intersection(legal)
            if len(meant) != 1:
                raise ExampleError(self._refusal(move, legal, is_ambiguous=bool(meant)))
            self._stepper.apply(meant.pop())

    def can_play(self, move: Any) -> bool:
        if not (meant := self._meant(move)):
            raise ExampleError(self._refusal(move, self._legal()))
        return not meant.isdisjoint(self._legal())

    @property
    def moves(self) -> list[str]:
        return self._texts(self._legal())

    @property
    def is_over(self) -> bool:
        self._begin()
        return self._stepper.is_over

    @property
    def scores(self) -> list[float]:
        return [
            ask_rule(self._stepper.state.game, self._stepper.pack, Rule.SCORE, seat)
            for seat in range(self._setup.players)
        ]

    @property
    def winners(self) -> list[int]:
        if not self.is_over:
            raise ExampleError("the game is not over, so it has no winners yet")
        seats = self._stepper.result().seats
        return [seat for seat in range(self._setup.players) if seats[seat].win_share > 0]

    def _begin(self) -> None:
        if not self._has_begun:
            self._has_begun = True
            self._stepper.begin()

    def _legal(self) -> list[int]:
        return [] if self.is_over else self._stepper.legal_moves()

    def _texts(self, moves: Sequence[int]) -> list[str]:
        form, legal = self._game.moves, self._legal()
        return [choice_text(form, move, legal, self._setup.pack) for move in dict.fromkeys(moves)]

    def _meant(self, move: Any) -> set[int]:
        form = self._game.moves
        if isinstance(move, str):
            return moves_called(form, move, self._setup)
        if not isinstance(move, form.cls):
            raise ExampleError(f"give a move as its name in quotation marks, or as a Move, and not {move!r}")
        return {form.code_of(move), form.code_of(move) | DECLINED}

    def _refusal(self, move: Any, legal: Sequence[int], *, is_ambiguous: bool = False) -> str:
        name = move if isinstance(move, str) else self._texts([min(self._meant(move))])[0]
        if is_ambiguous:
            return f"'{name}' fits several moves. Give each card by its id, and each detail with its label"
        problem = "is not legal here" if self._meant(move) else "is the name of no move"
        if not legal:
            return f"'{name}' {problem}: the game is over"
        texts = [f"'{text}'" for text in self._texts(legal)]
        if len(texts) > _MAX_LISTED:
            texts[_MAX_LISTED:] = [f"and {len(texts) - _MAX_LISTED} more"]
        return f"'{name}' {problem}. Seat {self._stepper.seat + 1} may play {', '.join(texts)}"

    def _leaf(self, pile: Any) -> Leaf:
        leaf = self._stepper.leaf_of(pile)
        if leaf is None or leaf.shape.kind not in PILES:
            raise ExampleError("give a pile, a hand or a deck of the game, such as game.players[0].hand")
        return leaf

    def _cards(self, pile: Any, cards: Sequence[str | int]) -> list[int]:
        table = self._leaf(pile).shape.table
        rows = self._setup.pack.tables[table]
        known: dict[object, int] = {normalize(row.label): card for card, row in enumerate(rows)}
        known |= {key: card for card, row in enumerate(rows) for key in (normalize(row.id), card)}
        keys = [card if isinstance(card, int) else normalize(str(card)) for card in cards]
        for card, key in zip(cards, keys, strict=True):
            if key not in known:
                hint = suggestion(str(key), [row.id for row in rows])
                raise ExampleError(f"{table} has no card {card!r}. {hint}")
        return [known[key] for key in keys]


class _Noting(ast.NodeTransformer):
    """Makes each `assert` note the values of its parts as they are worked out."""

    def __init__(self, written: ast.AST) -> None:
        """`written` is the example as its author typed it. `parts` are nodes of that."""
        nodes = [node for node in ast.walk(written) if isinstance(node, ast.expr)]
        self.parts, self._written = list[ast.expr](), {_span(node): node for node in reversed(nodes)}

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.test = self._noted(node.test)
        return [ast.copy_location(ast.Expr(call("forget__", [], node)), node), node]

    def _noted(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Compare():
                node.left, *node.comparators = map(self._noted, [node.left, *node.comparators])
            case ast.BoolOp():
                node.values = list(map(self._noted, node.values))
            case ast.UnaryOp(ast.Not()):
                node.operand = self._noted(node.operand)
            case _ if any(isinstance(part, ast.Name) for part in ast.walk(node)):
                if _span(node) in self._written:
                    self.parts.append(self._written[_span(node)])
                    return call("note__", [ast.Constant(len(self.parts) - 1), node], node)
        return node


def _span(node: ast.expr) -> object:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def run_example(game: Definition, example: WorkedExample, setup: Setup, coverage: Coverage) -> str:
    """Return what went wrong, with its line, or nothing if the example holds."""
    stepper = WatchedStepper(game, setup)
    game, script, meanings = stepper.game, game.script, meanings_of(stepper.game)
    written = next(node for node in meanings.tree.body if getattr(node, "name", "") == example.name)
    function = copy.deepcopy(script.calls.functions[example.name][0])
    noting, noted = _Noting(written), dict[str, str]()
    function.decorator_list = []

    def note(part: int, value: Any) -> Any:
        node = noting.parts[part]
        shape = next(iter(meanings.of(node)), Shape(int))
        text = named(game, setup.pack, stepper.position, shape, value)
        is_plain = shape.kind is int and isinstance(value, bool | str | list | tuple)
        is_numbered = type(value) is int and text != str(value)
        noted[ast.unparse(node)] = (
            _literal(value) if is_plain else f"{value} ({text})" if is_numbered else text
        )
        return value

    names: dict[str, Any] = script.names | {"note__": note, "forget__": noted.clear}
    module = guarded(ast.fix_missing_locations(ast.Module([noting.visit(function)], [])), is_compiled=False)
    exec(compile(module, script.file, "exec", dont_inherit=True), names)
    try:
        with coverage.watching():
            stepper.set_up(game_stream(np.uint64(0), 1))
            names[example.name](stepper.position, stepper.own_pack, Test(stepper))
        coverage.note_game(stepper)
    except RuleError as error:
        scene = Scene(setup, stepper.state, f"the example on line {example.line}")
        return str(explained(game, error, scene, stepper.rules))
    except Exception as error:  # The example may raise anything.
        problem = str(error) if isinstance(error, ExampleError) else script.error_text(error)
        if not (isinstance(error, AssertionError) and noted):
            return str(script.mistake(script.line_of_error(error), problem))
        problem = f"this is not so: {error}" if str(error) else "this is not so"
        values = "".join(f"\n    {code} is {text}" for code, text in noted.items())
        return f"{script.mistake(script.line_of_error(error), problem)}{values}"
    if stepper.unsaid:
        return str(stepper.unsaid[0])
    if stepper.dice_to_come:
        unused = ", ".join(map(str, stepper.dice_to_come))
        return str(script.mistake(example.line, f"the rules never rolled these of its dice: {unused}"))
    return ""


def _literal(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return f"{value:g}" if isinstance(value, float) else repr(value)
