"""The sums that `twists` wants of its games."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from balance.engine.jobs import Reduction
from balance.scenarios.scenario import Scenario
from balance_reports.measure import dinosaur_island as measure

if TYPE_CHECKING:
    from balance_reports.measure.dinosaur_island.twist_advice import Combination
    from balance_reports.measure.dinosaur_island.twists import Look, Played, Screening


def screening() -> Reduction[Combination, Screening]:
    return Reduction(_screening, measure.twists.Screening)


def _screening(rows: Played, scenarios: Mapping[Combination, Scenario]) -> Screening:
    return measure.twists.screen(rows, scenarios[()].info())


def look() -> Reduction[Combination, Look]:
    return Reduction(_look, measure.twists.Look)


def _look(rows: Played, scenarios: Mapping[Combination, Scenario]) -> Look:
    usual = scenarios[()]
    return measure.twists.look(rows, usual.game.roster.styles if usual.is_mixed else (), usual.players)
