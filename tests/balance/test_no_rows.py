"""A run that keeps only sums finds what one with rows finds."""

from itertools import pairwise
from pathlib import Path

import pytest
from balance_reports.evidence.adding import added

import balance
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import Batch, tasks_of
from balance.studies.simulate import present
from balance_reports.stats.estimates import Sample
from tests.playing import scenario
from tests.studies import EXAMPLES, RHINO, SHORT, assert_holds, outcome, small_run, writes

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
    tasks = list(tasks_of([batch]))
    assert all(one.first_game + one.games == other.first_game for one, other in pairwise(tasks))
    assert (tasks[0].games, sum(task.games for task in tasks)) == (batch.scenario.chunk_games, 10**9)
    assert 29 < tasks[len(tasks) // 2].seconds <= 30


def test_what_needs_rows_says_so_and_a_game_can_still_be_told(cli):
    small_run("no-rows", Path("run"), games=100)
    assert "kept no rows" in cli("replay", "run", "--where", "storeys > 3").err
    assert cli("replay", "run", 50).code == 0
    assert "not both" in cli("simulate", "--no-rows", "--keep-rows").err


LARGE = {
    "compare": ("compare", [], {**RHINO, "with_": ["hand=4", "players=2", "hand=7"], "games": "20k"}),
    "stalling": ("compare", [], {**SHORT, "set": "round_limit=3", "with_": "strategy=greedy", "games": 1300}),
    "tournament": ("tournament", ["greedy", "balanced"], {**RHINO, "games": 9000}),
    "twists": ("twists", [], {**SHORT, "twists": "paid_dice,free_bonus", "goal": "styles", "games": 700}),
}


def large_run(name, out, **options):
    study, arguments, usual = LARGE[name]
    return getattr(balance, study)(*arguments, **{**usual, "seed": 2, "out": out, "quiet": True, **options})


@pytest.fixture
def all_are_large(monkeypatch):
    monkeypatch.setattr("balance.runs.run._CHUNKS_FOR_SUMS", 0)


@pytest.mark.parametrize("name", LARGE)
def test_a_large_study_finds_in_sums_what_it_finds_in_rows(name, all_are_large, tmp_path):
    summed, kept = large_run(name, tmp_path / "sums"), large_run(name, tmp_path / "rows", keep_rows=True)
    assert len(list(summed.folder.glob("sums/0000-*"))) > 1
    assert not (kept.folder / "sums").exists()
    for one, other in ((summed, kept), (kept, summed)):
        assert_holds(one.summary, {key: each for key, each in other.summary.items() if key != "timing"})
    assert summed.findings == kept.findings


def test_a_large_study_resumes_and_extends(all_are_large, tmp_path):
    with writes(stop_after=2), pytest.raises(KeyboardInterrupt):
        large_run("tournament", tmp_path / "run")
    resumed = balance.resume(tmp_path / "run", games=14_000, threads=1, quiet=True)
    assert outcome(resumed) == outcome(large_run("tournament", tmp_path / "whole", games=14_000))
    assert 0 < resumed.summary["timing"]["games_played"] < 6 * 7000


def test_a_study_that_was_stopped_with_rows_goes_on_with_them(tmp_path, request):
    with writes(stop_after=4), pytest.raises(KeyboardInterrupt):
        large_run("tournament", tmp_path)
    request.getfixturevalue("all_are_large")
    assert balance.resume(tmp_path, quiet=True).summary["timing"]["games_played"] == 4 * 9000


def test_only_sums_are_added_and_labels_must_agree():
    one = {"wins": [Sample(2, 1.0, 1.0)], "seat": 1, "products": [0.5]}
    assert added(one, one) == {"wins": [Sample(4, 2.0, 2.0)], "seat": 1, "products": [1.0]}
    with pytest.raises(ValueError, match="no sums"):
        added(one, one | {"seat": 2})
