"""What a report says of a run's checks: plausible packs, the players' skill, and games that stall."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance_reports.evidence.checks import SensitivityEvidence, SkillEvidence, StallingEvidence, is_often
from balance_reports.page import charts
from balance_reports.page.numbers import hedged, percent, rounded
from balance_reports.page.prose import counted, listed, lower_first
from balance_reports.page.report import Report, Section
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.spread import Spread, spread_of, survives
from balance_reports.stats.verdicts import holm

_HEADING = "The cards"
_MIN_GROUP_SPREAD = 0.5  # A group is named if its spread is at least this fraction of the largest group's.
_MAX_PACKS_DRAWN = 20
_VERDICTS = {
    None: "",
    "holds": ", so the verdict holds on all of them",
    "does not hold": ", so the verdict does not always hold: {agree} clearly agree with it",
    "cannot tell": ", and we cannot tell whether the verdict always holds: {agree} clearly agree with it",
}

# A player is barely better than chance within this fraction of the way from an equal share to winning every
# game.
_BARELY = 0.15
_RANDOM = "random"
_WHY = (
    "Either the choices matter little, or such play misses what does. A deeper search, or a trained network, "
    "would show which."
)
# A check with other players leads with a warning only if more than this share of its games stall.
_MOSTLY_STALLED = 0.5


def add_untested(report: Report, command: str) -> None:
    report.basis[_HEADING] = (
        "Whether the findings hold when the estimated values move was not tested. --doubt does that."
    )
    report.commands["Test it on plausible packs"] = f"{command} --doubt 20"


def add_sensitivity(report: Report, evidence: SensitivityEvidence) -> None:
    first, found = next(iter(evidence.found.items()))
    packs = [pack[first] for pack in evidence.packs]
    spreads = {label: spread_of([pack[label] for pack in evidence.packs]) for label in evidence.found}
    outcome, agree = survives(found, packs, evidence.thresholds) if evidence.thresholds else (None, 0)
    table = [
        {"figure": label, "as_it_stands": evidence.found[label], "over_the_packs": spread.extent}
        for label, spread in spreads.items()
    ]
    report.summary["doubt"] = {"packs": len(packs), "verdict": outcome, "figures": table}
    report.basis[_HEADING] = (
        f"The headline figures were measured again on {len(packs)} packs whose estimated values were redrawn "
        "within the ranges in the settings. Those ranges are judgements too, and the players were not "
        "retuned."
    )
    extent = _range(spreads[first].extent)
    note = "Each pack with its own sampling error, in order. The table's ranges have that error taken out."
    shown_rows = [
        {
            "figure": label,
            "as_it_stands": evidence.found[label],
            "range_over_the_packs": _range(spread.extent),
        }
        for label, spread in spreads.items()
    ]
    report.sections.append(
        Section(
            "doubt_packs",
            f"{first} {extent}",
            note,
            shown_rows,
            _packs_chart(first, found, packs),
            is_pick=True,
        )
    )
    groups = {name: spread_of([pack[first] for pack in group]) for name, group in evidence.groups.items()}
    advice = _add_groups(report, first, groups)
    verdict = _VERDICTS[outcome].format(agree=agree)
    if outcome == "does not hold" and not all(map(found.excludes, evidence.thresholds)):
        verdict = ", so some of them show a clear result where the pack as it stands shows none"
    report.trust = report.trust.plus(
        f"Over {counted(len(packs), 'plausible pack')}, {lower_first(first)} {extent}{verdict}. {advice}."
    )


def _range(extent: Estimate) -> str:
    if not math.isfinite(extent.half_width):
        return "cannot be told from so few games"
    if not extent.half_width:
        return "does not clearly vary"
    reach = extent.half_width / 8  # This made-up width only sets the decimals of the two ends.
    low, high = (
        rounded(replace(extent, value=end, low=end - reach, high=end + reach))
        for end in (extent.low, extent.high)
    )
    return f"runs from {low} to {high}"


def _packs_chart(label: str, found: Estimate, packs: Sequence[Estimate]) -> charts.Chart:
    drawn = sorted(packs, key=lambda pack: pack.value)[:: math.ceil(len(packs) / _MAX_PACKS_DRAWN)]
    series = {"": {f"Pack {rank}": pack for rank, pack in enumerate(drawn, 1)}}
    return charts.dots(series, label, level=(found.value * found.scale, "As it stands"))


def _add_groups(report: Report, label: str, groups: Mapping[str, Spread]) -> str:
    """Add a section on how much each group of estimates matters, and return advice on which to look up."""
    sure = dict(zip(groups, holm([group.p_value for group in groups.values()]), strict=True))
    deviations = {name: group.deviation if sure[name] else 0.0 for name, group in groups.items()}
    ranked = sorted(groups, key=lambda name: -deviations[name])
    named = [
        name
        for name in ranked
        if sure[name] and deviations[name] >= _MIN_GROUP_SPREAD * deviations[ranked[0]]
    ]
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


def add_skill(report: Report, evidence: SkillEvidence) -> None:
    level = 1 / evidence.players
    bar = level + _BARELY * (1 - level) if evidence.players > 1 else 0
    report.summary["skill"] = [
        {"strategy": name, "against_random": result, "barely_better": _is_weak(result, bar)}
        for name, result in evidence.results.items()
    ]
    # Whoever seats `random` knows that it is no better than chance.
    results = {name: result for name, result in evidence.results.items() if name != _RANDOM}
    if not results:
        report.warnings.append("Warning: these players move at random, so this says little of real play.")
        return
    report.basis["Players"] += f" {_skill_sentence(results, list(results), evidence.players)}"
    weak = [name for name, result in results.items() if _is_weak(result, bar)]
    undecided = [name for name, result in results.items() if _is_weak(result, bar) is None]
    if weak:
        report.warnings.append(
            f"Warning: {_subject(weak)} at best barely better than chance. "
            f"{_skill_sentence(results, weak, evidence.players)} {_WHY}"
        )
    if undecided:
        report.warnings.append(
            f"Warning: {_subject(undecided)} not shown to be much better than chance. "
            f"{_skill_sentence(results, undecided, evidence.players)}"
        )


def _is_weak(result: Estimate, bar: float) -> bool | None:
    """Whether the result is at most the bar, or None if the games cannot tell."""
    return False if result.low > bar else True if result.high <= bar else None


def _subject(names: Sequence[str]) -> str:
    return f"{listed(map(repr, names))} {'is' if len(names) == 1 else 'are'}"


def _skill_sentence(results: Mapping[str, Estimate], names: Sequence[str], players: int) -> str:
    if players == 1:
        gains = listed(f"'{name}' changes the score by {hedged(results[name])}" for name in names)
        return f"In place of a random player, on the same luck, {gains}."
    wins = listed(f"'{name}' wins {hedged(results[name])}" for name in names)
    return f"Alone among random players, {wins}, where {percent(1 / players)} is chance."


def add_stalling(report: Report, evidence: StallingEvidence) -> None:
    report.summary["stalled"] = [
        {"scenario": name, "share": stalls.share()} for name, stalls in evidence.scenarios.items()
    ]
    often = {name: stalls for name, stalls in evidence.scenarios.items() if is_often(stalls)}
    if not often:
        return
    first = next(iter(evidence.scenarios))
    name = first if first in often else max(often, key=lambda scenario: often[scenario].average)
    where = "" if name == first else f" of '{name}'"
    stalled = round(often[name].total)
    warning = (
        f"Warning: {stalled:,} of {counted(often[name].count, 'game')}{where} hit the round limit. Such "
        "games are scored as they stand, so what rests on them says little of real play."
    )
    if len(often) > 1:
        warning += f" It happens in {counted(len(often) - 1, 'other scenario')} too."
    report.basis["The round limit"] = warning
    # A check with other players has an @ in its name, and matters less than the scenarios that were asked
    # about.
    if name == first or "@" not in name or often[name].average > _MOSTLY_STALLED:
        report.warnings.insert(0, warning)
