"""The report on one set-up of any game."""

from balance_reports.document.game import GameReport
from balance_reports.document.report import Report, Statement
from balance_reports.measure.rows import Rows, sample_of
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.seats import win_shares
from balance_reports.studies.sections.basis import new_report
from balance_reports.studies.sections.seats import add_seats, seat_rows


def simulate_report(game: GameReport, rows: Rows, info: ScenarioInfo, margin: float) -> Report:
    report = new_report("what happens in this set-up?", game, info)
    decisions = int(sample_of(rows.counts("games", "decisions")).total)
    report.summary |= {"players": info.players, "options": info.options, "decisions": decisions}
    if info.players > 1:
        add_seats(report, win_shares(rows), info, margin, by_lot=game.starts_by_lot(info))
    else:
        report.summary["seats"] = seat_rows(win_shares(rows), info.strategies)
        report.advice = Statement(
            "Set any score to beat by these figures.", "'balance compare' shows what a change does to them."
        )
    game.simulate(report, rows, info)
    return report
