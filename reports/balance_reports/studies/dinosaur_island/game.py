"""What the reports say about Dinosaur Island."""

import polars as pl

from balance_reports.document.report import GameReport, Report, ScenarioInfo
from balance_reports.measure.dinosaur_island.figures import FIGURES, openings
from balance_reports.measure.rows import Rows
from balance_reports.studies.dinosaur_island.basis import basis, caveat
from balance_reports.studies.dinosaur_island.simulate import course, objectives, outcome, solo


def _simulate(report: Report, rows: Rows, facts: ScenarioInfo) -> None:
    if facts.players == 1:
        solo.add_solo(report, rows, facts)
        report.findings += caveat(facts)
        return
    outcome.add_length(report, rows, facts)
    outcome.add_scores(report, rows)
    outcome.add_point_sources(report, rows, facts)
    course.add_round_by_round(report, rows, facts)
    objectives.add_objectives(report, rows, facts)
    course.add_lead(report, rows, facts)
    outcome.add_eaten(report, rows, facts)
    outcome.add_box(report, rows, facts)
    report.findings += caveat(facts)


REPORT = GameReport(
    simulate=_simulate,
    basis=basis,
    caveat=caveat,
    profile={
        label.lower().replace(" ", "_"): pl.col(source)
        for source, label in outcome.POINT_SOURCES.items()
        if source != "start_points"
    },
    figures=FIGURES,
    margin_unit="points",
    too_good=1.0,
    solo_figures=solo.FIGURES,
    openings=openings,
    profile_unit="points of score",
    profile_note="Points from each source, for an average seat.",
)
