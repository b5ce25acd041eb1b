"""Whether a finding survives when the estimated values move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance_reports.document import charts
from balance_reports.document.numbers import rounded
from balance_reports.document.prose import counted, listed, lower_first
from balance_reports.document.report import Report, Section
from balance_reports.measure.sensitivity import SensitivityEvidence
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.spread import Spread, spread_of, survives
from balance_reports.stats.verdicts import holm

_HEADING = "The cards"
_MATTERS = 0.5  # of the largest group's spread, from which a group is named
_MOST_DRAWN = 20  # packs
_VERDICTS = {
    None: "",
    "holds": ", so the verdict holds on all of them",
    "does not hold": ", so the verdict does not always hold: {agree} clearly agree with it",
    "cannot tell": ", and we cannot tell whether the verdict always holds: {agree} clearly agree with it",
}


def add_untested(report: Report, command: str) -> None:
    report.basis[_HEADING] = (
        "Whether the findings hold when the estimated values move was not tested. --doubt does that."
    )
    report.commands["Test it on plausible packs"] = f"{command} --doubt 20"


def add_sensitivity(report: Report, evidence: SensitivityEvidence) -> None:
    first, found = next(iter(evidence.found.items()))
    packs = [pack[first] for pack in evidence.packs]
    spreads = {label: spread_of([pack[label] for pack in evidence.packs]) for label in evidence.found}
    word, agree = survives(found, packs, evidence.thresholds) if evidence.thresholds else (None, 0)
    table = [
        {"figure": label, "as_it_stands": evidence.found[label], "over_the_packs": each.extent}
        for label, each in spreads.items()
    ]
    report.summary["doubt"] = {"packs": len(packs), "verdict": word, "figures": table}
    report.basis[_HEADING] = (
        f"The headline figures were measured again on {len(packs)} packs whose estimated values were redrawn "
        "within the ranges in the settings. Those ranges are judgements too, and the players were not "
        "retuned."
    )
    extent = _range(spreads[first].extent)
    note = "Each pack with its own sampling error, in order. The table's ranges have that error taken out."
    told = [
        {"figure": label, "as_it_stands": evidence.found[label], "range_over_the_packs": _range(each.extent)}
        for label, each in spreads.items()
    ]
    report.sections.append(
        Section("doubt_packs", f"{first} {extent}", note, told, _cloud(first, found, packs), is_pick=True)
    )
    groups = {name: spread_of([pack[first] for pack in each]) for name, each in evidence.groups.items()}
    advice = _add_groups(report, first, groups)
    verdict = _VERDICTS[word].format(agree=agree)
    if word == "does not hold" and not all(map(found.excludes, evidence.thresholds)):
        verdict = ", so some of them show a clear result where the pack as it stands shows none"
    report.trust = report.trust.plus(
        f"Over {counted(len(packs), 'plausible pack')}, {lower_first(first)} {extent}{verdict}. {advice}."
    )


def _range(extent: Estimate) -> str:
    if not math.isfinite(extent.half_width):
        return "cannot be told from so few games"
    if not extent.half_width:
        return "does not clearly vary"
    reach = extent.half_width / 8  # which sets the decimals of the ends
    low, high = (
        rounded(replace(extent, value=end, low=end - reach, high=end + reach))
        for end in (extent.low, extent.high)
    )
    return f"runs from {low} to {high}"


def _cloud(label: str, found: Estimate, packs: Sequence[Estimate]) -> charts.Chart:
    drawn = sorted(packs, key=lambda each: each.value)[:: math.ceil(len(packs) / _MOST_DRAWN)]
    series = {"": {f"Pack {rank}": each for rank, each in enumerate(drawn, 1)}}
    return charts.dots(series, label, level=(found.value * found.scale, "As it stands"))


def _add_groups(report: Report, label: str, groups: Mapping[str, Spread]) -> str:
    """Returns the advice on which estimates to look up."""
    sure = dict(zip(groups, holm([each.p_value for each in groups.values()]), strict=True))
    deviations = {name: each.deviation if sure[name] else 0.0 for name, each in groups.items()}
    ranked = sorted(groups, key=lambda name: -deviations[name])
    named = [name for name in ranked if sure[name] and deviations[name] >= _MATTERS * deviations[ranked[0]]]
    table = [{"group": name, "spread": deviations[name], "clear": sure[name]} for name in ranked]
    report.summary["doubt"] |= {"groups": table, "look_up_first": named}
    advice = f"Look up the {listed(named)} first" if named else "No one group of estimates clearly matters"
    note = (
        "The range of the same figure with only one group redrawn. Grey is no more than the luck of the "
        "games."
    )
    series = {"": {name.capitalize(): groups[name].extent for name in ranked}}
    greyed = [name.capitalize() for name in ranked if not sure[name]]
    chart = charts.dots(series, label, level=None, greyed=greyed)
    report.sections.append(Section("doubt_groups", advice, note, table, chart, is_pick=True))
    return advice
