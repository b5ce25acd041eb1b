"""The headline figures of one set-up. `simulate` keeps its rows, so it has no evidence of its own."""

from balance_reports.measure.figures import samples_of
from balance_reports.measure.game import GameMeasures
from balance_reports.measure.rows import Rows
from balance_reports.measure.seats import widest_gap, widest_seat, win_shares
from balance_reports.stats.estimates import Estimate


def headline_figures(game: GameMeasures, rows: Rows, players: int) -> dict[str, Estimate]:
    """The figures by label, with the one that carries the verdict first."""
    figures = game.figures_at(players)
    found = {
        figures[name].label: figures[name].estimate(each) for name, each in samples_of(rows, figures).items()
    }
    if players == 1:
        return found
    return {"The widest gap from an equal share": widest_gap(win_shares(rows)), **found}


def widest(game: GameMeasures, rows: Rows, players: int) -> float:
    """The largest half-width of a seat's win share, in points; for one player, that of the first figure."""
    if players > 1:
        return widest_seat(rows)
    first = next(iter(headline_figures(game, rows, players).values()))
    return first.half_width * first.scale
