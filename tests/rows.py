"""Rows made by hand, for tests of reductions."""

from balance_reports.evidence.figures import WINS_ONLY, ScenarioRows


def rows_of(count, /, **tables):
    return ScenarioRows(tables, count, WINS_ONLY, info=None)
