import errno
import json
import os
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

import balance
from balance.runs.store.locations import locked
from tests.studies import EXAMPLES, RHINO, contents, outcome, small_run, stopped, writes

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return small_run("simulate", tmp_path_factory.mktemp("unbroken"))


@pytest.fixture
def finished(unbroken, tmp_path):
    return shutil.copytree(unbroken.folder, tmp_path / "run")


@pytest.mark.parametrize(("name", "games"), [("simulate", 70_001), ("fairness", 1500), ("tune", 4000)])
def test_an_extended_run_is_the_longer_run(name, games, tmp_path):
    extended = balance.resume(small_run(name, tmp_path / "short").folder, games=games, quiet=True)
    assert outcome(extended) == outcome(small_run(name, tmp_path / "long", games=games))


def test_extending_keeps_the_whole_chunks(finished, cli):
    summary = cli("resume", finished, "--games", "100k", "--json").json
    assert summary["games"] == 100_000
    assert 40_000 <= summary["timing"]["games_played"] < 100_000


def test_games_is_the_new_total(finished, cli):
    refusal = cli("resume", finished, "--games", 500)
    assert (refusal.code, "more than this run's 60,000" in refusal.err) == (2, True)
    assert cli("report", finished).code == 0


def test_a_stopped_extension_can_be_taken_back(unbroken, finished):
    with writes(4), pytest.raises(KeyboardInterrupt):
        balance.resume(finished, games="5M", quiet=True)
    assert outcome(balance.resume(finished, games="60k", quiet=True)) == outcome(unbroken)
    assert len(list(finished.glob("games/*"))) == len(list(unbroken.folder.glob("games/*")))


def test_a_whole_run_plays_nothing(finished, cli):
    with writes() as made:
        assert "finished and whole" in cli("resume", finished).err
    assert made == []


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def swap_with_its_neighbour(path):
    path.write_bytes(max(path.parent.iterdir()).read_bytes())


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: os.truncate(path, 100), flip_a_bit, swap_with_its_neighbour]
)
def test_a_damaged_chunk_is_noticed_and_played_again(unbroken, finished, cli, damage):
    damage(min((finished / "seats").iterdir()))
    refusal = cli("replay", finished, "--where", "storeys > 3")
    assert (refusal.code, "missing or damaged. To play it again: balance resume" in refusal.err) == (2, True)
    mended = balance.resume(finished, quiet=True)
    assert outcome(mended) == outcome(unbroken)
    assert 0 < mended.summary["timing"]["games_played"] < 60_000


def test_damaged_sums_are_played_again(tmp_path):
    before = outcome(small_run("fairness", tmp_path))
    flip_a_bit(tmp_path / "evidence.json")
    with pytest.raises(balance.InputError, match="missing or damaged"):
        balance.report(tmp_path)
    assert outcome(balance.resume(tmp_path, quiet=True)) == before


def test_a_chunk_of_other_games_is_not_taken_for_its_own(unbroken, finished, tmp_path):
    other = small_run("simulate", tmp_path / "other", seed=4).folder
    shutil.rmtree(finished / "games")
    shutil.copytree(other / "games", finished / "games")
    assert outcome(balance.resume(finished, quiet=True)) == outcome(unbroken)


def test_another_build_plays_the_run_afresh_and_leaves_the_old_folder_whole(unbroken, tmp_path, monkeypatch):
    old = stopped("simulate", tmp_path / "run", after=3)
    before = contents(old)
    monkeypatch.setattr("balance.tools.resume.engine_build", lambda: "another")
    new = balance.resume(old, quiet=True)
    assert (new.folder, new.summary["timing"]["games_played"]) == (tmp_path / "run-2", 60_000)
    assert outcome(new) == outcome(unbroken)
    assert contents(old) == before


def test_a_run_resumes_elsewhere_after_its_inputs_have_changed(tmp_path, monkeypatch):
    home = tmp_path / "home"
    (home / "pack").mkdir(parents=True)
    monkeypatch.chdir(home)
    (home / "pack/settings.toml").write_text("[collapse]\nlevel = -5\n")
    shutil.copy(EXAMPLES / "rhino-hero/hoarder.toml", home)
    own = {"pack": "pack", "strategy": "hoarder.toml,balanced,greedy"}
    whole = small_run("simulate", tmp_path / "whole", **own)
    moved = stopped("simulate", home / "run", **own).rename(tmp_path / "moved")
    (home / "pack/settings.toml").write_text("[collapse]\nlevel = -2\n")
    (home / "hoarder.toml").unlink()
    assert outcome(balance.resume(moved, quiet=True)) == outcome(whole)


def test_a_stopped_run_has_no_report_and_says_how_to_go_on(tmp_path, cli):
    stopped("simulate", tmp_path / "run")
    for command in (["report", "run"], ["simulate", "--out", "run"]):
        refusal = cli(*command)
        assert (refusal.code, "balance resume run" in refusal.err) == (2, True)


@pytest.mark.parametrize("full_at", [".parquet", "report.html", "summary.json"])
def test_a_full_disk_loses_nothing_and_leaves_no_half_file(unbroken, tmp_path, cli, full_at):
    replace = Path.replace

    def unless_full(partial, path):
        if path.name.endswith(full_at):
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(partial, path)

    with patch.object(Path, "replace", unless_full):
        full = cli("simulate", "--game", "rhino-hero", "--games", "60k", "--seed", 3, "--out", "run")
    assert (full.code, "The disk is full" in full.err, "balance resume run" in full.err) == (1, True, True)
    assert not list(tmp_path.rglob("*.part"))
    assert outcome(balance.resume("run", quiet=True)) == outcome(unbroken)


def test_two_processes_never_play_in_one_folder(finished, cli):
    with locked(finished):
        assert "Another process is playing" in cli("resume", finished, "--games", "70k").err
    assert json.loads((finished / "run.json").read_bytes())["games"] == 60_000


def test_a_request_too_large_for_the_disk_is_refused_before_it_starts(cli, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=10**9)
    with patch("shutil.disk_usage", lambda _: usage):
        refusal = cli("simulate", "--games", "100M")
    assert (refusal.code, "has room for 1.0 GB" in refusal.err) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_the_plan_knows_how_much_disk_a_run_takes(unbroken, island_run):
    for run, table in ((unbroken, RHINO), (island_run, {"objectives": "long"})):
        planned = balance.simulate(games=run.summary["games"], dry_run=True, **table).summary["plan"]["bytes"]
        assert 1 <= planned / sum(path.stat().st_size for path in run.folder.rglob("*.parquet")) < 2


def test_a_file_that_cannot_be_replaced_is_named(finished, cli):
    (finished / "tables/seats.csv").unlink()
    (finished / "tables/seats.csv").mkdir()
    assert cli("report", finished).err.endswith("seats.csv.\n")


def test_a_run_of_trials_has_no_games_to_search(tmp_path, cli):
    run = balance.components(**RHINO, games=50, keep_rows=True, out=tmp_path / "run", quiet=True).folder
    refusal = cli("replay", run, "--where", "game < 5")
    assert (refusal.code, "trials, and not of whole games" in refusal.err) == (2, True)


@pytest.mark.parametrize(("name", "games"), [("simulate", "200k"), ("collapse", 600)])
def test_a_stopped_extension_leaves_the_run_that_was_finished(name, games, tmp_path, caplog):
    before = small_run(name, tmp_path / "run")
    found = outcome(before)
    with writes(2), pytest.raises(KeyboardInterrupt):
        balance.resume(before.folder, games=games, quiet=True)
    assert outcome(balance.report(before.folder)) == found
    assert "as it was before it was extended" in caplog.text
    assert balance.replay(before.folder, 2, quiet=True).data["number"] == 2
    assert outcome(balance.resume(before.folder, quiet=True)) == outcome(
        small_run(name, tmp_path / "long", games=games)
    )
    assert not (before.folder / "finished").exists()


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("walls = 12\n")])
def test_a_run_is_not_resumed_on_other_files(cli, change):
    Path("box").mkdir()
    Path("box/settings.toml").write_text("walls = 20\n")
    balance.compare(**RHINO, with_="pack=box", games=100, out="run", quiet=True)
    stored = Path("run/run.json").read_bytes()
    change(Path("run/inputs/1/settings.toml"))
    assert "inputs/1/settings.toml has changed" in cli("resume", "run", "--games", 200).err
    assert Path("run/run.json").read_bytes() == stored
