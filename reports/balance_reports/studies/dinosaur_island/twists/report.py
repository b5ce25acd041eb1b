"""The report on what plot twists do, alone and together."""

from balance_reports.document.prose import listed
from balance_reports.document.report import Report, ScenarioInfo, Section
from balance_reports.measure.dinosaur_island.twists import SHOWN
from balance_reports.measure.evidence import Evidence
from balance_reports.studies.dinosaur_island.game import REPORT
from balance_reports.studies.dinosaur_island.twists.combinations import Study, columns
from balance_reports.studies.dinosaur_island.twists.effects import add_interactions, effects, pair_map
from balance_reports.studies.dinosaur_island.twists.gains import add_gains
from balance_reports.studies.sections.robustness import add_checks
from balance_reports.studies.simulate import basis

_SELDOM = 0.05  # of seats; a twist used less than this was not really tried
_DRAWN = ("rounds", "score", "points_a_round")


def twists_report(evidence: Evidence, facts: ScenarioInfo, margin: float, in_depth: bool) -> Report:
    study, subtitle = Study(evidence, facts), facts.description.rpartition(",")[0]
    report = Report(
        "Dinosaur Island: what do the plot twists do?", subtitle, basis=basis(REPORT, facts, checked=True)
    )
    report.summary |= {
        "no_twist": {name: SHOWN[name].estimate(each) for name, each in study.usual.items()},
        "twists": [{"id": row["ids"][0], **columns(row)} for row in study.singles],
        "pairs": [{"ids": row["ids"], **columns(row)} for row in study.pairs],
    }
    report.findings.append(
        f"With no twist a game has {_range(study, 'rounds', 'rounds')} "
        f"A player scores {_range(study, 'score', 'points')}{_unused(study)}"
    )
    report.sections += [effects(study, "singles", study.singles, each, "On its own") for each in _DRAWN]
    if study.pairs and in_depth:
        report.sections += [effects(study, "combinations", study.pairs, each, "Together") for each in _DRAWN]
    elif study.pairs:
        report.sections += [pair_map(study, figure) for figure in SHOWN]
    add_interactions(report, study)
    add_gains(report, study, evidence["usual_seats"], margin)
    report.sections.append(_every_combination(study))
    ids, figure = evidence["headline"]
    what = f"The change in {SHOWN[figure].label.lower()} with {study.name({'ids': ids})}"
    add_checks(report, what, "", evidence["checks"])
    if caveats := [*_stand_ins(study), *REPORT.caveat(facts)]:
        report.findings.append(" ".join(caveats))
    return report


def _range(study: Study, figure: str, unit: str) -> str:
    """Picked in the screening and told from the fresh games, since luck flatters an extreme."""
    again = sorted(filter(study.fresh, study.screened), key=lambda row: row["change"][figure].value)
    ends = {study.name(row): study.fresh(row)["change"][figure] for row in (again[0], again[-1])}
    told = listed((f"{change} with {name}" for name, change in ends.items()), "to")
    usual = SHOWN[figure].estimate(study.usual[figure]).plain
    return f"{usual} {unit}, and the change {'ranges from' if len(ends) > 1 else 'is'} {told}."


def _unused(study: Study) -> str:
    unused = [row for row in study.singles if row["used"] and row["used"].average < _SELDOM]
    names = listed(f"{study.name(row)} ({row['used'].share().plain} of seats)" for row in unused)
    return f" These players hardly used {names}, so that is untested, not harmless." * bool(unused)


def _stand_ins(study: Study) -> list[str]:
    guessed = [
        study.name(row) for row in study.singles if study.cards[row["ids"][0]]["source"] == "estimated"
    ]
    what = (
        "is a stand-in, not a published card" if len(guessed) == 1 else "are stand-ins, not published cards"
    )
    return [f"{listed(guessed)} {what}."] if guessed else []


def _every_combination(study: Study) -> Section:
    table = [
        {"twists": study.name(row), **columns(row, ("change", "against_average"))} for row in study.screened
    ]
    averaged = ", and against the average of the pairs played here" * ("against_average" in study.screened[0])
    note = f"Against the same games with no twist{averaged}. Click a heading to sort. * is a stand-in."
    return Section("pairs", "Every twist and combination played", note, table)
