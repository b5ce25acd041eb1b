"""Compiled random games, with every index and every position checked."""

import json
import os
import subprocess
import sys

import pytest

from balance_sim.dinosaur_island.rules.moves import Move
from tests.sim.dinosaur_island.conformance import games

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def found(pytestconfig):
    played = subprocess.run(
        [sys.executable, "-m", games.__name__],
        cwd=pytestconfig.rootpath,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_DISABLE_JIT": "0"},
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert played.returncode == 0, played.stderr
    return json.loads(played.stdout)


@pytest.mark.parametrize("scenario", games.SCENARIOS)
def test_random_games_end_and_break_no_invariant(found, scenario):
    outcome = found[scenario]
    assert (outcome["fault"], outcome["games"]) == ("NOTHING", games.GAMES), outcome["where"]


def test_every_kind_of_move_is_made_with_the_shipped_pack(found):
    made = {move for name in games.SHIPPED_SCENARIOS for move in Move if found[name]["kinds"] >> move & 1}
    assert made == set(Move)


def test_the_compiled_checker_notices_a_broken_invariant(found):
    assert found["debt"]["fault"] == "MONEY"


def test_an_index_out_of_bounds_is_noticed(found):
    assert found["overrun"]["fault"] == "OUT_OF_BOUNDS"


def test_balanced_stays_in_bounds_and_ends_on_absurd_packs(found):
    assert len(found["balanced"]) == 26
    assert max(found["balanced"]) <= 40
