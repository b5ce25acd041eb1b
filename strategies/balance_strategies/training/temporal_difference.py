"""The loss of a network that values moves.

The value of the position after a move learns by TD(λ) along each seat's own decisions, as in TD-Gammon. The
policy learns to foresee which moves that value will prefer.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.core.play import MAX_SEATS
from balance_strategies.network.experience import Experience
from balance_strategies.network.layers import Network
from balance_strategies.network.observer import Observer
from balance_strategies.training.backward import Backward
from balance_strategies.training.learner import Learner, Optimiser, random_weights
from balance_strategies.training.optimisers import direction, new_state
from balance_strategies.training.recipe import Rates

LOGITS_PER_UNIT = 2  # One unit of value is worth this many logits.
_LARGEST_ERROR = 1  # A larger error pulls no harder, as in Huber's loss.
_ASSUMED_SIZE = 4  # An input that has yet to be seen is assumed to have this size.
_LEAST_LOGIT = -30.0  # This floor avoids subnormal numbers, which are very slow.


def untaught(observer: Observer, rng: np.random.Generator) -> Network:
    """A network with random weights."""
    inputs, moves, stages = observer.input_names, observer.move_input_names, observer.stages
    weights = random_weights(np.full(len(inputs), _ASSUMED_SIZE), np.ones(len(moves)), rng, len(stages))
    return Network(inputs, moves, weights, {}, stages)


def find_errors(experience: Experience, work: Backward, decay: float) -> None:
    """Set the error of the value after each move.

    Its target is the best value at the seat's next decision, plus λ times the surprise after that. So what a
    seat lost by exploring is not held against the moves before (Harutyunyan's Q*(λ)).
    """
    for seat in range(MAX_SEATS):
        work.games[seat] = -1
    last_game = experience.decisions[experience.decision_count - 1].game
    for index in range(experience.decision_count - 1, -1, -1):
        decision, errors = experience.decisions[index], work.errors[index].cells
        errors[0] = 0
        if decision.first_option == decision.end_option:
            value, returns = decision.outputs[0], work.returns[decision.seat].cells
            if work.games[decision.seat] != decision.game:
                reward = work.rewards[decision.game].cells[decision.seat]
                returns[0] = value if experience.is_full and decision.game == last_game else reward
            work.games[decision.seat], errors[0] = decision.game, returns[0] - value
            returns[0] = value + decision.regret + decay * errors[0]


def follow_values(experience: Experience, work: Backward, unit: float) -> None:
    """Set the gradient of each logit, for the cross-entropy with a softmax of the moves' values."""
    options = experience.options
    for place in range(experience.decision_count):
        first, end = experience.decisions[place].first_option, experience.decisions[place].end_option
        top_logit = top_value = -math.inf
        for index in range(first, end):
            top_logit, top_value = max(top_logit, options[index].logit), max(top_value, options[index].value)
        said = wanted = 0.0
        for index in range(first, end):
            shortfall = LOGITS_PER_UNIT / unit * (options[index].value - top_value)
            options[index].chance = math.exp(max(_LEAST_LOGIT, options[index].logit - top_logit))
            work.by_logits[index] = math.exp(max(_LEAST_LOGIT, shortfall))
            said, wanted = said + options[index].chance, wanted + work.by_logits[index]
        for index in range(first, end):
            work.by_logits[index] = options[index].chance / said - work.by_logits[index] / wanted


class TemporalDifference(Learner):
    loss_kernels = find_errors, follow_values

    def _new_optimisers(self) -> list[Optimiser]:
        """An observer's inputs are few enough for the whole eigenbasis. Momentum steadies the values, whose
        small differences decide the moves.
        """
        layers = self._first, self._dense, self._output, self._moves
        return [partial(direction, new_state(layer.shape)) for layer in layers]

    def gradient(self, unit: float, rates: Rates) -> list[NDArray[Any]]:
        """The gradient for the experience and its `rewards`. `unit` is a small difference in value."""
        self._call(find_errors, rates.trace_decay)
        self._call(follow_values, unit)
        errors = self._work["errors"]["cells"][: self.experience["decision_count"], :1]
        return self._backward(errors.clip(-_LARGEST_ERROR, _LARGEST_ERROR) * np.float32(-rates.value))

    def measure_inputs(self) -> None:
        """Take the inputs' sizes from the experience, since an observer states none."""
        experience = self.experience
        count, described = (
            experience["term_count"],
            experience["descriptions"][: experience["description_count"]],
        )
        places, amounts = experience["places"][:count], np.abs(experience["amounts"][:count]).astype(float)
        edges = (np.bincount(described[edge], minlength=count + 1) for edge in ("first_term", "end_term"))
        is_of_move = np.subtract(*edges).cumsum()[:-1] > 0
        for sizes, own in ((self._sizes, ~is_of_move), (self._move_sizes, is_of_move)):
            total, squares = (np.bincount(places[own], amounts[own] ** power, len(sizes)) for power in (1, 2))
            sizes[:] = (squares + _ASSUMED_SIZE) / (total + 1)
