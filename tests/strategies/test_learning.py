"""The learner's arithmetic, against slow and plain ways of doing the same."""

import numpy as np
import pytest

from balance_sim.core.records import dtype_of, new_record
from balance_strategies.dinosaur_island.learned.observer import OBSERVER
from balance_strategies.network.layers import (
    GATES,
    Activations,
    Layers,
    Matrices,
    accumulate,
    evaluate,
    install,
    logit_of,
    prepare_policy,
)
from balance_strategies.training import learner as soap
from balance_strategies.training.gradient import Examples, PolicyTargets, gradient_of, lambda_returns
from balance_strategies.training.learner import Learner, random_weights

QUANTIZED = random_weights(OBSERVER, 1)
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
    return (
        np.maximum(0, with_bias(gates) @ weights.policy[stage] + moves @ weights.moves) @ weights.logit[:, 0]
    )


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


@pytest.fixture(scope="module")
def lesson():
    rng, stages = np.random.default_rng(2), np.array([0, 0, 3, 7])
    inputs = np.column_stack([sparse(rng, 4, INPUTS), np.ones(4)])
    used = np.flatnonzero(inputs.any(axis=0))
    examples = Examples(inputs[:, used], used, stages, rng.uniform(-0.5, 0.5, 4))
    gates = np.column_stack([rng.normal(size=(2, GATES)), np.ones(2)])
    policy_targets = PolicyTargets(
        gates, np.array([3, 0]), np.array([0, 3]), sparse(rng, 5, MOVE_INPUTS), rng.normal(size=5)
    )
    return inputs, examples, policy_targets


def loss(weights, inputs, examples, policy_targets):
    cases = zip(inputs, examples.stages, examples.targets, strict=True)
    total = sum((value_of(weights, row[:-1], stage) - target) ** 2 / 2 for row, stage, target in cases)
    for gates, stage, own in zip(
        policy_targets.gates, policy_targets.stages, (slice(0, 3), slice(3, 5)), strict=True
    ):
        logits = logits_of(weights, gates[:-1], stage, policy_targets.inputs[own])
        odds = np.exp(2 * policy_targets.values[own])
        total -= odds / odds.sum() @ (logits - np.log(np.exp(logits).sum()))
    return total


@pytest.mark.parametrize("layer", Matrices._fields)
def test_the_gradient_is_the_slope_of_the_loss(layer, lesson):
    weights = Matrices(*(each.astype(np.float64) for each in QUANTIZED.real()))
    own = getattr(weights, layer)
    step = np.random.default_rng(3).normal(size=own.shape) * 1e-7
    above, below = (loss(weights._replace(**{layer: own + sign * step}), *lesson) for sign in (1, -1))
    gradient = getattr(gradient_of(weights, *lesson[1:]).weights, layer)
    assert (gradient * step).sum() == pytest.approx((above - below) / 2, rel=1e-3)


def test_returns_follow_each_seat_and_forgive_what_exploring_lost():
    games, seats = np.array([0, 0, 0, 0, 1]), np.array([0, 1, 0, 0, 0])
    best, chosen = np.array([9.0, 9.0, 2.0, 4.0, 9.0]), np.array([9.0, 9.0, 2.0, 1.0, 9.0])
    rewards = np.array([[3.0, -3.0], [7.0, 0.0]])
    # Seat 0 threw away 3 with its last move, and then did 2 better than it expected.
    assert lambda_returns(games, seats, best, chosen, rewards, 0.5).tolist() == [3.5, -3, 5, 3, 7]


def test_the_optimiser_learns_from_inputs_that_nearly_repeat_each_other():
    rng = np.random.default_rng(4)
    inputs = (rng.normal(size=(400, 1)) + 0.02 * rng.normal(size=(400, 8))).astype(np.float32)
    truth = rng.normal(size=(8, 3)).astype(np.float32)
    weights, state = np.zeros_like(truth), soap.new_state(truth.shape)
    for step in range(400):
        weights += 0.1 * (1 - step / 400) * soap.direction(state, inputs.T @ inputs @ (weights - truth))
    assert weights == pytest.approx(truth, abs=0.05)


def test_a_learner_goes_on_from_its_checkpoint_as_if_it_had_not_stopped(lesson):
    learner = Learner.starting_from(QUANTIZED)
    gradient = gradient_of(learner.weights, *lesson[1:])
    learner.step(gradient, 1e-3)
    restored = Learner.from_checkpoint(learner.checkpoint())
    for each in (learner, restored):
        each.step(gradient, 1e-3)
    assert restored.checkpoint() == learner.checkpoint()
    assert not np.array_equal(learner.average.first, QUANTIZED.real().first)
