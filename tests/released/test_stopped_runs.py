"""A run that the first release left unfinished resumes, extends and replays.

The first release wrote `stopped-runs.zip`: a stopped run of every study, and beside each the summary of the
same run unbroken. Never write it again.
"""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest

import balance
from balance.runs import same_play
from balance.runs.studies import STUDIES
from tests.studies import assert_holds, outcome, writes

pytestmark = pytest.mark.usefixtures("undrawn")

ARCHIVE = Path(__file__).with_name("stopped-runs.zip")
FINISHED = Path(__file__).parents[1] / "formats/1/runs.zip"
with ZipFile(ARCHIVE) as archive:
    RUNS = sorted(name.split("/")[0] for name in archive.namelist() if name.endswith("/run.json"))


def unpacked(archive, name, folder):
    with ZipFile(archive) as files:
        files.extractall(
            folder, [each for each in files.namelist() if each.startswith((f"{name}/", f"{name}."))]
        )
    return folder / name


def figures(summary, study):
    plays_more = study in ("fairness", "length")  # after all that it played then
    return {
        key: value for key, value in summary.items() if key != "timing" and (key != "games" or not plays_more)
    }


def survey(summary):
    return {
        row["id"]: [row["offered"], row["taken"], row["owner_win_share"]] for row in summary["components"]
    }


def edit(run, change):
    manifest = json.loads((run / "run.json").read_bytes())
    change(manifest)
    (run / "run.json").write_text(json.dumps(manifest))


def contents(run):
    return {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}


def test_every_study_of_that_release_has_a_stopped_run():
    assert set(STUDIES) - set(RUNS) == {"train", "rebalance"}


@pytest.mark.parametrize("name", RUNS)
def test_it_ends_as_the_release_would_have_ended_it(name, tmp_path):
    run = unpacked(ARCHIVE, name, tmp_path)
    kept = [*run.glob("*/*.parquet"), *run.glob("tuning/*")]
    summary = balance.resume(run, quiet=True).summary
    unbroken = json.loads(run.with_suffix(".json").read_bytes())
    assert kept
    if name == "components":  # it now weighs its trials and plays more, so only its survey can be the same
        summary, unbroken = map(survey, (summary, unbroken))
    else:
        assert summary["timing"]["games_played"] < json.loads((run / "run.json").read_bytes())["games"]
    assert_holds(summary, figures(unbroken, name))
    assert balance.replay(run, 1, quiet=True).data["number"] == 1


def test_a_second_stop_loses_none_of_its_games(tmp_path):
    run = unpacked(ARCHIVE, "simulate", tmp_path)
    with writes(stop_after=0), pytest.raises(KeyboardInterrupt):
        balance.resume(run, quiet=True)
    assert balance.resume(run, quiet=True).summary["timing"]["games_played"] == 100


def test_its_rows_are_those_that_the_readme_command_gives_today(tmp_path, cli):
    run = unpacked(ARCHIVE, "simulate", tmp_path)
    assert (
        cli(
            "simulate", "--players", 3, "--objectives", "long", "--games", 2500, "--seed", 3, "--out", "new"
        ).code
        == 0
    )
    for table in ("games", "seats", "rounds", "claims"):
        released = pl.read_parquet(run / table)
        assert released.height >= 2500
        assert pl.read_parquet(tmp_path / "new" / table).select(released.columns).equals(released)


def test_an_extended_one_is_the_longer_run(tmp_path):
    extended = balance.resume(unpacked(ARCHIVE, "simulate", tmp_path), games=2700, quiet=True)
    longer = balance.simulate(
        players=3, objectives="long", games=2700, seed=3, out=tmp_path / "new", quiet=True
    )
    assert outcome(extended) == outcome(longer)
    assert extended.summary["timing"]["games_played"] == 200


@pytest.mark.parametrize("name", ["simulate", "simulate-solo", "simulate-rhino", "tournament", "twists"])
def test_a_finished_one_replays_and_extends(name, tmp_path):
    run = unpacked(FINISHED, name, tmp_path)
    before = json.loads((run / "run.json").read_bytes())["request"]["keywords"]["games"]
    told = balance.replay(run, 2, quiet=True).text
    balance.resume(run, games=before + 10, quiet=True)
    assert balance.replay(run, 2, quiet=True).text == told
    assert balance.replay(run, before + 10, quiet=True).data["number"] == before + 10


DIFFERENCES = {
    "another version of the rules": lambda manifest: manifest["scenarios"][-1].update(rules_version=0),
    "other moves": lambda manifest: manifest["scenarios"][-1].update(check="0" * 16),
    "another player": lambda manifest: manifest["strategies"][0].update(kernel="greedy"),
}


@pytest.mark.parametrize("name", ["simulate", "length"])
@pytest.mark.parametrize("difference", DIFFERENCES)
def test_games_that_really_differ_are_refused_and_nothing_is_touched(name, difference, tmp_path, cli):
    run = unpacked(ARCHIVE, name, tmp_path)
    edit(run, DIFFERENCES[difference])
    before = contents(run)
    refusal = cli("resume", run)
    assert (refusal.code, "other rules or strategies" in refusal.err) == (2, True)
    assert contents(run) == before


def test_a_difference_in_a_late_game_of_a_chunk_is_noticed(tmp_path, monkeypatch, cli):
    def with_one_game_changed(*arguments, frames=same_play.frames):
        tables = frames(*arguments)
        return tables | {"games": tables["games"].with_columns(pl.col("eaten") + (pl.col("game") == 2000))}

    monkeypatch.setattr(same_play, "frames", with_one_game_changed)
    assert "other rules or strategies" in cli("resume", unpacked(ARCHIVE, "simulate", tmp_path)).err


def test_a_tuning_that_would_go_otherwise_is_refused(tmp_path, monkeypatch, cli):
    monkeypatch.setattr("balance.studies.shared.tuning.Candidate.__call__", lambda candidate, on_compile: 0.5)
    assert "other rules or strategies" in cli("resume", unpacked(ARCHIVE, "tune", tmp_path)).err


@pytest.mark.parametrize("file", ["inputs/1/attractions.csv", "inputs/1"])
def test_a_run_whose_copy_of_the_pack_has_changed_is_refused(file, tmp_path, cli):
    run = unpacked(FINISHED, "simulate", tmp_path)
    if file.endswith(".csv"):
        (run / file).write_bytes(b"\n".join((run / file).read_bytes().splitlines()[:-1]))
    else:
        shutil.rmtree(run / file)
    before = contents(run)
    assert cli("resume", run, "--games", 50).code == 2
    assert contents(run) == before
