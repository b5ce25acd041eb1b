"""The report on a tuning run."""

import math
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from balance_reports import charts
from balance_reports.document import Facts, GameReport, Report, Section
from balance_reports.estimates import NO_GAMES
from balance_reports.evidence import Evidence
from balance_reports.matches import Seatings, win_share, win_share_change
from balance_reports.prose import listed
from balance_reports.simulate import basis

_NAMED = 3


def gather(stages: Mapping[int, Seatings]) -> Evidence:
    """By generation, with 0 for the start: the candidate, as entrant 0, in each seat."""
    stalled = (
        rows.overall("games", it=pl.col("ending") == "round_limit")["it"]
        for rows in stages[max(stages)].values()
    )
    return {
        "stages": [[number, win_share(stages[number], 0)] for number in sorted(stages)],
        "gain": win_share_change(stages[max(stages)], stages[0], 0),
        "stalled": sum(stalled, NO_GAMES).average,
    }


def tuning_report(evidence: Evidence, game: GameReport, facts: Facts) -> Report:
    report = Report(f"{facts.title}: the strongest play found", facts.description, basis=basis(game, facts))
    report.basis["Players"] = (
        f"{evidence['start']} was tuned against {evidence['against']} and its own earlier results, for this "
        "set-up alone. Tuning only reweighs what the strategy already looks at; it cannot find a new idea."
    )
    shares = {number: sample.share() for number, sample in evidence["stages"]}
    if not evidence["stages"][0][1].spread and math.isclose(shares[0].value, 1 / facts.players):
        # A player among its own copies wins exactly its share of every seed.
        shares[0] = replace(shares[0], low=shares[0].value, high=shares[0].value)
    after, gain, fair = shares[max(shares)], evidence["gain"].mean("share_change"), 1 / facts.players
    verdict = "stronger" if gain.low > 0 else "weaker" if gain.high < 0 else "not clearly different"
    report.summary |= {"win_share": after, "start_win_share": shares[0], "gain": gain, "verdict": verdict}
    stalled = f" {evidence['stalled']:.1%} of its games hit the round limit." * (evidence["stalled"] >= 0.005)
    before = f" and {evidence['start']} won {shares[0]}" * bool(shares[0].half_width)
    report.findings += [
        f"On fresh seeds, alone at a table of {evidence['against']}, the tuned player wins {after}, where "
        f"{fair:.1%} is level{before}.{stalled}",
        f"Tuning changed its win share by {gain} points, so the result is {verdict}"
        + ("." if gain.low > 0 else ": keep what you started with, or give tuning more --games."),
    ]
    chart = charts.lines(
        {"": shares}, "Generation", "Share of wins (%)", level=(100 * fair, "Equal share"), from_zero=False
    )
    table = [{"generation": number, "win_share": share} for number, share in shares.items()]
    note = (
        "Measured afterwards, in every seat, on seeds that tuning never saw. The result is the last point, "
        "even if luck makes an earlier one look better."
    )
    report.sections.append(
        Section("progress", f"Tuning changed the win share by {gain} points", note, table, chart)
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
