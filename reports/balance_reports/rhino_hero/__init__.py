"""What the reports say about Rhino Hero."""

from balance_reports.document import Facts, GameReport, Report
from balance_reports.rhino_hero import outcome
from balance_reports.rhino_hero.basis import basis, model_finding
from balance_reports.rows import Rows


def _simulate(report: Report, rows: Rows, facts: Facts) -> None:
    outcome.add_endings(report, rows)
    outcome.add_height(report, rows)
    outcome.add_collapses(report, rows, facts)
    report.findings.append(model_finding(facts))


REPORT = GameReport(simulate=_simulate, basis=basis)
