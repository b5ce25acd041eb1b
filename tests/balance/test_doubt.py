import numpy as np
import pytest

import balance
from balance.runs.sensitivity import EVERY_GROUP, HeadlineProbe, redrawn
from balance.scenarios.batch import Batch
from balance.scenarios.reduction import Reduction
from balance_reports.evidence.figures import win_shares
from balance_reports.stats.estimates import Estimate, Z
from balance_reports.stats.verdicts import spread_of, survives
from tests.playing import scenario

pytestmark = pytest.mark.slow

RHINO = {"game": "rhino-hero", "games": 4000, "seed": 1, "quiet": True}


def packs(seed, *scenarios, group=EVERY_GROUP):
    batches = [Batch(str(number), each, 1, 1) for number, each in enumerate(scenarios)]
    probe = HeadlineProbe([Reduction(win_shares, batch) for batch in batches], dict)
    return [each.scenario.pack for each in redrawn(probe, group, 0, seed, 1).values()]


def measured(values, error):
    return [Estimate(value, value - Z * error, value + Z * error) for value in values]


def test_estimated_values_stay_in_their_ranges_and_published_ones_stay_put():
    table = scenario(changes="doubt.stand_in_swap=0")
    moved = set()
    for seed in range(10):
        (pack,) = packs(seed, table)
        for name in pack.tables:
            for old, new in zip(table.pack.deck(name), pack.deck(name), strict=True):
                changed = {
                    key: (value, new.values()[key])
                    for key, value in old.values().items()
                    if value != new.values()[key]
                }
                assert old.source == "estimated" or set(changed) <= set(old.estimated_columns)
                for key, (was, now) in changed.items():
                    reach = {"cost": 2, "points": 1, "workers": 1, "threshold": max(1, round(was / 5))}.get(
                        key, 4
                    )
                    assert abs(now - was) <= reach
                    moved.add(name)
        for old, new in zip(table.pack.deck("recipes"), pack.deck("recipes"), strict=True):
            assert old.blue + old.pink + old.purple == new.blue + new.pink + new.purple
    assert moved == {"attractions", "recipes", "specialists", "objectives", "solo_cards"}


def test_a_stand_in_may_give_way_to_a_published_card():
    (pack,) = packs(1, scenario(changes="doubt.stand_in_swap=1"), group="lab upgrades")
    real = {row.effect for row in pack.deck("lab_upgrades") if row.source == "published"}
    assert len(pack.deck("lab_upgrades")) == 25
    assert {row.effect for row in pack.deck("lab_upgrades")} == real


def test_two_sides_are_redrawn_alike_but_for_the_users_change():
    before, after = packs(3, scenario(), scenario(changes="attractions.diner.cost=9"))
    pairs = list(zip(before.deck("attractions"), after.deck("attractions"), strict=True))
    assert [(old.cost, new.cost) for old, new in pairs if old.values() != new.values()] == [(5, 9)] * 2
    assert before.deck("attractions") != scenario().pack.deck("attractions")


def test_sampling_noise_is_taken_out_of_the_spread():
    random = np.random.default_rng(1)
    real = [
        spread_of(measured(random.normal(0, 4, 30) + random.normal(0, 3, 30), 3)).deviation
        for _ in range(200)
    ]
    luck = [spread_of(measured(random.normal(0, 4, 30), 4)).deviation for _ in range(200)]
    assert 3.6 < np.mean(real) < 4.2  # and not the 5 that the packs show
    assert np.mean(np.array(luck) > 0) < 0.09


@pytest.mark.parametrize(
    ("values", "word"), [((5, 7, 9), "holds"), ((5, 7, -6), "does not hold"), ((5, 7, -1), "cannot tell")]
)
def test_the_verdict_holds_only_on_every_pack(values, word):
    assert survives(Estimate(6, 5, 7), measured(values, 1), [0])[0] == word


@pytest.fixture(scope="module")
def doubted(tmp_path_factory):
    out = tmp_path_factory.mktemp("doubted")
    return balance.collapse(players=3, doubt=12, set="doubt.roofs_changed=0", out=out, **RHINO)


def test_page_says_how_many_packs_were_tried(doubted, open_report):
    assert "12 plausible packs" in open_report(doubted.folder).inner_text(".findings")


def test_the_model_is_named_as_what_matters_to_the_collapse_rate(doubted, read_report, cli):
    doubt = doubted.summary["doubt"]
    assert doubt["look_up_first"] == ["collapse model"]
    extent = doubt["figures"][0]["over_the_packs"]
    assert extent["high"] - extent["low"] > 0.2
    assert any("12 plausible packs" in finding for finding in doubted.findings)
    read_report(doubted.folder)
    assert cli("report", doubted.folder, "--json").json == doubted.summary


def test_redrawing_what_does_nothing_adds_no_doubt(tmp_path):
    result = balance.simulate(
        doubt=10, set=["towers_fall=false", "doubt.roofs_changed=0"], strategy="greedy", out=tmp_path, **RHINO
    )
    doubt = result.summary["doubt"]
    assert (doubt["verdict"], doubt["look_up_first"]) == ("holds", [])
    assert result.rows().collect().height == 4000
    assert len(list((tmp_path / "games").iterdir())) == 1


def test_without_it_the_report_says_so_and_gives_the_command(island_run, read_report):
    text = read_report(island_run.folder)
    assert "was not tested" in text
    assert "--seed 7 --doubt 20" in text


def test_page_without_it_says_so_and_gives_the_command(island_run, open_report):
    page = open_report(island_run.folder)
    assert "was not tested" in page.inner_text("aside")
    assert "--seed 7 --doubt 20" in page.inner_text("footer")


@pytest.mark.parametrize(
    "command",
    [
        "fairness --game rhino-hero --games 3000",
        "compare --game rhino-hero --with foundation=expert --games 1000",
        "tournament greedy balanced --game rhino-hero --games 300",
        "tune --game rhino-hero --games 2000",
        "components --game rhino-hero --games 5000",
        "length --players 2 --games 20",
        "twists --twists paid_dice --games 40",
    ],
)
def test_every_study_takes_it(cli, command):
    doubt = cli(*command.split(), "--doubt", 3, "--seed", 1, "--json").json["doubt"]
    assert doubt["packs"] == 3
    assert doubt["verdict"] in ("holds", "does not hold", "cannot tell")
