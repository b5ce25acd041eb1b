"""Reduces rows to each study's evidence. No sentence or chart is made here.

A study writes `measure.matches.gather(...)`. The module loads only then, so a mistake is refused, and the
first games begin, without waiting for polars.
"""

from typing import TYPE_CHECKING

from balance_reports.lazy import submodule

__all__ = [
    "adding",
    "appraisal",
    "compare",
    "components",
    "condition",
    "disruption",
    "fairness",
    "figures",
    "finding",
    "goals",
    "matches",
    "rebalance",
    "rows",
    "seats",
    "sensitivity",
    "side_by_side",
    "simulate",
    "skill",
    "stalling",
    "sums",
    "tournament",
    "train",
    "trials",
    "tune",
]

if TYPE_CHECKING:
    from balance_reports.measure import (
        adding,
        appraisal,
        compare,
        components,
        condition,
        disruption,
        fairness,
        figures,
        finding,
        goals,
        matches,
        rebalance,
        rows,
        seats,
        sensitivity,
        side_by_side,
        simulate,
        skill,
        stalling,
        sums,
        tournament,
        train,
        trials,
        tune,
    )
else:

    def __getattr__(name: str) -> object:
        return submodule(__name__, name, __all__)
