"""Reads the question that waits in a position, for replays, views and checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance_sim.kit.reading.questions.resuming import Stop
from balance_sim.kit.reading.questions.saving import restored
from balance_sim.kit.reading.questions.stack import pop
from balance_sim.kit.reading.scopes import flag_of


@dataclass(frozen=True)
class Frame:
    """A function that waits for the answer."""

    stop: Stop
    variables: dict[str, Any]  # A name with two underscores at its end is the kit's, or has been numbered.


@dataclass(frozen=True)
class Waiting:
    frames: tuple[Frame, ...]  # The function that put the question is the last.
    answers: list[int]  # These are the codes of the legal answers.
    mover: int  # This seat's move led to the question.
    sealed: list[int]  # These seats have answered the `ask_all` already.

    @property
    def line(self) -> int:
        return self.frames[-1].stop.line

    @property
    def is_sealed(self) -> bool:
        return self.frames[-1].stop.is_sealed


def waiting_in(position: Any, pack: Any, stops: Sequence[Stop], names: Mapping[str, Any]) -> Waiting | None:
    """Return the question that waits, if any. `names` are those of the game's file."""
    if not stops or not position.asked__.used:
        return None
    stack, frames = position.asked__, list[Frame]()
    answers, used = list(stack.codes[: stack.count]), stack.used
    while stack.used > stack.count:
        stop, variables = stops[pop(stack) - 1], dict[str, Any]()
        for name in reversed(stop.saved):
            if variables.get(flag_of(name), True):
                variables[name] = restored(names, position, pack)
        frames.append(Frame(stop, variables))
    stack.used = used
    sealed = [seat for seat in range(position.kit.players) if stack.answered >> seat & 1]
    return Waiting(tuple(frames), answers, stack.mover, sealed)
