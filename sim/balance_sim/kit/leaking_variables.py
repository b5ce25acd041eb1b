"""Finds a variable that would tell a seat a secret, while it waits for that seat's answer.

Such a variable is saved in the position, and no re-deal changes it. So the last few moves are played again
with other hidden cards or choices. If the seat then sees the same, its variables must be the same too.
"""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from balance_sim.core.chance import branch
from balance_sim.core.errors import InputError
from balance_sim.core.kernel import RuleError
from balance_sim.kit.memory.viewing import SeatView
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.questions.saving import place_of
from balance_sim.kit.reading.questions.waiting import Waiting, waiting_in
from balance_sim.kit.reading.views import View
from balance_sim.kit.redealing import deal_again
from balance_sim.kit.running.dispatch import ONLY_BEGIN, ONLY_SET_UP
from balance_sim.kit.running.plain import plain_rules
from balance_sim.kit.verbs import lay_out, set_up
from balance_sim.ruleset import Setup

_MAX_GAMES, _ENOUGH_POSITIONS = 8, 200
_VISITS = 4  # A question is tried this often for each way of reaching it.
_MOVES_BACK, _DEALS, _OTHER_MOVES = 3, 4, 2


def require_open_variables(game: Definition, setup: Setup, effort: int = 1) -> int:
    """Refuse the game if a few random games show such a variable. Return how many questions were tried."""
    if not game.script.questions.asks or not any(leaf.is_hidden for leaf in game.leaves):
        return 0
    real, trial, unbegun, *spare = (PlainStepper(game, setup) for _ in range(3 + _MOVES_BACK))
    for stepper in (real, trial, unbegun, *spare):
        stepper.pack.remembers = True
    earlier, visits, positions = deque(spare), Counter[object](), 0
    for number in range(1, effort * _MAX_GAMES + 1):
        for _ in real.random_game(number) if positions < effort * _ENOUGH_POSITIONS else ():
            positions += 1
            if game.script.questions.is_scripted and not real.history:
                lay_out(unbegun.state, unbegun.pack, unbegun.chance, real.chance.stream)
                set_up(unbegun.state.game, unbegun.pack, ONLY_SET_UP)
            if question := _waiting(real):
                visits[way := (real.seat == question.mover, *(frame.stop for frame in question.frames))] += 1
                starts = [*earlier][: len(real.history)]
                starts += [unbegun] * (game.script.questions.is_scripted and len(starts) < _MOVES_BACK)
                _compare(real, question, starts if visits[way] <= effort * _VISITS else [], trial)
            earlier.rotate()
            earlier[0].copy_from(real)
    plain_rules(real.game).take_failure()
    return sum(min(count, effort * _VISITS) for count in visits.values())


def _waiting(stepper: PlainStepper) -> Waiting | None:
    script = stepper.game.script
    return waiting_in(stepper.position, stepper.own_pack, script.questions.stops, script.names)


def _compare(
    real: PlainStepper, question: Waiting, starts: Sequence[PlainStepper], trial: PlainStepper
) -> None:
    stops = [frame.stop for frame in question.frames]
    view = _view(real) if starts else None
    for start in starts:
        for _ in _other_games(real, start, trial):
            other = _waiting(trial)
            if not other or trial.seat != real.seat or [frame.stop for frame in other.frames] != stops:
                continue
            known, imagined = dict(_known(real, question)), dict(_known(trial, other))
            differing = [name for name in known if known[name] != imagined.get(name)]
            if differing and _truth(trial) != _truth(real) and _view(trial) == view:
                raise _refusal(real, question, differing[0])


def _other_games(real: PlainStepper, start: PlainStepper, trial: PlainStepper) -> Iterator[None]:
    """Play on from `start` with other hidden cards, or with one detail of the first move changed.

    Yields whenever `trial` has reached the end of the real game's moves.
    """
    moves, details = real.history[len(start.history) :], real.game.moves.values_of
    is_unbegun = real.game.script.questions.is_scripted and not start.position.asked__.has_begun
    others = [
        [move, *moves[1:]]
        for move in ([] if is_unbegun or start.seat == real.seat else dict.fromkeys(start.legal_moves()))
        if sum(one != other for one, other in zip(details(move), details(moves[0]), strict=True)) == 1
    ]
    for attempt, tried in enumerate([moves] * _DEALS + others[:_OTHER_MOVES]):
        trial.copy_from(start)
        with suppress(RuleError):  # With other cards, a move may be impossible.
            if tried is moves:
                stream = branch(np.uint64(real.position.kit.choices), len(start.history), attempt)
                deal_again(trial, start, real.seat, stream)
                trial.position.kit.dice = start.position.kit.dice
            if is_unbegun:
                set_up(trial.state.game, trial.pack, ONLY_BEGIN)
            for move in tried:
                if trial.is_over or move not in trial.legal_moves():
                    break
                trial.apply(move)
            else:
                yield


def _truth(stepper: PlainStepper) -> list[Any]:
    return [leaf.value_in(stepper.position) for leaf in stepper.game.leaves if leaf.is_hidden]


def _view(stepper: PlainStepper) -> list[Any]:
    view = SeatView(stepper.game, stepper, stepper.seat)
    return [*map(view.value, stepper.game.leaves), *view.whole()[1:]]


def _known(stepper: PlainStepper, question: Waiting) -> Iterator[tuple[tuple[int, str], Any]]:
    """Yield each variable under its function's place and its name, and then the answers, which have none."""

    def comparable(value: Any) -> Any:
        if isinstance(value, View):  # An object is saved as its place, whatever it holds.
            return place_of(value, stepper.position, stepper.own_pack)
        return list(map(comparable, value)) if isinstance(value, list | tuple) else value

    for place, frame in enumerate(question.frames):
        yield from (((place, name), comparable(value)) for name, value in frame.variables.items())
    yield (0, ""), sorted(question.answers)


def _refusal(real: PlainStepper, question: Waiting, variable: tuple[int, str]) -> InputError:
    place, name = variable
    stop, name = question.frames[place].stop, re.sub(r"_\d+__$", "", name)
    what = (
        f"a value that line {stop.line} has worked out"
        if name.endswith("__")
        else f"'{name}' in {stop.function}"
    )
    problem = f"{what} holds something that this seat cannot see, and the seat would play as if it could. "
    problem += "Read it from its hand, deck or secret again after the question, or show it with game.show"
    if not name or name.startswith("option_"):
        problem = "the answers depend on what this seat cannot see. Show it first, with game.show"
    return real.game.script.mistake(question.line, f"seat {real.seat + 1} is asked here, but {problem}")
