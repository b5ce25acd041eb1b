"""Runs of format 4, stored as they were written. Never write them again."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import balance
from balance_strategies import roster
from tests.studies import assert_holds


@pytest.mark.parametrize("name", ["experts", "harbour-run", "pig-run"])
def test_a_stored_run_gives_its_figures_replays_and_extends(name, tmp_path, undrawn, monkeypatch):
    """It is refused unless the kit, its players and the network's inputs still give the same moves."""
    monkeypatch.setattr(roster, "_shipped_network", lambda _: b"")
    with ZipFile(Path(__file__).parent / "4" / "runs.zip") as archive:
        archive.extractall(tmp_path)
    run = tmp_path / name
    then = json.loads((run / "summary.json").read_bytes())
    assert_holds(balance.report(run, trust=True).summary, then)
    assert balance.replay(run, 2, quiet=True).data["number"] == 2
    assert balance.resume(run, games=then["games"] + 1, quiet=True).summary["games"] == then["games"] + 1
