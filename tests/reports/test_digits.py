"""Figures keep the digits that matter, and games that all came out alike still get an interval."""

import numpy as np
import pytest

from balance_reports.page.numbers import brief, percent, rounded, shown
from balance_reports.page.prose import first_few, percentages
from balance_reports.stats.estimates import (
    Estimate,
    Sample,
    paired_change,
    share_of,
    trial_effect,
    unpaired_change,
)


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate(10.89, 10.86, 10.92), "10.9"),
        (Estimate(10.89, 6, 16), "11"),
        (Estimate(4.62, 4.61, 4.63), "4.6"),
        (Estimate(412.4, 412.3, 412.5), "412"),
        (Estimate(0.0031, 0.0029, 0.0033), "0.0031"),
        (Estimate(0.3, -4, 4.6), "0.3"),
        (Estimate(0.0042, 0.003, 0.0054, "change"), "+0.0042"),
        (Sample.of_equal(1, 500).mean(), "1"),
        (Sample.of_equal(0.25, 1).mean(), "0.25"),
        (share_of(250, 100_000), "0.25%"),
        (share_of(99_550, 100_000), "99.55%"),
        (share_of(33_120, 100_000), "33%"),
        (share_of(0, 100_000), "0%"),
        (share_of(30, 30), "100%"),
    ],
)
def test_a_sentence_keeps_the_digits_that_matter(estimate, text):
    assert brief(estimate) == text


def test_shares_without_intervals_keep_them_too():
    assert percentages([0.0025, 0.9955, 1 / 3, 0.05, 0, 1]) == "0.25%, 99.55%, 33%, 5%, 0% and 100%"


@pytest.mark.parametrize("games", [3, 40, 250, 9000, 10**6, 10**8])
def test_only_none_reads_as_none_and_only_all_as_all(games):
    for wins in (1 / 3, 1, games - 1, games - 1 / 3):
        share = share_of(wins, games)
        for text in (brief(share), rounded(share), percent(share.value)):
            assert 0 < float(text.split()[-1].rstrip("%")) < 100, (wins, text)
    low, high = shown(share_of(0, games)).partition("(")[2].rstrip(")").split(" to ")
    assert float(low) < float(high)


def test_one_name_is_not_left_out_of_a_list():
    assert first_few(["a", "b", "c"], 2) == "a, b and c"
    assert first_few(["a", "b", "c", "d"], 2) == "a, b and 2 more"


@pytest.mark.parametrize("value", [0, 1, -0.3, 1234.567])
@pytest.mark.parametrize("games", [2, 15, 1000])
def test_equal_results_give_an_interval_that_is_neither_closed_nor_missing(value, games):
    equal, none = Sample.of_values(np.full(games, float(value))), Sample.of_equal(0, games)
    for estimate in (equal.mean(), paired_change(equal), unpaired_change(equal, none)):
        assert 1 / games < estimate.half_width < np.inf


@pytest.mark.parametrize("is_share", [False, True])
@pytest.mark.parametrize("games", range(1, 20))
def test_a_clean_sweep_is_decided_when_the_sign_test_decides_it(games, is_share):
    change = paired_change(Sample.of_equal(-1, games), is_share=is_share)
    assert change.excludes(0) == (change.p_value < 0.05) == (2 * 0.5**games < 0.05)


def test_a_clean_sweep_stays_within_what_a_share_can_do():
    change = trial_effect(Sample.of_equal(1, 15), is_share=True)
    # Clopper and Pearson give 15 of 15 a lower limit of 0.782, and the other games may all be lost.
    assert (change.low, change.high) == pytest.approx((2 * 0.782 - 1, 1), abs=1e-3)


@pytest.mark.parametrize(("games", "chance"), [(6, 0.8), (15, 0.9), (15, 0.98), (40, 0.97)])
def test_a_one_sided_match_covers_its_true_edge(games, chance):
    edges = np.where(np.random.default_rng(1).random((1000, games)) < chance, 1.0, -1.0)
    changes = [paired_change(Sample.of_values(row), is_share=True) for row in edges]
    assert np.mean([change.excludes(2 * chance - 1) for change in changes]) <= 0.05
