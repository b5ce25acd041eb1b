"""The sums that the general studies want of their games, in a form that a job can carry to a worker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from balance.runs.engine.jobs import Reduction
from balance.scenarios.changes import BASELINE
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import Order
from balance_reports.evidence.figures import Figures
from balance_reports.evidence.goals import Totals, totals_of
from balance_reports.evidence.matches import MatchEvidence, match_evidence
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.sums import Sums
from balance_reports.studies.compare.evidence import Sides, pair_of
from balance_reports.studies.simulate.evidence import sums_of


def simulation_reduction() -> Reduction[str, Sums]:
    return Reduction(_simulation, Sums)


def _simulation(rows: Mapping[str, Rows], scenarios: Mapping[str, Scenario]) -> Sums:
    ((name, scenario),) = scenarios.items()
    return sums_of(scenario.game.measures, rows[name], scenario.players)


def totals_reduction() -> Reduction[Any, list[Totals]]:
    return Reduction(_totals, list[Totals])


def _totals(rows: Mapping[Any, Rows], scenarios: Mapping[Any, Scenario]) -> list[Totals]:
    return [
        totals_of(rows[key], scenario.game.measures, scenario.players) for key, scenario in scenarios.items()
    ]


def comparison_reduction() -> Reduction[str, Sides]:
    return Reduction(sides_of, Sides)


def sides_of(rows: Mapping[str, Rows], scenarios: Mapping[str, Scenario], *, paired: bool = True) -> Sides:
    pairs = {
        name: pair_of(
            rows[name], rows[BASELINE], shared_figures(scenario, scenarios[BASELINE]), paired=paired
        )
        for name, scenario in scenarios.items()
        if name != BASELINE
    }
    return Sides(totals=dict(zip(scenarios, _totals(rows, scenarios), strict=True)), pairs=pairs)


def shared_figures(changed: Scenario, baseline: Scenario) -> Figures:
    return changed.game.measures.figures_at(min(changed.players, baseline.players))


def match_reduction(entrants: Sequence[str]) -> Reduction[Order, MatchEvidence]:
    return Reduction(partial(_match, entrants), MatchEvidence)


def _match(
    entrants: Sequence[str], rows: Mapping[Order, Rows], scenarios: Mapping[Order, Scenario]
) -> MatchEvidence:
    first = next(iter(rows))
    return match_evidence(rows, entrants, scenarios[first].game.measures.profile)
