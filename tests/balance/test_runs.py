"""A week of runs: their names, their list, and two of them side by side."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import balance

RHINO = ["--game", "rhino-hero", "--games", 300, "--seed", 1]
pytestmark = pytest.mark.usefixtures("undrawn")


@pytest.fixture
def week(cli):
    assert cli("simulate", *RHINO, "--name", "Box rules").code == 0
    assert cli("simulate", *RHINO, "--set", "walls=9", "--name", "<b>공룡</b>", "--note", "Shorter").code == 0


def test_runs_are_listed_newest_first_with_what_changed_and_the_answer(week, cli):
    newer, older = cli("runs", "--json").json
    assert (newer["name"], newer["note"], newer["changed"]) == ("<b>공룡</b>", "Shorter", ["walls=9"])
    assert (older["name"], older["study"], older["changed"]) == ("Box rules", "simulate", [])
    assert newer["answer"] == json.loads(Path(newer["folder"], "summary.json").read_bytes())["answer"]


def test_a_run_is_found_by_its_name_or_as_last(week, cli):
    assert cli("report", "box RULES", "--json").json["name"] == "Box rules"
    assert cli("report", "last", "--json").json["note"] == "Shorter"
    assert "Box rules" in cli("report", "Box rule").err


def test_a_damaged_run_is_listed_as_such_beside_the_rest(week, cli):
    Path("broken").mkdir()
    Path("broken/run.json").write_text("[")
    assert [each["answer"] for each in cli("runs", "--json").json].count("It is damaged.") == 1


def test_a_page_of_the_users_own_is_not_overwritten(week, cli):
    Path("balance-runs/index.html").write_text("mine")
    assert cli("runs").code == 2
    assert Path("balance-runs/index.html").read_text() == "mine"


def test_page_of_runs_leads_to_each_report_with_its_heading(week, cli, browser):
    assert cli("runs").code == 0
    page = browser.new_page()
    page.goto(Path("balance-runs/index.html").resolve().as_uri())
    page.get_by_role("link", name="<b>공룡</b>").click()
    assert "<b>공룡</b>" in page.inner_text("header")
    assert "Shorter" in page.inner_text("header")
    page.close()


def test_two_runs_without_rows_are_set_side_by_side(cli):
    for name, level in (("steady", -6), ("shaky", -2)):
        options = ["--players", 3, "--games", 300, "--set", f"collapse.level={level}"]
        assert cli("collapse", *options, "--name", name).code == 0
    found = cli("compare", "steady", "shaky", "--json").json
    assert [each["name"] for each in found["side_by_side"]["runs"]] == ["steady", "shaky"]
    assert found["side_by_side"]["figures"]
    assert "same answer" not in found["answer"]
    assert cli("report", "last", "--json").json["side_by_side"] == found["side_by_side"]


def test_released_runs_are_listed_and_each_agrees_with_a_copy_of_itself(cli):
    for copy in ("a", "b"):
        with ZipFile(Path(__file__).parents[1] / "formats/1/runs.zip") as archive:
            archive.extractall(copy)
    released = [
        each for each in balance.list_runs("a") if each["study"] in ("fairness", "twists", "components")
    ]
    assert released
    for each in released:
        found = cli("compare", each["folder"], f"b{each['folder'][1:]}", "--json").json
        assert found["side_by_side"]["study"] == each["study"]
        assert "none can be told apart" in " ".join(found["findings"])
