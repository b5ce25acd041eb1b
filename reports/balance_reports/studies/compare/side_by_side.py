"""The report on two runs of one study, from what they kept."""

from collections.abc import Sequence

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import from_to
from balance_reports.page.prose import counted, heading
from balance_reports.page.report import KeyFigure, Report, Row, Section, Statement
from balance_reports.sections.basis import new_report
from balance_reports.stats.estimates import MIN_GAMES
from balance_reports.stats.verdicts import clear_changes
from balance_reports.studies.compare.evidence import SharedFigure, Side, SideBySideEvidence
from balance_reports.studies.compare.report import differences_section

_MAX_MENTIONED, _MAX_KEY_FIGURES = 3, 2


def side_by_side_report(
    evidence: SideBySideEvidence, game: GameReport, info: ScenarioInfo, differences: Sequence[str]
) -> Report:
    first, second = evidence.sides
    report = new_report(
        f"how do two runs of {evidence.study} differ?", game, info, f"{first.name} against {second.name}"
    )
    report.offers_doubt, report.changes = False, []
    report.basis.pop("Your changes", None)
    clear = add_side_by_side(report, evidence)
    report.sections.insert(1, differences_section({second.name: differences}, info))
    report.answer = _answer(first, second, len(clear))
    report.advice = Statement(f"Both advise the same: {first.advice}")
    if not first.advice:
        report.advice = Statement("Report each of the two runs again, and read its own advice.")
    elif first.advice != second.advice:
        report.advice = Statement(
            "Each run has advice of its own.",
            f"For {first.name}: {first.advice} For {second.name}: {second.advice}",
        )
    report.trust = Statement(
        f"Of {counted(len(evidence.figures), 'shared figure')}, {len(clear) or 'none'} can be told apart "
        "from luck.",
        "These are the figures that the two runs kept; no game was played again.",
    )
    report.key_figures += [
        KeyFigure(value, f"{side.name}: {label}")
        for label in [figure for figure in first.key_figures if figure in second.key_figures][
            :_MAX_KEY_FIGURES
        ]
        for side in evidence.sides
        if (value := side.key_figures[label])
    ]
    if differences:
        report.findings.append(f"What {second.name} changes from {first.name}: {'; '.join(differences)}.")
    report.findings += [
        f"{heading(shared.table)}, {shared.row}: {shared.column.replace('_', ' ')} goes "
        f"{from_to(shared.first, shared.second)}."
        for shared in clear[:_MAX_MENTIONED]
    ]
    return report


def _answer(first: Side, second: Side, clear: int) -> Statement:
    answers = f"{first.name}: {first.answer} {second.name}: {second.answer}" if first.answer else ""
    if not clear and (first.answer != second.answer or not first.answer):
        return Statement("No figure of the two runs clearly differs.", answers)
    if not first.answer:
        return Statement(f"The two runs clearly differ in {counted(clear, 'figure')}.")
    if first.answer != second.answer:
        return Statement("The two runs give different answers.", answers)
    but = "" if first.advice == second.advice else ", but different advice"
    return Statement(f"The two runs give the same answer{but}.", first.answer)


def _is_telling(figure: SharedFigure) -> bool:
    """Whether a figure can be compared.

    A handful of games gives a share a lopsided interval, and in old runs a mean none.
    """
    sides = (figure.first, figure.second)
    return bool(figure.change.half_width) and not any(
        side.is_vague if side.scale > 1 else side.df + 1 < MIN_GAMES for side in sides
    )


def add_side_by_side(report: Report, evidence: SideBySideEvidence) -> list[SharedFigure]:
    """Add the sections, and return the figures that clearly differ, in the order of their reports."""
    first, second = evidence.sides
    changes = {place: figure.change for place, figure in enumerate(evidence.figures)}
    clear = {place for place in clear_changes(changes) if _is_telling(evidence.figures[place])}
    table: list[Row] = [
        {**dict(shared), "change": shared.change, "clear": place in clear}
        for place, shared in enumerate(evidence.figures)
    ]
    report.summary["side_by_side"] = {
        "study": evidence.study,
        "runs": [side.model_dump() for side in evidence.sides],
        "figures": table,
    }
    said = [
        {"what": heading(part), "first": getattr(first, part), "second": getattr(second, part)}
        for part in ("answer", "advice", "games")
        if getattr(first, part) != ""
    ]
    sides = {"first": first.name, "second": second.name}
    headings = {
        "table": "Table",
        "row": "Row",
        "column": "Figure",
        **sides,
        "change": "Difference",
        "clear": "Clear",
    }
    shown = [
        row | {key: heading(row[key]) for key in ("table", "column")}
        for row in sorted(table, key=lambda row: not row["clear"])
    ]
    report.sections += [
        Section("runs", "What each run says", "", said, headings={"what": "", **sides}),
        Section(
            "side_by_side",
            "Every figure that both have",
            "Those that clearly differ come first.",
            shown,
            headings=headings,
            filters=("table", "clear"),
        ),
    ]
    return [evidence.figures[place] for place in sorted(clear)]
