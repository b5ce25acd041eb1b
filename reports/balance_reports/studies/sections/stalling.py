"""Warns, before anything else, of games that the round limit cut short."""

from balance_reports.document.prose import counted
from balance_reports.document.report import Report
from balance_reports.measure.stalling import StallingEvidence, is_often

_MOSTLY = 0.5  # of another scenario's games, from which it too is told first


def add_stalling(report: Report, evidence: StallingEvidence) -> None:
    report.summary["stalled"] = [
        {"scenario": name, "share": each.share()} for name, each in evidence.scenarios.items()
    ]
    often = {name: each for name, each in evidence.scenarios.items() if is_often(each)}
    if not often:
        return
    first = next(iter(evidence.scenarios))
    name = first if first in often else max(often, key=lambda each: often[each].average)
    where = "" if name == first else f" of '{name}'"
    stalled = round(often[name].total)
    warning = (
        f"Warning: {stalled:,} of {counted(often[name].count, 'game')}{where} hit the round limit. Such "
        "games are scored as they stand, so what rests on them says little of real play."
    )
    if len(often) > 1:
        warning += f" It happens in {counted(len(often) - 1, 'other scenario')} too."
    report.basis["The round limit"] = warning
    # A check with other players is named with an @, and matters less than what was asked about.
    if name == first or "@" not in name or often[name].average > _MOSTLY:
        report.warnings.insert(0, warning)
