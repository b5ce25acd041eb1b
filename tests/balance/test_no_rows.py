"""A run that keeps only sums finds what one with rows finds."""

from itertools import pairwise
from pathlib import Path

import pytest

import balance
from balance.scenarios.batch import Batch
from balance.store.folder import RunFolder
from balance.studies.simulate import present
from tests.playing import scenario
from tests.studies import EXAMPLES, RHINO, assert_holds, outcome, small_run

pytestmark = pytest.mark.usefixtures("undrawn")

SETUPS = {
    "island": {"players": 2, "objectives": "short", "games": 5200},
    "stalling": {"strategy": "greedy", "games": 100},
    "solo": {"players": 1, "games": 300},
    "by lot": {**RHINO, "set": "start_player=lot", "games": "60k"},
    "own game": {"game": EXAMPLES / "games/harbour/harbour.py", "games": 300},
    "precision": {**RHINO, "precision": 2},
    "doubt": {**RHINO, "games": 500, "doubt": 3},
}


@pytest.mark.parametrize("name", SETUPS)
def test_it_reports_the_same_and_links_the_same_games(name, tmp_path):
    kept, summed = (
        balance.simulate(**SETUPS[name], no_rows=no_rows, seed=2, out=tmp_path / str(no_rows), quiet=True)
        for no_rows in (False, True)
    )
    assert_holds(summed.summary, {key: each for key, each in kept.summary.items() if key != "timing"})
    assert summed.findings == kept.findings == balance.report(summed.folder).findings
    one, other = (present(RunFolder.open(each.folder)).games for each in (kept, summed))
    assert one == other != {}
    assert not list(summed.folder.rglob("*.parquet"))


def test_an_extension_plays_only_what_is_new_and_mends_what_is_damaged(tmp_path):
    run = small_run("no-rows", tmp_path / "run", games="100k").folder
    max(run.glob("sums/*")).write_bytes(b"damaged")
    longer = balance.resume(run, games="160k", threads=1, quiet=True)
    assert longer.summary["timing"]["games_played"] == 85_000
    assert outcome(longer) == outcome(small_run("no-rows", tmp_path / "whole"))


def test_tasks_cover_the_games_and_grow_to_half_a_minute():
    batch = Batch("main", scenario(), 1, 10**9)
    tasks = list(batch.tasks())
    assert all(one.first_game + one.games == other.first_game for one, other in pairwise(tasks))
    assert (tasks[0].games, sum(task.games for task in tasks)) == (batch.scenario.chunk_games, 10**9)
    assert 29 < tasks[len(tasks) // 2].seconds <= 30


def test_what_needs_rows_says_so_and_a_game_can_still_be_told(cli):
    small_run("no-rows", Path("run"), games=100)
    assert "kept no rows" in cli("replay", "run", "--where", "storeys > 3").err
    assert cli("replay", "run", 50).code == 0
    assert "not both" in cli("simulate", "--no-rows", "--keep-rows").err
