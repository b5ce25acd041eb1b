import pytest

import balance

pytestmark = pytest.mark.slow

SMALL = {"players": 2, "objectives": "short", "seed": 1, "quiet": True}
HEADING = "id,name,once,each_round,ongoing,conflicts,source\n"
WINDFALL = "windfall,Windfall,money 40,,,,published\n"
CARDS = WINDFALL + "pocket,Pocket,money 1,,,windfall,published\nworker,Worker,workers 1,,,,published\n"


def pack(folder, cards):
    (folder / "pack").mkdir()
    (folder / "pack" / "twists.csv").write_text(HEADING + cards)
    return folder / "pack"


@pytest.mark.parametrize(
    ("options", "planned"),
    [({}, "11 alone and 54 in combination"), ({"published_only": True}, "8 alone and 28 in combination")],
)
def test_the_plan_has_every_twist_and_legal_pair(options, planned):
    assert planned in balance.twists(dry_run=True, **options).findings[0]


@pytest.fixture(scope="module")
def screened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screened")
    return balance.twists(pack=pack(folder, CARDS), games=150, out=folder / "run", **SMALL)


def test_screening_finds_a_planted_twist_and_marks_conflicts(screened, read_report):
    singles = {each["id"]: each for each in screened.summary["twists"]}
    assert [each["ids"] for each in screened.summary["pairs"]] == [
        ["windfall", "worker"],
        ["pocket", "worker"],
    ]
    assert (
        singles["windfall"]["points_a_round_change"]["low"]
        > singles["pocket"]["points_a_round_change"]["high"]
    )
    for pair in screened.summary["pairs"]:
        alone = sum(singles[name]["score_change"]["value"] for name in pair["ids"])
        assert pair["score_interaction"]["value"] == pytest.approx(pair["score_change"]["value"] - alone)
    assert sum(each["score_against_average"]["value"] for each in screened.summary["pairs"]) == pytest.approx(
        0
    )
    assert "×" in read_report(screened.folder).split()


def test_every_pair_has_seats_and_the_picks_follow_the_goal(screened, tmp_path, undrawn):
    for pair in screened.summary["pairs"]:
        assert sum(seat["win_share"]["value"] for seat in pair["seats"]) == pytest.approx(1)
    options = {"pack": screened.folder.parent / "pack", "games": 60, **SMALL}
    rich = balance.twists(goal="points_a_round=high", out=tmp_path / "high", **options).summary
    poor = balance.twists(goal="points_a_round=low", out=tmp_path / "low", **options).summary
    assert rich["recommended"][0]["ids"] == poor["avoid"][0]["ids"] == ["windfall", "worker"]
    assert "a round" in rich["recommended"][0]["reasons"][0]


def test_page_switches_the_matrix_and_sets_two_pairs_side_by_side(screened, open_report):
    page = open_report(screened.folder)
    shown = page.locator(".switch .view:visible")
    first = shown.inner_text()
    page.locator(".switch label").nth(1).click()
    assert shown.count() == 1
    assert shown.inner_text() != first
    subjects = {each.get_attribute("data-subject"): each for each in shown.locator("[data-subject]").all()}
    chosen = list(subjects)[:2]
    for name in chosen:
        subjects[name].click()
    assert page.locator(".side-by-side thead td").all_inner_texts()[2:] == chosen


def test_page_of_a_screening_is_sound(screened, open_report):
    open_report(screened.folder)


def test_a_pack_with_one_twist_has_no_pairs_to_map(tmp_path):
    found = balance.twists(pack=pack(tmp_path, WINDFALL), games=2, out=tmp_path / "run", **SMALL)
    assert (found.summary["pairs"], found.summary["interactions"]) == ([], [])
    assert not [name for name in found.tables if name.startswith("map_")]


@pytest.fixture(scope="module")
def combined(tmp_path_factory):
    chosen = ["paid_dice,rich_start", "rich_start,paid_dice"]
    return balance.twists(twists=chosen, games=20, out=tmp_path_factory.mktemp("combined"), **SMALL)


def test_chosen_combinations_are_played_once_each_and_replay(combined, read_report):
    assert [each["ids"] for each in combined.summary["pairs"]] == [["paid_dice", "rich_start"]]
    assert "Rich start" in balance.replay(combined.folder, 1, scenario="paid_dice,rich_start@fresh").text
    assert any("Rich start* is a stand-in" in finding for finding in combined.findings)
    read_report(combined.folder)


def test_page_owns_up_to_a_stand_in_twist(combined, open_report):
    assert "Rich start* is a stand-in" in open_report(combined.folder).inner_text(".findings")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--twists", "fast_market,stale_market"], "conflict"),
        (["--twists", "rich_start", "--published-only"], "stand-in"),
        (["--twists", "random"], "takes ids"),
        (["--game", "rhino-hero"], "dinosaur-island only"),
    ],
)
def test_what_cannot_be_studied_is_refused(cli, options, problem):
    refused = cli("twists", *options)
    assert refused.code == 2
    assert problem in refused.err
