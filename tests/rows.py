"""Rows made by hand, for tests of reductions."""

from balance_reports.evidence.figures import WINS_ONLY
from balance_reports.evidence.rows import Rows


def rows_of(count, /, **tables):
    return Rows(tables, count, WINS_ONLY, info=None)
