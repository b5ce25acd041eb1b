"""The report on a tuning run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.numbers import shown
from balance_reports.document.prose import listed
from balance_reports.document.report import Report, Section
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.tune import TunedWeight, TuneEvidence, judged_by
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.studies.sections.basis import basis

_NAMED = 3
_OFTEN_STALLED = 0.005  # of games


def tune_report(evidence: TuneEvidence, game: GameReport, info: ScenarioInfo, weights_file: str) -> Report:
    report = Report(f"{info.title}: the strongest play found", info.description, basis=basis(game, info))
    rivals = f" against {evidence.against} and its own earlier results," if info.players > 1 else ""
    report.basis["Players"] = (
        f"{evidence.start} was tuned{rivals} for this set-up alone. Tuning only reweighs what the strategy "
        "already looks at; it cannot find a new idea."
    )
    _add_progress(report, evidence, info.players)
    _add_weights(report, evidence.weights)
    report.findings += game.caveat(info)
    report.findings.append(f"The weights are in the run's folder as {weights_file}: give that to --strategy.")
    report.summary["weights_file"] = weights_file
    return report


def _levels(stages: Mapping[int, Sample], players: int) -> dict[int, Estimate]:
    found = {number: each.share() if players > 1 else each.mean() for number, each in stages.items()}
    if not stages[0].variance and math.isclose(found[0].value, 1 / players):
        # A player among its own copies wins exactly its share of every seed.
        found[0] = replace(found[0], low=found[0].value, high=found[0].value)
    return found


def _opening(evidence: TuneEvidence, start: Estimate, tuned: Estimate, players: int) -> str:
    if players == 1:
        return (
            f"On fresh seeds, the tuned player scores {shown(tuned)}, where {evidence.start} scored "
            f"{shown(start)}."
        )
    before = f" and {evidence.start} won {shown(start)}" if start.half_width else ""
    opening = (
        f"On fresh seeds, alone at a table of {evidence.against}, the tuned player wins {shown(tuned)}, "
        f"where {1 / players:.1%} is level{before}."
    )
    if evidence.stalled >= _OFTEN_STALLED:
        opening += f" {evidence.stalled:.1%} of its games hit the round limit."
    return opening


def _add_progress(report: Report, evidence: TuneEvidence, players: int) -> None:
    column, levels, gain = judged_by(players), _levels(evidence.stages, players), evidence.gain
    name, axis = ("win share", "Share of wins (%)") if players > 1 else ("score", "Average score")
    after = levels[max(levels)]
    verdict = "stronger" if gain.low > 0 else "weaker" if gain.high < 0 else "not clearly different"
    report.summary |= {column: after, f"start_{column}": levels[0], "gain": gain, "verdict": verdict}
    advice = "" if gain.low > 0 else ": keep what you started with, or give tuning more --games"
    report.findings += [
        _opening(evidence, levels[0], after, players),
        f"Tuning changed its {name} by {shown(gain)} points, so the result is {verdict}{advice}.",
    ]
    level = (100 / players, "Equal share") if players > 1 else None
    chart = charts.lines({"": levels}, "Generation", axis, level=level, from_zero=False)
    table = [{"generation": number, column: each} for number, each in levels.items()]
    note = (
        "Measured afterwards, in every seat, on seeds that tuning never saw. The result is the last point, "
        "even if luck makes an earlier one look better."
    )
    report.sections.append(
        Section("progress", f"Tuning changed the {name} by {shown(gain)} points", note, table, chart)
    )


def _add_weights(report: Report, weights: Sequence[TunedWeight]) -> None:
    report.summary["weights"] = {each.weight: each.after for each in weights}
    moved = sorted(weights, key=lambda each: -abs(each.after - each.before) / (each.high - each.low))
    title = f"The weights that moved most are {listed(each.weight for each in moved[:_NAMED])}"
    table = [
        {
            "weight": each.weight,
            "before": each.before,
            "after": each.after,
            "unit": each.unit,
            "meaning": each.text,
        }
        for each in moved
    ]
    note = (
        "Sorted by the part of its range that each moved. A weight that matters little may move far by "
        "chance."
    )
    report.sections.append(Section("weights", title, note, table))
