"""The report on two runs of one study, from what they kept."""

from collections.abc import Sequence

from balance_reports.document.game import GameReport
from balance_reports.document.numbers import from_to
from balance_reports.document.prose import counted, heading
from balance_reports.document.report import KeyFigure, Report, Row, Section, Statement
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.side_by_side import SharedFigure, SideBySideEvidence
from balance_reports.stats.verdicts import clear_changes
from balance_reports.studies.compare.report import differences_section
from balance_reports.studies.sections.basis import new_report

_MOST_TOLD = 3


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
    report.sections.insert(1, differences_section({second.name: differences}))
    is_same = first.answer == second.answer
    report.answer = Statement(
        f"The two runs give {'the same answer' if is_same else 'different answers'}.",
        first.answer if is_same else f"{first.name}: {first.answer} {second.name}: {second.answer}",
    )
    report.advice = Statement(
        f"For {second.name}: {second.advice}",
        "" if first.advice == second.advice else f"For {first.name}: {first.advice}",
    )
    report.trust = Statement(
        f"Of {counted(len(evidence.figures), 'shared figure')}, {len(clear) or 'none'} can be told apart "
        "from luck.",
        "No game was played for this, and the runs are taken to share no luck, which is the cautious way.",
    )
    report.key_figures += [
        KeyFigure(f"{value} → {second.key_figures[label]}", label)
        for label, value in first.key_figures.items()
        if label in second.key_figures
    ]
    report.findings += [
        f"{heading(each.table)}, {each.row}: {each.column.replace('_', ' ')} goes "
        f"{from_to(each.first, each.second)}."
        for each in clear[:_MOST_TOLD]
    ]
    return report


def add_side_by_side(report: Report, evidence: SideBySideEvidence) -> list[SharedFigure]:
    """Returns the figures that clearly differ, in the order of their reports."""
    first, second = evidence.sides
    clear = set(clear_changes({place: each.change for place, each in enumerate(evidence.figures)}))
    table: list[Row] = [
        {**dict(each), "change": each.change, "clear": place in clear}
        for place, each in enumerate(evidence.figures)
    ]
    report.summary["side_by_side"] = {
        "study": evidence.study,
        "runs": [each.model_dump() for each in evidence.sides],
        "figures": table,
    }
    said = [
        {"what": heading(part), "first": getattr(first, part), "second": getattr(second, part)}
        for part in ("answer", "advice", "games")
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
