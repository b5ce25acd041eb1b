import math

import pytest
from scipy import stats

from balance_reports.stats.estimates import normal_quantile, normal_tail, student_quantile, student_tail


@pytest.mark.parametrize("share", [0.6, 0.975, 0.995])
def test_students_quantile_is_scipys_for_any_size_of_sample(share):
    for df in [*range(1, 310), 1.5, 17.25, 299.9, 300.5, 10**4, 10**9, math.inf]:
        assert student_quantile(df, share) == pytest.approx(stats.t.ppf(share, df), rel=1e-10), df
        assert student_tail(df, student_quantile(df, share)) == pytest.approx(1 - share)


def test_the_normal_distribution_is_scipys_far_into_its_tail():
    for z in (-3, 0, 0.5, 2, 7, 30):
        assert normal_tail(z) == pytest.approx(stats.norm.sf(z), rel=1e-12, abs=0)
    assert normal_quantile(0.975) == pytest.approx(1.959963984540054, rel=1e-14)
