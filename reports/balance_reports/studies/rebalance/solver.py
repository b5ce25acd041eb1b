"""Finds the fewest and smallest whole-number steps that bring figures into range, by a linear model."""

import os
import sys
import threading
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

Key = TypeVar("Key", bound=Hashable)

_UNIT_COST = 0.1  # Each unit of a step costs this much, and changing a number at all costs 1.
_MAX_NODES = 2000  # The limit is on work and not on time, so that every machine finds the same answer.
_STDOUT = 1
_redirecting = threading.Lock()


@dataclass(frozen=True)
class Target(Generic[Key]):
    value: float  # This is the figure's value at the present steps.
    low: float
    high: float
    slopes: Mapping[Key, float]
    cost: float  # Each unit by which the figure stays outside its range costs this many edits.


@contextmanager
def _stdout_discarded() -> Iterator[None]:
    """Discard standard output, where HiGHS prints debugging notes that none of its options can stop."""
    if sys.__stdout__ is None:
        yield
        return
    with _redirecting, Path(os.devnull).open("wb") as nowhere, os.fdopen(os.dup(_STDOUT), "wb") as original:
        os.dup2(nowhere.fileno(), _STDOUT)
        try:
            yield
        finally:
            os.dup2(original.fileno(), _STDOUT)


@_stdout_discarded()
def fewest_edits(
    targets: Sequence[Target[Key]], present: Mapping[Key, int], bounds: Mapping[Key, tuple[int, int]]
) -> dict[Key, int]:
    """Solve a mixed-integer programme for the steps.

    They count from the original pack, and those of 0 are left out.
    """
    keys = [key for key in bounds if any(target.slopes.get(key) for target in targets)]
    if not keys:
        return dict(present)
    slopes = np.array([[target.cost * target.slopes.get(key, 0.0) for key in keys] for target in targets])
    at_zero = np.array([target.cost * target.value for target in targets]) - slopes @ [
        present.get(key, 0) for key in keys
    ]
    low, high = (
        np.array([(target.cost * target.low, target.cost * target.high) for target in targets]).T - at_zero
    )
    least, most = np.array([bounds[key] for key in keys]).T
    # The unknowns are each step up, each step down, whether each number is changed, and each target's miss.
    own, misses = np.eye(len(keys)), np.eye(len(targets))
    untouched, no_misses = np.zeros_like(slopes), np.zeros_like(slopes.T)
    found = milp(
        np.repeat([_UNIT_COST, _UNIT_COST, 1, 1], [len(keys)] * 3 + [len(targets)]),
        constraints=[
            LinearConstraint(np.hstack([slopes, -slopes, untouched, misses]), lb=low),
            LinearConstraint(np.hstack([slopes, -slopes, untouched, -misses]), ub=high),
            LinearConstraint(np.hstack([own, own, -own * np.maximum(most, -least), no_misses]), ub=0),
        ],
        integrality=np.repeat([1, 0], [3 * len(keys), len(targets)]),
        bounds=Bounds(0, np.concatenate([most, -least, np.ones(len(keys)), np.full(len(targets), np.inf)])),
        options={"node_limit": _MAX_NODES},
    )
    if found.x is None:
        return dict(present)
    up, down = np.rint(found.x[: 2 * len(keys)]).astype(int).reshape(2, -1)
    steps = {**present, **dict(zip(keys, (up - down).tolist(), strict=True))}
    return {key: step for key, step in steps.items() if step}
