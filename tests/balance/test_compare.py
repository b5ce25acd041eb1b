import pytest

import balance
from balance.scenarios.changes import parse_changes

pytestmark = pytest.mark.slow

RHINO = {"game": "rhino-hero", "seed": 1, "quiet": True}
NOTHING = {"value": 0, "low": 0, "high": 0}


def width(estimate):
    return estimate["high"] - estimate["low"]


def test_two_equal_scenarios_differ_by_exactly_nothing(tmp_path):
    (change,) = balance.compare(with_="hand=5", games=500, out=tmp_path, **RHINO).summary["changes"]
    assert [seat["win_share_change"] for seat in change["seats"]] == [NOTHING] * 3
    assert (change["collapse_change"], change["storeys_change"]) == (NOTHING, NOTHING)


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    # The tower always stands, and greedy players do not think about it.
    idle = {"set": "towers_fall=false", "strategy": "greedy", "with_": "collapse.level=-4..-2:0.5"}
    return balance.compare(**idle, games=500, out=tmp_path_factory.mktemp("sweep"), **RHINO)


def test_a_sweep_over_a_setting_that_does_nothing_finds_nothing(sweep, read_report):
    changes = sweep.summary["changes"]
    assert [change["clear"] for change in changes] == [[]] * 5
    read_report(sweep.folder)


def test_page_of_a_sweep_is_sound(sweep, open_report):
    open_report(sweep.folder)


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    out = tmp_path_factory.mktemp("grid")
    return balance.compare(with_="hand=4..5;collapse.level=-4..-3", games=1000, out=out, **RHINO)


def test_a_grid_finds_what_matters_and_each_cell_replays(grid, read_report):
    changes = {each["with"]: each for each in grid.summary["changes"]}
    assert changes["hand=5;collapse.level=-4"]["collapse_change"]["high"] < 0
    assert changes["hand=5;collapse.level=-3"]["clear"] == []
    assert "hands of 4" in balance.replay(grid.folder, 7, scenario="hand=4;collapse.level=-3").text
    assert balance.report(grid.folder).summary == grid.summary
    read_report(grid.folder)


def test_page_of_a_grid_is_sound(grid, open_report):
    open_report(grid.folder)


@pytest.fixture(scope="module")
def retuned(tmp_path_factory):
    out = tmp_path_factory.mktemp("retuned")
    return balance.compare(with_="players=4", retune=True, tune_games=1000, games=600, out=out, **RHINO)


def test_with_another_player_a_seat_is_judged_by_its_gap_and_can_be_retuned(retuned, read_report):
    (change,) = retuned.summary["changes"]
    for seat in [*change["seats"], *change["retuned"]["seats"], *change["retrained"]["seats"]]:
        assert seat["gap_change"]["value"] == pytest.approx(seat["win_share_change"]["value"] + 1 / 3 - 1 / 4)
    assert abs(change["adapting_gains"]["value"]) < 0.04
    assert any("gap from an equal share" in finding for finding in retuned.findings)
    read_report(retuned.folder)


def test_page_says_that_a_seat_is_judged_by_its_gap(retuned, open_report):
    assert "gap from an equal share" in open_report(retuned.folder).inner_text(".findings")


def test_players_with_a_network_have_only_that_retrained(tmp_path, undrawn):
    options = {"strategy": "learned", "retune": True, "tune_games": 20_000, "games": 300}
    found = balance.compare(with_="hand=4", **options, out=tmp_path, **RHINO)
    (change,) = found.summary["changes"]
    assert ("retrained" in change, "retuned" in change) == (True, False)
    assert "one network retrained for each side" in " ".join(found.findings)


def test_strategies_that_swap_seats_are_not_checked_with_other_players(tmp_path):
    swap = {"strategy": "random,balanced,balanced", "with_": "strategy=balanced,random,balanced"}
    summary = balance.compare(**swap, games=2000, out=tmp_path, **RHINO).summary
    assert summary["changes"][0]["seats"][0]["win_share_change"]["low"] > 0
    assert "checks" not in summary


def test_a_pack_is_a_change_and_rows_are_kept_on_request(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack" / "settings.toml").write_text("towers_fall = false\n")
    change = f"pack={tmp_path / 'pack'}"
    found = balance.compare(with_=change, games=200, keep_rows=True, out=tmp_path / "run", **RHINO)
    assert found.summary["changes"][0]["collapse"]["value"] == 0
    assert found.rows("games", "pack=pack").collect().height == 200


def test_two_runs_are_paired_only_if_they_share_a_seed(tmp_path):
    def run(name, **options):
        return balance.simulate(games=1000, out=tmp_path / name, **{**RHINO, **options}).folder

    usual, safer = run("usual"), {"set": "collapse.level=-3.2"}
    paired, unpaired = (
        balance.compare(usual, other, seed=1, quiet=True, out=tmp_path / f"against {other.name}").summary
        for other in (run("same", **safer), run("other", seed=2, **safer))
    )
    assert (paired["paired"], unpaired["paired"]) == (True, False)
    assert width(paired["changes"][0]["storeys_change"]) < width(unpaired["changes"][0]["storeys_change"]) / 2


def test_options_are_ranked_by_the_goal_under_the_users_names(tmp_path, undrawn):
    changes = ["Long: hand=8", "Short: hand=3", "Longer: hand=10"]
    found = balance.compare(with_=changes, goal="storeys=5..7", games=2000, out=tmp_path, **RHINO)
    assert [each["name"] for each in found.summary["ranking"]][:2] == ["Short", "baseline"]
    assert found.summary["best"]["fresh"]["own"][0]["outcome"] == "met"
    assert found.tables["ranking"]["option"][0] == "Short"
    assert [each["with"] for each in found.summary["changes"]] == ["hand=8", "hand=3", "hand=10"]


def test_a_sweep_keeps_its_decimals_and_its_ends():
    assert [str(each) for each in parse_changes(["a=-0.1..0.2:0.1"])] == ["a=-0.1", "a=0", "a=0.1", "a=0.2"]
    assert [str(each) for each in parse_changes(["a=5..1:3"])] == ["a=2", "a=5"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("hand", "KEY=VALUE"),
        ("wals=3", "'walls'"),
        ("hand=3;hand=4", "given twice"),
        ("hand=3..5:0", "step cannot be 0"),
        ("walls=1..999", "the most is 200"),
        ("hand=3..4;walls=9..10;players=2..3", "two values at most"),
        ("objectives=long", "does not apply"),
        ("players=9", "from 2 to 5"),
    ],
)
def test_a_bad_change_is_refused_with_its_cause(cli, change, problem):
    refused = cli("compare", "--game", "rhino-hero", "--with", change, "--dry-run")
    assert refused.code == 2
    assert problem in refused.err
