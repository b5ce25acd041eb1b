from collections import Counter

from balance_sim.core.chance import Rng
from balance_sim.core.records import new_record
from balance_strategies.core.choosing import best_move


def test_ties_are_broken_evenly():
    rng = new_record(Rng)
    picks = Counter(best_move([2.0, 1.0, 2.0, 2.0, 9.0], 4, rng) for _ in range(1500))
    assert set(picks) == {0, 2, 3}
    assert all(440 < count < 560 for count in picks.values())
