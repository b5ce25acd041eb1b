"""Starts a report with what its result rests on, and keeps it from judging a game by a handful of plays."""

from dataclasses import replace

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.prose import counted, heading, upper_first, who_played
from balance_reports.page.report import Report, Statement, more_games
from balance_reports.sections.networks import networks_basis
from balance_reports.sections.seats import BY_LOT
from balance_reports.stats.estimates import FEW_GAMES

MORE_GAMES = more_games("Play more games before you decide anything.", "--games sets how many.")
UNCHECKED = "It was not checked with stronger or weaker players."

_LUCK = (
    "The small figures in tables, and the whiskers and bands in charts, show how far the luck of the games "
    "could "
    "have moved a figure (a 95% interval). The doubts below are usually larger. 'pp' is percentage points: "
    "from "
    "50% to 52% is +2 pp."
)


def too_few(games: int, question: str, noun: str = "game") -> Statement:
    """The answer when there are too few games. `question` completes "2 games are too few to say ..."."""
    verb = "is" if games == 1 else "are"
    return Statement(
        f"{counted(games, noun)} {verb} too few to say {question}.",
        f"It takes {FEW_GAMES} at the very least.",
    )


def keep_only_tables(report: Report) -> None:
    """Remove every general claim about the game. The tables stay, since they have intervals."""
    report.findings, report.key_figures = [], []
    note = "These are very few games, so read the intervals."
    report.sections = [
        replace(section, title=heading(section.name), note=f"{note} {section.note}".strip())
        for section in report.sections
    ]


def new_report(
    question: str, game: GameReport, info: ScenarioInfo, subtitle: str = "", *, checked: bool = False
) -> Report:
    """Start a report. `checked` says that the main finding will be checked with other players."""
    who = "Mixed tables of programs" if info.is_mixed else "Programs"
    return Report(
        f"{info.title}: {question}",
        subtitle or info.description,
        trust=Statement(
            UNCHECKED,
            f"{who} played these games, and people may differ.",
        ),
        caveat=game.caveat(info),
        basis=_basis(game, info, checked=checked),
        changes=info.changes,
    )


def _basis(game: GameReport, info: ScenarioInfo, *, checked: bool) -> dict[str, str]:
    """What the result rests on, by heading: the luck of the games, the players and the data."""
    other_players = (
        "Only the main finding was checked with other players."
        if checked
        else "Whether the findings hold for weaker or stronger players was not tested here."
    )
    found = {
        "Luck": _LUCK,
        "Players": f"{who_played(info)} These are programs, and people may play differently. {other_players}",
        **networks_basis(info),
        **game.basis(info),
    }
    if game.starts_by_lot(info):
        found["Who starts"] = BY_LOT
    if info.changes:
        found["Your changes"] = f"{'; '.join(info.changes)}."
    return found | {f"Your {label}": f"{upper_first(text)}." for label, text in info.reworded.items()}
