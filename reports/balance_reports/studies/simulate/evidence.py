"""The sums and the headline figures of one set-up."""

import polars as pl

from balance_reports.evidence.figures import GameMeasures, ScenarioRows, widest_gap, widest_seat, win_shares
from balance_reports.evidence.goals import Totals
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
    return Sums(games=rows.games, tallies=own.tallies, samples=samples | own.samples)


def headline_figures(game: GameMeasures, totals: Totals) -> dict[str, Estimate]:
    """The figures by label, with the one that carries the verdict first."""
    figures = game.figures_at(len(totals.wins))
    found = {figure.label: figure.estimate(totals.figures[name]) for name, figure in figures.items()}
    if len(totals.wins) == 1:
        return found
    return {"The widest gap from an equal share": widest_gap(totals.wins), **found}


def widest_headline(game: GameMeasures, totals: Totals) -> float:
    """The largest half-width of a seat's win share, in points, or of a solo game's first figure."""
    if len(totals.wins) > 1:
        return widest_seat(totals.wins)
    first = next(iter(headline_figures(game, totals).values()))
    return first.half_width * first.scale
