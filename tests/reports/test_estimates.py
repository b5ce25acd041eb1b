import math

import numpy as np
import pytest
from scipy import stats

from balance_reports.page.files import plain
from balance_reports.page.numbers import rounded, shown
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample, share_of


def sample(values):
    values = np.asarray(values, float)
    return Sample(len(values), values.sum(), (values**2).sum())


@pytest.mark.parametrize(
    ("hits", "count", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_a_share_has_wilsons_interval_as_newcombe_gives_it(hits, count, low, high):
    share = share_of(hits, count)
    assert (share.low, share.high) == pytest.approx((low, high), abs=5e-5)


def test_a_mean_has_students_interval_on_his_sleep_data():
    mean = sample([1.2, 2.4, 1.3, 1.3, 0, 1.0, 1.8, 0.8, 4.6, 1.4]).mean()
    assert (mean.value, mean.low, mean.high) == pytest.approx((1.58, 0.7001, 2.4599), abs=5e-5)


@pytest.mark.parametrize(
    ("values", "odds"),
    [([0, 1], [2 / 3, 1 / 3]), ([0, 1], [0.97, 0.03]), ([0, 1 / 3, 0.5, 1], [0.15, 0.6, 0.15, 0.1])],
    ids=["outright", "rare", "mostly split"],
)
def test_intervals_of_win_shares_cover_the_truth_95_times_in_100(values, odds):
    random, truth = np.random.default_rng(1), np.dot(values, odds)
    missed = [sample(random.choice(values, 500, p=odds)).share().excludes(truth) for _ in range(1000)]
    assert 0.02 <= np.mean(missed) <= 0.08


def test_a_few_equal_splits_do_not_pass_for_a_large_sample():
    assert sample([0.5, 0.5, 0.5, 0.5, 1 / 3]).share().half_width > 0.12


def test_one_game_gives_a_mean_no_interval():
    mean = sample([7]).mean()
    assert plain(mean) == {"value": 7, "low": None, "high": None}
    assert shown(mean) == "7 (too few games for an interval)"


def test_no_games_give_no_estimate():
    assert math.isnan(NO_GAMES.mean().value)
    assert plain(NO_GAMES.share()) == {"value": None, "low": 0, "high": 1}


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate(0.3312, 0.3283, 0.3341, "share"), "33.1% (±0.3)"),
        (Estimate(0.4, 0.3, 0.5, "share"), "40% (±10)"),
        (Estimate(0.0, 0.0, 0.1611, "share"), "0% (0 to 16)"),
        (Estimate(6.7012, 6.7008, 6.7016), "6.70 (±0.01)"),
        (Estimate(-0.021, -0.034, -0.008, "share_change"), "−2.1\xa0pp (±1.3)"),
        (Estimate(0.0, 0.0, 0.0, "change"), "+0 (±0)"),
    ],
)
def test_an_estimate_is_written_no_surer_than_it_is(estimate, text):
    assert shown(estimate) == text


@pytest.mark.parametrize("values", [[1, 1.2, 1.5], [-3, 0.5, -2, -1, -4], list(range(-90, 110))])
def test_a_p_value_is_students_however_few_the_games(values):
    change = Sample.of_values(np.array(values, float)).mean("change")
    assert change.p_value == pytest.approx(stats.ttest_1samp(values, 0).pvalue)
    assert change.shifted(-1, "change").p_value == pytest.approx(stats.ttest_1samp(values, 1).pvalue)


def test_an_estimate_with_no_freedom_given_is_normal():
    assert Estimate(2, 0, 4).p_value == pytest.approx(0.05)


def test_no_games_show_no_effect():
    nothing = Sample(0, 0.0, 0.0).mean("change")
    assert (nothing.excludes(0), nothing.p_value, rounded(nothing)) == (False, 1, "–")
