"""The report on what plot twists do, alone and together."""

from balance_reports.dinosaur_island.game import REPORT
from balance_reports.dinosaur_island.twists.advice import add_advice, add_gains
from balance_reports.dinosaur_island.twists.effects import (
    Combinations,
    add_interactions,
    effects,
    pairs_section,
)
from balance_reports.dinosaur_island.twists.evidence import SHOWN, TwistsEvidence
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.numbers import brief
from balance_reports.page.prose import amount, counted, listed, lower_first, named, plural
from balance_reports.page.report import GameLink, KeyFigure, Report, Statement
from balance_reports.sections.basis import MORE_GAMES, keep_only_tables, new_report, too_few
from balance_reports.sections.robustness import add_checks
from balance_reports.stats.estimates import FEW_GAMES

_SELDOM = 0.05  # A twist that a smaller share of seats used was not really tried.
_DRAWN = ("rounds", "score")
_KINDS = ("change", "against_average", "interaction")


def twists_report(evidence: TwistsEvidence, info: ScenarioInfo, margin: float, *, in_depth: bool) -> Report:
    found = Combinations(evidence, info)
    subtitle = ", ".join(phrase for topic, phrase in info.phrases.items() if topic != "twists")
    report = new_report("what do the plot twists do?", REPORT, info, subtitle, checked=True)
    report.summary |= {
        "no_twist": {name: SHOWN[name].estimate(sample) for name, sample in found.usual.items()},
        "no_twist_fresh": {name: SHOWN[name].estimate(sample) for name, sample in found.fresh_usual.items()},
        "twists": [{"id": single.ids[0], **single.columns(*_KINDS)} for single in found.singles],
        "pairs": [{"ids": pair.ids, **pair.columns(*_KINDS)} for pair in found.pairs],
    }
    for drawn in _DRAWN:
        _add_range(report, found, drawn)
    report.sections.append(
        pairs_section(found, evidence.advice, as_matrix=bool(found.pairs) and not in_depth)
    )
    if found.pairs and in_depth:
        report.sections += [
            effects(found, "combinations", found.pairs, drawn, "Together") for drawn in _DRAWN
        ]
    report.sections += [effects(found, "singles", found.singles, drawn, "On its own") for drawn in _DRAWN]
    add_gains(report, found, evidence, info, margin)
    add_interactions(report, found)
    figure, name = SHOWN[evidence.headline_figure], found.name(evidence.headline_ids)
    what, claim = (
        f"The change in {lower_first(figure.label)} with {name}",
        f"What {name} does to {named(figure)}",
    )
    report.trust = add_checks(
        report, what, figure.unit or lower_first(figure.label), evidence.checks, claim=claim
    )
    if evidence.advice:
        add_advice(report, found, evidence.advice, margin)
    else:
        report.answer = Statement(report.findings.pop(0))
        report.advice = Statement(
            "Play this study again for the pairs to recommend.", "This run is from before it gave any."
        )
    if found.fresh_games < FEW_GAMES:
        keep_only_tables(report)
        report.answer, report.advice = (
            too_few(found.fresh_games, "what the twists do", "fresh game"),
            MORE_GAMES,
        )
    report.findings += [*_unused(found), *_stand_ins(found)]
    report.games = {
        "A game with no twist": GameLink(1),
        f"The same deal with {name}": GameLink(1, ",".join(evidence.headline_ids)),
    }
    return report


def _add_range(report: Report, found: Combinations, name: str) -> None:
    """Add a figure's range.

    Its ends are picked by screening but quoted from fresh games, since luck flatters an extreme.
    """
    again = [combination for combination in found.screened if combination.ids in found.fresh]
    again.sort(key=lambda combination: combination.change.of[name].value)
    figure, (usual, _) = SHOWN[name], found.before_and_after(again[0].ids, name)
    picked = {
        combination.name: found.before_and_after(combination.ids, name)[1]
        for combination in (again[0], again[-1])
    }
    ends = dict(sorted(picked.items(), key=lambda item: item[1].value))
    if len(set(map(brief, ends.values()))) < len(ends):
        ends = {listed(ends, "or"): next(iter(ends.values()))}
    extremes = listed((f"{amount(figure, value)} with {twists}" for twists, value in ends.items()), "to")
    verb = "runs from" if len(ends) > 1 else "is"
    subject = "the number of rounds" if name == "rounds" else "the average score"
    report.findings.append(f"In {counted(found.fresh_games, 'fresh game')}, {subject} {verb} {extremes}.")
    values = " to ".join(map(brief, ends.values()))
    noun = plural("round", values) if name == "rounds" else lower_first(figure.label)
    label = f"{noun}, against {brief(usual)} with no twist"
    label += " in the same fresh games" if found.fresh_usual else ""
    report.key_figures.append(KeyFigure(f"{values} {figure.unit}".rstrip(), label))


def _unused(found: Combinations) -> list[str]:
    names = listed(single.name for single in found.singles if single.used and single.used.value < _SELDOM)
    return [f"These players hardly used {names}, so that is untested, not harmless."] if names else []


def _stand_ins(found: Combinations) -> list[str]:
    guessed = [single.name for single in found.singles if found.cards[single.ids[0]]["source"] == "estimated"]
    what = (
        "is a stand-in, not a published card" if len(guessed) == 1 else "are stand-ins, not published cards"
    )
    return [f"{listed(guessed)} {what}."] if guessed else []
