"""The report on one set-up of any game."""

from balance_reports.document.prose import who_played
from balance_reports.document.report import GameReport, Report, ScenarioInfo
from balance_reports.measure.figures import measure
from balance_reports.measure.rows import Rows, sample_of
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.sections.seats import add_seats, seat_rows, widest_gap, win_shares


def basis(game: GameReport, facts: ScenarioInfo, *, checked: bool = False) -> dict[str, str]:
    """The three kinds of doubt, kept apart, with what the game itself must add."""
    changed = "; ".join(facts.changes)
    return {
        "Sampling": "Figures in brackets, whiskers and bands are 95% intervals. They cover the luck of the "
        "games played and nothing else; the doubts below are usually larger.",
        "Players": f"{who_played(facts)} These are programs, and people may play differently. "
        + (
            "Only the headline finding was checked with other players."
            if checked
            else "Whether the findings hold for weaker or stronger players was not tested here."
        ),
        **game.basis(facts),
        **({"Your changes": f"{changed}."} if changed else {}),
    }


def headline_figures(game: GameReport, rows: Rows, players: int) -> dict[str, Estimate]:
    """By label, with the one that carries the verdict first."""
    figures = game.figures_at(players)
    found = {
        figures[name].label: figures[name].estimate(each) for name, each in measure(rows, figures).items()
    }
    return (
        found
        if players == 1
        else {"The widest gap from an equal share": widest_gap(win_shares(rows)), **found}
    )


def simulate_report(game: GameReport, rows: Rows, facts: ScenarioInfo, margin: float) -> Report:
    report = Report(
        f"{facts.title}: what happens in this set-up", facts.description, basis=basis(game, facts)
    )
    report.summary["decisions"] = int(sample_of(rows.counts("games", "decisions")).total)
    if facts.players > 1:
        add_seats(report, rows, facts, margin)
    else:
        report.summary["seats"] = seat_rows(win_shares(rows), facts.strategies)
    game.simulate(report, rows, facts)
    return report
