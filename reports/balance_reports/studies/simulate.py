"""The report on one set-up of any game."""

from balance_reports.document.game import GameReport
from balance_reports.document.report import Report, Statement
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.sums import Sums
from balance_reports.studies.sections.basis import new_report
from balance_reports.studies.sections.seats import add_seats, seat_rows


def simulate_report(game: GameReport, sums: Sums, info: ScenarioInfo, margin: float) -> Report:
    report = new_report("what happens in this set-up?", game, info)
    decisions = int(sums.overall("games")["decisions"].total)
    wins = [seat["win"] for seat in sums.samples["wins"].values()]
    report.summary |= {"players": info.players, "options": info.options, "decisions": decisions}
    if info.players > 1:
        add_seats(report, wins, info, margin, by_lot=game.starts_by_lot(info))
    else:
        report.summary["seats"] = seat_rows(wins, info.strategies)
        report.advice = Statement(
            "Set any score to beat by these figures.", "'balance compare' shows what a change does to them."
        )
    game.simulate(report, sums, info)
    return report
