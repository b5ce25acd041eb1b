"""The sums that the general studies want of their games, in a form that a job can carry to a worker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.engine.jobs import Reduction
from balance.scenarios.changes import BASELINE
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import Order
from balance_reports import measure

if TYPE_CHECKING:
    from balance_reports.measure.compare import Sides
    from balance_reports.measure.figures import Figures
    from balance_reports.measure.goals import Totals
    from balance_reports.measure.matches import MatchEvidence
    from balance_reports.measure.rows import Rows
    from balance_reports.measure.sums import Sums


def simulation() -> Reduction[str, Sums]:
    return Reduction(_simulation, measure.sums.Sums)


def _simulation(rows: Mapping[str, Rows], scenarios: Mapping[str, Scenario]) -> Sums:
    ((name, scenario),) = scenarios.items()
    return measure.simulate.sums_of(scenario.game.measures, rows[name], scenario.players)


def totals() -> Reduction[Any, list[Totals]]:
    return Reduction(_totals, list[measure.goals.Totals])


def _totals(rows: Mapping[Any, Rows], scenarios: Mapping[Any, Scenario]) -> list[Totals]:
    return [
        measure.goals.totals(rows[key], each.game.measures, each.players) for key, each in scenarios.items()
    ]


def comparison() -> Reduction[str, Sides]:
    return Reduction(sides_of, measure.compare.Sides)


def sides_of(rows: Mapping[str, Rows], scenarios: Mapping[str, Scenario], *, paired: bool = True) -> Sides:
    pairs = {
        name: measure.compare.pair_of(
            rows[name], rows[BASELINE], shared_figures(each, scenarios[BASELINE]), paired=paired
        )
        for name, each in scenarios.items()
        if name != BASELINE
    }
    return measure.compare.Sides(
        totals=dict(zip(scenarios, _totals(rows, scenarios), strict=True)), pairs=pairs
    )


def shared_figures(changed: Scenario, baseline: Scenario) -> Figures:
    return changed.game.measures.figures_at(min(changed.players, baseline.players))


def match(entrants: Sequence[str]) -> Reduction[Order, MatchEvidence]:
    return Reduction(partial(_match, entrants), measure.matches.MatchEvidence)


def _match(
    entrants: Sequence[str], rows: Mapping[Order, Rows], scenarios: Mapping[Order, Scenario]
) -> MatchEvidence:
    first = next(iter(rows))
    return measure.matches.gather(rows, entrants, scenarios[first].game.measures.profile_in(rows[first]))
