"""What the reports say about Rhino Hero."""

import polars as pl

from balance_reports.comparison import Figure
from balance_reports.document import Facts, GameReport, Report
from balance_reports.rhino_hero import outcome
from balance_reports.rhino_hero.basis import basis, caveat
from balance_reports.rows import Rows

_WON = pl.col("win_share")


def _simulate(report: Report, rows: Rows, facts: Facts) -> None:
    outcome.add_endings(report, rows)
    outcome.add_height(report, rows)
    outcome.add_collapses(report, rows, facts)
    report.findings += caveat(facts)


REPORT = GameReport(
    simulate=_simulate,
    basis=basis,
    caveat=caveat,
    profile={
        "wins_by_last_roof": 100 * _WON * (pl.col("roofs_left") == 0),
        "other_wins": 100 * _WON * (pl.col("roofs_left") > 0),
        "collapses_caused": 100 * pl.col("toppled"),
    },
    figures={
        "collapse": Figure("Collapses", pl.col("ending") == "collapse", is_share=True),
        "storeys": Figure("Storeys", pl.col("storeys")),
    },
    margin_unit="roofs",
    too_good=0.25,
    openings=lambda _: {},
    profile_unit="games in a hundred",
    profile_note="In a hundred games, for an average seat. Other wins follow a rival's collapse.",
)
