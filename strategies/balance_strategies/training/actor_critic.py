"""A network as it learns a policy: each step follows the advantages of the moves that it has just made.

The value learns the λ-return along each seat's own decisions, and the advantage is the same error (GAE). A
bonus for entropy keeps it exploring, and makes self-play settle on a mixed equilibrium where one exists.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.play import MAX_SEATS
from balance_strategies.network.experience import Experience
from balance_strategies.network.layers import ONE, OUTPUTS
from balance_strategies.training.backward import Backward
from balance_strategies.training.learner import Learner
from balance_strategies.training.recipe import Rates

_RIVALS_WEIGHT = 0.25  # Another seat's outputs matter this much, beside the seat's own.
_MAX_ADVANTAGE = 8  # This is in standard deviations.
_SPREAD_RATE = 0.05


def find_errors(
    experience: Experience, work: Backward, players: int, decay: float, score_weight: float
) -> None:
    """Set each output's error against its λ-return, along each seat's own decisions."""
    for seat in range(players):
        work.games[seat] = -1
    last_game = experience.decisions[experience.decision_count - 1].game
    for index in range(experience.decision_count - 1, -1, -1):
        decision, errors = experience.decisions[index], work.errors[index].cells
        is_last, returns = work.games[decision.seat] != decision.game, work.returns[decision.seat].cells
        work.games[decision.seat] = decision.game
        for first in (0, MAX_SEATS):
            for place in range(players):
                output, seat = first + place, decision.seat + place
                value = decision.outputs[output] + (
                    score_weight * decision.score if output == MAX_SEATS else 0.0
                )
                if is_last:
                    reward = work.rewards[decision.game].cells[
                        first + (seat if seat < players else seat - players)
                    ]
                    returns[output] = value if experience.is_full and decision.game == last_game else reward
                errors[output] = returns[output] - value
                returns[output] = value + decay * errors[output]


def follow_advantages(experience: Experience, work: Backward, entropy_weight: float) -> None:
    """Set the gradient of each logit."""
    for place in range(experience.decision_count):
        decision, mean, advantage = experience.decisions[place], 0.0, work.advantages[place]
        for index in range(decision.first_option, decision.end_option):
            mean += experience.options[index].chance * experience.options[index].logit
        for index in range(decision.first_option, decision.end_option):
            option = experience.options[index]
            pull = advantage * (option.chance - int(index == decision.chosen))
            work.by_logits[index] = pull + entropy_weight * option.chance * (option.logit - mean)


class ActorCritic(Learner):
    loss_kernels = find_errors, follow_advantages

    @property
    def advantages(self) -> NDArray[Any]:
        return np.asarray(self._work["advantages"])

    def gradient(self, players: int, traits: dict[str, float], rates: Rates) -> list[NDArray[Any]]:
        """The gradient for the experience and its `rewards`. This also updates the trait `spread`."""
        work, count = self._work, int(self.experience["decision_count"])
        self._call(find_errors, players, rates.trace_decay, traits["score_weight"])
        errors, weights = work["errors"]["cells"][:count], np.zeros(OUTPUTS, np.float32)
        for first, name in ((0, "win_weight"), (MAX_SEATS, "lead_weight")):
            weights[first : first + players], weights[first] = _RIVALS_WEIGHT * traits[name], traits[name]
        advantages = errors[:, ::MAX_SEATS] @ weights[::MAX_SEATS]
        spread = float(advantages.std()) + 1 / ONE
        traits["spread"] += (_SPREAD_RATE if traits["spread"] else 1) * (spread - traits["spread"])
        advantages = (advantages - advantages.mean()) / traits["spread"]
        self.advantages[:count] = advantages.clip(-_MAX_ADVANTAGE, _MAX_ADVANTAGE)
        self._call(follow_advantages, rates.entropy)
        return self._backward(errors * (weights * np.float32(-rates.value / traits["spread"])))
