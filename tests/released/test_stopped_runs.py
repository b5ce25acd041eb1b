"""A run that the first release left unfinished is played afresh, and finds what the release would have.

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
from balance.runs.studies import STUDIES
from balance_strategies import roster
from tests.studies import assert_holds, contents, outcome, unpacked, writes

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

ARCHIVE = Path(__file__).with_name("stopped-runs.zip")
FINISHED = Path(__file__).parents[1] / "formats/1/runs.zip"
with ZipFile(ARCHIVE) as archive:
    RUNS = sorted(name.split("/")[0] for name in archive.namelist() if name.endswith("/run.json"))


@pytest.fixture
def released_players(monkeypatch):
    """The styles as the first release shipped them, and no network, since it had none."""
    styles, read = json.loads(ARCHIVE.with_name("styles.json").read_bytes()), roster.read_toml

    def read_style(path):
        released = styles.get(path.parents[1].name.replace("_", "-"), {})
        return {"weights": released[path.stem]} if path.stem in released else read(path)

    monkeypatch.setattr(roster, "read_toml", read_style)
    monkeypatch.setattr(roster, "_shipped_network", lambda _: b"")


def figures(summary, study):
    plays_more = study in ("fairness", "length")  # These now go on after all that they played then.
    return {
        key: value
        for key, value in summary.items()
        if key != "pack_hash" and (key != "games" or not plays_more)
    }


def survey(summary):
    return {
        row["id"]: [row["offered"], row["taken"], row["owner_win_share"]] for row in summary["components"]
    }


def test_every_study_of_that_release_has_a_stopped_run():
    assert set(STUDIES) - set(RUNS) == {"train", "rebalance", "checkup", "factions", "difficulty", "plans"}


@pytest.mark.parametrize("name", RUNS)
def test_it_ends_as_the_release_would_have_ended_it(name, tmp_path, released_players):
    run = unpacked(ARCHIVE, name, tmp_path)
    before = contents(run)
    result = balance.resume(run, quiet=True)
    summary = result.summary
    unbroken = json.loads(run.with_suffix(".json").read_bytes())
    assert contents(run) == before
    if name == "components":  # it now weighs its trials and plays more, so only its survey can be the same
        summary, unbroken = map(survey, (summary, unbroken))
    assert_holds(summary, figures(unbroken, name))
    assert balance.replay(result.folder, 1, quiet=True).data["number"] == 1


def test_the_user_is_told_where_it_is_played_and_can_go_on_from_there(tmp_path, cli, caplog):
    unpacked(ARCHIVE, "doubt", tmp_path)
    with writes(stop_after=5):  # The first task stores four tables of rows, and its sums.
        stopped = cli("resume", "doubt")
    assert "it is played afresh into doubt-2" in caplog.text
    assert "To go on: balance resume doubt-2" in stopped.err
    assert "games that were played before" in cli("resume", "doubt-2").err
    assert sorted(path.parent.name for path in tmp_path.glob("*/run.json")) == ["doubt", "doubt-2"]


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


def test_a_run_that_has_lost_its_copy_of_the_pack_is_refused_and_leaves_no_new_folder(tmp_path, cli):
    run = unpacked(FINISHED, "simulate", tmp_path)
    shutil.rmtree(run / "inputs/1")
    before = contents(run)
    assert cli("resume", run, "--games", 50, "--trust").code == 2
    assert (contents(run), list(tmp_path.iterdir())) == (before, [run])
