"""Reads `--goal`."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from balance.base.options import Names, names
from balance.games.spec import Part
from balance.scenarios.scenario import Scenario
from balance_reports import measure
from balance_sim.errors import InputError, require, shortened, unknown
from balance_sim.tables.values import word

if TYPE_CHECKING:
    from balance_reports.measure.figures import Figure
    from balance_reports.measure.goals import Goal

_DIRECTIONS = {"high": 1, "higher": 1, "max": 1, "low": -1, "lower": -1, "min": -1}
_NUMBER = r"[+-]?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}) ?%?"
_RANGE = re.compile(rf"({_NUMBER})? ?\.\. ?({_NUMBER})?")
_ABOUT = 0.05  # of a single value, either way


def goal_texts(given: Names) -> list[str]:
    return [text for each in names(given) for text in names(each)]


def parse_goals(given: Names, scenario: Scenario, margin: float) -> list[Goal]:
    """`margin` is the gap from an equal share that still meets `seats`."""
    goals = {goal.text: goal for goal in (_goal(text, scenario, margin) for text in goal_texts(given))}
    named = [goal.name for goal in goals.values()]
    for name in named:
        require(named.count(name) == 1, f"--goal names {name} twice. Give one range or direction for it.")
    return list(goals.values())


def _goal(text: str, scenario: Scenario, margin: float) -> Goal:
    goals, where = measure.goals, f"--goal {shortened(text)}"
    left, equals, wanted = text.partition("=")
    figures = scenario.game.measures.figures_at(scenario.players)
    name = {word(each.label): key for key, each in figures.items()}.get(word(left), word(left))
    if name in figures and (equals or name not in (goals.SEATS, goals.CARDS, goals.STYLES)):
        return _of_figure(name, figures[name], wanted.strip().lower(), where)
    if name not in (goals.SEATS, goals.CARDS, goals.STYLES):
        valid = [goals.SEATS, goals.CARDS, goals.STYLES, *figures]
        raise InputError(f"{where}: {unknown('goal', left.strip(), valid)}")
    require(not equals, f"{where}: {name} takes no value.")
    if name == goals.CARDS:
        scenario.game.require(Part.PIECES, where)
        require(bool(scenario.pieces.rows), "The pack has nothing to buy.")
        return goals.Goal(text=name, name=name, direction=-1)
    scenario.require_rivals(where, "give a figure, such as score=high")
    if name == goals.STYLES:
        scenario.game.require(Part.STYLES, where)
    high = margin if name == goals.SEATS else goals.DOMINANT
    return goals.Goal(text=name, name=name, is_share=True, high=high, direction=-1)


def _of_figure(name: str, figure: Figure, wanted: str, where: str) -> Goal:
    goal = measure.goals.Goal(
        text=f"{name}={wanted}", name=name, label=figure.label, is_share=figure.is_share
    )
    if wanted in _DIRECTIONS:
        return goal.model_copy(update={"direction": _DIRECTIONS[wanted]})
    ends = _RANGE.fullmatch(wanted)
    if re.fullmatch(_NUMBER, wanted):
        (value,) = _numbers([wanted], figure, where)
        low, high = value - _ABOUT * abs(value), value + _ABOUT * abs(value)
    elif ends and any(ends.groups()):
        low, high = _numbers([ends[1] or "-inf", ends[2] or "inf"], figure, where)
    else:
        raise InputError(f"{where}: give {name} a range or a direction, as in {name}=5..6 or {name}=high.")
    require(low < high, f"{where}: that range is empty. Write the lower end first, or use {name}=low.")
    return goal.model_copy(update={"low": low, "high": high})


def _numbers(texts: list[str], figure: Figure, where: str) -> list[float]:
    """A share is in per cent if either end has a % or is above 1."""
    numbers, has_sign = [float(each.rstrip(" %")) for each in texts], any("%" in each for each in texts)
    finite = [each for each in numbers if math.isfinite(each)]
    if not figure.is_share:
        require(not has_sign, f"{where}: that figure is no share, so leave the % out.")
        return numbers
    require(all(0 <= each <= 100 for each in finite), f"{where}: a share runs from 0% to 100%.")
    return [each / 100 for each in numbers] if has_sign or max(finite) > 1 else numbers
