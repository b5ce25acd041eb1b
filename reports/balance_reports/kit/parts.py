"""Where the points come from, in a user's game whose score has named parts."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import FigureInfo, ScenarioInfo
from balance_reports.evidence.sums import Samples, Sums, ungrouped
from balance_reports.page import charts
from balance_reports.page.numbers import brief
from balance_reports.page.report import Report, Row, Section
from balance_reports.stats.estimates import FEW_GAMES, Estimate, paired_change
from balance_reports.stats.verdicts import clear_changes, is_largest

_REST = FigureInfo("the rest", "Not in any part", by_seat=True, is_share=False)  # No function has this name.
_ROUNDING = (
    1e-5  # Parts are stored in 32 bits, so their sum may miss the score by this fraction of their size.
)
_ALL, _WINNERS, _EDGE = "parts", "parts of winners", "parts' edges"


def part_sums(rows: Rows, parts: Sequence[FigureInfo]) -> dict[str, dict[int, Samples]]:
    """Each part's points for a game's average seat and for its winners, and the difference of the two."""
    points = {part.name: pl.col(part.name) for part in parts}
    rest = pl.col("score") - pl.sum_horizontal(points.values())
    size = pl.sum_horizontal(column.abs() for column in points.values())
    points[_REST.name] = pl.when(rest.abs() > _ROUNDING * size).then(rest).otherwise(0.0)
    by_game = rows.scan("seats").select("game", "win_share", **points).group_by("game", maintain_order=True)
    everyone = {name: pl.col(name).mean() for name in points}
    winners = {name: pl.col(name).filter(pl.col("win_share") > 0).mean() for name in points}
    edges = {name: winners[name] - everyone[name] for name in points}
    return {
        key: ungrouped(rows.overall(by_game.agg(**figures), **{name: pl.col(name) for name in points}))
        for key, figures in ((_ALL, everyone), (_WINNERS, winners), (_EDGE, edges))
    }


def add_parts(report: Report, sums: Sums, parts: Sequence[FigureInfo], info: ScenarioInfo) -> None:
    everyone, winners = sums.overall(_ALL), sums.overall(_WINNERS)
    parts = [*parts, _REST] if everyone[_REST.name].squares else parts
    labels = [part.label for part in parts]
    parts = [part if labels.count(part.label) == 1 else replace(part, label=part.name) for part in parts]
    has_winners = winners[_REST.name].count > 0 and not info.contest.is_for_score(info.players)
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
        report.findings += _what_wins(sums.overall(_EDGE), parts)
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
    if not clear or len(parts) == 1 or edges[_REST.name].count < FEW_GAMES:
        return []
    sizes = {label: change.times(-1 if change.value < 0 else 1) for label, change in changes.items()}
    label = max(clear, key=lambda label: sizes[label].value)
    gap = f"{brief(replace(sizes[label], kind='amount'))} {'more' if changes[label].value > 0 else 'fewer'}"
    if is_largest(sizes, label):
        return [f"Winners stand out most in “{label}”, with {gap} points than the average seat."]
    return [f"Winners get {gap} points from “{label}” than the average seat does."]
