"""Reports how a player improved as it was tuned or trained."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from balance_reports.evidence.progress import ProgressEvidence, judged_by
from balance_reports.page import charts
from balance_reports.page.numbers import brief, from_to, percent
from balance_reports.page.report import KeyFigure, Report, Section, Statement
from balance_reports.sections.basis import MORE_GAMES
from balance_reports.stats.estimates import Estimate, Sample

_OFTEN_STALLED = 0.005  # The report mentions stalled games from this share up.


@dataclass(frozen=True)
class Wording:
    doing: str  # This is the activity, such as "tuning".
    done: str  # This is its past participle, such as "tuned".
    stage: str  # This names the column that counts the stages.
    stage_axis: str


def add_progress(
    report: Report,
    evidence: ProgressEvidence,
    against: str,
    players: int,
    words: Wording,
    use: str,
) -> None:
    """Add the answer, the advice and the learning curve. `use` says how to play with the result."""
    column, gain = judged_by(players), evidence.gain
    levels = _levels(evidence.stages, players, among_copies=evidence.start == against)
    axis = "Share of wins (%)" if players > 1 else "Average score"
    after = levels[max(levels)]
    verdict = "stronger" if gain.low > 0 else "weaker" if gain.high < 0 else "not clearly different"
    report.summary |= {column: after, f"start_{column}": levels[0], "gain": gain, "verdict": verdict}
    is_first = evidence.from_nothing
    kept = against if is_first else "what you started with"
    than = "from" if verdict == "not clearly different" else "than"
    title = f"The {words.done} player is {verdict} {than} {against if is_first else evidence.start}"
    report.answer = Statement(f"{title}.", _result(against, levels, players))
    report.advice = {
        "stronger": Statement(f"Play with the {words.done} player.", use),
        "weaker": Statement(f"Keep {kept}.", f"More games of {words.doing} might do better."),
    }.get(
        verdict,
        Statement(f"Give {words.doing} more games before you choose between the two.", MORE_GAMES.detail),
    )
    report.trust = Statement(
        f"It was measured on games that {words.doing} never saw, and for this set-up alone.",
        f"Another --seed would show the luck of the {words.doing} itself.",
    )
    noun = "wins" if players > 1 else "score"
    report.key_figures += [
        KeyFigure(brief(levels[0]), f"{noun} before"),
        KeyFigure(brief(after), f"{noun} after {words.doing}"),
    ]
    if evidence.stalled >= _OFTEN_STALLED:
        report.findings.append(f"{percent(evidence.stalled)} of its games hit the round limit.")
    if is_first:  # The first stage is the other player's, so it is no part of the curve.
        del levels[0]
    level = (100 / players, "Equal share") if players > 1 else None
    chart = charts.lines({"": levels}, words.stage_axis, axis, level=level, from_zero=False)
    table = [{words.stage: number, column: estimate} for number, estimate in levels.items()]
    note = (
        f"Measured afterwards, in every seat, on games that {words.doing} never saw. The result is the last "
        "point, even if luck makes an earlier one look better."
    )
    report.sections.append(Section("progress", title, note, table, chart))


def _levels(stages: Mapping[int, Sample], players: int, *, among_copies: bool) -> dict[int, Estimate]:
    found = {number: stage.share() if players > 1 else stage.mean() for number, stage in stages.items()}
    if players > 1 and among_copies and not stages[0].variance and math.isclose(found[0].value, 1 / players):
        # A player among its own copies wins exactly its share of every seed.
        found[0] = replace(found[0], low=found[0].value, high=found[0].value)
    return found


def _result(against: str, levels: Mapping[int, Estimate], players: int) -> str:
    before, after = levels[0], levels[max(levels)]
    is_same = math.isclose(before.value, after.value)
    if players == 1:
        change = f"stays at {brief(after)}" if is_same else f"goes {from_to(before, after)}"
        return f"Its average score {change}."
    change = f"stay at {brief(after)}" if is_same else f"go {from_to(before, after)}"
    return f"Alone at a table of {against}, its wins {change}, where {percent(1 / players)} is level."
