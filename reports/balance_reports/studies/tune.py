"""The report on a tuning run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from balance_reports.document import charts
from balance_reports.document.prose import listed
from balance_reports.document.report import GameReport, Report, ScenarioInfo, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.measure.matches import Seatings, by_seed, entrant_change
from balance_reports.stats.estimates import NO_GAMES, Estimate, Kind, Sample
from balance_reports.studies.simulate import basis

_NAMED = 3


@dataclass(frozen=True)
class Measure:
    """What a player is judged by."""

    column: str
    name: str
    axis: str
    change: Kind


def measure_of(players: int) -> Measure:
    if players == 1:
        return Measure("score", "score", "Average score", "change")
    return Measure("win_share", "win share", "Share of wins (%)", "share_change")


def gain(tuned: Seatings, start: Seatings) -> Estimate:
    judged = measure_of(len(next(iter(start))))
    return entrant_change(tuned, start, 0, judged.column).mean(judged.change)


def gather(stages: Mapping[int, Seatings]) -> Evidence:
    """By generation, with 0 for the start: the candidate, as entrant 0, in each seat."""
    last, column = stages[max(stages)], measure_of(len(next(iter(stages[0])))).column
    stalled = (rows.overall("games", it=pl.col("ending") == "round_limit")["it"] for rows in last.values())
    return {
        "stages": [
            [number, sum(map(Sample.of_values, by_seed(stages[number], 0, column)), NO_GAMES)]
            for number in sorted(stages)
        ],
        "gain": gain(last, stages[0]),
        "stalled": sum(stalled, NO_GAMES).average,
    }


def _levels(evidence: Evidence, players: int) -> dict[int, Estimate]:
    found = {number: each.share() if players > 1 else each.mean() for number, each in evidence["stages"]}
    if not evidence["stages"][0][1].variance and math.isclose(found[0].value, 1 / players):
        # A player among its own copies wins exactly its share of every seed.
        found[0] = replace(found[0], low=found[0].value, high=found[0].value)
    return found


def _opening(evidence: Evidence, start: Estimate, tuned: Estimate, players: int) -> str:
    if players == 1:
        return f"On fresh seeds, the tuned player scores {tuned}, where {evidence['start']} scored {start}."
    stalled = f" {evidence['stalled']:.1%} of its games hit the round limit." * (evidence["stalled"] >= 0.005)
    before = f" and {evidence['start']} won {start}" * bool(start.half_width)
    return (
        f"On fresh seeds, alone at a table of {evidence['against']}, the tuned player wins {tuned}, where "
        f"{1 / players:.1%} is level{before}.{stalled}"
    )


def tuning_report(evidence: Evidence, game: GameReport, facts: ScenarioInfo) -> Report:
    report = Report(f"{facts.title}: the strongest play found", facts.description, basis=basis(game, facts))
    rivals = f" against {evidence['against']} and its own earlier results," * (facts.players > 1)
    report.basis["Players"] = (
        f"{evidence['start']} was tuned{rivals} for this "
        "set-up alone. Tuning only reweighs what the strategy already looks at; it cannot find a new idea."
    )
    judged, levels, gained = measure_of(facts.players), _levels(evidence, facts.players), evidence["gain"]
    after = levels[max(levels)]
    verdict = "stronger" if gained.low > 0 else "weaker" if gained.high < 0 else "not clearly different"
    report.summary |= {
        judged.column: after,
        f"start_{judged.column}": levels[0],
        "gain": gained,
        "verdict": verdict,
    }
    report.findings += [
        _opening(evidence, levels[0], after, facts.players),
        f"Tuning changed its {judged.name} by {gained} points, so the result is {verdict}"
        + ("." if gained.low > 0 else ": keep what you started with, or give tuning more --games."),
    ]
    level = (100 / facts.players, "Equal share") if facts.players > 1 else None
    chart = charts.lines({"": levels}, "Generation", judged.axis, level=level, from_zero=False)
    table = [{"generation": number, judged.column: each} for number, each in levels.items()]
    note = (
        "Measured afterwards, in every seat, on seeds that tuning never saw. The result is the last point, "
        "even if luck makes an earlier one look better."
    )
    report.sections.append(
        Section("progress", f"Tuning changed the {judged.name} by {gained} points", note, table, chart)
    )
    moved = sorted(
        evidence["weights"], key=lambda row: -abs(row["after"] - row["before"]) / (row["high"] - row["low"])
    )
    report.summary["weights"] = {row["weight"]: row["after"] for row in evidence["weights"]}
    title = f"The weights that moved most are {listed(row['weight'] for row in moved[:_NAMED])}"
    rows = [
        {**{key: row[key] for key in ("weight", "before", "after", "unit")}, "meaning": row["text"]}
        for row in moved
    ]
    note = (
        "Sorted by the part of its range that each moved. A weight that matters little may move far by "
        "chance."
    )
    report.sections.append(Section("weights", title, note, rows))
    report.findings += game.caveat(facts)
    return report
