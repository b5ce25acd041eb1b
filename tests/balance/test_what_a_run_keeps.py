"""A run is sent on, so it keeps what was played and nothing else of the user's."""

import html
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from xlsxwriter import Workbook

import balance
from balance.kit import _spec as spec
from balance.runs.studies import STUDIES
from tests.kit.games import HARBOUR
from tests.studies import CLANS, DYKE, EXAMPLES, RHINO

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

SMALL = {"games": 20, "seed": 1, "quiet": True, "threads": 1}
FOLDER, SECRET = "unannounced-client", "eleven-per-cent"


@pytest.fixture
def desk(cli, tmp_path):
    (tmp_path / FOLDER).mkdir()
    return tmp_path / FOLDER


def assert_private(run, tmp_path):
    files = [path for path in Path(run).rglob("*") if path.is_file()]
    assert {path.suffix for path in files}.isdisjoint({".xlsx", ".zip"})
    for path in files:
        text = path.read_bytes().decode(errors="replace")
        assert [word for word in (FOLDER, SECRET, tmp_path.name) if word in text] == [], path


def write_workbook(path, lines):
    with Workbook(path) as book:
        sheet = book.add_worksheet("roofs" if "symbol" in lines[0] else "games")
        for number, line in enumerate(lines):
            sheet.write_row(number, 0, [*line.split(","), SECRET if number else "margin note"])
        book.add_worksheet("money").write(0, 0, SECRET)


def played_again(cli, run):
    (markup,) = re.findall(
        r"Play this again</dt>(.*?)</dd>", Path(run, "report.html").read_text("utf-8"), re.S
    )
    command = re.sub(r"<[^>]*>", "", markup)
    return cli(*shlex.split(html.unescape(command))[1:], "--json").json


def same_games(one, other):
    return all(one[key] == other[key] for key in ("pack_hash", "rules_version", "seats", "decisions"))


def test_of_a_workbook_only_the_played_cells_are_kept(cli, desk, tmp_path, linked_replays):
    cli("pack", "export", "box", "--game", "rhino-hero", "--set", "roofs.rhino_2.copies=9")
    write_workbook(desk / "box.xlsx", Path("box/roofs.csv").read_text("utf-8-sig").splitlines())
    (desk / "mine.toml").write_text("slip = 1\n")
    first = balance.simulate(
        **RHINO, **SMALL, pack=desk / "box.xlsx", strategy=desk / "mine.toml", out=tmp_path / "run"
    )
    assert_private("run", tmp_path)
    assert "box.xlsx, sheet 'money' is not used." in first.summary["notices"]
    shutil.rmtree(desk)
    assert same_games(played_again(cli, "run"), first.summary)


def test_two_packs_of_one_name_stay_apart_without_their_folders(cli, desk, tmp_path):
    for name, walls in {"a": 9, "b": 12}.items():
        (desk / name / "box").mkdir(parents=True)
        (desk / name / "box/settings.toml").write_text(f"walls = {walls}  # {SECRET}\n")
    changes = [f"pack={desk}/a/box", f"pack={desk}/b/box"]
    first = balance.compare(**RHINO, **SMALL, with_=changes, out="run")
    assert_private("run", tmp_path)
    shutil.rmtree(desk)
    walls = [
        pack["settings"]["walls"]["value"] for pack in json.loads(Path("run/run.json").read_bytes())["packs"]
    ]
    assert walls[1:3] == [9, 12]
    again = played_again(cli, "run")
    assert [each["seats"] for each in again["changes"]] == [
        each["seats"] for each in first.summary["changes"]
    ]


def test_a_pack_that_undoes_a_change_is_kept_whole(cli, desk):
    usual = balance.simulate(**RHINO, **SMALL, out="usual").summary
    cli("pack", "export", "box", "--game", "rhino-hero")
    balance.compare(**RHINO, **SMALL, pack="box", set="walls=9", with_="pack=box", out="run")
    balance.resume("run", games=30, quiet=True)
    assert json.loads(Path("run/run.json").read_bytes())["scenarios"][1]["pack_hash"] == usual["pack_hash"]


def test_of_a_log_only_the_read_columns_are_kept(cli, desk, tmp_path):
    lines = (EXAMPLES / "rhino-hero/simulated-games.csv").read_text("utf-8").splitlines()
    write_workbook(desk / "log.xlsx", [line for line in lines if not line.startswith("#")])
    first = balance.calibrate(desk / "log.xlsx", quiet=True, out="run")
    assert_private("run", tmp_path)
    assert played_again(cli, "run")["answer"] == first.summary["answer"]


def test_a_comparison_finds_its_runs_without_their_folders(cli, desk, tmp_path, monkeypatch):
    for hand in (4, 5):
        balance.simulate(**RHINO, **SMALL, hand=hand, out=desk / f"hand-{hand}")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    first = balance.compare(desk / "hand-4", desk / "hand-5", quiet=True, out=desk / "run")
    assert_private(desk / "run", tmp_path)
    (desk / "run/evidence.json").unlink()
    assert balance.resume(desk / "run", quiet=True).findings == first.findings
    (desk / "run/evidence.json").unlink()
    shutil.rmtree(desk / "hand-5")
    balance.simulate(**RHINO, **SMALL, hand=6, out=desk / "hand-5")
    assert "is not the run that" in cli("resume", desk / "run").err


def test_the_stored_game_is_played_again_after_an_edit(cli, desk, tmp_path):
    shutil.copytree(HARBOUR.parent, desk, dirs_exist_ok=True)
    header, *rows = (desk / "cards.csv").read_text("utf-8").splitlines()
    (desk / "cards.csv").write_text("\n".join([f"{header},artist", *(f"{row},{SECRET}" for row in rows)]))
    first = balance.simulate(game=desk / "harbour.py", strategy="random", **SMALL, out="run")
    assert_private("run", tmp_path)
    (desk / "cards.csv").write_text("\n".join([header, *rows[:-2]]))
    (desk / "harbour.py").write_text("")
    assert same_games(played_again(cli, "run"), first.summary)


@pytest.mark.parametrize("study", [name for name, study in STUDIES.items() if not study.game])
def test_a_report_executes_none_of_the_game(cli, study, monkeypatch):
    own = {"compare": {"with_": "rounds=5"}, "tune": {"games": 600}, "train": {"games": 200}}.get(study, {})
    games = {"factions": {"game": CLANS}, "difficulty": {"game": DYKE, "strategy": "keen"}}
    first = getattr(balance, study)(**SMALL | own | games.get(study, {"game": HARBOUR}), out="run")
    monkeypatch.setattr(spec, "spec_of", lambda _: pytest.fail("The game was loaded."))
    assert balance.report("run").summary == first.summary
