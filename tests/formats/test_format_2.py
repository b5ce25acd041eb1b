"""A run of format 2 with a pack of format 2, stored as it was written. Never write it again."""

import json
from pathlib import Path
from zipfile import ZipFile

import balance
from balance.runs.store.folder import RunFolder
from tests.studies import assert_holds


def test_a_stored_run_with_abilities_gives_its_figures_rows_and_replays(tmp_path, undrawn):
    with ZipFile(Path(__file__).parent / "2" / "runs.zip") as archive:
        archive.extractall(tmp_path)
    run = tmp_path / "simulate"
    then = json.loads((run / "summary.json").read_bytes())
    result = balance.report(run)
    assert_holds(result.summary, then)
    folder = RunFolder.open(run)
    assert folder.scenario().pack.fingerprint() == folder.stored().pack_hash
    assert result.rows("seats").collect()["final_points"].sum() == 20 * (3 + 5)
    assert "Research goes in snake order." in balance.replay(run, 1).text
