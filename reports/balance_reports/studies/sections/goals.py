"""Goals, and how a scenario fares by them, in words."""

import math
from collections.abc import Sequence

from balance_reports.document.numbers import brief
from balance_reports.document.prose import listed, lower_first
from balance_reports.measure.goals import CARDS, SEATS, STYLES, Confirmed, Goal, Reading, gain

_WANTED = {SEATS: "level seats", CARDS: "cards in line with their decks", STYLES: "no dominant style"}
_COLUMNS = {SEATS: "widest_gap", CARDS: "cards_from_their_decks", STYLES: "best_style_over_level"}


def wanted(goal: Goal) -> str:
    if not goal.label:
        return _WANTED[goal.name]
    label = lower_first(goal.label)
    if goal.direction:
        return f"{label} as {'high' if goal.direction > 0 else 'low'} as may be"
    low, high = (f"{100 * end:g}%" if goal.is_share else f"{end:g}" for end in (goal.low, goal.high))
    if math.isinf(goal.low) or math.isinf(goal.high):
        return f"{label} of at most {high}" if math.isinf(goal.low) else f"{label} of at least {low}"
    return f"{label} from {low} to {high}"


def all_wanted(goals: Sequence[Goal], *, is_default: bool) -> str:
    told = listed(map(wanted, goals))
    noun = "goals" if len(goals) > 1 else "goal"
    return f"the default {noun} of {told} (--goal sets another)" if is_default else f"your {noun} of {told}"


def column_of(goal: Goal) -> str:
    return goal.name if goal.label else _COLUMNS[goal.name]


def seat_shares(found: Reading) -> str:
    return listed(f"{gap.value + 1 / len(found.gaps):.0%}" for gap in found.gaps)


def compared(goal: Goal, found: Reading, usual: Reading, otherwise: str) -> str:
    """A clause, such as "rounds at 5.1, against 4.6 with no twist"."""
    if goal.label:
        now, then = (brief(goal.figure(each)) for each in (found, usual))
        return f"{lower_first(goal.label)} at {now}, against {then} {otherwise}"
    if goal.name == SEATS:
        return f"the seats win {seat_shares(found)}, against {seat_shares(usual)} {otherwise}"
    if goal.name == STYLES:
        return f"the best style is {_best_style(found)}, against {_best_style(usual)} {otherwise}"
    now, then = (brief(goal.figure(each)) for each in (found, usual))
    return f"a typical card is {now} from its deck, against {then} {otherwise}"


def each_compared(goals: Sequence[Goal], found: Reading, usual: Reading, otherwise: str) -> str:
    return "; ".join(compared(goal, found, usual, otherwise) for goal in goals)


def with_experts(goals: Sequence[Goal], experts: Confirmed, otherwise: str) -> str:
    """A sentence on whether the advice holds for the strongest players."""
    gained = gain(goals, experts.found, experts.usual)
    opening = "Among experts we cannot tell if it helps"
    if gained.excludes(0):
        opening = "It helps experts too" if gained.value > 0 else "But among experts it is worse"
    return f"{opening}: {each_compared(goals, experts.found, experts.usual, otherwise)}."


def _best_style(found: Reading) -> str:
    if not found.styles:
        return "not known"
    name = max(found.styles, key=lambda each: found.styles[each].value)
    return f"{name} with {found.styles[name].value + 1 / len(found.gaps):.0%} of wins"
