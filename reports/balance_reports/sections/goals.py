"""Describes goals, and how a scenario fares by them."""

import math
from collections.abc import Mapping, Sequence

from balance_reports.evidence.figures import WIN_RATE
from balance_reports.evidence.goals import (
    CARDS,
    FACTIONS,
    SEATS,
    STYLES,
    WINS,
    Confirmed,
    Goal,
    Reading,
    gain,
)
from balance_reports.page import charts
from balance_reports.page.numbers import from_to, hedged, percent
from balance_reports.page.prose import listed, lower_first, percentages
from balance_reports.page.report import Row, Section, Statement
from balance_reports.stats.estimates import FEW_GAMES

_WANTED = {
    SEATS: "level seats",
    CARDS: "cards in line with their decks",
    STYLES: "no dominant style",
    FACTIONS: "level factions",
}
_COLUMNS = {
    SEATS: "widest_gap",
    CARDS: "cards_from_their_decks",
    STYLES: "best_style_over_level",
    FACTIONS: "widest_gap_of_a_faction",
}
_MAX_DOTS = 60
_TOO_FEW = "the games are too few to give a figure"


def is_win_rate(goal: Goal) -> bool:
    return goal.name == WINS and goal.label == WIN_RATE[WINS].label


def figure_of(goal: Goal) -> str:
    """The figure of a goal that has a label, as the subject of a sentence."""
    return "the win rate" if is_win_rate(goal) else f"the figure for {lower_first(goal.label)}"


def wanted(goal: Goal) -> str:
    if not goal.label:
        return "level sides" if goal.of_sides else _WANTED[goal.name]
    label = "a win rate" if is_win_rate(goal) else lower_first(goal.label)
    if goal.direction:
        return f"{label} as {'high' if goal.direction > 0 else 'low'} as possible"
    low, high = (f"{100 * end:g}%" if goal.is_share else f"{end:g}" for end in (goal.low, goal.high))
    if math.isinf(goal.low) or math.isinf(goal.high):
        return f"{label} of at most {high}" if math.isinf(goal.low) else f"{label} of at least {low}"
    return f"{label} from {low} to {high}"


def all_wanted(goals: Sequence[Goal], *, is_default: bool) -> str:
    noun = "goals" if len(goals) > 1 else "goal"
    return f"{'the default' if is_default else 'your'} {noun} of {listed(map(wanted, goals))}"


def column_of(goal: Goal) -> str:
    return goal.name if goal.label else _COLUMNS[goal.name]


def seat_shares(found: Reading) -> str:
    return percentages(found.shares)


def compared(goal: Goal, found: Reading, baseline: Reading, otherwise: str) -> str:
    """A clause, such as "the figure for rounds is 5.1, against 4.6 before"."""
    if min(found.games, baseline.games) < FEW_GAMES:
        return _TOO_FEW
    if goal.label:
        then, now = from_to(goal.figure(baseline), goal.figure(found)).removeprefix("from ").split(" to ")
        return f"{figure_of(goal)} is {now}, against {then} {otherwise}"
    if goal.name == SEATS:
        earlier_wins = seat_shares(baseline) if found.sides == baseline.sides else _by_side(baseline)
        wins = f"the wins are {_by_side(found)}" if found.sides else f"the seats win {seat_shares(found)}"
        return f"{wins}, against {earlier_wins} {otherwise}"
    if goal.name == FACTIONS:
        return f"the factions win from {faction_range(found)}, against {faction_range(baseline)} {otherwise}"
    if goal.name == STYLES:
        return f"the best style is {_best_style(found)}, against {_best_style(baseline)} {otherwise}"
    spread, earlier = (goal.figure(side).value for side in (found, baseline))
    if not (earlier > 0 and spread >= 0):
        return "the trials are too few to judge the cards"
    way = "nearer to" if spread < earlier else "further from"
    return f"a typical card is {abs(spread / earlier - 1):.0%} {way} the middle of its deck than {otherwise}"


def faction_range(found: Reading) -> str:
    """A phrase such as "48% (Ox) to 52% (Tiger)"."""
    shares = {name: own for name, own in found.faction_shares.items() if math.isfinite(own.value)}
    ends = sorted(shares, key=lambda name: shares[name].value)
    return (
        " to ".join(f"{hedged(shares[name])} ({name})" for name in dict.fromkeys(ends[:1] + ends[-1:]))
        or "not known"
    )


def factions_section(readings: Mapping[str, Reading]) -> Section:
    """Each faction's wins in some versions of the game, by their headings."""
    names = list(dict.fromkeys(name for found in readings.values() for name in found.faction_shares))
    rows: list[Row] = [
        {"faction": name, "version": heading, "win_share": found.faction_shares[name], "gap": gap}
        for name in names
        for heading, found in readings.items()
        if (gap := found.factions.get(name))
    ]
    series = {heading: found.factions for heading, found in readings.items() if found.factions}
    chart = charts.dots(series, "Wins above (+) or below (−) level (percentage points)", level=(0, "Level"))
    note = "They were dealt by lot, so no seat favours one. In a co-op, level is the win rate without it."
    headings = {"faction": "Faction", "version": "Version", "win_share": "Wins", "gap": "From level"}
    is_drawn = len(series) <= len(charts.COLOURS) and len(rows) <= _MAX_DOTS
    return Section("factions", "The wins of each faction", note, rows, chart if is_drawn else None, headings)


def _by_side(found: Reading) -> str:
    if not found.sides:
        return seat_shares(found)
    return shares_by_side(dict(zip(found.sides, map(percent, found.shares), strict=True)))


def shares_by_side(shares: Mapping[str, str]) -> str:
    """A phrase such as "48% for seats 1 and 3, and 52% for seats 2 and 4"."""
    *others, last = (f"{share} for {side}" for side, share in shares.items())
    return ", ".join([*others, f"and {last}" if others else last])


def goals_compared(goals: Sequence[Goal], found: Reading, baseline: Reading, otherwise: str) -> str:
    if min(found.games, baseline.games) < FEW_GAMES:
        return _TOO_FEW
    return "; ".join(compared(goal, found, baseline, otherwise) for goal in goals)


def with_experts(goals: Sequence[Goal], experts: Confirmed, otherwise: str) -> Statement:
    """A statement on whether the advice holds for the strongest players."""
    gained = gain(goals, experts.found, experts.usual)
    sentence = "Fresh games confirm the gain, but the experts' games are too few to tell for them."
    if gained.excludes(0):
        sentence = (
            "Fresh games confirm the gain, "
            f"{'and it helps experts too' if gained.value > 0 else 'but for experts it is worse'}."
        )
    if min(experts.found.games, experts.usual.games) < FEW_GAMES:
        return Statement(sentence)
    return Statement(
        sentence, f"Among experts, {goals_compared(goals, experts.found, experts.usual, otherwise)}."
    )


def _best_style(found: Reading) -> str:
    if not found.styles:
        return "not known"
    name = max(found.styles, key=lambda style: found.styles[style].value)
    level = 1 / len(found.gaps) if found.style_level is None else found.style_level
    return f"{name} with {percent(found.styles[name].value + level)} of wins"
