"""Reports how a player improved as it was tuned or trained."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from balance_reports.evidence.matches import known_level
from balance_reports.evidence.progress import ProgressEvidence, judged_by
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.numbers import brief, from_to, percent
from balance_reports.page.report import KeyFigure, Report, Section, Statement
from balance_reports.sections.basis import MORE_GAMES
from balance_reports.stats.estimates import Estimate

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
    info: ScenarioInfo,
    words: Wording,
    use: str,
) -> None:
    """Add the answer, the advice and the learning curve. `use` says how to play with the result."""
    contest, gain = info.contest, evidence.gain
    column = judged_by(contest, info.players, is_for_stakes=evidence.is_for_stakes)
    is_for_score = column == "score"
    fair = None if is_for_score else known_level(contest, info.players)
    levels = {
        number: stage.mean() if is_for_score else stage.share() for number, stage in evidence.stages.items()
    }
    if (
        fair
        and evidence.start == against
        and not evidence.stages[0].variance
        and math.isclose(levels[0].value, fair)
    ):
        # A player among its own copies wins exactly its share of every seed.
        levels[0] = replace(levels[0], low=levels[0].value, high=levels[0].value)
    axis = "Games won (%)" if contest.is_cooperative else "Share of wins (%)"
    if is_for_score:
        axis = "Average score (lower is better)" if contest.lowest_wins else "Average score"
    after = levels[max(levels)]
    verdict = "stronger" if gain.low > 0 else "weaker" if gain.high < 0 else "not clearly different"
    report.summary |= {column: after, f"start_{column}": levels[0], "gain": gain, "verdict": verdict}
    is_first = evidence.from_nothing
    kept = against if is_first else "what you started with"
    than = "from" if verdict == "not clearly different" else "than"
    title = f"The {words.done} player is {verdict} {than} {against if is_first else evidence.start}"
    report.answer = Statement(f"{title}.", _result(against, levels, info, fair))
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
    noun = "score" if is_for_score else "wins"
    report.key_figures += [
        KeyFigure(brief(levels[0]), f"{noun} before"),
        KeyFigure(brief(after), f"{noun} after {words.doing}"),
    ]
    if evidence.stalled >= _OFTEN_STALLED:
        report.findings.append(f"{percent(evidence.stalled)} of its games hit the round limit.")
    if is_first:  # The first stage is the other player's, so it is no part of the curve.
        del levels[0]
    level = (100 * fair, "Equal share") if fair else None
    chart = charts.lines({"": levels}, words.stage_axis, axis, level=level, from_zero=False)
    table = [{words.stage: number, column: estimate} for number, estimate in levels.items()]
    where = "on every side" if contest.has_fixed_sides else "in every seat"
    note = (
        f"Measured afterwards, {where}, on games that {words.doing} never saw. The result is the last "
        "point, even if luck makes an earlier one look better."
    )
    report.sections.append(Section("progress", title, note, table, chart))


def _result(against: str, levels: Mapping[int, Estimate], info: ScenarioInfo, fair: float | None) -> str:
    before, after, contest = levels[0], levels[max(levels)], info.contest
    is_same = math.isclose(before.value, after.value)
    if after.kind != "share" or not contest.has_rivals(info.players):
        change = f"stays at {brief(after)}" if is_same else f"goes {from_to(before, after)}"
        if after.kind != "share":
            its = f"Alone at a table of {against}, its" if info.players > 1 else "Its"
            return f"{its} average score {change}{', and lower is better' if contest.lowest_wins else ''}."
        return (
            f"With it in every seat, the win rate {change}."
            if info.players > 1
            else f"Its win rate {change}."
        )
    change = f"stay at {brief(after)}" if is_same else f"go {from_to(before, after)}"
    where = (
        f"Playing a whole side against {against}"
        if contest.has_fixed_sides
        else f"Alone at a table of {against}"
    )
    return f"{where}, its wins {change}{f', where {percent(fair)} is level' if fair else ''}."
