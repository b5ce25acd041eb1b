import shlex
from pathlib import Path

import pytest

import balance

pytestmark = pytest.mark.slow

BLANK = Path(__file__).parents[2] / "examples" / "dinosaur-island" / "blank-playtests.csv"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """With playtests far slower than any simulated game, at 4 minutes a player a round."""
    folder = tmp_path_factory.mktemp("length")
    (folder / "log.csv").write_text(
        BLANK.read_text() + "2,short,15,,120\n2,short,16,,128\n2,medium,20,,160\n"
    )
    return balance.length(
        players=2, playtests=folder / "log.csv", games=300, seed=1, out=folder / "run", quiet=True
    )


def test_longer_objectives_make_longer_games(study, read_report):
    short, medium, long = (each["rounds"] for each in study.summary["lengths"])
    assert short["high"] < medium["low"] and medium["high"] < long["low"]
    assert len(study.summary["objectives"]) == 39
    read_report(study.folder)


def test_playtests_set_the_pace_and_are_judged(study):
    summary, short = study.summary, study.summary["lengths"][0]
    assert (summary["pace"], summary["pace_assumed"]) == (4, False)
    assert short["minutes"]["value"] == pytest.approx(short["rounds"]["value"] * 2 * 4)
    assert summary["playtests"]["rounds"]["verdict"] == "disagree"
    assert "winning_score" not in summary["playtests"]


@pytest.fixture
def longest_replay(study, read_report):
    """The report's command for the longest game."""
    return [line for line in read_report(study.folder).splitlines() if "--scenario 2p-long" in line][-1]


def test_the_longest_game_replays_to_its_last_round(study, longest_replay, cli, monkeypatch):
    monkeypatch.chdir(study.folder.parent)
    told = cli(*shlex.split(longest_replay)[1:])
    most = max(each["rounds"] for each in study.summary["spread"] if each["set_up"] == "2 players, long")
    assert f"Round {most}" in told.out
    assert f"Round {most + 1}" not in told.out


def test_page_shows_the_command_that_replays_the_longest_game(study, longest_replay, open_report):
    assert open_report(study.folder).get_by_text("--scenario 2p-long").last.inner_text() == longest_replay


@pytest.mark.filterwarnings("error::UserWarning")
def test_one_game_gives_a_report_that_claims_nothing(tmp_path):
    summary = balance.length(players=2, games=1, seed=1, out=tmp_path, quiet=True).summary
    assert summary["checks"]["novice"]["finding"] == "cannot tell"
    assert summary["checks"]["expert"].keys() == summary["checks"]["novice"].keys()
    assert summary["answer"].startswith("1 game is too few")
    assert summary["pace_assumed"] and "minutes" not in " ".join(summary["findings"])


@pytest.mark.parametrize(
    ("rows", "problem"),
    [("", "no games yet"), ("3,epic,5,,\n", "epic"), ("4,long,5,,\n", "leave --players out")],
)
def test_a_bad_log_is_refused_with_its_cause(cli, rows, problem):
    Path("log.csv").write_text(BLANK.read_text() + rows)
    refused = cli("length", "--players", 3, "--playtests", "log.csv")
    assert refused.code == 2
    assert problem in refused.err
