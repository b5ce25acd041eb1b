"""What the general reports say about Rhino Hero."""

from balance_reports.document.game import GameReport
from balance_reports.document.report import Report
from balance_reports.measure.rhino_hero.figures import MEASURES
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.sums import Sums
from balance_reports.studies.rhino_hero import simulate
from balance_reports.studies.rhino_hero.basis import basis, caveat
from balance_reports.studies.rhino_hero.people import add_people, starts_by_lot


def _simulate(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    if starts_by_lot(info):
        add_people(report, sums, info)
    simulate.add_endings(report, sums)
    simulate.add_height(report, sums)
    simulate.add_collapses(report, sums, info)


REPORT = GameReport(
    MEASURES,
    simulate=_simulate,
    basis=basis,
    caveat=caveat,
    starts_by_lot=starts_by_lot,
    board="rhino_hero",
    margin_unit="roofs",
    profile_unit="games in a hundred",
    profile_note="In a hundred games, for an average seat. Other wins follow a rival's collapse.",
)
