"""Reduces the games of the fairness study."""

from collections.abc import Mapping

import polars as pl

from balance_reports.document.report import GameReport, Row, ScenarioInfo
from balance_reports.measure.figures import Figure, differences, seat_figures
from balance_reports.measure.rows import Rows
from balance_reports.stats.estimates import Sample


def by_seat(rows: Rows, figures: Mapping[str, pl.Expr]) -> dict[str, list[Sample]]:
    found = rows.samples("seats", ["seat"], **figures) if figures else {}
    return {name: [seat[name] for seat in found.values()] for name in figures}


def _score(rows: Rows) -> dict[str, pl.Expr]:
    return {"score": pl.col("score")} if "score" in rows.scan("seats").collect_schema() else {}


def scores(rows: Rows) -> list[Sample]:
    """Each seat's, in a game that has scores."""
    return by_seat(rows, _score(rows)).get("score", [])


def sources(rows: Rows, game: GameReport, facts: ScenarioInfo) -> Row:
    """What each seat gets at the start, and by how much its points differ from the table's."""
    edges = {name: each - each.mean().over("game") for name, each in game.profile.items()}
    return {"openings": by_seat(rows, game.openings(facts)), "profile": by_seat(rows, edges)}


def gift(richer: Rows, usual: Rows, seat: int) -> dict[str, Sample]:
    """What giving one seat more does to its wins and its score."""
    own = pl.col("seat") == seat
    figures = {"win_share": seat_figures(seat)[f"seat_{seat}"]}
    figures |= {
        name: Figure(name, each.filter(own).sum(), table="seats") for name, each in _score(usual).items()
    }
    if "score" in figures:
        lead = pl.col("score").filter(own).sum() - pl.col("score").filter(~own).mean()
        figures["lead"] = Figure("lead", lead, table="seats")
    return differences(richer, usual, figures)
