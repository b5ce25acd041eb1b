"""The report on one set-up of any game."""

from balance_reports.document.game import GameReport
from balance_reports.document.report import Report
from balance_reports.measure.rows import Rows, sample_of
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.seats import win_shares
from balance_reports.studies.sections.basis import basis
from balance_reports.studies.sections.seats import add_seats, seat_rows


def simulate_report(game: GameReport, rows: Rows, info: ScenarioInfo, margin: float) -> Report:
    report = Report(f"{info.title}: what happens in this set-up", info.description, basis=basis(game, info))
    decisions = int(sample_of(rows.counts("games", "decisions")).total)
    report.summary |= {"players": info.players, "options": info.options, "decisions": decisions}
    if info.players > 1:
        add_seats(report, win_shares(rows), info, margin, by_lot=game.starts_by_lot(info))
    else:
        report.summary["seats"] = seat_rows(win_shares(rows), info.strategies)
    game.simulate(report, rows, info)
    report.findings += game.caveat(info)
    return report
