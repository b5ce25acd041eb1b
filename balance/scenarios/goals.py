"""Parses `--goal`."""

import math
import re
from collections.abc import Collection, Sequence

from balance.scenarios.factions import has_chosen_factions, how_to_deal, why_no_factions
from balance.scenarios.game_spec import Part
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.figures import Figure
from balance_reports.evidence.goals import CARDS, DOMINANT, FACTIONS, OPEN_RATE, SEATS, STYLES, WINS, Goal
from balance_sim.core.errors import InputError, require, shortened, unknown
from balance_sim.packs.tables.values import normalize

_SIDES = "sides"  # This is another word for the goal `seats`.
_ROLES = "roles"  # This is another word for the goal `factions`.
_NAMED = (SEATS, CARDS, STYLES, FACTIONS)
_DIRECTIONS = {"high": 1, "higher": 1, "max": 1, "low": -1, "lower": -1, "min": -1}
_NUMBER = r"[+-]?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}) ?%?"
_RANGE = re.compile(rf"({_NUMBER})? ?\.\. ?({_NUMBER})?")
_TOLERANCE = 0.05  # A goal with a single value is met within this fraction of it, either way.


def default_goals(scenarios: Collection[Scenario]) -> list[str]:
    """Level seats or sides, or for a co-op an open outcome. Scenarios of different kinds have no default.

    Where the scenarios differ in their factions' own table, it is level factions.
    """
    if _differ_in_factions(scenarios):
        return [FACTIONS]
    wanted = {
        f"{WINS}={OPEN_RATE}" if scenario.contest.is_cooperative else SEATS if scenario.players > 1 else ""
        for scenario in scenarios
    }
    return list(filter(None, wanted)) if len(wanted) == 1 else []


def _differ_in_factions(scenarios: Collection[Scenario]) -> bool:
    if any(map(why_no_factions_goal, scenarios)):
        return False
    first, *others = scenarios
    return any(
        [row.values() for row in other.pack.tables[field.table]]
        != [row.values() for row in first.pack.tables[field.table]]
        for other in others
        for field in first.dealt
    )


def why_no_factions_goal(scenario: Scenario) -> str:
    """Why the goal `factions` does not apply, or nothing if it does."""
    if has_chosen_factions(scenario):
        return "Leave out --factions, which ties them to seats. The goal has them dealt by lot."
    if scenario.dealt and scenario.contest.is_for_score(scenario.players):
        return "A solo game that cannot be lost has no wins to level. The factions study compares its scores."
    return why_no_factions(scenario) + how_to_deal(scenario)


def parse_goals(given: Sequence[str], scenario: Scenario, margin: float) -> list[Goal]:
    """Parse each goal. `margin` is the largest gap from an equal share that is still level."""
    goals = {goal.text: goal for goal in (_goal(text, scenario, margin) for text in given)}
    named = [goal.name for goal in goals.values()]
    for name in named:
        require(named.count(name) == 1, f"--goal names {name} twice. Give one range or direction for it.")
    return list(goals.values())


def _goal(text: str, scenario: Scenario, margin: float) -> Goal:
    where = f"--goal {shortened(text)}"
    left, equals, wanted = text.partition("=")
    figures = scenario.measures.figures_at(scenario.players)
    name = {normalize(figure.label): key for key, figure in figures.items()}.get(
        normalize(left), normalize(left)
    )
    contest = scenario.contest
    name = SEATS if name == _SIDES and name not in figures else name
    name = FACTIONS if name == _ROLES and name not in figures else name
    require(
        name != WINS or name in figures or contest.is_for_score(scenario.players),
        f"{where}: only a game in which all win or lose together has a win rate. Here, give "
        f"{_SIDES if contest.sides else SEATS} to have them level, or the share of one, as in "
        f"{next(iter(figures), '')}=45%..55%.",
    )
    if name in figures and (equals or name not in _NAMED):
        return _of_figure(name, figures[name], wanted.strip().lower(), where)
    if name not in _NAMED:
        valid = [SEATS, CARDS, STYLES, *[FACTIONS] * bool(scenario.dealt), *figures]
        raise InputError(f"{where}: {unknown('goal', left.strip(), valid)}")
    require(not equals, f"{where}: {name} takes no value.")
    if name == FACTIONS:
        require(not why_no_factions_goal(scenario), f"{where}: {why_no_factions_goal(scenario)}")
        return Goal(text=name, name=name, is_share=True, high=margin, direction=-1)
    if name == CARDS:
        scenario.game.require(Part.PIECES, where)
        require(bool(scenario.pieces.rows), "The pack has nothing to buy.")
        return Goal(text=name, name=name, direction=-1)
    require(
        not contest.is_cooperative,
        f"{where} makes no sense with {scenario.describe()}, where all win or lose together. "
        f"Give the win rate that you want, as in {WINS}=55%..65%.",
    )
    scenario.require_rivals(where, "give a figure, such as score=high")
    if name == STYLES:
        scenario.game.require(Part.STYLES, where)
    high, of_sides = (margin, bool(contest.sides)) if name == SEATS else (DOMINANT, False)
    return Goal(text=name, name=name, is_share=True, high=high, direction=-1, of_sides=of_sides)


def _of_figure(name: str, figure: Figure, wanted: str, where: str) -> Goal:
    goal = Goal(text=f"{name}={wanted}", name=name, label=figure.label, is_share=figure.is_share)
    if wanted in _DIRECTIONS:
        return goal.model_copy(update={"direction": _DIRECTIONS[wanted]})
    ends = _RANGE.fullmatch(wanted)
    if re.fullmatch(_NUMBER, wanted):
        (value,) = _numbers([wanted], figure, where)
        low, high = value - _TOLERANCE * abs(value), value + _TOLERANCE * abs(value)
    elif ends and any(ends.groups()):
        low, high = _numbers([ends[1] or "-inf", ends[2] or "inf"], figure, where)
    else:
        raise InputError(f"{where}: give {name} a range or a direction, as in {name}=5..6 or {name}=high.")
    require(low < high, f"{where}: that range is empty. Write the lower end first, or use {name}=low.")
    return goal.model_copy(update={"low": low, "high": high})


def _numbers(texts: list[str], figure: Figure, where: str) -> list[float]:
    """Parse the ends of a range. A share is in per cent if either end has a % or is above 1."""
    numbers, has_sign = [float(text.rstrip(" %")) for text in texts], any("%" in text for text in texts)
    finite = [number for number in numbers if math.isfinite(number)]
    if not figure.is_share:
        require(not has_sign, f"{where}: that figure is no share, so leave the % out.")
        return numbers
    require(all(0 <= number <= 100 for number in finite), f"{where}: a share runs from 0% to 100%.")
    return [number / 100 for number in numbers] if has_sign or max(finite) > 1 else numbers
