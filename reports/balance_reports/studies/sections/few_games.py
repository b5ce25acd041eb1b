"""Keeps a report from describing a game by a handful of plays."""

from dataclasses import replace

from balance_reports.document.prose import counted, heading
from balance_reports.document.report import Report, Statement
from balance_reports.stats.estimates import FEW_GAMES

MORE_GAMES = Statement("Play more games before you decide anything.", "--games sets how many.")


def too_few(games: int, question: str, noun: str = "game") -> Statement:
    """`question` completes a sentence such as "2 games are too few to say ..."."""
    verb = "is" if games == 1 else "are"
    return Statement(
        f"{counted(games, noun)} {verb} too few to say {question}.",
        f"It takes {FEW_GAMES} at the very least.",
    )


def keep_only_tables(report: Report) -> None:
    """Takes out all that speaks of the game in general. The tables stay, since they have intervals."""
    report.findings, report.key_figures = [], []
    note = "These are very few games, so read the intervals."
    report.sections = [
        replace(section, title=heading(section.name), note=f"{note} {section.note}".strip())
        for section in report.sections
    ]
