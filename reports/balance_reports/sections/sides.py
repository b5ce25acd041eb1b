"""Reports who wins where seats are not all rivals: each side's share, or a co-operative game's rate."""

from dataclasses import replace

from balance_reports.evidence.figures import Seats
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sides import ONE_SIDE, SIDES, as_played
from balance_reports.evidence.sums import Sums
from balance_reports.page import charts
from balance_reports.page.numbers import brief, hedged, percent
from balance_reports.page.prose import counted, listed, upper_first
from balance_reports.page.report import KeyFigure, Report, Section, Statement
from balance_reports.sections.networks import add_disagreement, add_networks
from balance_reports.sections.seats import (
    SEAT_AND_PLAYER,
    add_seats,
    advice_on,
    named_wins,
    seat_rows,
    seats_answer,
    side_rows,
    sides_figures,
    verdict_on_game,
)
from balance_reports.stats.estimates import MIN_GAMES, Estimate, Sample
from balance_reports.stats.verdicts import equal_share, is_largest, seat_verdict

SIDE_SCORE = "A side's score is the average of its seats' scores, so a score that partners share counts once."


def add_sides(report: Report, sums: Sums, seats: Seats, info: ScenarioInfo, margin: float) -> None:
    info = replace(info, contest=as_played(info.contest, sums, info.players))
    report.summary["seats"] = seat_rows(seats, info.strategies)
    alone = sums.overall(ONE_SIDE)["win"]
    if info.contest.sides:
        _add_shares(report, sums, info, margin)
    else:
        report.summary |= {"sides": [], "verdict": "undecided", "games_needed": None}
        report.answer = Statement("No game had more than one side, so the sides cannot be compared.")
        report.advice = Statement("Play more games, or check the function 'side'.")
    if alone.count:
        share = _how_often(alone, sums)
        report.summary["one_side"] = {"games": share, "win_rate": alone.share()}
        report.findings.append(
            f"In {hedged(share)} of games every seat is on one side, which wins {hedged(alone.share())} of "
            "them. The sides' shares leave those games out."
        )
    if info.contest.has_dealt_sides:
        _add_seats_too(report, seats, info, margin)
    if info.contest.has_score:
        report.basis["Sides"] = SIDE_SCORE


def _how_often(some: Sample, sums: Sums) -> Estimate:
    """The share of all the games that a sample has."""
    parts = [Sample.of_events(count, count) for count, _ in some.by_network]
    games = Sample.of_events(some.count, some.count).split_into(parts)
    return games.out_of(sums.samples["wins"][1]["win"]).share()


def _add_shares(report: Report, sums: Sums, info: ScenarioInfo, margin: float) -> None:
    sides = info.contest.sides
    found = [sums.samples[SIDES][side.number] for side in sides]
    wins, levels = [side["win"] for side in found], [side["equal"].average for side in found]
    report.summary["sides"] = side_rows(wins, sides)
    shares = {side.label: won.share() for side, won in zip(sides, wins, strict=True)}
    best = max(sides, key=lambda side: shares[side.label].value)
    title = "No one side is clearly ahead"
    if is_largest(shares, best.label) and min(won.count for won in wins) >= MIN_GAMES:
        title = f"{upper_first(best.does('wins', 'win'))} most: {hedged(shares[best.label])} of games"
    if info.equal_players:
        verdict = seat_verdict(wins, margin, levels)
        final = verdict_on_game(verdict, info)
        report.summary |= {"verdict": final.word, "games_needed": final.games_needed}
        report.answer = seats_answer(wins, verdict, margin, info, is_order=False, levels=levels)
        report.advice = advice_on(verdict, info)
        title = "The sides are level" if final.word == "fair" else title
    else:
        each = listed(f"{side.does('wins', 'win')} {hedged(shares[side.label])}" for side in sides)
        report.answer = Statement(f"{title}.", f"The players differ: {each}.")
        report.advice = replace(
            SEAT_AND_PLAYER, sentence="Do not judge the sides by this, since the players differ too."
        )
    add_networks(report, named_wins(wins, sides), info)
    report.key_figures += sides_figures(wins, sides)
    table = [{"side": label, "win_share": share} for label, share in shares.items()]
    for row, side, own in zip(table, sides, found, strict=True):
        if not side.seats:
            played = _how_often(own["win"], sums)
            row |= {"average_seats": own["seats"].average, "share_of_games_that_have_it": played}
        elif side.name:
            row["seats"] = listed(side.seats)
    is_even = max(levels) - min(levels) < margin / 100
    level = (100 * levels[0], "Equal share") if is_even else None
    chart = charts.bars({"": shares}, "Share of games won (%)", level=level, margin=100 * margin)
    note = "Partners win together. A tie is split among the sides, whatever their sizes."
    report.sections.append(Section("sides", title, note, table, chart))


def _add_seats_too(report: Report, seats: Seats, info: ScenarioInfo, margin: float) -> None:
    """Say whether the seat matters, which dealt sides leave open."""
    own = Report("", "")
    add_seats(own, seats, replace(info, contest=replace(info.contest, sides=())), margin, by_lot=False)
    note = (
        "The sides change from game to game, and a seat wins with its side. So an equal share is the "
        f"average seat's, {percent(equal_share(seats))}."
    )
    report.sections += [replace(section, note=note) for section in own.sections]
    if not info.equal_players:
        return
    report.summary["seat_verdict"] = own.summary["verdict"]
    report.findings += [str(own.answer), *own.findings]
    if own.summary["verdict"] == "unfair" and report.summary["verdict"] == "fair":
        report.answer = Statement("The sides are fair, but the seats are not.", report.answer.detail)
        report.advice = own.advice


def add_win_rate(report: Report, wins: Sample, info: ScenarioInfo) -> None:
    rate = report.summary["win_rate"] = wins.share()
    who = "The table" if info.players > 1 else "The player"
    played = counted(wins.count, "game")
    report.answer = Statement(f"{who} wins {hedged(rate)} of games.")
    report.advice = Statement(
        "Set the difficulty by this rate, and try it with weaker and stronger players.",
        "A game against the rules alone depends more on skill than one between equal rivals does.",
    )
    if wins.total == 0:
        report.answer = Statement(
            f"{who} won none of {played}.", f"The true rate may be up to {percent(rate.high)}."
        )
        report.advice = Statement(
            "Find out whether the game can be won at all, before you make it easier.",
            "These players may be too weak for it. A function 'progress' or a strategy would guide them.",
        )
    elif wins.total == wins.count:
        report.answer = Statement(
            f"{who} won all of {played}.", f"The true rate may be as low as {percent(rate.low)}."
        )
        report.advice = Statement("Make the game harder, unless it is meant to be won every time.")
    add_disagreement(report, {"the win rate": rate})
    if not rate.is_vague:
        report.key_figures.append(KeyFigure(brief(rate), "of games are won"))
    table = [{"outcome": "Won", "share_of_games": rate}]
    report.sections.append(Section("win_rate", "How often the game is won", f"Out of {played}.", table))
