"""A report is the same, and harmless, whatever surrounds it."""

import csv
import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import pytest

import balance
from balance.runs.commands import command_again
from balance.runs.store.folder import RunFolder
from balance_reports.page import charts, drawing
from balance_reports.stats.estimates import Estimate
from tests.playing import python
from tests.studies import RHINO

pytestmark = pytest.mark.slow

SMALL = {**RHINO, "games": 200, "seed": 1, "quiet": True}
SOME = Estimate(2, 1, 3)


def charts_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("charts/*")}


def test_charts_ignore_the_callers_style_and_threads_and_leave_its_settings(tmp_path):
    usual = charts_of(balance.simulate(**SMALL, out=tmp_path / "usual").folder)
    own = {"axes.formatter.use_mathtext": True, "text.color": "white", "font.size": 30.0}
    with matplotlib.rc_context(own), ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda name: balance.simulate(**SMALL, out=tmp_path / name), "abcd"))
        assert {key: matplotlib.rcParams[key] for key in own} == own
    assert usual
    assert [charts_of(run.folder) == usual for run in runs] == [True] * 4


def test_a_notebooks_backend_is_ignored(tmp_path):
    command = "-m balance simulate --game rhino-hero --games 20 --quiet --out run"
    python(*command.split(), cwd=tmp_path, env={**os.environ, "MPLBACKEND": "not_a_backend"})
    assert charts_of(tmp_path / "run")


def test_a_name_that_starts_with_an_underscore_is_in_the_legend():
    chart = charts.bars({"_mine": {"a": SOME}, "other": {"a": SOME}}, "VP")
    assert b"_mine" in drawing.draw(chart, "legend", "svg").image


def test_letters_that_no_font_has_are_warned_of_in_a_png(caplog):
    drawing.draw(charts.bars({"": {"\U00013000": SOME}}, "VP"), "names", "png")
    assert "No installed font has all the letters of names.png" in caplog.text


def test_a_name_stays_text_in_a_spreadsheet_that_splits_at_semicolons(cli):
    cli("pack", "export", "box", "--game", "rhino-hero", "--set", "roofs.rhino_2.name=x;=1+1")
    text = Path("box/roofs.csv").read_text("utf-8-sig")
    assert '"x;=1+1"' in text
    assert "x;=1+1" in [cell for row in csv.reader(text.splitlines()) for cell in row]


def test_a_strategy_that_remembers_is_not_replayed_as_another_game(cli, undrawn):
    head = "seen = [0]\ndef choose(game, pack, moves):\n    seen[0] += 1\n"
    Path("remembers.py").write_text(f"{head}    return 0 if seen[0] > 900 else None\n")
    balance.simulate(**SMALL, strategy="remembers.py", plain_python=True, threads=1, out="run")
    with pytest.raises(AssertionError, match="The strategy 'remembers' remembers something"):
        python("-m", "balance", "replay", "run", "190")


@pytest.mark.skipif(os.name == "nt", reason="a link needs special rights on Windows")
def test_nothing_is_written_through_a_link_out_of_a_run(cli, undrawn):
    balance.simulate(**SMALL, out="run")
    Path("run/tables").rename("elsewhere")
    Path("elsewhere/seats.csv").write_text("mine")
    Path("run/tables").symlink_to(Path("elsewhere").resolve())
    for command in ("report", "resume"):
        assert "is a link out of the run" in cli(command, "run").err
    assert Path("elsewhere/seats.csv").read_text() == "mine"


def test_the_command_in_a_report_plays_the_stored_pack(cli, undrawn):
    Path("box").mkdir()
    Path("box/settings.toml").write_text("walls = 9\n")
    first = balance.simulate(**SMALL, pack="box", out="run")
    Path("box/settings.toml").write_text("walls = 20\n")
    again = cli(*shlex.split(command_again(RunFolder.open("run")))[1:], "--json").json
    assert (again["pack_hash"], again["seats"]) == (first.summary["pack_hash"], first.summary["seats"])


def test_the_command_to_use_a_tuning_keeps_its_set_up(tmp_path, undrawn, read_report):
    (tmp_path / "spoiled.toml").write_text(
        "race = 0\npass_danger = 0\nkeep_symbol = 0\nshed_double = 0\nsave_double = 1\n"
    )
    options = SMALL | {"games": "300k", "strategy": tmp_path / "spoiled.toml"}
    tuned = balance.tune(**options, hand=3, set="foundation=expert", out=tmp_path / "run")
    (command,) = (
        line
        for line in read_report(tuned.folder).splitlines()
        if "balance " in line and "/tuned.toml" in line
    )
    assert ("--hand 3" in command, "--set foundation=expert" in command) == (True, True)
