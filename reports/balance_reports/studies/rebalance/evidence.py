"""The evidence of `rebalance`, and what its search aims at."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from pydantic import Field

from balance_reports.evidence.appraisal import Appraisal, PieceHarm
from balance_reports.evidence.disruption import Disruption
from balance_reports.evidence.goals import SEATS, STYLES, Confirmed, Goal, Reading, gain
from balance_reports.evidence.model import Evidence
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.rebalance.solver import Key, Target

_CARD_AIM, _SETTLED, _NEARLY_OUT = 0.25, 0.5, 0.9  # These are distances from a deck's median, in tolerances.
_MANY = 0.1  # With this share of the pieces out of line, fixing them would push borderline ones out.
# A miss by one tolerance, and a miss by half a goal's range, cost this many edits.
_CARD_COST, _GOAL_COST = 5, 50
_NOTICED = 0.1  # A goal with no range aims for a step of this many standard deviations of a game.

Harm = Disruption | PieceHarm | Literal["no help"]


class Edit(Evidence):
    key: str  # The key is written as --set takes it.
    before: int | list[int]
    after: int | list[int]
    table: str = ""  # `table`, `id` and `column` are empty for a setting.
    id: str = ""
    column: str = ""
    is_stand_in: bool = False  # The value before the edit was a guess.


class DroppedEdit(Evidence):
    edit: Edit
    harm: Harm


class RebalanceEvidence(Evidence):
    goals: list[Goal]
    is_default: bool
    varied: list[str]  # These pieces have a number that may change.
    edits: list[Edit]
    own: Confirmed  # These games were played by the study's own players.
    adapted: Confirmed | None = None
    adapted_by: Literal["training", "search", ""] = ""
    training_games: int = 0
    dropped: list[DroppedEdit] = Field(default_factory=list)
    lineup: str = "fresh"  # This ends the names of the scenarios behind `own`.
    stops_adapted: bool = False  # Games of the adapted players could not be played to their end.


def harm_of(pieces: Collection[str], goals: Sequence[Goal], sides: Confirmed) -> Harm | None:
    """What speaks against an edit to those pieces. With no `goals`, it was made for the cards' sake."""
    after, before = sides.found.cards, sides.usual.cards
    if after and before:
        # An edit for another goal may move a piece, as long as the piece keeps its part in the game.
        spoilt = [*after.priced_out(before), *after.pushed_out(before)]
        for piece in pieces:
            if (not goals or piece in spoilt) and (harm := after.harm_to(piece, before)):
                return harm
    is_unmet = any(sides.outcome(goal) != "met" for goal in goals)
    return "no help" if is_unmet and gain(goals, sides.found, sides.usual).value <= 0 else None


def pieces_to_fix(found: Appraisal, first: Appraisal) -> list[str]:
    """The pieces that may be edited. `first` is of the pack as it was."""
    if len(first.out_of_line) < _MANY * len(first.tiers):
        return found.out_of_line
    edge = _NEARLY_OUT * found.tolerance
    return [
        name
        for name, value in found.values.items()
        if abs(value.value) > edge and value.excludes(math.copysign(_SETTLED * found.tolerance, value.value))
    ]


def card_targets(
    found: Appraisal, to_fix: Collection[str], slopes: Mapping[str, Mapping[Key, float]]
) -> list[Target[Key]]:
    """A target for each set of twins.

    A piece is brought to the middle, so that the next run finds it sound.
    """
    targets = []
    for name in {found.twins[slope]: slope for slope in slopes}.values():
        value, tolerance = found.values[name], found.tolerance
        if not math.isfinite(value.value):
            continue
        aim = _CARD_AIM * tolerance if name in to_fix else tolerance
        low, high = -aim, aim
        if name not in to_fix or abs(value.value) <= _SETTLED * tolerance or not value.excludes(0):
            low, high = min(low, value.value), max(high, value.value)
        targets.append(Target(value.value, low, high, slopes[name], _CARD_COST / tolerance))
    return targets


def parts_of(goal: Goal, found: Reading) -> dict[str, Estimate]:
    """The figures that must each lie in the goal's range."""
    if goal.name == SEATS:
        return dict(zip(found.sides or map(str, range(len(found.gaps))), found.gaps, strict=True))
    if goal.is_of_factions:
        return found.factions
    return found.styles if goal.name == STYLES else {goal.name: goal.figure(found)}


def _range_of(goal: Goal, baseline: Reading) -> tuple[float, float, float]:
    """The ends of a goal's range, and how far inside them the search aims."""
    if goal.name in (SEATS, STYLES) or goal.is_of_factions:
        return -math.inf if goal.name == STYLES else -goal.high, goal.high, goal.high / 2
    step, now = _NOTICED * goal.deviation(baseline), goal.figure(baseline).value
    if goal.direction:
        return (
            (now + step / 2, math.inf, step / 2)
            if goal.direction > 0
            else (-math.inf, now - step / 2, step / 2)
        )
    return (
        goal.low,
        goal.high,
        (goal.high - goal.low) / 4 if math.isfinite(goal.high - goal.low) else step / 2,
    )


def is_outside(goal: Goal, found: Reading, baseline: Reading) -> bool:
    low, high, _ = _range_of(goal, baseline)
    return any(figure.value < low or figure.value > high for figure in parts_of(goal, found).values())


def goal_targets(
    goal: Goal, found: Reading, baseline: Reading, slopes: Mapping[str, Mapping[Key, float]]
) -> list[Target[Key]]:
    """The targets of one goal, whose `slopes` are keyed by part.

    A goal that is met is only held where it is.
    """
    low, high, inset = _range_of(goal, baseline)
    is_sought = is_outside(goal, found, baseline) or (
        is_outside(goal, baseline, baseline) and goal.outcome(found, baseline) != "met"
    )
    targets = []
    for part, figure in parts_of(goal, found).items():
        ends = low + inset, high - inset
        if not is_sought:
            ends = min(ends[0], figure.value), max(ends[1], figure.value)
        if math.isfinite(figure.value):
            targets.append(Target(figure.value, *ends, slopes.get(part, {}), _GOAL_COST / (2 * inset)))
    return targets
