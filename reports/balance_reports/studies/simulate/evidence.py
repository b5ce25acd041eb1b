"""The sums and the headline figures of one set-up."""

import polars as pl

from balance_reports.evidence.course import Course, course_of
from balance_reports.evidence.figures import (
    GameMeasures,
    ScenarioRows,
    Seats,
    side_figures,
    widest_gap,
    widest_seat,
    win_shares,
)
from balance_reports.evidence.goals import Totals
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.sides import side_sums
from balance_reports.evidence.sums import Sums, ungrouped
from balance_reports.stats.estimates import Estimate


def sums_of(rows: ScenarioRows) -> Sums:
    """The sums behind the report.

    Runs store them, so a name is never dropped, and a report must cope without a new one.
    """
    game = rows.measures
    own = game.sums(rows, rows.players)
    stalled = {} if game.stalled is None else {"stalled": game.stalled}
    samples = {
        "wins": {seat: {"win": wins} for seat, wins in enumerate(win_shares(rows), start=1)},
        "games": ungrouped(rows.overall("games", decisions=pl.col("decisions"), **stalled)),
    }
    sides = side_sums(rows) if rows.contest.sides else Sums()
    return Sums(
        games=rows.games,
        tallies=own.tallies + sides.tallies,
        samples=samples | own.samples | sides.samples,
        course=course_of(rows, game.contest, game.dealt),
        untraced=next(iter(rows.tables["untraced"]["why"]), "") if "untraced" in rows.tables else "",
    )


class RunawayEvidence(Evidence):
    course: Course | None  # There is none if the games could not be scored as they went.
    batch: str


def course_sums(rows: ScenarioRows) -> Sums:
    """The course of traced games, with no other sums."""
    return Sums(games=rows.games, course=course_of(rows, rows.contest, rows.measures.dealt))


def headline_figures(game: GameMeasures, totals: Totals, players: int) -> dict[str, Estimate]:
    """The figures by label, with the one that carries the verdict first."""
    figures = game.figures_at(players)
    found = {figure.label: figure.estimate(totals.figures[name]) for name, figure in figures.items()}
    if game.contest.is_cooperative:
        return {"The win rate": found.pop(figures["wins"].label), **found}
    if players == 1:
        return found
    return {"The widest gap from an equal share": widest_gap(_judged(game, totals)), **found}


def _judged(game: GameMeasures, totals: Totals) -> Seats:
    """The wins of the sides that have played, or else of the seats."""
    sides = (totals.figures[name] for name in side_figures(game.contest.sides))
    return [side for side in sides if side.count] or totals.wins


def widest_headline(game: GameMeasures, totals: Totals, players: int) -> float:
    """The largest half-width of a seat's or a side's win share, in points, or else of the first figure."""
    if game.contest.has_rivals(players):
        return widest_seat([*_judged(game, totals), *totals.wins])
    first = next(iter(headline_figures(game, totals, players).values()))
    return first.half_width * first.scale
