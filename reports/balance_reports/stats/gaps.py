"""How far seats, or styles, are from an equal share."""

from collections.abc import Sequence

from balance_reports.stats.distributions import normal_quantile
from balance_reports.stats.estimates import ALPHA, Estimate, Z


def largest(estimates: Sequence[Estimate]) -> Estimate:
    """Luck flatters the largest of several, so its lower end has Bonferroni's correction."""
    wider = normal_quantile(1 - ALPHA / (2 * len(estimates))) / Z
    return Estimate(
        max(each.value for each in estimates),
        max(each.value - wider * (each.value - each.low) for each in estimates),
        max(each.high for each in estimates),
        estimates[0].kind,
    )


def widest(gaps: Sequence[Estimate]) -> Estimate:
    """The largest distance from 0."""
    found = largest([gap.times(-1 if gap.value < 0 else 1) for gap in gaps])
    return Estimate(found.value, max(0.0, found.low), found.high, found.kind)


def against_usual(shares: Sequence[Estimate], changes: Sequence[Estimate], margin: float) -> str:
    """What a change does to the seats. `shares` are those after it."""
    if all(-margin <= each.low and each.high <= margin for each in changes):
        return "much the same"
    level = 1 / len(shares)
    after = max(abs(share.value - level) for share in shares)
    before = max(
        abs(share.value - change.value - level) for share, change in zip(shares, changes, strict=True)
    )
    reach = widest(changes).value - widest(changes).low
    if abs(after - before) > max(reach, *(each.half_width for each in changes)):
        return "more level" if after < before else "less level"
    return "undecided"
