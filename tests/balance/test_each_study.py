"""What must hold of every study. Each small run is played once, and the tests share it."""

import shutil
from types import SimpleNamespace

import pytest

import balance
from balance.runs.studies import STUDIES
from tests.studies import SMALL, outcome, small_run, stopped, without_charts, writes

pytestmark = pytest.mark.usefixtures("undrawn")

# These decide as they go, so their plan is the most that they may play.
MIN_PLAYED = {"precision": 0.0, "fairness": 0.6, "components": 0.6, "rebalance": 0.3, "factions": 0.9}
MIN_PLAYED["difficulty"] = 0.6
MIN_PLAYED["plans"] = 0.4
# A checkup plans its time, which a settled question leaves to others whose games may be quicker.
MIN_PLAYED["checkup"], MAX_PLAYED = 0.3, {"checkup": 2.0}


@pytest.fixture(scope="module", params=SMALL)
def study(request, tmp_path_factory):
    with without_charts(), writes() as stored:
        result = small_run(request.param, tmp_path_factory.mktemp("study") / "run")
    return SimpleNamespace(name=request.param, result=result, writes=len(stored))


def test_every_study_is_tried():
    assert {study for study, *_ in SMALL.values()} == set(STUDIES)


def test_it_plays_the_games_that_it_planned(study, tmp_path):
    planned = small_run(study.name, tmp_path, dry_run=True).summary["plan"]["games"]
    played = study.result.summary["timing"]["games_played"]
    assert MIN_PLAYED.get(study.name, 0.98) * planned < played <= MAX_PLAYED.get(study.name, 1.02) * planned


def test_its_report_is_whole_and_is_built_again_the_same(study, read_report, tmp_path):
    assert study.result.title in read_report(study.result.folder)
    copy = shutil.copytree(study.result.folder, tmp_path / "run")
    assert outcome(balance.report(copy)) == outcome(study.result)


def test_stopped_and_resumed_it_ends_as_an_unbroken_run_does(study, tmp_path):
    folder = stopped(study.name, tmp_path / "run", study.writes * 2 // 3)
    with writes() as the_rest:
        resumed = balance.resume(folder, threads=1, quiet=True)
    assert outcome(resumed) == outcome(study.result)
    assert 0 < len(the_rest) < study.writes
    assert outcome(balance.report(resumed.folder)) == outcome(study.result)
