import numpy as np
import pytest

from balance_reports.rhino_hero.model import kaplan_meier


def test_freireichs_remission_times_give_the_published_curve():
    failed = {6: 3, 7: 1, 10: 1, 13: 1, 16: 1, 22: 1, 23: 1}
    stopped = {6: 1, 9: 1, 10: 1, 11: 1, 17: 1, 19: 1, 20: 1, 25: 1, 32: 2, 34: 1, 35: 1}
    steps = kaplan_meier(failed, stopped)
    assert [round(steps[time].survival.value, 3) for time in (6, 10, 23)] == [0.857, 0.753, 0.448]
    assert [steps[time].at_risk for time in (6, 10, 23)] == [21, 15, 6]
    assert steps[23].hazard.value == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("failed", "stopped", "ends"),
    [({1: 182}, {1: 81}, (0.2553, 0.3662)), ({1: 20}, {}, (0, 0.1611)), ({}, {1: 20}, (0.8389, 1))],
)
def test_with_nothing_stopped_early_the_interval_is_wilsons(failed, stopped, ends):
    survival = kaplan_meier(failed, stopped)[1].survival
    assert (round(survival.low, 4), round(survival.high, 4)) == ends


def test_the_interval_covers_a_known_curve_although_many_are_stopped():
    random, covered = np.random.default_rng(1), []
    for _ in range(400):
        fails, stops = random.geometric(0.15, 60), random.integers(1, 7, 60)
        failed, stopped = (
            dict(zip(*np.unique(times, return_counts=True), strict=True))
            for times in (fails[fails <= stops], stops[fails > stops])
        )
        steps = kaplan_meier(failed, stopped)
        covered += [not steps[time].survival.excludes(0.85**time) for time in range(1, 6)]
    assert 0.92 <= np.mean(covered) <= 0.98
