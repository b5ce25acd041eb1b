"""The report on a tuning run."""

from collections.abc import Sequence

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.prose import listed
from balance_reports.page.report import Report, Section
from balance_reports.sections.basis import new_report
from balance_reports.sections.progress import Wording, add_progress
from balance_reports.studies.tune.evidence import TunedWeight, TuneEvidence

_MAX_NAMED = 3
_WORDING = Wording("tuning", "tuned", "generation", "Generation")


def tune_report(evidence: TuneEvidence, game: GameReport, info: ScenarioInfo, weights_file: str) -> Report:
    report = new_report("what is the strongest play?", game, info)
    has_rivals = info.contest.has_rivals(info.players)
    rivals = f" against {evidence.against} and its own earlier results," if has_rivals else ""
    report.basis["Players"] = (
        f"{evidence.start} was tuned{rivals} for this set-up alone. Tuning only reweighs what the strategy "
        "already looks at; it cannot find a new idea."
    )
    add_progress(
        report,
        evidence,
        evidence.against,
        info,
        _WORDING,
        f"Its weights are in the run's folder as {weights_file}: give that to --strategy.",
    )
    _add_weights(report, evidence.weights)
    report.summary["weights_file"] = weights_file
    return report


def _add_weights(report: Report, weights: Sequence[TunedWeight]) -> None:
    report.summary["weights"] = {weight.weight: weight.after for weight in weights}
    moved = sorted(
        weights, key=lambda weight: -abs(weight.after - weight.before) / (weight.high - weight.low)
    )
    names = [weight.weight for weight in moved[:_MAX_NAMED] if weight.after != weight.before]
    title = "No weight moved"
    if names:
        title = f"What moved most {'is the weight' if len(names) == 1 else 'are the weights'} {listed(names)}"
    if report.summary["verdict"] == "stronger":  # Otherwise the moves may be nothing but chance.
        report.findings.append(f"{title}.")
    table = [
        {
            "weight": weight.weight,
            "before": weight.before,
            "after": weight.after,
            "unit": weight.unit,
            "meaning": weight.text,
        }
        for weight in moved
    ]
    note = (
        "Sorted by the part of its range that each moved. A weight that matters little may move far by "
        "chance."
    )
    report.sections.append(Section("weights", title, note, table))
