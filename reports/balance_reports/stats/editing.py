"""The fewest and smallest whole-number steps that bring figures into their ranges, by a linear model."""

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

_A_UNIT = 0.1  # what a step of 1 costs, where to touch a number at all costs 1
_MAX_NODES = 2000  # a limit of work and not of time, so that every machine finds the same
_STDOUT = 1
_redirecting = threading.Lock()


@dataclass(frozen=True)
class Target(Generic[Key]):
    value: float  # at the present steps
    low: float
    high: float
    slopes: Mapping[Key, float]
    cost: float  # of each unit by which it stays outside the range, in edits


@contextmanager
def _stdout_discarded() -> Iterator[None]:
    """HiGHS prints notes for its own developers to the descriptor, and none of its options stops that."""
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
    """A mixed-integer programme. The steps count from the pack as it was, and those of 0 are left out."""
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
    # The unknowns: each step up, each step down, whether each is touched, and each target's miss.
    own, misses = np.eye(len(keys)), np.eye(len(targets))
    untouched, no_misses = np.zeros_like(slopes), np.zeros_like(slopes.T)
    found = milp(
        np.repeat([_A_UNIT, _A_UNIT, 1, 1], [len(keys)] * 3 + [len(targets)]),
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
