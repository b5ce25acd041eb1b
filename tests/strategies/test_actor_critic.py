"""The policy learner's forward and backward passes, against real numbers and finite differences."""

from typing import NamedTuple

import numpy as np
import pytest
from scipy.special import log_softmax

from balance.runs.engine.lessons import Lesson, _PolicyPupil, _Table
from balance_sim.core.play import MAX_SEATS
from balance_strategies.network.experience import NO_DESCRIPTION
from balance_strategies.network.layers import GATES, OUTPUTS, POLICY_UNITS
from balance_strategies.training import actor_critic
from balance_strategies.training.backward import CHUNK
from balance_strategies.training.recipe import Rates
from tests.kit.games import HARBOUR, table
from tests.kit.training import finished, self_play, spelt

pytestmark = pytest.mark.slow

PLAYERS, GAMES = 3, 16
RATES = Rates(learning=0, entropy=0.3, trace_decay=0.7, value=0.5)
OWN = [*range(PLAYERS), *range(MAX_SEATS, MAX_SEATS + PLAYERS)]  # These outputs are in use.


class Batch(NamedTuple):
    """Some games of training, with each input spelt out and the weights in the gradient's layout."""

    decisions: np.ndarray
    options: np.ndarray
    inputs: np.ndarray
    move_inputs: np.ndarray
    rewards: np.ndarray
    advantages: np.ndarray
    traits: dict
    weights: list
    gradient: list


def with_bias(values):
    return np.column_stack([values, np.ones(len(values))])


@pytest.fixture(scope="module")
def batch():
    scenario = table(HARBOUR, players=PLAYERS)
    (network,) = finished(self_play(scenario, 30_000))
    pupil = _PolicyPupil(Lesson(scenario, network, 5, 0, (1, 1)), lambda: None)
    pupil._play_within_limits([(_Table(), GAMES)])
    learner, traits = pupil._learner, dict(network.traits)
    learner.rewards[:GAMES] = np.random.default_rng(0).random((GAMES, OUTPUTS))
    gradient = [np.array(each, float) for each in learner.gradient(PLAYERS, traits, RATES)]
    seen, layout = learner.experience, scenario.game.roster.layout(scenario.setup)
    decisions, options = (
        np.array(seen[f"{name}s"][: seen[f"{name}_count"]]) for name in ("decision", "option")
    )
    assert len(decisions) > CHUNK

    inputs = spelt(seen, decisions, len(layout.position.names))
    for seat in range(PLAYERS):
        inputs[decisions["seat"] == seat] = inputs[decisions["seat"] == seat].cumsum(axis=0)
    described = spelt(seen, seen["descriptions"][: seen["description_count"]], len(layout.moves.names))
    is_tried = options["trial"] != NO_DESCRIPTION
    assert is_tried.any()
    move_inputs = described[options["move"]] + described[options["trial"]] * is_tried[:, None]
    real = learner.weights().real()
    weights = (
        np.roll(real.first, 1, axis=0),
        np.hstack([real.policy[0], real.hidden[0]]),
        real.output[0],
        real.moves,
    )
    return Batch(
        decisions,
        options,
        np.column_stack([np.ones(len(inputs)), inputs[:, learner.rows]]),
        move_inputs[:, learner.move_rows],
        np.array(learner.rewards[:GAMES]),
        np.array(learner.advantages[: len(decisions)]),
        traits,
        [each.astype(float) for each in weights],
        gradient,
    )


def forward(batch, weights):
    first, dense, output, moves = weights
    sums = batch.inputs @ first
    units = with_bias(sums[:, :GATES].clip(0, 4) * sums[:, GATES:].clip(-4, 4)) @ dense
    shifts, factors = np.split(batch.move_inputs @ moves, 2, axis=1)
    counts = batch.decisions["end_option"] - batch.decisions["first_option"]
    logits = (np.maximum(0, np.repeat(units[:, :POLICY_UNITS], counts, axis=0) + shifts) * factors).sum(
        axis=1
    )
    return logits, (with_bias(np.maximum(0, units[:, POLICY_UNITS:])) @ output)[:, OWN]


def returns_of(batch):
    """Gives the λ-returns by their definition, from each decision forwards."""
    decisions, found = batch.decisions, []
    for index, (game, seat) in enumerate(decisions[["game", "seat"]].tolist()):
        later = decisions[index + 1 :]
        values = later["outputs"][(later["game"] == game) & (later["seat"] == seat)][:, OWN]
        reward = np.roll(batch.rewards[game, OWN].reshape(2, -1), -seat, axis=1).ravel()
        shares = RATES.trace_decay ** np.arange(len(values) + 1)
        found.append((1 - RATES.trace_decay) * shares[:-1] @ values + shares[-1] * reward)
    return np.array(found)


def loss(batch, weights, returns):
    logits, outputs = forward(batch, weights)
    by_place = [1] + [actor_critic._RIVALS_WEIGHT] * (PLAYERS - 1)
    by_output = np.outer([batch.traits["win_weight"], batch.traits["lead_weight"]], by_place).ravel()
    total = RATES.value / batch.traits["spread"] * (by_output * (returns - outputs) ** 2).sum() / 2
    for decision, advantage in zip(batch.decisions, batch.advantages, strict=True):
        own = log_softmax(logits[decision["first_option"] : decision["end_option"]])
        total += (
            RATES.entropy * np.exp(own) @ own - advantage * own[decision["chosen"] - decision["first_option"]]
        )
    return total


def test_fixed_point_gives_what_real_numbers_do(batch):
    logits, outputs = forward(batch, batch.weights)
    assert np.ptp(logits) > 0.5 and np.ptp(outputs) > 0.5
    assert batch.options["logit"] == pytest.approx(logits, abs=0.01)
    assert batch.decisions["outputs"][:, OWN] == pytest.approx(outputs, abs=0.01)
    for first, end in batch.decisions[["first_option", "end_option"]].tolist():
        own = batch.options[first:end]
        assert own["chance"] == pytest.approx(np.exp(log_softmax(own["logit"])), abs=1e-4)


def test_an_advantage_is_the_seats_own_return_less_its_value(batch):
    errors = returns_of(batch) - batch.decisions["outputs"][:, OWN]
    gains = errors[:, ::PLAYERS] @ [batch.traits["win_weight"], batch.traits["lead_weight"]]
    assert batch.advantages == pytest.approx((gains - gains.mean()) / batch.traits["spread"], abs=1e-3)


@pytest.mark.parametrize("layer", range(4), ids=["first", "dense", "output", "moves"])
def test_the_gradient_is_the_slope_of_the_loss(batch, layer):
    """Rounding opens or shuts a few rectifiers, so the two differ a little."""
    rng, returns, found, slopes = np.random.default_rng(layer), returns_of(batch), [], []
    for _ in range(4):
        step = rng.normal(size=batch.weights[layer].shape) * 1e-8
        moved = (
            [each + sign * step if place == layer else each for place, each in enumerate(batch.weights)]
            for sign in (1, -1)
        )
        slopes.append(np.subtract(*(loss(batch, weights, returns) for weights in moved)) / 2)
        found.append((batch.gradient[layer] * step).sum())
    assert np.linalg.norm(np.subtract(found, slopes)) < 0.03 * np.linalg.norm(slopes)
