"""The learner's arithmetic, against slow and plain ways of doing the same."""

from typing import NamedTuple

import numpy as np
import pytest
from scipy.special import huber, log_softmax, softmax

from balance.runs.engine.lessons import Lesson, _Table, _ValuingPupil
from balance.scenarios.options import ScenarioOptions
from balance_sim.core.records import dtype_of, new_record
from balance_strategies.dinosaur_island.learned.observer import OBSERVER
from balance_strategies.network.layers import (
    GATES,
    POLICY_UNITS,
    Activations,
    Layers,
    Matrices,
    accumulate,
    evaluate,
    install,
    logit_of,
    prepare_policy,
)
from balance_strategies.training import optimisers as soap
from balance_strategies.training.backward import CHUNK
from balance_strategies.training.recipe import Rates
from balance_strategies.training.temporal_difference import LOGITS_PER_UNIT, untaught
from tests.kit.training import spelt

GAMES, RATES = 4, Rates(learning=0, entropy=0, trace_decay=0.7, value=30)
QUANTIZED = untaught(OBSERVER, np.random.default_rng(1)).weights
INPUTS, MOVE_INPUTS = len(OBSERVER.input_names), len(OBSERVER.move_input_names)


def sparse(rng, *shape):
    return rng.integers(0, 6, shape) * (rng.random(shape) < 0.2)


def with_bias(values):
    return np.append(values, 1)


def gates_of(weights, inputs):
    sums = with_bias(inputs) @ weights.first
    return sums[:GATES].clip(0, 4) * sums[GATES:].clip(-4, 4)


def value_of(weights, inputs, stage):
    hidden = np.maximum(0, with_bias(gates_of(weights, inputs)) @ weights.hidden[stage])
    return (with_bias(hidden) @ weights.output[stage])[0]


def logits_of(weights, gates, stage, moves):
    shifts, factors = np.split(moves @ weights.moves, 2)
    return np.maximum(0, with_bias(gates) @ weights.policy[stage] + shifts) @ (weights.logit[:, 0] + factors)


def record_of(kind, values):
    return values.astype(np.int16).view(dtype_of(kind))[0]


def test_fixed_point_gives_what_real_numbers_do_whatever_came_before():
    rng, layers, work = np.random.default_rng(0), new_record(Layers), new_record(Activations)
    install(layers, QUANTIZED)
    near, untouched, values = layers.accumulators[0], layers.accumulators[1], []
    for stage in range(len(OBSERVER.stages)):
        before, after, move = sparse(rng, INPUTS), sparse(rng, INPUTS), sparse(rng, MOVE_INPUTS)
        accumulate(layers, near, record_of(OBSERVER.inputs, before), work)
        values.append(evaluate(layers, near, record_of(OBSERVER.inputs, after), stage, work))
        assert values[-1] == evaluate(layers, untouched, record_of(OBSERVER.inputs, after), stage, work)
        assert values[-1] == pytest.approx(value_of(QUANTIZED.real(), after, stage), abs=5e-4)
        prepare_policy(layers, near, stage, work)
        wanted = logits_of(QUANTIZED.real(), gates_of(QUANTIZED.real(), before), stage, move)
        assert logit_of(layers, record_of(OBSERVER.move_inputs, move), work) == pytest.approx(
            wanted, abs=2e-3
        )
    assert np.ptp(values) > 0.01


class Batch(NamedTuple):
    """Some games of training, with each input spelt out and the weights in the gradient's layout."""

    decisions: np.ndarray
    options: np.ndarray
    inputs: np.ndarray
    move_inputs: np.ndarray
    returns: np.ndarray
    weights: list
    gradient: list


def returns_of(decisions, rewards):
    """Gives the return of each position after a move, by the definition of Q*(λ)."""
    moved, found = decisions[decisions["first_option"] == decisions["end_option"]], []
    for index, (game, seat) in enumerate(moved[["game", "seat"]].tolist()):
        later = moved[index + 1 :]
        later = later[(later["game"] == game) & (later["seat"] == seat)]
        chosen = np.append(moved["outputs"][index, 0], later["outputs"][:, 0])
        best = np.append(chosen[1:] + later["regret"], rewards[game, seat])
        found.append(chosen[0] + RATES.trace_decay ** np.arange(len(best)) @ (best - chosen))
    return np.array(found)


@pytest.fixture(scope="module")
def batch():
    scenario, rng = ScenarioOptions(players=2, set=["round_limit=3"]).scenario(), np.random.default_rng(0)
    network = untaught(OBSERVER, rng)
    # The stages' heads begin alike, which would hide a mix-up between them.
    noisy = (each + rng.integers(-30, 30, each.shape, np.int16) for each in network.weights)
    network = network._replace(weights=Matrices(*noisy))
    pupil = _ValuingPupil(Lesson(scenario, network, 5, 0, (0, 1)), lambda: None)
    (results,) = pupil._play([(_Table(), GAMES)])
    learner, seen = pupil._learner, pupil._learner.experience
    learner.rewards[:GAMES, :2] = OBSERVER.rewards(results, 2)
    gradient = [np.array(each, float) for each in learner.gradient(OBSERVER.unit, RATES)]
    decisions, options = (
        np.array(seen[f"{name}s"][: seen[f"{name}_count"]]) for name in ("decision", "option")
    )
    assert len(decisions) > CHUNK and len(set(decisions["stage"])) > 4 and decisions["regret"].any()
    inputs = spelt(seen, decisions, INPUTS)
    for seat in range(2):
        inputs[decisions["seat"] == seat] = inputs[decisions["seat"] == seat].cumsum(axis=0)
    real = network.weights.real()
    weights = np.roll(real.first, 1, axis=0), np.dstack([real.policy, real.hidden]), real.output, real.moves
    return Batch(
        decisions,
        options,
        np.column_stack([np.ones(len(inputs)), inputs]),
        spelt(seen, seen["descriptions"][options["move"]], MOVE_INPUTS),
        returns_of(decisions, learner.rewards),
        [*(each.astype(float) for each in weights), real.logit[:, 0]],
        gradient,
    )


def forward(batch, weights):
    """Gives the logit of each option, and the network's part of the value after each move."""
    first, dense, output, moves, logit = weights
    sums, stages = batch.inputs @ first, batch.decisions["stage"]
    gates = sums[:, :GATES].clip(0, 4) * sums[:, GATES:].clip(-4, 4)
    units = np.array([with_bias(row) @ dense[stage] for row, stage in zip(gates, stages, strict=True)])
    shifts, factors = np.split(batch.move_inputs @ moves, 2, axis=1)
    counts = batch.decisions["end_option"] - batch.decisions["first_option"]
    logits = np.maximum(0, np.repeat(units[:, :POLICY_UNITS], counts, axis=0) + shifts) * (logit + factors)
    values = (np.maximum(0, units[:, POLICY_UNITS:]) * output[stages, :-1, 0]).sum(axis=1) + output[
        stages, -1, 0
    ]
    return logits.sum(axis=1), values[counts == 0]


def loss(batch, weights, targets):
    logits, values = forward(batch, weights)
    total = RATES.value * huber(1, targets - values).sum()
    for first, end in batch.decisions[["first_option", "end_option"]].tolist():
        if first < end:
            wanted = softmax(LOGITS_PER_UNIT / OBSERVER.unit * batch.options["value"][first:end])
            total -= wanted @ log_softmax(logits[first:end])
    return total


@pytest.mark.slow
@pytest.mark.parametrize("layer", range(4), ids=["first", "dense", "output", "moves"])
def test_the_gradient_is_the_slope_of_the_loss(batch, layer):
    """Rounding opens or shuts a few rectifiers, so the two differ a little."""
    rng, found, slopes = np.random.default_rng(layer), [], []
    logits, values = forward(batch, batch.weights)
    assert batch.options["logit"] == pytest.approx(logits, abs=0.05)
    is_moved = batch.decisions["first_option"] == batch.decisions["end_option"]
    targets = batch.returns - batch.decisions["outputs"][is_moved, 0] + values
    for _ in range(4):
        step = rng.normal(size=batch.weights[layer].shape) * 1e-8
        moved = (
            [each + sign * step if place == layer else each for place, each in enumerate(batch.weights)]
            for sign in (1, -1)
        )
        slopes.append(np.subtract(*(loss(batch, weights, targets) for weights in moved)) / 2)
        found.append((batch.gradient[layer] * step).sum())
    assert np.linalg.norm(np.subtract(found, slopes)) < 0.03 * np.linalg.norm(slopes)


def test_the_optimiser_learns_from_inputs_that_nearly_repeat_each_other():
    rng = np.random.default_rng(4)
    inputs = (rng.normal(size=(400, 1)) + 0.02 * rng.normal(size=(400, 8))).astype(np.float32)
    truth = rng.normal(size=(8, 3)).astype(np.float32)
    weights, state = np.zeros_like(truth), soap.new_state(truth.shape)
    for step in range(400):
        weights += 0.1 * (1 - step / 400) * soap.direction(state, inputs.T @ inputs @ (weights - truth))
    assert weights == pytest.approx(truth, abs=0.05)
