"""Whether a finding survives the doubt over the estimated values."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from balance_reports.document import charts
from balance_reports.document.prose import listed
from balance_reports.document.report import Report, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.stats.estimates import ALPHA, Estimate, Z
from balance_reports.stats.verdicts import holm

_HEADING = "The cards"
_MATTERS = 0.5  # of the largest group's spread, from which a group is named


@dataclass(frozen=True)
class Spread:
    """How a figure varies between packs, with the luck of their games taken out."""

    deviation: float
    p_value: float  # of packs that differ by luck alone
    extent: Estimate  # the mean, with the lowest and highest pack


def spread_of(packs: Sequence[Estimate]) -> Spread:
    """Each pack had its own seed, so the variance between them is theirs plus that of sampling."""
    known = [each for each in packs if math.isfinite(each.half_width) and math.isfinite(each.value)]
    if len(known) < 2:
        return Spread(0.0, 1.0, replace(packs[0], low=-math.inf, high=math.inf))
    values = np.array([each.value for each in known])
    noise, seen = float(np.mean([(each.half_width / Z) ** 2 for each in known])), float(values.var(ddof=1))
    p_value = float(chdtrc(len(values) - 1, (len(values) - 1) * seen / noise)) if noise else float(seen == 0)
    real = max(0.0, seen - noise) if p_value < ALPHA else 0.0
    shrunk = values.mean() + (values - values.mean()) * math.sqrt(real / seen if real else 0)
    extent = Estimate(float(values.mean()), float(shrunk.min()), float(shrunk.max()), packs[0].kind)
    return Spread(math.sqrt(real), p_value, extent)


def survives(found: Estimate, packs: Sequence[Estimate], thresholds: Sequence[float]) -> tuple[str, int]:
    """The word, and how many packs clearly agree. One that clearly disagrees, after correction, breaks it."""
    side = bisect(thresholds, found.value)
    if bisect(thresholds, found.low) != bisect(thresholds, found.high):
        return "cannot tell", 0
    agree = sum(bisect(thresholds, each.low) == bisect(thresholds, each.high) == side for each in packs)
    beyond = [
        min(
            each.shifted(-edge, "change").p_value
            for edge in thresholds
            if min(found.value, each.value) <= edge <= max(found.value, each.value)
        )
        if bisect(thresholds, each.value) != side
        else 1.0
        for each in packs
    ]
    return "does not hold" if any(holm(beyond)) else "holds" if agree == len(packs) else "cannot tell", agree


def add_untested(report: Report, command: str) -> None:
    report.basis[_HEADING] = (
        "Whether the findings hold when the estimated values move was not tested. The command below does "
        "that."
    )
    report.commands["Test it on plausible packs"] = f"{command} --doubt 20"


def _range(extent: Estimate) -> str:
    ends = [
        replace(extent, value=end, low=end - extent.half_width / 8, high=end + extent.half_width / 8).plain
        for end in (extent.low, extent.high)
    ]
    unit = " points" * (extent.kind == "share_change")
    if not math.isfinite(extent.half_width):
        return "cannot be told from so few games"
    return f"runs from {ends[0]} to {ends[1]}{unit}" if extent.half_width else "does not clearly vary"


def add_doubt(report: Report, evidence: Evidence) -> None:
    found, packs, thresholds = evidence["found"], evidence["packs"], evidence["thresholds"]
    first = next(iter(found))
    spreads = {label: spread_of([pack[label] for pack in packs]) for label in found}
    word, agree = (
        survives(found[first], [pack[first] for pack in packs], thresholds) if thresholds else (None, 0)
    )
    groups = {name: spread_of([pack[first] for pack in each]) for name, each in evidence["groups"].items()}
    sure = dict(zip(groups, holm([each.p_value for each in groups.values()]), strict=True))
    ranked = sorted(groups, key=lambda name: -groups[name].deviation * sure[name])
    named = [
        name
        for name in ranked
        if sure[name] and groups[name].deviation >= _MATTERS * groups[ranked[0]].deviation
    ]
    table = [
        {"figure": label, "as_it_stands": found[label], "over_the_packs": each.extent}
        for label, each in spreads.items()
    ]
    by_group = [
        {"group": name, "spread": groups[name].deviation * sure[name], "clear": sure[name]} for name in ranked
    ]
    report.summary["doubt"] = {
        "packs": len(packs),
        "verdict": word,
        "figures": table,
        "groups": by_group,
        "look_up_first": named,
    }
    verdict = {
        None: "",
        "holds": ", so the verdict holds on all of them",
        "does not hold": f", so the verdict does not always hold: {agree} clearly agree with it",
        "cannot tell": (
            f", and we cannot tell whether the verdict always holds: {agree} clearly agree with it"
        ),
    }[word]
    advice = f"Look up the {listed(named)} first." if named else "No one group of estimates clearly matters."
    text = (
        f"Over {len(packs)} plausible packs, {first[0].lower()}{first[1:]} "
        f"{_range(spreads[first].extent)}{verdict}. {advice}"
    )
    report.findings[-1] += f" {text}"
    report.basis[_HEADING] = (
        f"The headline figures were measured again on {len(packs)} packs whose estimated values were "
        "redrawn within "
        "the ranges in the settings. Those ranges are judgements too, and the players were not retuned."
    )
    cloud = {
        f"Pack {rank}": each
        for rank, each in enumerate(
            sorted((pack[first] for pack in packs), key=lambda each: each.value)[:: -(-len(packs) // 20)], 1
        )
    }
    note = "Each pack with its own sampling error, in order. The table's ranges have that error taken out."
    chart = charts.dots(
        {"": cloud}, charts.shortened(first), level=(found[first].value * found[first].scale, "As it stands")
    )
    report.sections.append(
        Section("doubt_packs", f"{first} {_range(spreads[first].extent)}", note, table, chart)
    )
    extents = {name.capitalize(): groups[name].extent for name in ranked}
    note = (
        "The range of the same figure with only one group redrawn. Grey is no more than the luck of the "
        "games."
    )
    chart = charts.dots(
        {"": extents},
        charts.shortened(first),
        level=None,
        greyed=[name.capitalize() for name in ranked if not sure[name]],
    )
    report.sections.append(Section("doubt_groups", advice.rstrip("."), note, by_group, chart))
