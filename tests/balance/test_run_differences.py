"""`runs` tells runs apart by all that differs between them."""

from pathlib import Path

import pytest

from tests.kit.games import SMALLEST

pytestmark = pytest.mark.usefixtures("undrawn")


@pytest.fixture
def changes(cli):
    """Plays each command, and gives what `runs` says was changed in each."""

    def play(*commands):
        for command in commands:
            done = cli(*command.split())
            assert done.code == 0, done.err
        return [run["changed"] for run in reversed(cli("runs", "--json").json)]

    return play


def test_each_option_that_was_changed_is_listed(changes):
    options = ["", "--hand 4", "--players 4", "--strategy greedy --margin 3", "--players 3 --set walls=9"]
    found = changes(*(f"simulate --game rhino-hero --games 20 {option}" for option in options))
    assert found == [[], ["hand 4"], ["players 4"], ["strategy greedy", "margin 3"], ["walls=9"]]


def test_the_size_and_the_seed_are_listed_where_they_tell_runs_apart(changes):
    options = ["--games 20 --seed 1", "--games 20 --seed 2", "--games 30 --seed 3"]
    found = changes(*(f"simulate --game rhino-hero {option}" for option in options))
    assert found == [["20 games", "seed 1"], ["20 games", "seed 2"], ["30 games"]]


def test_a_studys_arguments_are_listed(changes):
    assert changes("tournament greedy random --game rhino-hero --games 5") == [["greedy, random"]]


def test_a_pack_that_was_edited_between_runs_is_told_by_its_version(changes):
    Path("box").mkdir()
    for walls in (9, 12, 9):
        Path("box/settings.toml").write_text(f"walls = {walls}")
        found = changes("simulate --game rhino-hero --games 20 --seed 1 --pack box")
    assert found == [["pack box", f"version {number} of box"] for number in (1, 2, 1)]


def test_a_users_game_is_told_by_the_versions_of_its_files(changes):
    for goal, cost in ((6, 1), (7, 1), (7, 2)):
        Path("mine.py").write_text(SMALLEST.replace("= 6", f"= {goal}"))
        Path("cards.csv").write_text(f"id,cost\nant,{cost}\n")
        found = changes("simulate --game mine.py --games 10 --strategy random --plain-python")
    versions = [(1, 1), (2, 1), (2, 2)]
    assert [phrases[2:] for phrases in found] == [
        [f"version {code} of mine.py", f"version {table} of the table cards"] for code, table in versions
    ]


def test_page_of_runs_fits_a_phone_and_filters_after_back(changes, browser):
    changes(*(f"simulate --game rhino-hero --games 20 --hand {hand}" for hand in (3, 4)))
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(Path("balance-runs/index.html").resolve().as_uri())
    assert page.locator(".scroll").evaluate("frame => frame.scrollWidth") <= 390
    assert page.locator("tbody td:nth-child(5):visible").all_inner_texts() == ["hand 4", "hand 3"]
    page.fill("input", "no such run")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_function("document.querySelector('output').value === '0 of 2'", timeout=5000)
    assert page.locator("tbody tr:visible").count() == 0
    page.close()
