"""Where the points come from, in a user's game whose score has named parts."""

from collections.abc import Sequence
from dataclasses import replace

from balance_reports.evidence.scenario_info import FigureInfo, ScenarioInfo
from balance_reports.evidence.sums import Samples, Sums
from balance_reports.kit.figures import PARTS, PARTS_EDGES, REST, WINNERS_PARTS
from balance_reports.page import charts
from balance_reports.page.numbers import brief
from balance_reports.page.report import Report, Row, Section
from balance_reports.stats.estimates import FEW_GAMES, Estimate, paired_change
from balance_reports.stats.verdicts import clear_changes, is_largest


def add_parts(report: Report, sums: Sums, parts: Sequence[FigureInfo], info: ScenarioInfo) -> None:
    everyone, winners = sums.overall(PARTS), sums.overall(WINNERS_PARTS)
    parts = [*parts, REST] if everyone[REST.name].squares else parts
    labels = [part.label for part in parts]
    parts = [part if labels.count(part.label) == 1 else replace(part, label=part.name) for part in parts]
    has_winners = winners[REST.name].count > 0 and not info.contest.is_for_score(info.players)
    table: list[Row] = [
        {
            "id": part.name,
            "part": part.label,
            "all": everyone[part.name].mean(),
            "winners": winners[part.name].mean() if has_winners else None,
        }
        for part in parts
    ]
    report.summary["score_parts"] = table
    names = ("All games", "Won games") if info.contest.is_cooperative else ("All seats", "Winners")
    headings = {"part": "Part", **dict(zip(("all", "winners"), names, strict=True))}
    series = {
        headings[key]: {row["part"]: row[key] for row in table}
        for key in ("all", "winners")[: 1 + has_winners]
    }
    title = _largest(series[names[0]], sum(everyone[part.name].average for part in parts))
    report.findings.append(f"{title}.")
    if has_winners and info.contest.has_rivals(info.players):
        report.findings += _what_wins(sums.overall(PARTS_EDGES), parts)
    note = "Points for one seat, at the end of a game."
    note += " The lowest score is the best." if info.contest.lowest_wins else ""
    chart = charts.bars(series, "Points") if len(table) > 1 else None
    report.sections.append(Section("score_parts", title, note, table, chart, headings))


def _largest(points: dict[str, Estimate], total: float) -> str:
    sizes = {label: found.times(-1 if found.value < 0 else 1) for label, found in points.items()}
    label = max(sizes, key=lambda label: sizes[label].value)
    if not is_largest(sizes, label):
        return "No one part of the score is clearly the largest"
    whole = brief(points[label].shifted(total - points[label].value, "amount"))
    return f"The largest part of the score is “{label}”: {brief(points[label])} points, in a total of {whole}"


def _what_wins(edges: Samples, parts: Sequence[FigureInfo]) -> list[str]:
    changes = {part.label: paired_change(edges[part.name]) for part in parts}
    clear = clear_changes(changes)
    if not clear or len(parts) == 1 or edges[REST.name].count < FEW_GAMES:
        return []
    sizes = {label: change.times(-1 if change.value < 0 else 1) for label, change in changes.items()}
    label = max(clear, key=lambda label: sizes[label].value)
    gap = f"{brief(replace(sizes[label], kind='amount'))} {'more' if changes[label].value > 0 else 'fewer'}"
    if is_largest(sizes, label):
        return [f"Winners stand out most in “{label}”, with {gap} points than the average seat."]
    return [f"Winners get {gap} points from “{label}” than the average seat does."]
