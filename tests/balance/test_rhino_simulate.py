import polars as pl
import pytest

import balance

RHINO = ("simulate", "--game", "rhino-hero", "--seed", 1, "--json")


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    """A parent against two children."""
    out, changes = tmp_path_factory.mktemp("family"), {"clumsiness": [-1, 1, 1]}
    return balance.simulate(
        game="rhino-hero", hand="5,5,4", set=changes, games=30_000, seed=1, out=out, quiet=True
    )


def test_the_summary_agrees_with_the_rows(family):
    games, summary = family.rows().collect(), family.summary
    fallen = games.filter(ending="collapse")
    assert summary["endings"]["collapse"] == pytest.approx(len(fallen) / 30_000)
    assert sum(summary["endings"].values()) == pytest.approx(1)
    assert summary["storeys"]["value"] == pytest.approx(games["storeys"].mean())
    for seat in summary["seats"]:
        assert seat["collapse_share"]["value"] == pytest.approx((fallen["toppled_by"] == seat["seat"]).mean())
    for action in ("rhino", "walls", "roof", "second_roof"):
        assert summary["failed_actions"][action]["value"] == pytest.approx(
            (fallen["failed"] == action).mean()
        )
    assert set(games.filter(pl.col("ending") != "collapse")["toppled_by", "failed"].rows()) == {(0, "")}


def test_the_steady_parent_topples_least_and_wins_most(family):
    parent, *children = family.summary["seats"]
    for child in children:
        assert parent["collapse_share"]["high"] < child["collapse_share"]["low"]
        assert parent["win_share"]["low"] > child["win_share"]["high"]


def test_the_report_says_that_the_model_is_assumed(family, read_report):
    assert any("assumed model" in finding for finding in family.findings)
    read_report(family.folder)


def test_page_says_that_the_model_is_assumed_and_has_five_charts(family, open_report):
    page = open_report(family.folder)
    assert "assumed model" in page.inner_text(".findings")
    assert page.locator("section svg").count() == 5


@pytest.mark.parametrize("game", [1, 25_001])
def test_a_replay_ends_as_the_stored_game_did(family, game):
    told = balance.replay(family.folder, game).data["passages"][-1]["events"][1:]
    seats = family.rows("seats").filter(game=game).collect()
    assert [(each["roofs_left"], each["win_share"]) for each in told] == seats[
        "roofs_left", "win_share"
    ].rows()


def test_one_game_names_no_seat_as_the_clumsiest(cli):
    summary = cli(*RHINO, "--games", 1, "--set", "collapse.level=100").json
    assert (summary["endings"]["collapse"], summary["storeys"]["value"]) == (1, 0)
    findings = " ".join(summary["findings"])
    assert "1 game is too few" in findings
    assert "causes the most" not in findings


def test_the_findings_tell_when_the_walls_run_out(cli):
    summary = cli(*RHINO, "--games", 50, "--hand", 10, "--set", "towers_fall=false", "--set", "walls=6").json
    assert summary["endings"]["walls_used"] == 1
    assert "the walls run out" in " ".join(summary["findings"])
    assert summary["seats"][0]["collapse_share"]["value"] is None


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ("--players 6", "2 to 5"),
        ("--hand 0", "the least is 1"),
        ("--hand 5,5", "lists 2 seats, but 3 play"),
        ("--hand 11", "10 each at most"),
        ("--set clumsiness=[0,1]", "lists 2 seats, but 3 play"),
        ("--set foundation=export", "'expert'"),
        ("--set roofs.plain_1.walls=3", "the most is 2"),
        ("--set collapse.covariance=[1,2]", "6 by 6"),
        ("--objectives long", "does not apply"),
    ],
)
def test_a_mistake_names_its_cause(cli, options, hint):
    done = cli(*RHINO, *options.split())
    assert done.code == 2
    assert hint in done.err
