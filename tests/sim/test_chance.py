"""The streams of chance. Every input is fixed, so a statistical test here passes always or never."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance_sim.core.chance import Rng, below, branch, fraction, game_stream, next_below, number, shuffle
from balance_sim.core.records import new_record

STREAM = game_stream(np.uint64(1), 0)
DRAWS = 3000
CHI_SQUARE_999 = {5: 20.52, 9: 27.88, 23: 49.73, 35: 66.62}  # by degrees of freedom

seeded = settings(derandomize=True, max_examples=50, deadline=None)
streams = st.integers(0, 2**64 - 1).map(np.uint64)


def assert_even(outcomes, kinds):
    counts = Counter(outcomes)
    expected = counts.total() / kinds
    assert len(counts) == kinds
    assert sum((count - expected) ** 2 / expected for count in counts.values()) < CHI_SQUARE_999[kinds - 1]


def shuffled(count, stream):
    order = [-1] * count
    shuffle(order, count, stream)
    return order


def test_the_published_splitmix64_values():
    expected = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [number(np.uint64(0), index) for index in range(3)] == expected


@seeded
@given(streams, st.integers(0, 20))
def test_jumping_to_an_index_agrees_with_stepping_there(stream, index):
    state = int(stream)
    for _ in range(index + 1):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
    z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    assert number(stream, index) == z ^ z >> 31


@seeded
@given(streams, st.integers(0, 2**40), st.integers(1, 2**31))
def test_draws_stay_in_range(stream, index, bound):
    assert 0 <= below(stream, index, bound) < bound
    assert 0 <= fraction(stream, index) < 1


def test_a_die_is_fair():
    assert_even((below(STREAM, index, 6) for index in range(DRAWS)), 6)


def test_fractions_are_uniform():
    assert_even((int(10 * fraction(STREAM, index)) for index in range(DRAWS)), 10)


NEIGHBOURS = {
    "draws": lambda n, step: below(STREAM, 2 * n + step, 6),
    "seeds": lambda n, step: below(game_stream(np.uint64(2 * n + step), 0), 0, 6),
    "seeds, game by game": lambda n, step: below(game_stream(np.uint64(7 + step), n), 0, 6),
    "games": lambda n, step: below(game_stream(np.uint64(7), 2 * n + step), 0, 6),
    "sources": lambda n, step: below(branch(STREAM, step, n), 0, 6),
    "occasions": lambda n, step: below(branch(STREAM, 0, 2 * n + step), 0, 6),
}


@pytest.mark.parametrize("kind", NEIGHBOURS)
def test_neighbours_roll_independently(kind):
    roll = NEIGHBOURS[kind]
    assert_even(((roll(n, 0), roll(n, 1)) for n in range(1000)), 36)


def test_no_seed_replays_the_games_of_another():
    # Unmixed, a seed one step of the generator away would be the same games shifted by one.
    seeds = [*range(10), 0x9E3779B97F4A7C15, 2**64 - 1]
    roots = [game_stream(np.uint64(seed), game) for seed in seeds for game in range(100)]
    assert len(set(roots)) == len(roots)


def test_each_source_and_occasion_has_its_own_stream():
    branches = [branch(STREAM, source, occasion) for source in range(30) for occasion in range(30)]
    assert len({STREAM, *branches}) == len(branches) + 1


def test_luck_reads_its_stream_in_order():
    rng = new_record(Rng)
    rng.stream = STREAM
    assert [next_below(rng, 1000) for _ in range(5)] == [below(STREAM, n, 1000) for n in range(1, 6)]
    assert rng.draws == 5


@seeded
@given(streams, st.integers(0, 40))
def test_a_shuffle_holds_each_card_once(stream, count):
    assert sorted(shuffled(count, stream)) == list(range(count))


def test_every_order_is_as_likely():
    orders = [tuple(shuffled(4, branch(STREAM, 0, n))) for n in range(1200)]
    assert set(orders) == set(permutations(range(4)))
    assert_even(orders, 24)


@seeded
@given(streams)
def test_one_more_card_displaces_at_most_one_other(stream):
    assert sum(a != b for a, b in zip(shuffled(20, stream), shuffled(21, stream), strict=False)) <= 1
