"""Survival curves, for data in which some cases were stopped before they could fail."""

from collections.abc import Mapping
from dataclasses import dataclass

from balance_reports.stats.estimates import Estimate, share_of, wilson


@dataclass(frozen=True)
class SurvivalPoint:
    at_risk: int
    hazard: Estimate  # This is the chance of failing here, having come this far.
    survival: Estimate  # This is the chance of surviving past here.


def kaplan_meier(failed: Mapping[int, int], stopped: Mapping[int, int]) -> dict[int, SurvivalPoint]:
    """The Kaplan-Meier curve, with a point for each time from 1. A case that stopped at a time survived that
    time.

    The interval is Wilson's on the sample size that Greenwood's variance implies, so it is never empty.
    """
    at_risk = sum(failed.values()) + sum(count for time, count in stopped.items() if time > 0)
    steps, survival, greenwood = {}, 1.0, 0.0
    for time in range(1, max([0, *failed, *stopped]) + 1):
        failures = failed.get(time, 0)
        size = at_risk / survival
        survival *= 1 - failures / at_risk
        if 0 < survival < 1:
            greenwood += failures / (at_risk * (at_risk - failures))
            # Greenwood's variance ignores the cases stopped since the last failure, so alone it would be too
            # sure.
            size = min(size, (1 - survival) / (survival * greenwood))
        steps[time] = SurvivalPoint(at_risk, share_of(failures, at_risk), wilson(survival, size))
        at_risk -= failures + stopped.get(time, 0)
    return steps
