"""The report on what plot twists do, alone and together."""

from balance_reports.document.numbers import rounded, shown
from balance_reports.document.prose import listed
from balance_reports.document.report import Report, Section
from balance_reports.measure.dinosaur_island.twists import SHOWN, TwistsEvidence
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.studies.dinosaur_island.game import REPORT
from balance_reports.studies.dinosaur_island.twists.advice import add_advice
from balance_reports.studies.dinosaur_island.twists.combinations import Combinations
from balance_reports.studies.dinosaur_island.twists.effects import add_interactions, effects, pair_map
from balance_reports.studies.dinosaur_island.twists.gains import add_gains
from balance_reports.studies.sections.basis import basis
from balance_reports.studies.sections.robustness import add_checks

_SELDOM = 0.05  # of seats; a twist used less than this was not really tried
_DRAWN = ("rounds", "score", "points_a_round")
_KINDS = ("change", "against_average", "interaction")


def twists_report(evidence: TwistsEvidence, info: ScenarioInfo, margin: float, *, in_depth: bool) -> Report:
    found = Combinations(evidence, info)
    subtitle = ", ".join(phrase for topic, phrase in info.phrases.items() if topic != "twists")
    report = Report(
        "Dinosaur Island: what do the plot twists do?", subtitle, basis=basis(REPORT, info, checked=True)
    )
    report.summary |= {
        "no_twist": {name: SHOWN[name].estimate(each) for name, each in found.usual.items()},
        "twists": [{"id": each.ids[0], **each.columns(*_KINDS)} for each in found.singles],
        "pairs": [{"ids": each.ids, **each.columns(*_KINDS)} for each in found.pairs],
    }
    report.findings.append(
        f"With no twist a game has {_range(found, 'rounds', 'rounds')} "
        f"A player scores {_range(found, 'score', 'points')}{_unused(found)}"
    )
    report.sections += [effects(found, "singles", found.singles, each, "On its own") for each in _DRAWN]
    if found.pairs and in_depth:
        report.sections += [effects(found, "combinations", found.pairs, each, "Together") for each in _DRAWN]
    elif found.pairs:
        report.sections += [pair_map(found, figure) for figure in SHOWN]
    add_interactions(report, found)
    add_gains(report, found, evidence, margin)
    report.sections.append(_every_combination(found))
    if evidence.advice:
        add_advice(report, found, evidence.advice, margin)
    figure = SHOWN[evidence.headline_figure].label.lower()
    add_checks(
        report, f"The change in {figure} with {found.name(evidence.headline_ids)}", "", evidence.checks
    )
    if caveats := [*_stand_ins(found), *REPORT.caveat(info)]:
        report.findings.append(" ".join(caveats))
    report.games_to_replay["A game with no twist"] = 1
    return report


def _range(found: Combinations, figure: str, unit: str) -> str:
    """The ends are picked in the screening and told from the fresh games, since luck flatters an extreme."""
    again = [each for each in found.screened if each.ids in found.fresh]
    again.sort(key=lambda each: each.change.of[figure].value)
    ends = {each.name: found.fresh[each.ids].change.of[figure] for each in (again[0], again[-1])}
    told = listed((f"{shown(change)} with {name}" for name, change in ends.items()), "to")
    usual = rounded(SHOWN[figure].estimate(found.usual[figure]))
    return f"{usual} {unit}, and the change {'ranges from' if len(ends) > 1 else 'is'} {told}."


def _unused(found: Combinations) -> str:
    names = listed(
        f"{each.name} ({rounded(each.used)} of seats)"
        for each in found.singles
        if each.used and each.used.value < _SELDOM
    )
    return f" These players hardly used {names}, so that is untested, not harmless." if names else ""


def _stand_ins(found: Combinations) -> list[str]:
    guessed = [each.name for each in found.singles if found.cards[each.ids[0]]["source"] == "estimated"]
    what = (
        "is a stand-in, not a published card" if len(guessed) == 1 else "are stand-ins, not published cards"
    )
    return [f"{listed(guessed)} {what}."] if guessed else []


def _every_combination(found: Combinations) -> Section:
    table = [{"twists": each.name, **each.columns("change", "against_average")} for each in found.screened]
    averaged = (
        ", and against the average of the pairs played here" if found.screened[0].against_average.of else ""
    )
    note = f"Against the same games with no twist{averaged}. Click a heading to sort. * is a stand-in."
    return Section("pairs", "Every twist and combination played", note, table)
