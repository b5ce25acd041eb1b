import numpy as np
import pytest

from balance_reports.estimates import Sample
from balance_reports.verdicts import seat_verdict


def verdict(wins, margin=0.02):
    return seat_verdict([Sample.of_events(each, sum(wins)) for each in wins], margin)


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
    assert np.mean([verdict(wins.tolist()).word == "unfair" for wins in draws]) >= 0.6
    assert needed <= 30_000
