"""What the reports say about Rhino Hero."""

import polars as pl

from balance_reports.document.report import GameReport, Report, ScenarioInfo
from balance_reports.measure.figures import Figure
from balance_reports.measure.rows import Rows
from balance_reports.studies.rhino_hero import simulate
from balance_reports.studies.rhino_hero.basis import basis, caveat

_WON = pl.col("win_share")


def _simulate(report: Report, rows: Rows, facts: ScenarioInfo) -> None:
    simulate.add_endings(report, rows)
    simulate.add_height(report, rows)
    simulate.add_collapses(report, rows, facts)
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
