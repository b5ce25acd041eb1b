"""Whatever a user supplies is used, or named as unused, or refused."""

import io
import json
import sys
from pathlib import Path

import numpy as np
import pytest
from xlsxwriter import Workbook

import balance
from balance.cli import run
from balance.cli.printing import show_lines
from tests.studies import EXAMPLES, RHINO, outcome

pytestmark = pytest.mark.usefixtures("undrawn")
SMALL = ["--game", "rhino-hero", "--games", 200, "--seed", 1]


def edited(cli, table, edit, game="rhino-hero"):
    cli("pack", "export", "box", "--game", game)
    path = Path("box", table)
    path.write_text(edit(path.read_text("utf-8-sig")), "utf-8")


def with_column(heading, cell):
    def edit(text):
        header, *rows = text.splitlines()
        return "\n".join([f"{heading},{header}", *(f"{cell},{row}" for row in rows)])

    return edit


def test_what_is_not_used_is_named_in_the_check_the_plan_and_the_report(cli, read_report, caplog):
    edited(cli, "roofs.csv", with_column("Artist", "# to come"))
    Path("box/cover.png").touch()
    checked, played = (
        cli("pack", "check", "box").out,
        cli("simulate", *SMALL, "--pack", "box", "--out", "run"),
    )
    assert "It changes nothing" in checked
    balance.resume("run", games=300, quiet=True)
    stored = " ".join(json.loads(Path("run/summary.json").read_bytes())["notices"])
    for text in (checked, played.err, read_report(Path("run")), stored):
        assert "the column 'Artist' is not used" in text
        assert "cover.png is not used" in text
    assert "the column 'Artist' is not used" in caplog.text  # though it was quiet


def test_a_synonym_is_read(cli):
    edited(cli, "roofs.csv", lambda text: text.replace("copies", "Qty.", 1))
    said = cli("pack", "check", "box").out
    assert ("It changes nothing" in said, "'Qty.' is read as copies" in said) == (True, True)


def test_a_column_that_only_another_table_plays_is_refused(cli):
    edited(cli, "attractions.csv", with_column("ongoing", "income 1"), "dinosaur-island")
    refusal = cli("pack", "check", "box")
    assert (refusal.code, "ongoing" in refusal.err) == (2, True)


def test_a_setting_under_the_wrong_heading_is_named_for_its_own_game(cli):
    Path("box").mkdir()
    Path("box/settings.toml").write_text("[collapse]\nlevel = -3\nwalls = 20\n")
    assert "Move 'walls' above the first heading" in cli("pack", "check", "box").err


@pytest.mark.parametrize("game", ["rhino-hero", "dinosaur-island"])
def test_a_workbook_is_the_pack_that_was_exported(cli, game):
    assert cli("pack", "export", "box.xlsx", "--game", game).code == 0
    assert cli("pack", "check", "box.xlsx").out.strip().endswith("It changes nothing.")
    assert "will not be overwritten" in cli("pack", "export", "box.xlsx", "--game", game).err


def test_the_same_cards_play_the_same_games_from_a_workbook_and_resume_without_it(cli):
    for name in ("box", "box.xlsx"):
        cli("pack", "export", name, "--game", "rhino-hero", "--set", "roofs.rhino_2.copies=9")
    balance.simulate(**RHINO, pack="box.xlsx", games=100, seed=1, out="run", quiet=True)
    Path("box.xlsx").unlink()
    folder = balance.simulate(**RHINO, pack="box", games=200, seed=1, quiet=True)
    assert outcome(balance.resume("run", games=200, quiet=True)) == outcome(folder)


def test_a_log_in_a_workbook_is_the_same_log(cli):
    log = EXAMPLES / "rhino-hero/simulated-games.csv"
    with Workbook("log.xlsx", {"strings_to_numbers": True}) as book:
        book.add_worksheet("Notes").write(0, 0, "Played at home")
        sheet = book.add_worksheet("Games")
        for number, line in enumerate(log.read_text("utf-8").splitlines()):
            sheet.write_row(number, 0, [line] if line.startswith("#") else line.split(","))
    from_workbook, from_text = (balance.calibrate(path, quiet=True) for path in ("log.xlsx", log))
    assert from_workbook.findings == from_text.findings
    assert "sheet 'Notes' is not used" in from_workbook.summary["notices"][0]


def test_numbered_games_and_clumsy_players_are_kept(cli):
    Path("log.csv").write_text(
        "Game,players,hand,storeys,ending,clumsy\n#1,3,5,4,collapse,1\n# 2,3,5,9,last_roof,1\n"
    )
    said = cli("calibrate", "log.csv", "--dry-run").out
    assert ("2 logged games" in said, "'clumsy' is read as clumsiness" in said) == (True, True)


def test_options_that_hold_lists_add_up(cli):
    assert (
        "paid_dice and free_bonus"
        in cli("simulate", "--twists", "paid_dice", "--twists", "free_bonus", "--dry-run").out
    )
    seats = [word for name in ("random", "greedy", "balanced") for word in ("--strategy", name)]
    cli("simulate", *SMALL, *seats, "--out", "run")
    assert "--strategy random,greedy,balanced" in json.loads(Path("run/run.json").read_bytes())["command"]


def test_an_option_that_is_overruled_is_named(cli, caplog):
    assert "on seed 2" in cli("simulate", *SMALL, "--seed", 2, "--dry-run").out
    assert "--seed was given 2 times. Only the last counts: 2." in caplog.text


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate --games 100.000", "Write 100000 or 100."),
        (
            "simulate --game rhino-hero --players 2 --set clumsiness=0,5",
            "'0.5' for decimals, or '0 5' by seat",
        ),
        ("simulate --margin 1e-300", "--margin is in points"),
        ("length --pace 1e308", "--pace needs a number"),
        ("simulate --out ~nobody-at-all/x", "a user who is not known"),
        ("components --price all", "'all'. Choose from"),
        ("list runs", "'runs'. Choose from"),
    ],
)
def test_what_cannot_be_meant_is_refused_in_one_line(cli, command, message):
    refusal = cli(*command.split())
    assert (refusal.code, message in refusal.err, refusal.err.count("\n")) == (2, True, 1), refusal.err


def test_python_values_of_the_usual_kinds_are_taken():
    def plan(**options):
        return balance.simulate(dry_run=True, seed=1, **options).findings

    assert plan(twists={"paid_dice", "free_bonus"}) == plan(twists="free_bonus,paid_dice")
    assert plan(set=None, strategy=None, margin=None, players=np.int64(3)) == plan()


@pytest.mark.parametrize(
    "options",
    [
        {"margin": "2"},
        {"players": 2.5},
        {"strategy": {"random", "greedy"}},
        {"set": [1]},
        {"name": 5},
        {"pack": []},
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_python_value_of_the_wrong_kind_is_named(options):
    with pytest.raises(balance.InputError, match=next(iter(options))):
        balance.simulate(dry_run=True, **options)


@pytest.mark.parametrize("encoding", ["cp949", "cp1252", "ascii"])
def test_a_pipe_in_a_code_page_keeps_the_sign(monkeypatch, encoding):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    run(["--version"])
    show_lines(["−55 → 恐龍🦖"], False)
    assert b"\n-55 " in pipe.buffer.getvalue()


@pytest.mark.parametrize("value", [None, 3])
def test_an_argument_that_is_no_name_is_named(value):
    with pytest.raises(balance.InputError, match=f"takes names or paths as its arguments, not {value}"):
        balance.tournament(value, "random", dry_run=True)
