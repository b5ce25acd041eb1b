"""A few games with random moves, uncompiled. Most mistakes in the rules show here, at once."""

import sys
from dataclasses import dataclass
from typing import Any

from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.stepping import Stepper
from balance_sim.ruleset import Setup

_MAX_GAMES, _ENOUGH_MOVES = 8, 400


@dataclass(frozen=True)
class Probe:
    """Averages for a game. They are counts and not times, so they are the same on every machine."""

    moves: float
    decisions: float
    choices: float  # over all those decisions
    lines: float  # of the game's file that were run
    score: float  # its size


def probe(game: Definition, setup: Setup) -> Probe:
    stepper, file = Stepper(game, setup), game.script.file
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
            counts += map(len, stepper.at_random(games))
            score += abs(float(stepper.result().scores[0]))
    finally:
        sys.settrace(tracer)
    choices = [count for count in counts if count > 1]
    return Probe(*(each / games for each in (len(counts), len(choices), sum(choices), lines, score)))
