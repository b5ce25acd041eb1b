"""What the general reports say about Dinosaur Island."""

from balance_reports.dinosaur_island.basis import basis, caveat
from balance_reports.dinosaur_island.figures import MEASURES
from balance_reports.dinosaur_island.simulate import course, outcome, solo
from balance_reports.dinosaur_island.simulate.course import add_objectives
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page.game import GameReport
from balance_reports.page.report import Report


def _simulate(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    if info.players == 1:
        solo.add_solo(report, sums, info)
        return
    outcome.add_length(report, sums, info)
    outcome.add_scores(report, sums)
    outcome.add_point_sources(report, sums)
    course.add_lead(report, sums, info)
    add_objectives(report, sums, info)
    outcome.add_eaten(report, sums, info)
    course.add_round_by_round(report, sums, info)
    outcome.add_box(report, sums, info)


REPORT = GameReport(
    MEASURES,
    looks_ahead=True,
    board="dinosaur_island",
    column_forms={"cost": "${}", "price": "${}", "points": "{} VP", "start_money": "${}"},
    price_note=" A cost is paid on top of the market row's price, so one below $0 is a discount on that.",
    simulate=_simulate,
    basis=basis,
    caveat=caveat,
    profile_note="VP from each source, for an average seat.",
)
