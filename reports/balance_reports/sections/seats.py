"""Reports the win share of each seat, for any game."""

from collections.abc import Sequence

from balance_reports.evidence.contest import Side, lone_seats
from balance_reports.evidence.figures import Seats, furthest_of
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.numbers import brief, hedged, percent
from balance_reports.page.prose import counted, listed, lower_first, percentages, upper_first
from balance_reports.page.report import KeyFigure, Report, Row, Section, Statement, more_games
from balance_reports.sections.networks import TRAIN_LONGER, Named, add_networks
from balance_reports.stats.estimates import MIN_GAMES, Sample
from balance_reports.stats.verdicts import Verdict, equal_share, is_largest, seat_verdict

BY_LOT = "The start player is drawn by lot, so a seat stands for a person and not for a place in the order."
ONE_NETWORK = "A trained network has habits of its own, which can favour a seat."
TRAIN_AGAIN = Statement(
    "Train a second network, with another seed, before you judge the seats.",
    "Only what both of them show is likely to come from the rules.",
)
SEAT_AND_PLAYER = Statement(
    "Do not judge the seats by this, since it measures seat and player together.",
    "A tournament ranks the players; its command is at the end of the report.",
)

_BIG = 0.3  # An advantage is big if it surely exceeds this fraction of an equal share.


def seats_note(*, by_lot: bool) -> str:
    return BY_LOT if by_lot else "Seats count from 1, in the order of the first turn."


def seat_rows(seats: Sequence[Sample], strategies: Sequence[str]) -> list[Row]:
    return [
        {"seat": number, "strategy": strategy, "win_share": seat.share()}
        for number, (seat, strategy) in enumerate(zip(seats, strategies, strict=True), start=1)
    ]


def side_rows(wins: Seats, sides: Sequence[Side]) -> list[Row]:
    """The sides for a summary. One that is dealt anew in each game has no seats."""
    return [
        {"side": side.number, "name": side.label, "seats": list(side.seats), "win_share": won.share()}
        for side, won in zip(sides, wins, strict=True)
    ]


def side_wins(wins: Seats, sides: Sequence[Side]) -> str:
    """The clause "seats 1 and 3 win 48% of games, and seats 2 and 4 win 52%"."""
    first, *others = (
        f"{side.does('wins', 'win')} {brief(won.share())}" for side, won in zip(sides, wins, strict=True)
    )
    return ", ".join([f"{first} of games", *others[:-1], *(f"and {last}" for last in others[-1:])])


def sides_figures(wins: Seats, sides: Sequence[Side]) -> list[KeyFigure]:
    pairs = zip(sides, wins, strict=True)
    return (
        []
        if are_vague(wins)
        else [KeyFigure(brief(won.share()), f"wins for {side.noun}") for side, won in pairs]
    )


def named_wins(wins: Seats, sides: Sequence[Side] = ()) -> Named:
    pairs = zip(sides or lone_seats(len(wins)), wins, strict=True)
    return {f"the wins of {side.noun}": won.share() for side, won in pairs}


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
    seats: Seats,
    verdict: Verdict,
    margin: float,
    info: ScenarioInfo,
    *,
    is_order: bool,
    levels: Sequence[float] = (),
) -> Statement:
    """The answer on whether the seats are fair, or the sides in a game that has them.

    `verdict` is for these players, and `is_order` says that the seats differ only in when they play.
    """
    sides, unit = info.contest.sides, info.contest.unit
    levels = levels or [equal_share(seats)] * len(seats)
    wins = upper_first(side_wins(seats, sides)) if sides else f"The seats win {seat_wins(seats)} of games"
    if are_vague(seats):
        games = counted(min(seat.count for seat in seats), "game")
        wins = f"With only {games}, each {unit}'s share of the wins is wide open"
    bands = [
        f"from {100 * max(0, level - margin):.3g}% to {100 * min(1, level + margin):.3g}%" for level in levels
    ]
    band = (
        bands[0]
        if len(set(bands)) == 1
        else f"within {100 * margin:g} points of {percentages(levels)} in turn"
    )
    joint = ". Fair" if sides else ", and fair"
    if info.has_trained_network:
        return Statement(
            f"One trained network cannot tell whether the {unit}s are fair.",
            f"{wins}{joint} is {band}. {ONE_NETWORK}",
        )
    if verdict.word == "fair":
        anything = ". Anything" if sides else ", and anything"
        return Statement(f"The {unit}s are fair.", f"{wins}{anything} {band} counts as fair.")
    if verdict.word == "undecided":
        return Statement(
            f"These games cannot tell whether the {unit}s are fair.", f"{wins}{joint} is {band}."
        )
    gaps = [seat.share().shifted(-level, "share_change") for seat, level in zip(seats, levels, strict=True)]
    place = furthest_of(gaps, are_sides=True)  # Of two seats too, the one that is ahead is named.
    gap, side = gaps[place], (sides or lone_seats(len(seats)))[place]
    is_order = is_order and not (sides or info.has_chosen_factions)
    who = {1: "Going first", len(seats): "Going last"}.get(place + 1) if is_order else None
    is_big = max(gap.low, -gap.high) > _BIG * levels[place]
    size = "a big" if is_big else "an" if gap.value > 0 else "a"
    edge = f"{size} {'advantage' if gap.value > 0 else 'disadvantage'}"
    subject = side.does("has", "have") if gap.value > 0 else side.does("is at", "are at")
    sentence = f"{who} is {edge}." if who else f"{upper_first(subject)} {edge}."
    if are_vague(seats):
        wins = f"{upper_first(side.does('wins', 'win'))} {hedged(seats[place].share())} of games"
    fair = f"each {percent(levels[0])}" if len(set(bands)) == 1 else f"them {percentages(levels)}"
    return Statement(sentence, f"{wins}; a fair game would give {fair}.")


def advice_on(verdict: Verdict, info: ScenarioInfo) -> Statement:
    if info.has_trained_network:
        return TRAIN_AGAIN
    if verdict.word == "fair":
        return Statement(f"The {info.contest.unit}s need no fix, for these players.")
    if verdict.word == "unfair" and info.contest.has_dealt_sides:
        return Statement(
            "Level the sides, by their sizes, their powers or what each needs to win.",
            "A seat's side changes from game to game, so a handicap by seat cannot do it.",
        )
    if verdict.word == "unfair":
        how = "The fairness study looks for a rule that does; its command is at the end of the report."
        return Statement(f"Level the {info.contest.unit}s.", how if info.has_handicap else "")
    if verdict.games_needed is None:
        return TRAIN_LONGER
    return more_games(
        f"Play about {verdict.games_needed:,} games, which would probably tell.", "--games sets that."
    )


def add_seats(report: Report, seats: Seats, info: ScenarioInfo, margin: float, *, by_lot: bool) -> None:
    table = report.summary["seats"] = seat_rows(seats, info.strategies)
    fair = equal_share(seats)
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
        report.advice = advice_on(verdict, info)
        title = "The seats are level" if final.word == "fair" else title
    else:
        wins = listed(f"{lower_first(name)} wins {hedged(share)}" for name, share in shares.items())
        report.answer = Statement(f"{title}.", f"The players differ: {wins}, where {percent(fair)} is level.")
        report.advice = SEAT_AND_PLAYER
    add_networks(report, named_wins(seats), info)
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
