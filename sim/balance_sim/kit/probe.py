"""Plays a few uncompiled games with random moves, which show most mistakes in the rules at once."""

import ast
import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from balance_sim.core.chance import game_stream
from balance_sim.core.kernel import RuleError, call_rule
from balance_sim.core.records import address_of
from balance_sim.core.stepping import Stepper
from balance_sim.kit.copying import WORD_BYTES, copy_position
from balance_sim.kit.faults import Scene, explained
from balance_sim.kit.memory.places import length_of
from balance_sim.kit.packing import pack_record
from balance_sim.kit.public import maps
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.calls import is_new_list
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.records import RECORDS
from balance_sim.kit.running.plain import plain_rules
from balance_sim.kit.verbs import VERBS
from balance_sim.ruleset import Setup

_MAX_GAMES, _ENOUGH_MOVES = 8, 400
_COUNTING_STRIDE = 5  # The hidden cards are counted once in this many moves.
_MAX_TRIES = 40  # The default strategy scores one move in each of this many positions.


class PlainStepper(Stepper):
    """A user's game with its rules uncompiled. `position` and `own_pack` are as its own code sees them."""

    def __init__(self, game: Definition, setup: Setup) -> None:
        game = game.fitting(setup.pack)
        super().__init__(RECORDS, VERBS, pack_record(game, setup, plain_rules(game).address))
        self.game, self.setup = game, setup
        self.position: Any = game.position_struct.from_buffer(self.state)
        self.own_pack: Any = game.pack_struct.from_address(address_of(self.pack))

    def random_game(self, number: int) -> Iterator[list[int]]:
        """Play and score one game as `play_at_random` does. If the rules fail, name the move and the line."""
        try:
            yield from self.play_at_random(game_stream(np.uint64(0), number))
            self.result()
        except RuleError as error:
            scene = Scene(self.setup, self.state, f"trial game {number}, with random moves,")
            raise explained(self.game, error, scene) from None


@dataclass(frozen=True)
class Probe:
    """Averages for a game. They are counts and not times, so they are the same on every machine."""

    guide_slow_lines: float  # This alone is for one move, as the default strategy scores it.
    hidden_cards: float  # This is for one position: the cards in all its hands and decks.
    moves: float
    decisions: float
    choices: float  # The legal moves are summed over all the decisions.
    lines: float  # This many lines of the game's file were run.
    slow_lines: float  # This many lines made a list or searched a map.
    score: float  # This is the first seat's score, without its sign.


class _LineCounter:
    """Counts the lines of the game's file that run, and the slow ones, which make a list or search a map."""

    def __init__(self, game: Definition) -> None:
        self._file, self._slow = game.script.file, set(_list_lines(game.script.tree))
        self.lines = self.slow_lines = 0

    def _on_own_line(self, frame: FrameType, *_: Any) -> Any:
        self.lines += 1
        self.slow_lines += frame.f_lineno in self._slow
        return self._on_own_line

    def _on_map_line(self, *_: Any) -> Any:
        self.slow_lines += 1
        return self._on_map_line

    @contextmanager
    def counting(self) -> Iterator[None]:
        tracers, before = {self._file: self._on_own_line, maps.__file__: self._on_map_line}, sys.gettrace()
        sys.settrace(lambda frame, *_: tracers.get(frame.f_code.co_filename))
        try:
            yield
        finally:
            sys.settrace(before)


def _list_lines(tree: ast.Module) -> Iterator[int]:
    """Yield the lines that keep a new list. The options of a question are no list when compiled."""
    for node in ast.walk(tree):
        value = getattr(node, "value", None) if isinstance(node, ast.Assign | ast.Return) else None
        value = node.iter if isinstance(node, ast.For) and isinstance(node.iter, ast.ListComp) else value
        if value and any(map(is_new_list, [value, *([value.body] if isinstance(value, ast.IfExp) else [])])):
            yield value.lineno


def probe(game: Definition, setup: Setup) -> Probe:
    stepper, counter = PlainStepper(game, setup), _LineCounter(game)
    games, score, counts, hidden = 0, 0.0, list[int](), list[int]()
    with counter.counting():
        while games < _MAX_GAMES and len(counts) < _ENOUGH_MOVES:
            games += 1
            for moves in stepper.random_game(games):
                if len(counts) % _COUNTING_STRIDE == 0:
                    hidden.append(_hidden_cards(stepper))
                counts.append(len(moves))
            score += abs(float(stepper.result().scores[0]))
    choices = [count for count in counts if count > 1]
    totals = len(counts), len(choices), sum(choices), counter.lines, counter.slow_lines, score
    usually_hidden = sum(hidden) / max(1, len(hidden))
    return Probe(_slow_lines_of_guide(stepper), usually_hidden, *(total / games for total in totals))


def _hidden_cards(stepper: PlainStepper) -> int:
    pack = stepper.pack
    return sum(length_of(stepper.state.game, pack.hidden[pile]) for pile in range(pack.pile_count))


def _slow_lines_of_guide(stepper: PlainStepper) -> float:
    """Return how many slow lines the default strategy runs for one move. Its mistakes are told elsewhere."""
    game, pack = stepper.game, stepper.pack
    if pack.guide == NONE:
        return 0.0
    counter, tries, trial = _LineCounter(game), 0, stepper.state.game.trial
    weights = game.weights_struct()
    for place, field in enumerate(game.weights.fields.values()):
        ctypes.c_double.from_buffer(weights, place * WORD_BYTES).value = getattr(field.default, "value", 0)
    for moves in islice(stepper.random_game(1), _MAX_TRIES):
        copy_position(trial, stepper.state.game, pack)
        tries += 1
        try:
            with counter.counting():
                call_rule(pack.rules, trial, pack, weights, pack.guide, moves[tries % len(moves)])
        except RuleError:
            plain_rules(game).take_failure()
            break
    return counter.slow_lines / max(1, tries)
