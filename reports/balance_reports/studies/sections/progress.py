"""How a player fared as it was tuned or trained, against where it began."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from balance_reports.document import charts
from balance_reports.document.numbers import shown
from balance_reports.document.report import Report, Section
from balance_reports.measure.train import TrainEvidence
from balance_reports.measure.tune import TuneEvidence, judged_by
from balance_reports.stats.estimates import Estimate, Sample

_OFTEN_STALLED = 0.005  # of games


@dataclass(frozen=True)
class Wording:
    doing: str  # such as "tuning"
    done: str  # "tuned"
    stage: str  # what the stages count, as a column
    stage_axis: str


def add_progress(
    report: Report, evidence: TuneEvidence | TrainEvidence, against: str, players: int, words: Wording
) -> None:
    column, levels, gain = judged_by(players), _levels(evidence.stages, players), evidence.gain
    name, axis = ("win share", "Share of wins (%)") if players > 1 else ("score", "Average score")
    after = levels[max(levels)]
    verdict = "stronger" if gain.low > 0 else "weaker" if gain.high < 0 else "not clearly different"
    report.summary |= {column: after, f"start_{column}": levels[0], "gain": gain, "verdict": verdict}
    is_first = isinstance(evidence, TrainEvidence) and evidence.from_nothing
    kept = against if is_first else "what you started with"
    advice = "" if gain.low > 0 else f": keep {kept}, or give {words.doing} more --games"
    doing = words.doing.capitalize()
    title = f"{doing} changed its {name} by {shown(gain)} points"
    if is_first:
        title = f"Its {name} differs from that of {against} by {shown(gain)} points"
    report.findings += [
        _opening(evidence, against, levels, players, words),
        f"{title}, so the result is {verdict}{advice}.",
    ]
    if is_first:  # the first stage is the other player's, and no part of the curve
        del levels[0]
    level = (100 / players, "Equal share") if players > 1 else None
    chart = charts.lines({"": levels}, words.stage_axis, axis, level=level, from_zero=False)
    table = [{words.stage: number, column: each} for number, each in levels.items()]
    note = (
        f"Measured afterwards, in every seat, on seeds that {words.doing} never saw. The result is the last "
        "point, even if luck makes an earlier one look better."
    )
    report.sections.append(Section("progress", title, note, table, chart))


def _levels(stages: Mapping[int, Sample], players: int) -> dict[int, Estimate]:
    found = {number: each.share() if players > 1 else each.mean() for number, each in stages.items()}
    if not stages[0].variance and math.isclose(found[0].value, 1 / players):
        # A player among its own copies wins exactly its share of every seed.
        found[0] = replace(found[0], low=found[0].value, high=found[0].value)
    return found


def _opening(
    evidence: TuneEvidence | TrainEvidence,
    against: str,
    levels: Mapping[int, Estimate],
    players: int,
    words: Wording,
) -> str:
    start, last = levels[0], levels[max(levels)]
    if players == 1:
        return (
            f"On fresh seeds, the {words.done} player scores {shown(last)}, where {evidence.start} scored "
            f"{shown(start)}."
        )
    before = f" and {evidence.start} won {shown(start)}" if start.half_width else ""
    opening = (
        f"On fresh seeds, alone at a table of {against}, the {words.done} player wins {shown(last)}, "
        f"where {1 / players:.1%} is level{before}."
    )
    if evidence.stalled >= _OFTEN_STALLED:
        opening += f" {evidence.stalled:.1%} of its games hit the round limit."
    return opening
