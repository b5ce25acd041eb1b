"""Win share by seat, for any game."""

from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.numbers import brief
from balance_reports.document.prose import listed, lower_first, percentages
from balance_reports.document.report import KeyFigure, Report, Row, Section, Statement
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.seats import Seats, furthest_seat
from balance_reports.stats.estimates import Sample
from balance_reports.stats.verdicts import Verdict, seat_verdict

BY_LOT = "The start player is drawn by lot, so a seat stands for a person and not for a place in the order."

_BIG = 0.3  # of an equal share


def seats_note(*, by_lot: bool) -> str:
    return BY_LOT if by_lot else "Seats count from 1, in the order of the first turn."


def seat_rows(seats: Sequence[Sample], strategies: Sequence[str]) -> list[Row]:
    return [
        {"seat": number, "strategy": strategy, "win_share": seat.share()}
        for number, (seat, strategy) in enumerate(zip(seats, strategies, strict=True), start=1)
    ]


def seat_wins(seats: Seats) -> str:
    return percentages(seat.average for seat in seats)


def seats_figure(seats: Seats, label: str = "wins, from the first seat to the last") -> KeyFigure:
    return KeyFigure("/".join(f"{100 * seat.average:.0f}" for seat in seats) + "%", label)


def seats_answer(seats: Seats, verdict: Verdict, margin: float, *, is_order: bool) -> Statement:
    """`is_order` says that the seats differ only in when they play."""
    level = 1 / len(seats)
    wins = f"The seats win {seat_wins(seats)} of games"
    band = f"from {100 * max(0, level - margin):.3g}% to {100 * min(1, level + margin):.3g}%"
    if verdict.word == "fair":
        return Statement("The seats are fair.", f"{wins}, and anything {band} counts as fair.")
    if verdict.word == "undecided":
        return Statement(
            "These games cannot tell whether the seats are fair.", f"{wins}, and fair is {band}."
        )
    seat, gap = furthest_seat([seats])
    who = {1: "Going first", len(seats): "Going last"}.get(seat) if is_order else None
    size = "a big" if abs(gap.value) > _BIG * level else "an" if gap.value > 0 else "a"
    edge = f"{size} {'advantage' if gap.value > 0 else 'disadvantage'}"
    sentence = f"{who} is {edge}." if who else f"Seat {seat} {'has' if gap.value > 0 else 'is at'} {edge}."
    return Statement(sentence, f"{wins}; a fair game would give each {level:.0%}.")


def _advice(verdict: Verdict) -> Statement:
    if verdict.word == "fair":
        return Statement("The seats need no fix.")
    if verdict.word == "unfair":
        return Statement("Level the seats.", "'balance fairness' finds the fairest rule for that.")
    return Statement(
        f"Play about {verdict.games_needed:,} games, which would probably tell.", "--games sets that."
    )


def add_seats(report: Report, seats: Seats, info: ScenarioInfo, margin: float, *, by_lot: bool) -> None:
    table = report.summary["seats"] = seat_rows(seats, info.strategies)
    fair = 1 / info.players
    names = [f"Seat {row['seat']}" + ("" if info.equal_players else f" ({row['strategy']})") for row in table]
    shares = {name: row["win_share"] for name, row in zip(names, table, strict=True)}
    best = max(shares, key=lambda name: shares[name].value)
    clear = all(share.high < shares[best].low for name, share in shares.items() if name != best)
    title = f"{best} wins most: {brief(shares[best])} of games" if clear else "No one seat is clearly ahead"
    if info.equal_players:
        verdict = seat_verdict(seats, margin)
        report.summary["verdict"] = verdict.word
        report.answer, report.advice = (
            seats_answer(seats, verdict, margin, is_order=not by_lot),
            _advice(verdict),
        )
        title = "The seats are level" if verdict.word == "fair" else title
    else:
        wins = listed(f"{lower_first(name)} wins {brief(share)}" for name, share in shares.items())
        report.answer = Statement(f"{title}.", f"The players differ: {wins}, where {fair:.0%} is level.")
        report.advice = Statement(
            "Do not judge the seats by this, since it measures seat and player together.",
            "'balance tournament' ranks the players, and 'balance fairness' finds a handicap for them.",
        )
    if by_lot:
        report.answer = report.answer.plus(BY_LOT)
    report.key_figures.append(seats_figure(seats))
    chart = charts.bars(
        {"": shares}, "Share of wins (%)", level=(100 * fair, "Equal share"), margin=100 * margin
    )
    note = f"{seats_note(by_lot=by_lot)} A shared win is split among the winners."
    report.sections.append(Section("seats", title, note, table, chart))


def seat_columns(seats: Sequence[Sample], count: int) -> Row:
    return {f"seat_{n + 1}": seats[n].share() if n < len(seats) else None for n in range(count)}
