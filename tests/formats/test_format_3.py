"""Runs of format 3, with networks of format 1, stored as they were written. Never write them again."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import balance
from balance_strategies import roster
from tests.studies import assert_holds


@pytest.fixture
def runs(tmp_path, undrawn, monkeypatch):
    """With no shipped network to fall back on."""
    monkeypatch.setattr(roster, "_shipped_network", lambda _: b"")
    with ZipFile(Path(__file__).parent / "3" / "runs.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["simulate", "train"])
def test_a_stored_run_gives_its_figures_and_replays(name, runs):
    then = json.loads((runs / name / "summary.json").read_bytes())
    assert_holds(balance.report(runs / name).summary, then)
    assert balance.replay(runs / name, 2, quiet=True).data["number"] == 2


def test_a_stored_run_of_experts_and_learned_players_extends(runs):
    """It is refused unless the network's inputs, and the look-ahead, still give the same moves."""
    assert balance.resume(runs / "simulate", games=101, quiet=True).summary["games"] == 101
