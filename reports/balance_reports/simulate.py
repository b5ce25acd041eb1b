"""The report on one set-up of any game."""

from balance_reports.document import Facts, GameReport, Report
from balance_reports.prose import own_values, who_played
from balance_reports.rows import Rows, sample_of
from balance_reports.seats import add_seats


def basis(game: GameReport, facts: Facts, *, checked: bool = False) -> dict[str, str]:
    """The three kinds of doubt, kept apart, with what the game itself must add."""
    changed = own_values(facts)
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


def simulate_report(game: GameReport, rows: Rows, facts: Facts, margin: float) -> Report:
    report = Report(
        f"{facts.title}: what happens in this set-up", facts.description, basis=basis(game, facts)
    )
    report.summary["decisions"] = int(sample_of(rows.counts("games", "decisions")).total)
    add_seats(report, rows, facts, margin)
    game.simulate(report, rows, facts)
    return report
