"""Kernels play the same games compiled and as plain Python, down to every field of the results."""

import os
import pickle
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from balance.runs.engine.games import Engine
from balance.runs.engine.trials import TrialEngine
from balance_sim.compiler.entries import is_compiling
from balance_sim.ruleset import Labels
from tests.playing import python, scenario

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
ISLAND, RHINO = "dinosaur-island", "rhino-hero"
QUICK = ("random", "greedy", "balanced", "novice")
# Few rollouts, and no head start for the move that looks best, so that the rollouts decide.
HASTY = {"rollouts": 2, "trust": 0, "loyalty": 0}


class Case(NamedTuple):
    game: str
    players: int
    strategy: str
    games: int
    changes: tuple[str, ...] = ()
    trials: bool = False

    def __str__(self):
        parts = [self.game, str(self.players), self.strategy, *self.changes]
        return "-".join([*parts, "trials"] if self.trials else parts)


# Plain Python is thousands of times slower, so many Dinosaur Island games are cut short.
SHORT, ONE_ROUND = ("round_limit=2",), ("round_limit=1",)
CASES = [
    *(Case(ISLAND, 1, strategy, 1) for strategy in QUICK),
    *(Case(ISLAND, players, strategy, 1, SHORT) for players in (2, 3, 4) for strategy in QUICK),
    *(Case(ISLAND, players, "random", 1, ("round_limit=8",)) for players in (2, 3, 4)),
    Case(ISLAND, 1, "search", 1, ("solo_points=10",)),
    Case(ISLAND, 2, "balanced", 1),
    Case(ISLAND, 3, "balanced,greedy,random", 1, ("round_limit=4",)),
    Case(ISLAND, 4, "mixed", 1, SHORT),
    Case(ISLAND, 2, "expert,learned", 1, SHORT),
    Case(ISLAND, 2, "search,random", 1, ONE_ROUND),
    Case(ISLAND, 2, "balanced", 2, SHORT, trials=True),
    *(Case(RHINO, players, strategy, 15) for players in (2, 3, 4, 5) for strategy in QUICK),
    *(Case(RHINO, players, "search", 3) for players in (2, 3, 4, 5)),
    Case(RHINO, 3, "expert", 10),
    Case(RHINO, 4, "mixed", 15),
    Case(RHINO, 3, "balanced", 15, trials=True),
    Case(RHINO, 5, "mixed", 15, trials=True),
]


def fields(name, values):
    """Each innermost field of nested records, by its path."""
    if not values.dtype.names:
        return {name: values.tolist()}
    return {
        path: leaf
        for field in values.dtype.names
        for path, leaf in fields(f"{name}.{field}", values[field]).items()
    }


def played(case):
    seed, chosen = CASES.index(case), scenario(case.players, case.strategy, case.changes, case.game)
    if "search" in case.strategy:
        chosen = chosen.seated([seat.with_weights(HASTY) for seat in chosen.seats])
    if not case.trials:
        return fields("result", Engine(chosen).play(seed, 1, case.games))
    pieces = [row.id for _, row in chosen.game.rules.pieces_in(chosen.pack)]
    tables = TrialEngine(chosen, pieces, lambda: None).trials(seed, 1, case.games)
    assert len(tables["trials"]["game"]) == case.games
    return {
        f"{table}.{name}": np.asarray(column.codes if isinstance(column, Labels) else column).tolist()
        for table, columns in tables.items()
        for name, column in columns.items()
    }


@pytest.fixture(scope="module")
def uncompiled(tmp_path_factory):
    """Every case's results, from one process with the JIT off."""
    file = tmp_path_factory.mktemp("uncompiled") / "results.pickle"
    python("-m", "tests.sim.test_uncompiled", file, cwd=ROOT, env={**os.environ, "NUMBA_DISABLE_JIT": "1"})
    return pickle.loads(file.read_bytes())


@pytest.mark.parametrize("case", CASES, ids=str)
def test_compiled_and_uncompiled_results_are_equal(case, uncompiled):
    assert played(case) == uncompiled[str(case)]


if __name__ == "__main__":
    assert not is_compiling()
    Path(sys.argv[1]).write_bytes(pickle.dumps({str(case): played(case) for case in CASES}))
