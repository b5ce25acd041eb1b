"""Runs of format 5 and an exported workbook, stored as they were written. Never write them again."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import balance
from balance.scenarios.options import ScenarioOptions
from tests.studies import assert_holds

STORED = Path(__file__).parent / "5"


@pytest.mark.parametrize("name", ["rebalance", "components", "fairness", "from-a-workbook"])
def test_a_stored_run_gives_its_figures_replays_and_extends(name, tmp_path, undrawn):
    with ZipFile(STORED / "runs.zip") as archive:
        archive.extractall(tmp_path)
    run = tmp_path / name
    then = json.loads((run / "summary.json").read_bytes())
    assert_holds(balance.report(run, trust=True).summary, then)
    assert balance.replay(run, 2, quiet=True).data["number"] == 2
    assert balance.resume(run, games=1200, quiet=True).summary["games"] > then["games"]


def test_a_stored_workbook_is_the_pack_that_was_exported():
    pack = ScenarioOptions("rhino-hero", pack=STORED / "box.xlsx").user_pack()
    assert (
        pack.fingerprint()
        == ScenarioOptions("rhino-hero", set=["walls=20", "roofs.rhino_2.copies=9"]).user_pack().fingerprint()
    )


def test_stored_sums_give_their_figures_and_are_added_to(tmp_path, undrawn):
    with ZipFile(STORED / "no-rows.zip") as archive:
        archive.extractall(tmp_path)
    for run in (tmp_path / "rhino-hero", tmp_path / "dinosaur-island"):
        then = json.loads((run / "summary.json").read_bytes())
        assert_holds(balance.report(run).summary, then)
        assert balance.resume(run, games=then["games"] + 5, quiet=True).summary["timing"]["games_played"] == 5


def test_the_stored_sums_of_a_large_comparison_are_added_to(tmp_path, undrawn):
    with ZipFile(STORED / "summed-comparison.zip") as archive:
        archive.extractall(tmp_path)
    run = tmp_path / "compare"
    assert_holds(balance.report(run).summary, json.loads((run / "summary.json").read_bytes()))
    longer = balance.resume(run, games=12_505, quiet=True).summary
    assert longer["games"] - longer["timing"]["games_played"] == 2 * 12_500
