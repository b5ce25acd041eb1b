"""A designer's real games beside the simulated ones."""

from collections.abc import Sequence

from balance_reports.document.numbers import shown
from balance_reports.document.prose import counted
from balance_reports.document.report import Report, Section
from balance_reports.measure.dinosaur_island.length import CellEvidence, LoggedPlaytest
from balance_reports.measure.dinosaur_island.pace import playtest_gap
from balance_reports.stats.estimates import Estimate

_CLOSE = {"rounds": 1.0, "winning_score": 15.0}  # within which real and simulated games agree, for a designer


def _agreement(gap: Estimate, figure: str) -> str:
    if -_CLOSE[figure] <= gap.low and gap.high <= _CLOSE[figure]:
        return "agree"
    return "disagree" if gap.excludes(0) else "cannot tell"


def add_playtests(report: Report, playtests: Sequence[LoggedPlaytest], cells: Sequence[CellEvidence]) -> None:
    gaps = {figure: gap for figure in _CLOSE if (gap := playtest_gap(playtests, cells, figure))}
    words = {figure: _agreement(gap, figure) for figure, gap in gaps.items()}
    report.summary["playtests"] = {
        "games": len(playtests),
        **{figure: {"gap": gap, "verdict": words[figure]} for figure, gap in gaps.items()},
    }
    phrases = {"agree": "agree", "disagree": "disagree", "cannot tell": "may or may not agree"}
    told = [
        f"Your {counted(len(playtests), 'playtest')} and our games {phrases[words[figure]]} on the "
        f"{figure.replace('_', ' ')}, where they differ by {shown(gap)}"
        for figure, gap in gaps.items()
    ]
    report.findings[:0] = [f"{each}." for each in told]
    ours = {(cell.players, cell.objectives): cell.figures for cell in cells}
    table = [
        {
            **game.model_dump(),
            **{
                f"simulated_{figure}": ours[game.players, game.objectives][figure].mean() for figure in _CLOSE
            },
        }
        for game in playtests
    ]
    note = (
        f"They agree if the gap is surely within {_CLOSE['rounds']:g} round, or {_CLOSE['winning_score']:g} "
        "VP."
    )
    report.sections.insert(1, Section("playtests", told[0], note, table, is_pick=True))
