"""A run that keeps only sums finds what one with rows finds."""

from pathlib import Path

import pytest

import balance
from balance.runs.engine.jobs import Task
from balance.runs.playing import batches_of, grouped, tasks_of
from balance.runs.publish import study_report
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import Batch
from balance.scenarios.reduction import Reduction
from balance_reports.evidence.figures import headline_changes, win_shares
from balance_reports.stats.estimates import Sample
from tests.playing import scenario
from tests.studies import EXAMPLES, RHINO, assert_holds, outcome, small_run, writes

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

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
    one, other = (study_report(RunFolder.open(each.folder)).games for each in (kept, summed))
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
    tasks = list(tasks_of({Reduction(win_shares, batch): batch.games}))
    last_games = [task.last_games[batch] for task in tasks]
    assert [task.first_game - 1 for task in tasks] == [0, *last_games[:-1]]
    assert (last_games[0], last_games[-1]) == (batch.scenario.chunk_games, 10**9)
    assert 29 < tasks[len(tasks) // 2].seconds <= 30


def test_reductions_that_share_a_batch_are_played_together():
    a, b, c, d = (Batch(name, scenario(), 1, 10) for name in "abcd")
    alone = [Reduction(win_shares, batch) for batch in (a, b, c, d)]
    pairs = [Reduction(headline_changes, c, d), Reduction(headline_changes, d, a)]
    assert [batches_of(group) for group in grouped([*alone, *pairs])] == [[a, c, d], [b]]


def test_batches_of_unequal_length_are_paired_in_the_games_that_both_have():
    rhino = scenario(game="rhino-hero")
    long, short = (Batch(str(games), rhino, 1, games, ("games", "seats")) for games in (300, 130))
    wins, changes = Reduction(win_shares, long), Reduction(headline_changes, long, short)
    task = Task([(wins, 300), (changes, 130)], 1, 100)
    found = dict(task.unpack(task(lambda: None)[0]))
    assert (found[wins][0].count, found[changes]["storeys"]) == (300, Sample(130, 0, 0))


def test_what_needs_rows_says_so_and_a_game_can_still_be_told(cli):
    small_run("no-rows", Path("run"), games=100)
    assert "kept no rows" in cli("replay", "run", "--where", "storeys > 3").err
    assert cli("replay", "run", 50).code == 0
    assert "not both" in cli("simulate", "--no-rows", "--keep-rows").err


@pytest.mark.parametrize(
    "name",
    ["compare", "tournament", "fairness", "collapse", "calibrate", "length", "twists", "components", "train"],
)
def test_what_a_study_finds_does_not_depend_on_how_its_games_are_cut_up(name, tmp_path, monkeypatch):
    whole = small_run(name, tmp_path / "whole")
    monkeypatch.setattr(Batch, "chunk_games", property(lambda batch: max(2, batch.games * 3 // 5)))
    cut_up = small_run(name, tmp_path / "cut")
    assert len(list(cut_up.folder.glob("sums/*"))) > len(list(whole.folder.glob("sums/*")))
    for one, other in ((cut_up, whole), (whole, cut_up)):
        assert_holds(one.summary, {key: value for key, value in other.summary.items() if key != "timing"})


def test_rows_are_a_second_output_that_changes_no_figure(tmp_path):
    summed, kept = (small_run("twists", tmp_path / str(keep), keep_rows=keep) for keep in (False, True))
    assert outcome(summed) == outcome(kept)
    assert not list(summed.folder.rglob("*.parquet"))
    assert kept.rows(scenario="paid_dice").collect()["game"].to_list() == list(range(1, 41))


def test_a_study_without_rows_resumes_and_extends(tmp_path):
    with writes(stop_after=2), pytest.raises(KeyboardInterrupt):
        small_run("tournament", tmp_path / "run", games=20_000)
    resumed = balance.resume(tmp_path / "run", games=26_000, threads=1, quiet=True)
    assert outcome(resumed) == outcome(small_run("tournament", tmp_path / "whole", games=26_000))
    assert resumed.summary["timing"]["games_played"] == 6 * (26_000 - 2 * 6250)
