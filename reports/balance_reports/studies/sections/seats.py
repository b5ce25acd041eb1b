"""Win share by seat, for any game."""

from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.numbers import rounded, shown
from balance_reports.document.prose import listed, lower_first
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.seats import Seats
from balance_reports.stats.estimates import Sample
from balance_reports.stats.verdicts import Verdict, seat_verdict

BY_LOT = "The start player is drawn by lot, so a seat stands for a person and not for a place in the order."


def seats_note(*, by_lot: bool) -> str:
    return BY_LOT if by_lot else "Seats count from 1, in the order of the first turn."


def seat_rows(seats: Sequence[Sample], strategies: Sequence[str]) -> list[Row]:
    return [
        {"seat": number, "strategy": strategy, "win_share": seat.share()}
        for number, (seat, strategy) in enumerate(zip(seats, strategies, strict=True), start=1)
    ]


def verdict_text(verdict: Verdict, margin: float) -> str:
    gap = f"{margin * 100:g} points"
    if verdict.word == "fair":
        return f"The seats are fair: each is within {gap} of an equal share"
    if verdict.word == "unfair":
        return f"The seats are unfair: at least one is more than {gap} from an equal share"
    return (
        f"It is undecided whether every seat is within {gap} of an equal share "
        f"(about {verdict.games_needed:,} games would probably tell)"
    )


def add_seats(report: Report, seats: Seats, info: ScenarioInfo, margin: float, *, by_lot: bool) -> None:
    table = report.summary["seats"] = seat_rows(seats, info.strategies)
    fair = 1 / info.players
    names = [f"Seat {row['seat']}" + ("" if info.equal_players else f" ({row['strategy']})") for row in table]
    shares = {name: row["win_share"] for name, row in zip(names, table, strict=True)}
    wins = listed(f"{lower_first(name)} wins {shown(share)}" for name, share in shares.items())
    best = max(shares, key=lambda name: shares[name].value)
    clear = all(share.high < shares[best].low for name, share in shares.items() if name != best)
    title = f"{best} wins most: {rounded(shares[best])} of games" if clear else "No one seat is clearly ahead"
    if info.equal_players:
        verdict = seat_verdict(seats, margin)
        report.summary["verdict"] = verdict.word
        opening = verdict_text(verdict, margin)
        title = "The seats are level" if verdict.word == "fair" else title
    elif by_lot:
        opening = "The players differ"
    else:
        opening = "The players differ, so this measures seat and player together"
    report.findings.append(f"{opening}; {wins}, where {fair:.1%} is level.")
    if by_lot:
        report.findings[-1] += f" {BY_LOT}"
    chart = charts.bars(
        {"": shares}, "Share of wins (%)", level=(100 * fair, "Equal share"), margin=100 * margin
    )
    note = f"{seats_note(by_lot=by_lot)} A shared win is split among the winners."
    report.sections.append(Section("seats", title, note, table, chart))


def seat_columns(seats: Sequence[Sample], count: int) -> Row:
    return {f"seat_{n + 1}": seats[n].share() if n < len(seats) else None for n in range(count)}
