import io
import json
import math
from collections import Counter
from contextlib import redirect_stdout

import pytest

import balance
from balance.cli import run
from balance_reports.rhino_hero.collapse.evidence import risk_per_turn
from balance_reports.stats.estimates import share_of
from tests.sim.rhino_hero.table import only

pytestmark = pytest.mark.slow

OTHER_TERMS = ("height", "one_wall", "rhino_move", "rhino_height", "clumsy")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return balance.collapse(games=5000, seed=1, out=tmp_path_factory.mktemp("collapse"), quiet=True)


def cells(summary):
    return {(cell["players"], cell["hand"]): cell for cell in summary["cells"]}


def test_every_hand_that_the_deck_allows_is_played_and_the_official_ones_are_marked(study):
    found, largest = cells(study.summary), {2: 10, 3: 10, 4: 7, 5: 6}
    assert list(found) == [(players, hand + 1) for players, most in largest.items() for hand in range(most)]
    assert [key for key, cell in found.items() if cell["marked"]] == [(2, 7), (3, 5), (4, 5), (5, 5)]


def test_the_doubt_over_the_model_dwarfs_the_sampling_error(study):
    cell = cells(study.summary)[3, 5]
    assert cell["collapse"]["high"] - cell["collapse"]["low"] < 0.03
    assert cell["model_band"]["high"] - cell["model_band"]["low"] > 0.4


def test_the_target_is_a_range_round_the_nearest_hand(study):
    for target in study.summary["targets"]:
        own = [cell for cell in study.summary["cells"] if cell["players"] == target["players"]]
        assert target["hand"] == min(own, key=lambda cell: abs(cell["collapse"]["value"] - 0.5))["hand"]
        assert target["smallest_hand"] <= target["hand"] <= target["largest_hand"] > target["smallest_hand"]


def test_a_small_hand_is_risky_only_because_it_comes_late(study):
    def ratio(counted):
        rows = [row for row in study.summary["turns"] if counted in row["turns_counted"]]
        risks = {row["roofs_in_hand"]: row["topples"]["value"] for row in rows}
        return risks[2] / risks[5]

    assert ratio("whole game") > 5
    assert 0.6 < ratio("no rhino") < 1.6


def test_turns_that_share_their_luck_count_as_one():
    alone, tripled = (
        risk_per_turn(Counter({(1, 0): 70, (1, 1): 30})),
        risk_per_turn(Counter({(3, 0): 70, (3, 3): 30})),
    )
    assert (alone.turns, tripled.turns) == (100, 300)
    assert [alone.topples.low, tripled.topples.low] == pytest.approx([share_of(30, 100).low] * 2)


def test_the_expert_foundation_is_riskier(study):
    for row in study.summary["foundations"]:
        assert row["change"]["low"] > 0
        assert row["change"]["value"] == pytest.approx(row["expert"]["value"] - row["easy"]["value"])


def test_page_has_every_chart(study, open_report):
    assert open_report(study.folder).locator("section figure, section .switch").count() == 10


def test_the_report_is_sound_is_built_again_and_replays(study, read_report):
    read_report(study.folder)
    assert balance.report(study.folder).summary == study.summary
    assert "4 players, hands of 2" in balance.replay(study.folder, 9, scenario="4p-hand2").text


def test_a_tiny_plain_deck_gives_the_closed_form_for_odds_band_and_survival(tmp_path):
    (tmp_path / "settings.toml").write_text("collapse.level = { value = -2, low = -3, high = -1 }")
    changes = [*only(plain_2=6), *(f"collapse.{term}=0" for term in OTHER_TERMS)]
    options = {"players": 2, "hand": 3, "games": 20_000, "seed": 1, "quiet": True}
    summary = balance.collapse(pack=tmp_path, set=changes, out=tmp_path / "run", **options).summary

    def odds(level, turns):
        return -math.expm1(-2 * turns * math.exp(level))

    assert list(cells(summary)) == [(2, 1), (2, 2), (2, 3)]
    for cell, turns in zip(summary["cells"], (1, 3, 5), strict=True):
        band = cell["model_band"]
        assert cell["collapse"]["value"] == pytest.approx(odds(-2, turns), abs=0.012)
        assert (band["low"], band["high"]) == pytest.approx((odds(-3, turns), odds(-1, turns)), abs=0.03)
    survival = [row["survival"]["value"] for row in summary["storeys"]]
    assert survival == pytest.approx([1 - odds(-2, storey) for storey in range(1, 6)], abs=0.012)


def test_with_no_doubt_the_band_closes_on_the_simulated_rate(tmp_path):
    values = {
        "level": -3.5,
        "height": 1.5,
        "one_wall": 0.2,
        "rhino_move": 1,
        "rhino_height": 0.5,
        "clumsy": 0.6,
    }
    changes = {f"collapse.{term}": value for term, value in values.items()}
    changes |= {"clumsiness": [0, 1, 1], "foundation": "expert"}
    result = balance.collapse(players=3, set=changes, games=20_000, seed=1, out=tmp_path, quiet=True)
    assert (
        max(cell["model_band"]["high"] - cell["model_band"]["low"] for cell in result.summary["cells"])
        < 0.025
    )


@pytest.fixture(
    scope="module",
    params=[("collapse.level=100", 50, 1), ("towers_fall=false", 50, 0)],
    ids=["always", "never"],
)
def certain(request, tmp_path_factory):
    """The folder, the printed summary and the true rate, for towers that always or never fall."""
    change, games, rate = request.param
    folder = tmp_path_factory.mktemp("certain")
    options = ("--players", 5, "--games", games, "--set", change, "--seed", 1, "--out", folder, "--json")
    with redirect_stdout(io.StringIO()) as printed:
        assert run(["collapse", *map(str, options)]) == 0
    return folder, json.loads(printed.getvalue()), rate


def test_towers_that_always_or_never_fall_put_the_target_out_of_reach(certain, read_report):
    folder, summary, rate = certain
    assert {cell["collapse"]["value"] for cell in summary["cells"]} == {rate}
    assert summary["advice"].startswith("Look beyond the starting hand")
    assert [(target["out_of_reach"] > 0.5, target["confirmed"]) for target in summary["targets"]] == [
        (True, False)
    ]
    assert f"falls in {rate:.0%} of games" in summary["answer"]
    assert ("and one holding" in " ".join(summary["findings"])) == (not rate)
    read_report(folder)


def test_page_says_when_the_target_is_out_of_reach(certain, open_report):
    folder, _, _ = certain
    assert "Look beyond the starting hand" in open_report(folder).inner_text(".findings")


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ("--game dinosaur-island", "rhino-hero only"),
        ("--target 100%", "below 100%"),
        ("--hand 7", "Without --players"),
        ("--set clumsiness=[0,1,1]", "Without --players"),
    ],
)
def test_a_mistake_names_its_cause(cli, options, hint):
    done = cli("collapse", *options.split())
    assert done.code == 2
    assert hint in done.err
