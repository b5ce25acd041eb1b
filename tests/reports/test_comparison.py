import numpy as np
import polars as pl
import pytest

from balance_reports.evidence.figures import Figure, differences, samples_of
from balance_reports.stats.estimates import Sample, paired_change, unpaired_change
from balance_reports.studies.compare.evidence import Pair, figure_changes
from tests.rows import rows_of

# Student's sleep data.
BEFORE = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
AFTER = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
FIGURES = {
    "hours": Figure("Hours", pl.col("hours")),
    "by_seat": Figure("Hours, from the seats", pl.col("half").sum(), table="seats"),
}


def slept(values):
    games = pl.DataFrame({"hours": values}).with_row_index("game", 1)
    seats = games.join(pl.DataFrame({"seat": [1, 2]}), how="cross").sort("game")
    return rows_of(len(values), games=games, seats=seats.with_columns(half=pl.col("hours") / 2))


@pytest.mark.parametrize("name", FIGURES)
def test_a_change_has_the_published_paired_interval(name):
    before, after = slept(BEFORE), slept(AFTER)
    change = FIGURES[name].change(differences(after, before, FIGURES)[name])
    assert [round(each, 4) for each in (change.value, change.low, change.high)] == [1.58, 0.7001, 2.4599]
    assert samples_of(after, FIGURES)[name].average == pytest.approx(2.33)


def test_equal_scenarios_differ_by_exactly_nothing():
    rows = slept(AFTER)
    same = samples_of(rows, FIGURES)
    pair = Pair(before=same, after=same, by_game=differences(rows, rows, FIGURES))
    change = figure_changes(pair, FIGURES, is_same=True)["hours"].change
    assert (change.value, change.low, change.high) == (0, 0, 0)


def test_paired_and_unpaired_intervals_cover_a_known_change():
    random, paired, unpaired = np.random.default_rng(1), [], []
    for _ in range(600):
        before, other = random.random((2, 400)) < 0.3
        after = np.where(random.random(400) < 0.25, random.random(400) < 0.5, before)  # so 0.35 in truth
        paired.append(paired_change(Sample.of_values(after * 1.0 - before)))
        unpaired.append(unpaired_change(Sample.of_values(after), Sample.of_values(other)))
    for changes in (paired, unpaired):
        assert 0.92 <= np.mean([not change.excludes(0.05) for change in changes]) <= 0.98


def test_a_few_games_that_agree_prove_no_change():
    assert not paired_change(Sample.of_values(np.ones(2))).excludes(0)
    assert not unpaired_change(Sample.of_events(2, 2), Sample.of_events(0, 2)).excludes(0)
    assert paired_change(Sample.of_values(np.ones(100))).excludes(0)
