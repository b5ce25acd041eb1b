import pytest

import balance
from tests.studies import EXAMPLES

pytestmark = pytest.mark.slow

HARBOUR = {"game": EXAMPLES / "games/harbour/harbour.py", "seed": 1, "quiet": True}
LEVEL_COST = 5
MISPRICED = {"a": 1, "b": 9, "c": 2}


def pack(folder, costs):
    """Twelve cards that differ in nothing but these costs."""
    rows = (f"{name},{name.upper()},5,{costs.get(name, LEVEL_COST)},1,2" for name in "abcdefghijkl")
    folder.mkdir()
    (folder / "cards.csv").write_text("\n".join(["id,name,copies,cost,income,points", *rows]))
    return folder


@pytest.fixture(scope="module")
def mended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mended")
    return balance.rebalance(pack=pack(folder / "pack", MISPRICED), games=6000, out=folder / "run", **HARBOUR)


def test_three_mispriced_cards_go_back_to_where_they_were(mended):
    costs = {each["key"].split(".")[1]: each["after"] for each in mended.summary["edits"]}
    assert all(abs(costs[name] - LEVEL_COST) <= 2 for name in MISPRICED)
    assert len(costs.keys() - MISPRICED) <= 3
    (goal,) = mended.summary["goals"]
    assert goal["after"]["high"] < goal["before"]["low"]
    assert mended.summary["ready_to_print"]
    assert goal["adapted"]["outcome"] != "missed"


def test_its_pack_has_the_edits_and_its_errata_tell_them(mended, cli, read_report):
    listed = cli("pack", "check", mended.folder / "pack", "--game", HARBOUR["game"])
    assert listed.code == 0
    cards = (mended.folder / "pack/cards.csv").read_text("utf-8-sig")
    for edit in mended.summary["edits"]:
        name = edit["key"].split(".")[1]
        assert f"cost {edit['after']} (was {edit['before']})" in (mended.folder / "errata.txt").read_text()
        assert f",{edit['after']}," in next(line for line in cards.splitlines() if line.startswith(name))
    assert balance.report(mended.folder).summary == mended.summary
    read_report(mended.folder)


def test_page_of_the_edits_is_sound(mended, open_report):
    assert open_report(mended.folder).locator("#edits tbody tr").count() == len(mended.summary["edits"])


def test_a_level_pack_is_left_alone(tmp_path, undrawn):
    found = balance.rebalance(pack=pack(tmp_path / "pack", {}), games=3000, out=tmp_path / "run", **HARBOUR)
    assert (found.summary["edits"], found.summary["goals"][0]["met"]) == ([], True)


def test_a_figure_is_brought_into_its_range_by_what_may_vary(tmp_path, undrawn):
    options = {"goal": "rounds=6.5..7.5", "vary": "rounds", "games": 400}
    found = balance.rebalance(**options, out=tmp_path, **HARBOUR).summary
    assert [(each["key"], each["before"], each["after"]) for each in found["edits"]] == [("rounds", 9, 7)]
    assert found["goals"][0]["met"]


def test_a_goal_that_nothing_allowed_can_reach_is_owned_up_to(tmp_path, undrawn):
    found = balance.rebalance(goal="rounds=3..4", vary="wage", games=400, out=tmp_path, **HARBOUR)
    assert (found.summary["edits"], found.summary["goals"][0]["outcome"]) == ([], "missed")


def test_a_rich_seat_is_levelled(tmp_path, undrawn):
    rich = {"players": 2, "set": "start_coins=[4,9]", "goal": "seats", "games": 8000}
    (goal,) = balance.rebalance(**rich, out=tmp_path, **HARBOUR).summary["goals"]
    assert goal["after"]["value"] < goal["before"]["value"] / 3


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--goal", "seets"], "'seats'"),
        (["--goal", "rounds"], "a range or a direction"),
        (["--goal", "rounds=6..5"], "range is empty"),
        (["--goal", "rounds=5%..6%"], "no share"),
        (["--goal", "rounds=high", "--goal", "rounds=low"], "twice"),
        (["--vary", "attractions.*.cost=3"], "with no value"),
        (["--vary", "attractions.*.name"], "whole numbers"),
        (["--vary", "start_money"], "Add a --goal"),
    ],
)
def test_a_goal_or_a_key_that_cannot_be_used_is_refused(cli, options, problem):
    refused = cli("rebalance", *options, "--dry-run")
    assert (refused.code, problem in refused.err) == (2, True), refused.err
