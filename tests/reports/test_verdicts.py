import numpy as np
import pytest

from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.verdicts import benjamini_hochberg, holding, holm, seat_verdict


def verdict(wins, margin=0.02):
    return seat_verdict([Sample.of_events(win, sum(wins)) for win in wins], margin)


@pytest.mark.parametrize(
    ("wins", "word"),
    [
        ((34_500, 33_000, 32_500), "fair"),  # significant, but inside the margin
        ((36_000, 32_000, 32_000), "unfair"),
        ((360, 320, 320), "undecided"),
        ((1, 0, 0), "undecided"),
    ],
)
def test_a_verdict_is_against_the_margin(wins, word):
    assert verdict(wins).word == word


def test_one_seat_of_four_just_past_the_margin_does_not_survive_the_correction():
    wins = (2795, 2402, 2402, 2401)
    assert Sample.of_events(wins[0], 10_000).share().low > 0.27
    assert verdict(wins).word == "undecided"


def test_exactly_level_seats_are_fair_at_the_default_size():
    draws = np.random.default_rng(1).multinomial(100_000, [0.25] * 4, 50)
    assert {verdict(wins.tolist()).word for wins in draws} == {"fair"}


def test_the_games_asked_for_would_probably_decide_it():
    needed = verdict((365, 320, 315)).games_needed
    draws = np.random.default_rng(1).multinomial(needed, [0.365, 0.32, 0.315], 40)
    assert np.mean([verdict(wins.tolist()).word == "unfair" for wins in draws]) >= 0.8
    assert needed <= 60_000


def test_the_corrections_give_benjamini_and_hochbergs_published_counts():
    published = [0.0001, 0.0004, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459]
    published += [0.3240, 0.4262, 0.5719, 0.6528, 0.7590, 1]
    assert benjamini_hochberg(published[::-1]) == [False] * 11 + [True] * 4
    assert holm(published[::-1]) == [False] * 12 + [True] * 3


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("found", "check", "word"),
    [
        ((9, 1), (8, 1), "holds"),
        ((9, 1), (3, 1), "shrinks"),
        ((9, 1), (-3, 1), "reverses"),
        ((9, 1), (6, 5), "cannot tell"),
        ((9, 8), (4, 1), "cannot tell"),  # the finding may itself be that small
        ((0, 1), (0.5, 1), "holds"),
        ((0, 1), (5, 1), "reverses"),
        ((2, 2.1), (2.2, 2.1), "cannot tell"),  # the same effect, on either side of being clear
        ((0, np.inf), (0, np.inf), "cannot tell"),
    ],
)
def test_what_becomes_of_a_finding_at_another_table(found, check, word, sign):
    estimates = (Estimate(value, value - reach, value + reach).times(sign) for value, reach in (found, check))
    assert holding(*estimates) == word
