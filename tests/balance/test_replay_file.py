"""`replay --html` overwrites nothing but a replay page, and its page leads back to the report."""

import re
import shutil
from pathlib import Path

import pytest

import balance


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    out, note = tmp_path_factory.mktemp("played"), '<div id="controls" hidden><details id="log" open>'
    return balance.simulate(game="rhino-hero", games=4, seed=1, note=note, out=out, quiet=True).folder


@pytest.fixture
def run(played, cli):
    return shutil.copytree(played, Path("studies/run"))


@pytest.mark.parametrize(
    "name",
    ["mine.html", "empty.html", "new/../mine.html", "link.html", "copy.html", "studies/run/report.html"],
)
def test_a_file_that_is_no_replay_page_is_left_alone(run, cli, name):
    Path("mine.html").write_text("<!doctype html><p>My rules</p>")
    Path("empty.html").touch()
    Path("link.html").symlink_to("mine.html")
    shutil.copy(run / "report.html", "copy.html")
    before = {path: path.read_bytes() for path in Path().rglob("*.html")}
    done = cli("replay", run, 1, "--html", name)
    assert (done.code, "Give --html another name" in done.err) == (2, True)
    assert {path: path.read_bytes() for path in Path().rglob("*.html")} == before


def test_the_place_of_a_missing_report_is_not_taken(run, cli):
    (run / "report.html").unlink()
    assert "is the run's report" in cli("replay", run, 1, "--html", run / "report.html").err
    assert not (run / "report.html").exists()


def test_an_earlier_replay_page_is_overwritten(run, cli):
    for number in (1, 2):
        assert cli("replay", run, number, "--html", "game.html").code == 0
        assert f"game {number}</h1>" in Path("game.html").read_text("utf-8")


def link_in(page):
    return re.findall(r'id="report" href="(.*?)"', Path(page).read_text("utf-8"))


@pytest.mark.parametrize("page", ["game.html", "pages/game.html", "studies/run/replays/game.html"])
def test_a_replay_links_to_its_report(run, cli, page):
    assert cli("replay", run, 1, "--html", page).code == 0
    (link,) = link_in(page)
    assert (Path(page).parent / link).samefile(run / "report.html")


def test_a_replay_names_no_folder_above_a_run_that_is_elsewhere(run, cli, monkeypatch):
    Path("work").mkdir()
    monkeypatch.chdir("work")
    assert cli("replay", ".." / run, 1, "--html", "game.html").code == 0
    assert link_in("game.html") == []
    assert "studies" not in Path("game.html").read_text("utf-8")
