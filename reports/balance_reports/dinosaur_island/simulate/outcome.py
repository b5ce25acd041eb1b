"""The sections on how games of Dinosaur Island end: their length, the scores, and the visitors eaten."""

from collections import Counter
from collections.abc import Mapping

import polars as pl

from balance_reports.evidence.rows import quantile, sample_of
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Samples, Sums
from balance_reports.page import charts
from balance_reports.page.numbers import brief, hedged
from balance_reports.page.prose import counted, lower_first, plural, span
from balance_reports.page.report import GameLink, KeyFigure, Report, Section
from balance_reports.stats.estimates import Estimate, share_of

_POINT_SOURCES = {
    "exhibit_points": "Dinosaurs",
    "visitor_points": "Patrons",
    "objective_points": "Objectives",
    "start_points": "Starting VP",
    "attraction_points": "Attractions",
    "money_points": "Money",
    "eaten_points": "Visitors eaten",
    "empty_exhibit_points": "Empty exhibits",
    "ability_points": "Abilities",
    "final_points": "The handicap",
}
_OPTIONAL_SOURCES = ("ability_points", "final_points")
_SIDES = ("winners", "others", "gap")
_MAX_BINS = 30
_BIN_WIDTHS = (1, 2, 5)
_TAIL = 0.001  # This share of games is left off each end of a histogram.


def add_length(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    by_ending = sums.counts("games", "ending", "rounds")
    games = by_ending.total()
    finished = {rounds: count for (ending, rounds), count in by_ending.items() if ending == "objectives"}
    stopped = games - sum(finished.values())
    lengths = sums.counts("games", "rounds")
    mean, limit = sample_of(lengths).mean(), share_of(stopped, games)
    sudden = sums.overall("ends")["sudden"].share()
    report.summary |= {
        "rounds": mean,
        "endings": {"objectives": 1 - limit.value, "round_limit": limit.value},
        "reached_round_limit": limit,
        "sudden_end": sudden,
    }
    typical_range = counted(span(quantile(lengths, 0.1), quantile(lengths, 0.9)), "round")
    report.key_figures.append(KeyFigure(brief(mean), f"{plural('round', brief(mean))} in an average game"))
    report.findings.append(
        f"Every game played lasts {typical_range}."
        if len(lengths) == 1
        else f"At least four games in five last {typical_range}."
    )

    table = [
        {"rounds": rounds, "ending": ending, "games": count, "share": share_of(count, games)}
        for (ending, rounds), count in by_ending.items()
    ]
    names = {"objectives": "Ended by objectives", "round_limit": "Stopped at the round limit"}
    series = {
        name: shares
        for ending, name in names.items()
        if (shares := {row["rounds"]: row["share"] for row in table if row["ending"] == ending})
    }
    note = (
        f"In {hedged(sudden)} of games the end is sudden: the last round claims two or more objectives. "
        f"{counted(stopped, 'game')} reached the limit of {counted(info.setting('round_limit'), 'round')}."
    )
    chart = charts.histogram(series, "Rounds played", "Share of games (%)")
    report.sections.append(Section("rounds", f"Most games last {typical_range}", note, table, chart))
    typical = sums.first_game(
        (pl.col("rounds") - quantile(lengths, 0.5)).abs(),
        (pl.col("winning_score") - quantile(sums.counts("games", "winning_score"), 0.5)).abs(),
    )
    report.games |= {
        "A typical game": GameLink(typical),
        "The shortest": GameLink(sums.first_game(pl.col("rounds"))),
        "The longest": GameLink(sums.first_game(-pl.col("rounds"))),
        "The widest win": GameLink(sums.first_game(-pl.col("margin"))),
    }


def _bin_width(counts: Mapping[int, int]) -> int:
    spread = quantile(counts, 1 - _TAIL) - quantile(counts, _TAIL)
    widths = (step * 10**power for power in range(spread + 1) for step in _BIN_WIDTHS)
    return int(next(width for width in widths if spread <= width * _MAX_BINS))


def _binned(counts: Mapping[int, int], width: int) -> dict[int, Estimate]:
    """The share of games in each bin, keyed by the bin's lowest value."""
    bins: Counter[int] = Counter()
    for value, count in counts.items():
        bins[value // width * width] += count
    return {start: share_of(bins[start], bins.total()) for start in sorted(bins)}


def _without_tails(
    shares: Mapping[int, Estimate], counts: Mapping[int, int], width: int
) -> dict[float, Estimate]:
    low, high = quantile(counts, _TAIL), quantile(counts, 1 - _TAIL)
    return {start + (width - 1) / 2: share for start, share in shares.items() if low - width < start <= high}


def score_bins(counts: Mapping[int, int]) -> tuple[int, dict[float, Estimate]]:
    """A histogram's bin width, and its shares by the middle of each bin."""
    width = _bin_width(counts)
    return width, _without_tails(_binned(counts, width), counts, width)


def add_scores(report: Report, sums: Sums) -> None:
    counts = {name: sums.counts("games", name) for name in ("winning_score", "lowest_score")}
    winning, margin = (
        sample_of(counts["winning_score"]).mean(),
        sample_of(sums.counts("games", "margin")).mean(),
    )
    report.summary |= {"winning_score": winning, "margin": margin}
    report.key_figures.append(KeyFigure(f"{brief(winning)} VP", "the winner's average score"))
    width = _bin_width(counts["winning_score"] + counts["lowest_score"])
    shares = {name: _binned(by_score, width) for name, by_score in counts.items()}
    nobody = share_of(0, counts["winning_score"].total())
    table = [
        {
            "from": start,
            "to": start + width - 1,
            **{f"{n}_share": s.get(start, nobody) for n, s in shares.items()},
        }
        for start in sorted({*shares["winning_score"], *shares["lowest_score"]})
    ]
    series = {
        label: _without_tails(shares[name], counts[name], width)
        for name, label in (("winning_score", "Winner"), ("lowest_score", "Last place"))
    }
    typical_range = span(quantile(counts["winning_score"], 0.1), quantile(counts["winning_score"], 0.9))
    note = (
        f"The winner is {brief(margin)} VP ahead of second place on average. The rarest scores are in "
        "the table only."
    )
    chart = charts.histogram(series, "Final score (VP)", "Share of games (%)", width=width, side_by_side=True)
    report.sections.append(
        Section("scores", f"Most games are won with {typical_range} VP", note, table, chart)
    )


def point_sources(points: Samples) -> dict[str, str]:
    """The label of each source of VP, by column. A source that only some packs have is left out if unused."""
    scored = {name.split()[-1] for name, sample in points.items() if sample.squares}
    return {
        name: label
        for name, label in _POINT_SOURCES.items()
        if name in scored or name not in _OPTIONAL_SOURCES
    }


def add_point_sources(report: Report, sums: Sums) -> None:
    found = sums.overall("points")
    sources = point_sources(found)
    means = {
        side: {
            label: found[f"{side} {source}"].mean("change" if side == "gap" else "amount")
            for source, label in sources.items()
        }
        for side in _SIDES
    }
    table = [{"source": label, **{s: means[s][label] for s in _SIDES}} for label in sources.values()]
    report.summary["points"] = [{"id": name, **row} for name, row in zip(sources, table, strict=True)]
    most = max(means["winners"], key=lambda label: means["winners"][label].value)
    edge = max(means["gap"], key=lambda label: means["gap"][label].value)
    gain = means["gap"][edge]
    report.findings.append(
        f"The largest part of a winner's score, {brief(means['winners'][most])} VP, comes from "
        f"{lower_first(most)}."
    )
    chart = charts.bars({"Winners": means["winners"], "The rest": means["others"]}, "VP a player")
    title = (
        f"Winners pull ahead most on {lower_first(edge)}"
        if gain.low > 0
        else "No source clearly sets winners apart"
    )
    if gain.low > 0:
        report.findings.append(f"{title}, by {brief(gain).lstrip('+')} VP.")
    note = "This shows what winners have, not what made them win."
    report.sections.append(Section("points", title, note, table, chart))


def add_eaten(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    counts = sums.counts("games", "eaten")
    games, mean = counts.total(), sample_of(counts).mean()
    some = share_of(games - counts[0], games)
    report.summary["eaten"] = mean
    report.findings.append(
        f"Dinosaurs eat a visitor in {brief(some)} of games, and {brief(mean)} in an average one."
    )
    width = _bin_width(counts)
    shares = _binned(counts, width)
    table = [{"from": start, "to": start + width - 1, "share": share} for start, share in shares.items()]
    series = {"": _without_tails(shares, counts, width)}
    chart = charts.histogram(
        series, "Visitors eaten in a game, all parks together", "Share of games (%)", width=width
    )
    note = "One visitor is eaten for each point of threat that security does not cover."
    report.sections.append(
        Section(
            "eaten", f"Dinosaurs eat {counted(brief(mean), 'visitor')} in an average game", note, table, chart
        )
    )


def add_box(report: Report, sums: Sums, info: ScenarioInfo) -> None:
    tokens = info.setting("box_dinosaurs")
    needed = sums.counts("parks", "dinosaurs")
    short = share_of(sum(games for count, games in needed.items() if count > tokens), needed.total())
    empty = sums.overall("parks")["empty"].share()
    report.summary |= {"box_ran_out": short, "empty_exhibit": empty}
    report.basis["The box"] = f"Its {tokens} dinosaurs would have run out in {hedged(short)} of games."
    report.basis["Players"] += f" They ended {hedged(empty)} of their parks with an empty exhibit."
