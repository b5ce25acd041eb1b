"""Runs of format 2 and later, and a workbook, stored as they were written. Never write them again."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import balance
from balance.runs.migrations import format5
from balance.scenarios.options import ScenarioOptions
from balance_strategies import roster
from tests.studies import assert_holds, contents, unpacked

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

STORED = Path(__file__).parent


def runs_in(archive):
    with ZipFile(archive) as files:
        names = [name.removesuffix("/run.json") for name in files.namelist() if name.endswith("/run.json")]
    return [f"{archive.relative_to(STORED).as_posix()}:{name}" for name in names]


RUNS = [run for archive in sorted(STORED.glob("[2-9]/*.zip")) for run in runs_in(archive)]


@pytest.fixture
def stored(tmp_path):
    """Unpacks a run, and gives its folder with the summary that it had."""

    def unpack(run):
        archive, name = run.split(":")
        folder = unpacked(STORED / archive, name, tmp_path)
        return folder, json.loads((folder / "summary.json").read_bytes())

    return unpack


@pytest.mark.parametrize("run", RUNS)
def test_a_stored_run_gives_its_figures(run, stored):
    folder, then = stored(run)
    assert_holds(balance.report(folder, trust=True).summary, then)


@pytest.mark.parametrize("run", [run for run in RUNS if not run.endswith((":sides", ":tune"))])
def test_a_stored_run_replays(run, stored):
    """A replay is refused unless the run's first games, and the game's own rows, come out as they did."""
    assert balance.replay(stored(run)[0], 2, trust=True, quiet=True).data["number"] == 2


@pytest.mark.parametrize("run", ["3/runs.zip:simulate", "3/runs.zip:train", "4/runs.zip:experts"])
def test_a_run_replays_by_its_own_copy_of_the_network(run, stored, monkeypatch):
    monkeypatch.setattr(roster, "_shipped_network", lambda _: b"")
    assert balance.replay(stored(run)[0], 2, quiet=True).data["number"] == 2


def test_a_run_with_abilities_keeps_its_rows_and_its_settings(stored):
    folder, _ = stored("2/runs.zip:simulate")
    assert balance.report(folder).rows("seats").collect()["final_points"].sum() == 20 * (3 + 5)
    assert "Research goes in snake order." in balance.replay(folder, 1).text


def test_a_search_that_tried_only_some_of_sixty_moves_still_tells_its_own_games(stored, monkeypatch):
    folder, _ = stored("5/more-runs.zip:bids")
    assert balance.replay(folder, 60, trust=True, quiet=True).data["number"] == 60
    monkeypatch.setattr(format5, "_with_limited_candidates", lambda strategy: strategy)
    with pytest.raises(balance.InputError, match="cannot tell game 60 as it was played"):
        balance.replay(folder, 60, quiet=True)


def test_a_game_that_goes_otherwise_is_not_told_and_its_stored_pages_remain(stored, cli):
    folder, _ = stored("5/more-runs.zip:bids")
    manifest = json.loads((folder / "run.json").read_bytes())
    manifest["scenarios"][0]["check"] = "0" * 16
    (folder / "run.json").write_text(json.dumps(manifest))
    pages = contents(folder / "replays")
    refusal = cli("replay", folder, 2, "--trust")
    assert (refusal.code, "The pages that it stored" in refusal.err) == (2, True)
    assert cli("report", folder, "--trust").code == 0
    assert contents(folder / "replays") == pages != {}
    assert "replays/1-game-" in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "run",
    ["4/runs.zip:pig-run", "5/runs.zip:from-a-workbook", "5/no-rows.zip:rhino-hero", "5/more-runs.zip:bids"],
)
def test_extending_a_stored_run_plays_it_afresh_beside_it(run, stored):
    folder, then = stored(run)
    before, games = contents(folder), then["games"] + 5
    longer = balance.resume(folder, games=games, trust=True, quiet=True)
    assert longer.folder == folder.with_name(f"{folder.name}-2")
    assert (longer.summary["games"], longer.summary["seed"]) == (games, then["seed"])
    assert longer.summary["timing"]["games_played"] >= games
    assert contents(folder) == before


@pytest.mark.parametrize(("end", "move"), [("value", 0.01), ("low", -0.01), ("high", 0.01), ("high", None)])
def test_a_figure_that_moves_or_an_interval_that_widens_is_noticed(end, move):
    then = {"value": 7.0, "low": 6.5, "high": 7.5}
    with pytest.raises(AssertionError, match="rounds"):
        assert_holds(then | {end: move and then[end] + move}, then, "simulate.rounds")


def test_a_stored_workbook_is_the_pack_that_was_exported():
    stored = ScenarioOptions("rhino-hero", pack=STORED / "5/box.xlsx").user_pack()
    changed = ScenarioOptions("rhino-hero", set=["walls=20", "roofs.rhino_2.copies=9"]).user_pack()
    assert stored.fingerprint() == changed.fingerprint()
