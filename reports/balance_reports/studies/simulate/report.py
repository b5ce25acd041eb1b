"""The report on one set-up of any game."""

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page.game import GameReport
from balance_reports.page.report import Report, Statement
from balance_reports.sections.basis import MORE_GAMES, keep_only_tables, new_report, too_few
from balance_reports.sections.seats import add_seats, seat_rows
from balance_reports.sections.sides import add_sides, add_win_rate
from balance_reports.stats.estimates import FEW_GAMES


def simulate_report(game: GameReport, sums: Sums, info: ScenarioInfo, margin: float) -> Report:
    report = new_report("what happens in this set-up?", game, info)
    decisions = int(sums.overall("games")["decisions"].total)
    wins = [seat["win"] for seat in sums.samples["wins"].values()]
    report.summary |= {"players": info.players, "options": info.options, "decisions": decisions}
    if info.contest.is_cooperative:
        add_win_rate(report, wins[0], info)
    elif info.contest.sides:
        add_sides(report, sums, wins, info, margin)
    elif info.players > 1:
        add_seats(report, wins, info, margin, by_lot=game.starts_by_lot(info))
    else:
        report.summary["seats"] = seat_rows(wins, info.strategies)
        report.advice = Statement("Set any score to beat by these figures.")
    game.simulate(report, sums, info)
    if sums.games < FEW_GAMES:
        keep_only_tables(report)
        if info.contest.is_cooperative:
            report.answer, report.advice = too_few(sums.games, "how often the game is won"), MORE_GAMES
        elif info.players == 1:
            report.answer, report.advice = too_few(sums.games, "what a usual score is"), MORE_GAMES
        else:
            report.findings.append(str(too_few(sums.games, "what a usual game is like")))
    return report
