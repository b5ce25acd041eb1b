"""What a report says of a run's checks: other players, plausible packs, and games that stall."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from balance_reports.evidence.checks import SensitivityEvidence, StallingEvidence, is_often
from balance_reports.page import charts
from balance_reports.page.numbers import hedged, rounded
from balance_reports.page.prose import counted, listed, lower_first, upper_first
from balance_reports.page.report import Report, Section, Statement
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.verdicts import Holding, Spread, differs, holding, holm, spread_of, survives

_OWN = "own"  # This lineup is the study's own players, on fresh seeds.
_LINEUPS = {_OWN: "these players", "novice": "novices", "mixed": "mixed styles", "expert": "experts"}
_SKILLS = ("novice", "expert")
MIN_CHECK_GAMES = 10  # With fewer games, the intervals are too rough to compare.

_HEADING = "The cards"
_MIN_GROUP_SPREAD = 0.5  # A group is named if its spread is at least this fraction of the largest group's.
_MAX_PACKS_DRAWN = 20
_VERDICTS = {
    None: "",
    "holds": ", so the verdict holds on all of them",
    "does not hold": ", so the verdict does not always hold: {agree} clearly agree with it",
    "cannot tell": ", and we cannot tell whether the verdict always holds: {agree} clearly agree with it",
}
# A check with other players leads with a warning only if more than this share of its games stall.
_MOSTLY_STALLED = 0.5


def has_other_players(checks: Collection[str]) -> bool:
    """Whether the lineups that were checked include any but the study's own."""
    return any(lineup != _OWN for lineup in checks)


def checked_share(wins: Sample) -> Estimate:
    """A share whose degrees of freedom tell `add_checks` how many games it is from, as a mean's do."""
    return replace(wins.share(), df=wins.count - 1)


def add_checks(
    report: Report,
    what: str,
    unit: str,
    found: Mapping[str, Estimate],
    *,
    claim: str = "",
    written: Callable[[Estimate], str] | None = None,
) -> Statement:
    """Add the checks' section, and return how far to trust the finding.

    `found` has the finding's size with each lineup. `what` names the finding in the summary, and `claim`
    names it for a reader, if that differs.
    """
    own, claim = found[_OWN], claim or what
    large_enough = [lineup for lineup in found if min(own.df, found[lineup].df) + 1 >= MIN_CHECK_GAMES]
    words: dict[str, Holding] = {
        lineup: holding(own, found[lineup]) if lineup in large_enough else "cannot tell"
        for lineup in _LINEUPS
        if lineup != _OWN and lineup in found
    }
    report.summary["checks"] = {
        "headline": what,
        "effect": own,
        **{lineup: {"effect": found[lineup], "finding": word} for lineup, word in words.items()},
    }
    apart = [lineup for lineup in _SKILLS if lineup in large_enough and differs(own, found[lineup])]
    if "expert" in found:
        report.summary["checks"]["depends_on_skill"] = bool(apart)
    write = written or (
        lambda effect: f"{hedged(effect)} {'' if effect.kind == 'share_change' else unit}".rstrip()
    )
    too_few = f"The fresh games are too few to check {lower_first(claim)}"
    if not words:
        again = f"On fresh games {lower_first(claim)} is {write(own)}"
        return report.trust.plus(f"{again if large_enough else too_few}.")

    sentence = upper_first(_sentence(claim, own, words)) if large_enough else too_few
    note = (
        f"{what}, on fresh games. It holds if it surely keeps a third of its size. Mixed styles are drawn by "
        "lot for each game. Experts think for longer, so they play fewer games."
    )
    named = {_LINEUPS[lineup].capitalize(): effect for lineup, effect in found.items()}
    table = [
        {"table": name, "effect": effect, "finding": words.get(lineup, "")}
        for lineup, (name, effect) in zip(found, named.items(), strict=True)
    ]
    chart = charts.dots({"": named}, f"Its size ({unit})" if unit else "Its size")
    report.sections.append(Section("checks", sentence, note, table, chart, is_pick=True))
    sizes = listed(f"{write(found[lineup])} for {_LINEUPS[lineup]}" for lineup in (_OWN, *apart))
    return Statement(
        f"{sentence}.", f"Its size depends on skill: on fewer, fresh games it is {sizes}." if apart else ""
    )


def _sentence(claim: str, own: Estimate, words: Mapping[str, Holding]) -> str:
    def among(word: Holding, joiner: str = "and") -> str:
        return listed((_LINEUPS[lineup] for lineup, outcome in words.items() if outcome == word), joiner)

    if own.kind == "share" and not own.value:
        others = f", but not for {among('reverses')}" if among("reverses") else ""
        return f"{claim} is 0% on fresh games{others}"
    if not own.excludes(0):
        appears = f", but it shows for {among('reverses')}" if among("reverses") else ""
        return f"{claim} is not clear on fresh games{appears}"
    if set(words.values()) == {"holds"}:
        who = "at every level of skill" if set(_SKILLS) <= words.keys() else f"for {among('holds')} too"
        return f"{claim} holds {who}"
    decided = listed(f"{word} for {among(word)}" for word in ("reverses", "shrinks", "holds") if among(word))
    why = "the networks disagree too much" if own.by_network else "the games are too few"
    undecided = f"{why} to tell for {among('cannot tell', 'or')}" if among("cannot tell") else ""
    if not decided:
        return f"{claim} shows again on fresh games, but {undecided}"
    return f"{claim} {decided}" + (f"; {undecided}" if undecided else "")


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
    half_width = extent.half_width / 8  # This made-up width only sets the decimals of the two ends.
    low, high = (
        rounded(replace(extent, value=end, low=end - half_width, high=end + half_width))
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
