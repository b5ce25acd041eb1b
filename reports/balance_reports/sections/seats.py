"""Reports the win share of each seat, for any game."""

from collections.abc import Sequence

from balance_reports.evidence.figures import Seats, furthest_seat
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.numbers import hedged, percent
from balance_reports.page.prose import counted, listed, lower_first, percentages
from balance_reports.page.report import KeyFigure, Report, Row, Section, Statement
from balance_reports.stats.estimates import MIN_GAMES, Sample
from balance_reports.stats.verdicts import Verdict, is_largest, seat_verdict

BY_LOT = "The start player is drawn by lot, so a seat stands for a person and not for a place in the order."
ONE_NETWORK = "A trained network has habits of its own, which can favour a seat."
TRAIN_AGAIN = Statement(
    "Train a second network, with another seed, before you judge the seats.",
    "Only what both of them show is likely to come from the rules.",
)

_BIG = 0.3  # An advantage is big if it surely exceeds this fraction of an equal share.


def seats_note(*, by_lot: bool) -> str:
    return BY_LOT if by_lot else "Seats count from 1, in the order of the first turn."


def seat_rows(seats: Sequence[Sample], strategies: Sequence[str]) -> list[Row]:
    return [
        {"seat": number, "strategy": strategy, "win_share": seat.share()}
        for number, (seat, strategy) in enumerate(zip(seats, strategies, strict=True), start=1)
    ]


def seat_wins(seats: Seats) -> str:
    return percentages(seat.average for seat in seats)


def are_vague(seats: Seats) -> bool:
    return any(seat.share().is_vague for seat in seats)


def seats_figures(seats: Seats, label: str = "wins, from the first seat to the last") -> list[KeyFigure]:
    """One key figure, or none if the games are too few to carry it."""
    value = "/".join(percent(seat.average).removesuffix("%") for seat in seats) + "%"
    return [] if are_vague(seats) else [KeyFigure(value, label)]


def verdict_on_game(verdict: Verdict, info: ScenarioInfo) -> Verdict:
    """The verdict on the game itself.

    One trained network is a single draw, so no number of its games decides it.
    """
    return Verdict("undecided") if info.has_trained_network else verdict


def seats_answer(
    seats: Seats, verdict: Verdict, margin: float, info: ScenarioInfo, *, is_order: bool
) -> Statement:
    """The answer on whether the seats are fair.

    `verdict` is for these players, and `is_order` says that the seats differ only in when they play.
    """
    level = 1 / len(seats)
    wins = f"The seats win {seat_wins(seats)} of games"
    if are_vague(seats):
        wins = f"With only {counted(seats[0].count, 'game')}, each seat's share of the wins is wide open"
    band = f"from {100 * max(0, level - margin):.3g}% to {100 * min(1, level + margin):.3g}%"
    if info.has_trained_network:
        return Statement(
            "One trained network cannot tell whether the seats are fair.",
            f"{wins}, and fair is {band}. {ONE_NETWORK}",
        )
    if verdict.word == "fair":
        return Statement("The seats are fair.", f"{wins}, and anything {band} counts as fair.")
    if verdict.word == "undecided":
        return Statement(
            "These games cannot tell whether the seats are fair.", f"{wins}, and fair is {band}."
        )
    seat, gap = furthest_seat([seats])
    who = {1: "Going first", len(seats): "Going last"}.get(seat) if is_order else None
    is_big = max(gap.low, -gap.high) > _BIG * level
    size = "a big" if is_big else "an" if gap.value > 0 else "a"
    edge = f"{size} {'advantage' if gap.value > 0 else 'disadvantage'}"
    sentence = f"{who} is {edge}." if who else f"Seat {seat} {'has' if gap.value > 0 else 'is at'} {edge}."
    if are_vague(seats):
        wins = f"Seat {seat} wins {hedged(seats[seat - 1].share())} of games"
    return Statement(sentence, f"{wins}; a fair game would give each {percent(level)}.")


def _advice(verdict: Verdict, info: ScenarioInfo) -> Statement:
    if info.has_trained_network:
        return TRAIN_AGAIN
    if verdict.word == "fair":
        return Statement("The seats need no fix, for these players.")
    if verdict.word == "unfair":
        how = "The fairness study looks for a rule that does; the report has its command."
        return Statement("Level the seats.", how if info.has_handicap else "")
    return Statement(
        f"Play about {verdict.games_needed:,} games, which would probably tell.", "--games sets that."
    )


def add_seats(report: Report, seats: Seats, info: ScenarioInfo, margin: float, *, by_lot: bool) -> None:
    table = report.summary["seats"] = seat_rows(seats, info.strategies)
    fair = 1 / info.players
    names = [f"Seat {row['seat']}" + ("" if info.equal_players else f" ({row['strategy']})") for row in table]
    shares = {name: row["win_share"] for name, row in zip(names, table, strict=True)}
    best = max(shares, key=lambda name: shares[name].value)
    title = "No one seat is clearly ahead"
    if is_largest(shares, best) and seats[0].count >= MIN_GAMES:
        who = " with this network" if info.has_trained_network and info.equal_players else ""
        title = f"{best} wins most{who}: {hedged(shares[best])} of games"
    if info.equal_players:
        verdict = seat_verdict(seats, margin)
        final = verdict_on_game(verdict, info)
        report.summary |= {"verdict": final.word, "games_needed": final.games_needed}
        report.answer = seats_answer(seats, verdict, margin, info, is_order=not by_lot)
        report.advice = _advice(verdict, info)
        title = "The seats are level" if final.word == "fair" else title
    else:
        wins = listed(f"{lower_first(name)} wins {hedged(share)}" for name, share in shares.items())
        report.answer = Statement(f"{title}.", f"The players differ: {wins}, where {percent(fair)} is level.")
        report.advice = Statement(
            "Do not judge the seats by this, since it measures seat and player together.",
            "A tournament ranks the players; the report has its command.",
        )
    if by_lot:
        report.answer = report.answer.plus(BY_LOT)
    report.key_figures += seats_figures(seats)
    chart = charts.bars(
        {"": shares}, "Share of wins (%)", level=(100 * fair, "Equal share"), margin=100 * margin
    )
    note = f"{seats_note(by_lot=by_lot)} A shared win is split among the winners."
    report.sections.append(Section("seats", title, note, table, chart))


def seat_columns(seats: Sequence[Sample], count: int) -> Row:
    return {f"seat_{n + 1}": seats[n].share() if n < len(seats) else None for n in range(count)}
