"""The sums and the headline figures of one set-up."""

import polars as pl

from balance_reports.evidence.figures import GameMeasures, samples_of, widest_gap, widest_seat, win_shares
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.sums import Sums, ungrouped
from balance_reports.stats.estimates import Estimate


def sums_of(game: GameMeasures, rows: Rows, players: int) -> Sums:
    """Runs store these, so a name is never dropped, and a report must do without one that is added."""
    own = game.sums(rows, players)
    stalled = {} if game.stalled is None else {"stalled": game.stalled}
    samples = {
        "wins": rows.samples("seats", ["seat"], win=pl.col("win_share")),
        "games": ungrouped(rows.overall("games", decisions=pl.col("decisions"), **stalled)),
    }
    return Sums(games=rows.games, tallies=own.tallies, samples=samples | own.samples)


def headline_figures(game: GameMeasures, rows: Rows, players: int) -> dict[str, Estimate]:
    """The figures by label, with the one that carries the verdict first."""
    figures = game.figures_at(players)
    found = {
        figures[name].label: figures[name].estimate(each) for name, each in samples_of(rows, figures).items()
    }
    if players == 1:
        return found
    return {"The widest gap from an equal share": widest_gap(win_shares(rows)), **found}


def widest_headline(game: GameMeasures, rows: Rows, players: int) -> float:
    """The largest half-width of a seat's win share, in points; for one player, that of the first figure."""
    if players > 1:
        return widest_seat(rows)
    first = next(iter(headline_figures(game, rows, players).values()))
    return first.half_width * first.scale
