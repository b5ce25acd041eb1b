import numpy as np
from scipy.special import softmax

from balance_reports.stats.estimates import Sample
from balance_reports.studies.fairness.model import Fix, FixModel

CANDIDATES = np.array([(0, second, third) for second in range(-5, 31) for third in range(-5, 31)])
TRIED = [(0, 1, 2), (0, 0, 0), (0, 4, 8), (0, 12, 24), (0, 10, 10), (0, 0, 10)]


def trials(behind):
    """A game in which each seat starts that many dollars behind."""
    return {
        handicap: [
            Sample.of_events(50_000 * share, 50_000)
            for share in softmax(0.08 * np.subtract(handicap, behind))
        ]
        for handicap in TRIED
    }


def propose(setups, candidates, margin):
    tried = {
        (Fix(None, (rule,)), table): seats
        for table, setup in enumerate(setups)
        for rule, seats in setup.items()
    }
    present = Fix(None, ((0, 1, 2),))
    return FixModel(tried, present, [5]).best(present, 0, candidates, range(len(setups)), margin).extras[0]


def test_it_finds_a_rule_that_was_never_tried():
    assert propose([trials((0, 7, 14))], CANDIDATES, 0.02) == (0, 7, 14)


def test_a_simple_rule_inside_the_margin_beats_an_exact_one():
    assert propose([trials((0, 0, 1))], CANDIDATES, 0.04) == (0, 0, 0)


def test_one_rule_for_two_set_ups_lies_between_theirs():
    _, second, third = propose([trials((0, 2, 4)), trials((0, 8, 16))], CANDIDATES, 0.02)
    assert 2 < second < 8 and 4 < third < 16
