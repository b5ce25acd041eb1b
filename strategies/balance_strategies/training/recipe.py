"""The rates by which every user's game is trained. Each goes from its first value to its last."""

from dataclasses import dataclass

from balance_strategies.training.actor_critic import Rates

_WARM_UP_STEPS = 8  # The optimisers begin afresh in each lesson.
_DECISIONS_PER_SHARPNESS = 1.5
_LAST_RATE = 0.02  # The final learning rate is this share of the highest.


@dataclass(frozen=True)
class Recipe:
    batch: int = 2048  # A step learns from about this many decisions.
    survey: int = 8192  # This many random decisions come before the first step.
    trying_steps: int = 60  # Every move is tried on a copy for this many steps.
    rate: float = 7e-3
    power: float = 2
    held: float = 0.3  # The learning rate holds for this share of a training.
    entropies: tuple[float, float] = (0.4, 0.03)
    trace_decays: tuple[float, float] = (0.8, 0.8)
    lead_weights: tuple[float, float] = (0.25, 0.25)
    value: float = 0.5
    sparring: float = 0.3
    randoms: int = 1
    files: int = 1
    selves: int = 1
    adapting_from: float = 0.5  # A trained network adapts by the rates of this part of a training on.
    sharpness: float = 4  # In play, the logits are multiplied by at most this.
    opening: float = 0.5  # Up to this share of a game may be opened at random.

    def rates(self, done: float, step: int) -> Rates:
        """`done` is the share of the training that is over, and `step` counts within a lesson."""
        rate = (
            self.rate
            * min(1, (step + 1) / _WARM_UP_STEPS)
            * min(1, (1 - done) / (1 - self.held) + _LAST_RATE) ** self.power
        )
        first, last = self.entropies
        return Rates(rate, first * (last / first) ** done, _between(self.trace_decays, done), self.value)

    def lead_weight(self, done: float) -> float:
        return _between(self.lead_weights, done)

    def sharpness_for(self, decisions_per_game: float) -> float:
        """Sharper play makes fewer of the slips that exploring left, and is easier to exploit.

        Slips add up over a game, so a network plays the more sharply, the more decisions it has.
        """
        return min(self.sharpness, max(1, decisions_per_game / _DECISIONS_PER_SHARPNESS))


def _between(ends: tuple[float, float], done: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * done


RECIPE = Recipe()
