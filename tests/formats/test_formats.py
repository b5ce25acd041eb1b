"""What users have stored, and the programs they have written, must work in every later version.

The files under `1/` were written by the first release. Never write them again. Its cards and strategies have
names that a careless report would run or garble.
"""

import json
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

import balance
from balance.runs.store.folder import RunFolder
from balance.runs.studies import STUDIES
from balance_sim.core.errors import InputError
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.packs.loading import load_pack
from tests.playing import scenario
from tests.studies import assert_holds, unpacked

pytestmark = pytest.mark.slow

STORED = Path(__file__).parent / "1"
ODD_NAME = "<script>$x_1$공룡"
with ZipFile(STORED / "runs.zip") as archive:
    RUNS = sorted({name.split("/")[0] for name in archive.namelist()})


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with ZipFile(STORED / "runs.zip") as archive:
        archive.extractall(folder)
    return folder


def test_every_study_has_a_stored_run():
    stored = set()
    for path in STORED.parent.glob("*/*.zip"):
        with ZipFile(path) as runs:
            stored |= {name.split("/")[0] for name in runs.namelist()}
    assert set(STUDIES) <= stored


@pytest.fixture(scope="module", params=RUNS)
def rebuilt(request, runs):
    """A stored run with its report built again, and the summary that it had before."""
    then = json.loads((runs / request.param / "summary.json").read_bytes())
    return balance.report(runs / request.param), then


def test_a_stored_run_gives_its_figures_and_a_sound_report(rebuilt, read_report):
    result, then = rebuilt
    assert_holds(result.summary, then)
    folder = RunFolder.open(result.folder)
    for stored in folder.manifest.scenarios:
        assert folder.scenario(stored.name).players == stored.players
    assert ODD_NAME in read_report(result.folder)


def test_page_of_a_stored_run_shows_odd_names_and_sorts_its_tables(rebuilt, open_report):
    result, _ = rebuilt
    page = open_report(result.folder)
    assert ODD_NAME in page.inner_text("body")
    assert page.locator("script").count() == 1
    for table in page.locator("table.sorts").all():
        cells = table.locator("tbody tr > :last-child")
        read = "cells => cells.map(cell => cell.dataset.sort ? +cell.dataset.sort : cell.textContent.trim())"
        table.locator("thead th").last.dispatch_event("click")
        up = cells.evaluate_all(read)
        table.locator("thead th").last.dispatch_event("click")
        filled = [value for value in up if value not in ("", "–")]
        blanks = up[len(filled) :]
        assert (up, cells.evaluate_all(read)) == (filled + blanks, filled[::-1] + blanks)
        if not any(isinstance(value, str) for value in filled):
            assert filled == sorted(filled)


@pytest.mark.parametrize("name", ["simulate", "simulate-solo", "simulate-rhino", "tournament", "twists"])
def test_a_stored_run_tells_the_games_that_today_plays_from_its_files(name, tmp_path, undrawn):
    old = unpacked(STORED / "runs.zip", name, tmp_path)
    games = json.loads((old / "run.json").read_bytes())["request"]["keywords"]["games"] + 10
    new = balance.resume(old, games=games, trust=True, quiet=True).folder
    assert RunFolder.open(new).scenario().plays_like(RunFolder.open(old).scenario())
    assert balance.replay(old, 2, quiet=True).text == balance.replay(new, 2, quiet=True).text
    assert balance.replay(new, games, quiet=True).data["number"] == games


def test_stored_rows_open(runs, undrawn):
    seats = balance.report(runs / "simulate").rows("seats").collect()
    assert (seats.height, seats["win_share"].sum()) == (80, 40)
    assert balance.replay(runs / "simulate", where="game <= 3").data["matches"] == 3


@pytest.mark.parametrize(
    ("game", "strategy"),
    [("dinosaur-island", "cautious.toml"), ("dinosaur-island", "foodie.py"), ("rhino-hero", "tuned.toml")],
)
def test_stored_packs_and_strategies_play(game, strategy, tmp_path, undrawn):
    own = {"game": game, "pack": STORED / game, "strategy": STORED / strategy}
    assert balance.simulate(**own, games=5, out=tmp_path, quiet=True).summary["games"] == 5


def test_stored_weights_keep_their_values():
    weights = tomllib.loads((STORED / "tuned.toml").read_text("utf-8"))["weights"]
    assert (
        weights.items()
        <= dict(scenario(game="rhino-hero", strategy=STORED / "tuned.toml").seats[0].weights).items()
    )


@pytest.mark.parametrize(
    ("stated", "cell", "played"),
    [(1, "Cooks well", ""), (1, "once: money 2", "once: money 2"), (2, "Cooks well", None)],
)
def test_notes_that_format_1_kept_under_ability_stay_notes(tmp_path, caplog, stated, cell, played):
    (tmp_path / "settings.toml").write_text(f"format = {stated}")
    (tmp_path / "specialists.csv").write_text(f"id,workers,ability\nchef,1,{cell}\n")
    if played is None:
        with pytest.raises(InputError, match="line 2, column ability"):
            load_pack(RULESET.schema, tmp_path)
    else:
        assert load_pack(RULESET.schema, tmp_path).tables["specialists"][0].ability == played
        assert ("is read as notes" in caplog.text) == (not played)
