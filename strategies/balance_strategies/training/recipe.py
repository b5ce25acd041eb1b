"""The sizes and rates of a training: one recipe for networks that play by policy, and one for those that
value moves.
"""

from dataclasses import dataclass
from typing import NamedTuple

_WARM_UP_STEPS = 8  # The optimisers begin afresh in each lesson.
_LAST_SLOPE = 0.02  # This keeps the last learning rate above 0.
_DECISIONS_PER_SHARPNESS = 1.5


class Rates(NamedTuple):
    learning: float
    entropy: float  # The bonus is this share of the advantages' standard deviation.
    trace_decay: float
    value: float  # The value's error has this weight, beside the policy's.


@dataclass(frozen=True)
class Recipe:
    lesson_seconds: float = 4.0
    least_replicas: int = 1  # Each lesson is played on at least this many seeds at once.
    batch: int = 2048  # A step learns from about this many decisions.
    survey: int = 8192  # This many random decisions come before the first step.
    trying_steps: int = 60  # Every move is tried on a copy for this many steps.
    rate: float = 7e-3
    held: float = 0.1  # The learning rate holds for this share of a training.
    entropies: tuple[float, float] = (0.4, 0.04)  # The bonus falls from the first to the last.
    trace_decay: float = 0.8
    lead_weight: float = 0.25  # One unit of lead is worth this much of a win.
    value: float = 0.5
    sparring: float = 0.3  # In this share of the games, a network sits alone among rivals.
    opening: float = 0.5  # Up to this share of a game may be opened at random.
    adapting_from: float = 0.35  # A trained network adapts by the rates of this part of a training on.
    sharpness: float = 4  # In play, the logits are multiplied by at most this.
    # A network that values moves takes in this many logits more in self-play. On a new pack, its policy may
    # rule out the very moves that it should learn.
    extra_reach: float = 0

    def rates(self, done: float, step: int) -> Rates:
        """`done` is the share of the training that is over, and `step` counts within a lesson.

        The learning rate falls as a square, since a mixed equilibrium is stable only while the steps are
        small beside the bonus for entropy.
        """
        warmth, slope = min(1, (step + 1) / _WARM_UP_STEPS), (1 - done) / (1 - self.held) + _LAST_SLOPE
        first, last = self.entropies
        entropy = first * (last / first) ** done
        return Rates(self.rate * warmth * min(1, slope) ** 2, entropy, self.trace_decay, self.value)

    def sharpness_for(self, decisions_per_game: float) -> float:
        """Sharper play makes fewer of the slips that exploring left, and is easier to exploit.

        Slips add up over a game, so a network plays the more sharply, the more decisions it has.
        """
        return min(self.sharpness, max(1, decisions_per_game / _DECISIONS_PER_SHARPNESS))


RECIPE = Recipe()
VALUING_RECIPE = Recipe(lesson_seconds=12, least_replicas=2, batch=4096, rate=2e-3, value=25, extra_reach=100)
