"""Whether it pays to let visitors be eaten so as to go first, on results that are made up."""

import pytest

from balance_reports.dinosaur_island.eaten import EatenEvidence, eaten_answer
from balance_reports.stats.estimates import Sample


def answer(wins, rotating_wins, seeds=20_000):
    def sample(average):
        return Sample(seeds, seeds * average, seeds * (average**2 + 0.1))

    eaten = dict.fromkeys(("eaten", "rivals_eaten", "rotating_rivals_eaten"), sample(3))
    found = {"wins": wins, "rotating_wins": rotating_wins, "order_cost": rotating_wins - wins}
    samples = {name: sample(average) for name, average in found.items()}
    return eaten_answer(EatenEvidence(strategy="expert", batch="main", **samples, **eaten), 2, 0.02)


@pytest.mark.parametrize(
    ("wins", "rotating_wins", "verdict", "said"),
    [
        (0.38, 0.46, "problem", "wins 8 more games in 100"),
        (0.45, 0.60, "problem", "wins 5 more games in 100"),
        (0.38, 0.38, "fine", "for what security costs"),
        (0.50, 0.60, "fine", "gains little or nothing"),
        (0.38, 0.40, "undecided", "cannot tell whether that is for going first"),
    ],
)
def test_only_the_part_of_the_cost_that_the_turn_order_makes_counts(wins, rotating_wins, verdict, said):
    found = answer(wins, rotating_wins)
    assert (found.verdict, said in found.statement.sentence) == (verdict, True)


def test_a_few_games_decide_nothing():
    assert answer(0.1, 0.5, seeds=10).verdict == "undecided"
