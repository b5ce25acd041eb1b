"""Plays a few uncompiled games with random moves, which show most mistakes in the rules at once."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance_sim.core.chance import game_stream
from balance_sim.core.kernel import RuleError
from balance_sim.core.records import address_of
from balance_sim.core.stepping import Stepper
from balance_sim.kit.faults import Scene, explained
from balance_sim.kit.packing import pack_record
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.records import RECORDS
from balance_sim.kit.running.plain import plain_rules
from balance_sim.kit.verbs import VERBS
from balance_sim.ruleset import Setup

_MAX_GAMES, _ENOUGH_MOVES = 8, 400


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

    moves: float
    decisions: float
    choices: float  # The legal moves are summed over all the decisions.
    lines: float  # This many lines of the game's file were run.
    score: float  # This is the first seat's score, without its sign.


def probe(game: Definition, setup: Setup) -> Probe:
    stepper, file = PlainStepper(game, setup), game.script.file
    games, lines, score, counts = 0, 0, 0.0, list[int]()

    def count_line(*_: Any) -> Any:
        nonlocal lines
        lines += 1
        return count_line

    tracer = sys.gettrace()
    sys.settrace(lambda frame, *_: count_line if frame.f_code.co_filename == file else None)
    try:
        while games < _MAX_GAMES and len(counts) < _ENOUGH_MOVES:
            games += 1
            counts += map(len, stepper.random_game(games))
            score += abs(float(stepper.result().scores[0]))
    finally:
        sys.settrace(tracer)
    choices = [count for count in counts if count > 1]
    return Probe(*(total / games for total in (len(counts), len(choices), sum(choices), lines, score)))
