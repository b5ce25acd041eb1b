"""The report on solo games of Dinosaur Island, where there is a score and no winner."""

import math
from collections import Counter

import polars as pl

from balance_reports.dinosaur_island.figures import SOLO_FIGURES
from balance_reports.dinosaur_island.simulate import course
from balance_reports.dinosaur_island.simulate.course import claim_rounds, objective_names
from balance_reports.dinosaur_island.simulate.outcome import point_sources, score_bins
from balance_reports.evidence.rows import quantile, sample_of
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page import charts
from balance_reports.page.numbers import brief
from balance_reports.page.prose import listed, lower_first
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.stats.estimates import ALPHA, Estimate, share_of

_PERCENTILES = (1, 10, 25, 50, 75, 90, 99)


def add_solo(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    found = {name: SOLO_FIGURES[name].estimate(sample) for name, sample in sums.overall("solo").items()}
    rounds = sample_of(sums.counts("games", "rounds")).mean()
    report.summary |= {
        **found,
        "winning_score": found["score"],
        "rounds": rounds,
        "endings": {"last_round": 1.0},
    }
    _add_scores(report, sums)
    report.findings.append(
        f"The {info.setting('solo_bonus')} VP bonus for never discarding is earned in "
        f"{brief(found['bonus'])} of games."
    )
    _add_cards(report, sums, info)
    _add_sources(report, sums)
    course.add_round_by_round(report, sums, info)


def _percentile(scores: Counter[int], part: float) -> Estimate:
    """A percentile of the scores, with a distribution-free interval from the order statistics."""
    ranks = share_of(part * scores.total(), scores.total())
    # An end is infinite if all the games may, by luck, have fallen on the other side of the percentile.
    low = -math.inf if (1 - part) ** scores.total() > ALPHA / 2 else quantile(scores, ranks.low)
    high = math.inf if part ** scores.total() > ALPHA / 2 else quantile(scores, ranks.high)
    return Estimate(quantile(scores, part), low, high)


def _add_scores(report: Report, sums: Sums) -> None:
    scores = sums.counts("games", "winning_score")
    marks = {percentile: _percentile(scores, percentile / 100) for percentile in _PERCENTILES}
    report.summary["percentiles"] = marks
    report.answer = Statement(
        f"A middling solo score is {marks[50].value:g} VP.",
        f"About one game in ten scores above {marks[90].value:g}, and one in ten below {marks[10].value:g}.",
    )
    report.advice = Statement(
        f"Call {marks[75].value:g} VP a good score, and {marks[90].value:g} an excellent one.",
        "These players pass those in one game of four, and one of ten.",
    )
    if not marks[90].low > marks[75].value:
        report.advice = Statement(
            "Set no marks for a good and an excellent score by these games.",
            "They do not tell the two apart.",
        )
    report.key_figures += [
        KeyFigure(f"{brief(report.summary['score'])} VP", "average score"),
        KeyFigure(brief(report.summary["bonus"]), "of games earn the bonus"),
    ]
    width, shares = score_bins(scores)
    table = [
        {
            "score": score,
            "beats": share_of(sum(count for lower, count in scores.items() if lower < score), scores.total()),
        }
        for score in range(min(scores) // width * width, max(scores) + width, width)
    ]
    chart = charts.histogram({"": shares}, "Final score (VP)", "Share of games (%)", width=width)
    note = "Is your score good? The table gives the share of these games that each score beats."
    report.sections.append(
        Section(
            "scores",
            f"A middling score is {marks[50].value:g}, and a fine one {marks[90].value:g} VP",
            note,
            table,
            chart,
        )
    )
    report.games |= {
        "A typical game": GameLink(sums.first_game((pl.col("winning_score") - marks[50].value).abs())),
        "The best": GameLink(sums.first_game(-pl.col("winning_score"))),
        "The worst": GameLink(sums.first_game(pl.col("winning_score"))),
    }


def _add_cards(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    names, points = objective_names(list(info.pieces["solo_cards"])), info.setting("solo_points")
    table: list[Row] = []
    for card, games in claim_rounds(sums).items():
        earned: Counter[int] = Counter()
        for number, count in games.items():
            earned[points[number - 1] if number > 0 else 0] += count
        scored = {number: count for number, count in games.items() if number > 0}
        table.append(
            {
                "id": card,
                "card": names[card],
                "kept": share_of(games.total(), sums.games),
                "scored": share_of(sum(scored.values()), games.total()),
                "round_if_scored": sample_of(scored).mean(),
                "points": sample_of(earned).mean(),
            }
        )
    if not table:
        return
    table.sort(key=lambda row: -row["points"].value)
    report.summary["solo_cards"] = table
    easy, hard = table[0], table[-1]
    unkept = report.summary["never_kept"] = sorted(names.keys() - {row["id"] for row in table})
    title = "No card that is kept is clearly harder than another"
    if easy["points"].low > hard["points"].high:
        title = f"The hardest card kept is '{hard['card']}'"
        report.findings.append(
            f"Of the cards kept, '{easy['card']}' earns most, {brief(easy['points'])} VP, and "
            f"'{hard['card']}' least, {brief(hard['points'])} VP."
        )
    if unkept:
        report.findings.append(f"Never kept, and so not measured: {listed(names[card] for card in unkept)}.")
    note = (
        "A card that is never scored earns 0. Players set the hardest cards aside when they can: the table "
        "shows how often each is kept. * is a stand-in."
    )
    chart = charts.bars({"": {row["card"]: row["points"] for row in table}}, "VP earned, when kept")
    report.sections.append(Section("solo_cards", title, note, table, chart))


def _add_sources(report: Report, sums: Sums) -> None:
    points = sums.overall("points")
    found = {label: points[source] for source, label in point_sources(points).items()}
    means = {label: sample.mean() for label, sample in found.items()}
    most = max(means, key=lambda label: means[label].value)
    table = [{"source": label, "points": mean} for label, mean in means.items()]
    report.summary["points"] = [
        {"id": name, **row} for name, row in zip(point_sources(points), table, strict=True)
    ]
    report.findings.append(
        f"The largest part of the score, {brief(means[most])} VP, comes from {lower_first(most)}."
    )
    chart = charts.bars({"": means}, "VP")
    report.sections.append(
        Section(
            "points",
            f"The largest part of the score comes from {lower_first(most)}",
            "The bonus counts with the objectives.",
            table,
            chart,
        )
    )
