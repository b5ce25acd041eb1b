"""The gradient of the policy, which learns to foresee the values that the rest of the network gives moves."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance_strategies.network.layers import GATE_BITS
from balance_strategies.network.weights import Matrices

_LOGITS_A_UNIT = 2  # of value


class Surveys(NamedTuple):
    """Decisions in which every move was valued, and those moves in the order of their decisions."""

    gates: NDArray[np.float32]  # with a last column of ones, for the bias
    stages: NDArray[np.int64]
    first_options: NDArray[np.int64]
    inputs: NDArray[np.float32]  # by move, like the next
    values: NDArray[np.float32]  # in the observer's units


def surveys_from(log: Any, inputs: int, unit: float) -> Surveys:
    surveys = np.asarray(log["surveys"][: log["survey_count"]])
    options = np.asarray(log["options"][: log["option_count"]])
    gates = np.column_stack([surveys["gates"] / (1 << GATE_BITS), np.ones(len(surveys))]).astype(np.float32)
    described, values = options["inputs"][:, :inputs].astype(np.float32), options["value"] / unit
    return Surveys(gates, surveys["stage"], surveys["first_option"], described, values.astype(np.float32))


def policy_gradient(weights: Matrices, surveys: Surveys) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Of the cross-entropy, summed, for the policy's three matrices. The gates are left as they are."""
    gates, stages, firsts, inputs, values = surveys
    of_policy = np.zeros_like(weights.policy)
    if not len(stages):
        return of_policy, np.zeros_like(weights.moves), np.zeros_like(weights.logit)
    owners = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(values)))
    rows = {stage: stages == stage for stage in np.unique(stages)}
    positions = np.empty((len(gates), weights.policy.shape[-1]), np.float32)
    for stage, own in rows.items():
        positions[own] = gates[own] @ weights.policy[stage]
    units = np.maximum(0, positions[owners] + inputs @ weights.moves)
    said, wanted = units @ weights.logit[:, 0], _LOGITS_A_UNIT * values
    by_logit = (_softmax(said, firsts, owners) - _softmax(wanted, firsts, owners))[:, None]
    by_unit = by_logit * weights.logit[:, 0] * (units > 0)
    by_position = np.add.reduceat(by_unit, firsts)
    for stage, own in rows.items():
        of_policy[stage] = gates[own].T @ by_position[own]
    return of_policy, inputs.T @ by_unit, units.T @ by_logit


def _softmax(logits: NDArray[Any], firsts: NDArray[Any], owners: NDArray[Any]) -> NDArray[Any]:
    """Within each decision. The floor keeps off subnormal numbers, which are very slow."""
    odds = np.exp(np.maximum(-30, logits - np.maximum.reduceat(logits, firsts)[owners]))
    chances: NDArray[Any] = odds / np.add.reduceat(odds, firsts)[owners]
    return chances
