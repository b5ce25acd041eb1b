"""A designer's real games beside the simulated ones."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from balance_reports.document.prose import counted
from balance_reports.document.report import Report, Row, Section
from balance_reports.stats.estimates import Estimate, Sample, Z

_CLOSE = {"rounds": 1.0, "winning_score": 15.0}  # within which real and simulated games agree, for a designer


def pace_of(playtests: Sequence[Row]) -> Estimate | None:
    """Minutes a player a round."""
    paces = [game["minutes"] / (game["players"] * game["rounds"]) for game in playtests if game["minutes"]]
    return Sample.of_values(np.array(paces)).mean() if paces else None


def _gap(playtests: Sequence[Row], cells: Sequence[Row], figure: str) -> Estimate | None:
    """Real less simulated. A few real games cannot show their spread, so it is never taken as below ours."""
    simulated = {(cell["players"], cell["objectives"]): cell["figures"][figure] for cell in cells}
    pairs = [
        (game[figure], simulated[game["players"], game["objectives"]])
        for game in playtests
        if game[figure] is not None
    ]
    if not pairs:
        return None
    gaps = Sample.of_values(np.array([real - ours.average for real, ours in pairs]))
    # The simulated average has luck too, and all the real games of a set-up share it.
    shared = sum((count * ours.error) ** 2 for ours, count in Counter(ours for _, ours in pairs).items())
    reach = Z * math.sqrt(sum(ours.variance for _, ours in pairs) + shared) / len(pairs)
    reach = max(reach, gaps.mean().half_width) if len(pairs) > 2 else reach
    return Estimate(gaps.average, gaps.average - reach, gaps.average + reach, "change")


def _agreement(gap: Estimate, figure: str) -> str:
    if -_CLOSE[figure] <= gap.low and gap.high <= _CLOSE[figure]:
        return "agree"
    return "disagree" if gap.excludes(0) else "cannot tell"


def add_playtests(report: Report, playtests: Sequence[Row], cells: Sequence[Row]) -> str:
    gaps = {figure: gap for figure in _CLOSE if (gap := _gap(playtests, cells, figure))}
    words = {figure: _agreement(gap, figure) for figure, gap in gaps.items()}
    report.summary["playtests"] = {
        "games": len(playtests),
        **{figure: {"gap": gap, "verdict": words[figure]} for figure, gap in gaps.items()},
    }
    phrases = {"agree": "they agree", "disagree": "they disagree", "cannot tell": "we cannot yet tell"}
    told = [
        f"by {gap} in {figure.replace('_', ' ')}, where {phrases[words[figure]]}"
        for figure, gap in gaps.items()
    ]
    ours = {(cell["players"], cell["objectives"]): cell["figures"] for cell in cells}
    table = [
        {
            **game,
            **{
                f"simulated_{figure}": ours[game["players"], game["objectives"]][figure].mean()
                for figure in _CLOSE
            },
        }
        for game in playtests
    ]
    text = f"Over {counted(len(playtests), 'playtest')}, your games differ from ours {', and '.join(told)}"
    note = (
        f"They agree if the gap is surely within {_CLOSE['rounds']:g} round, or {_CLOSE['winning_score']:g} "
        "points."
    )
    report.sections.append(Section("playtests", text, note, table[:500]))
    return text
