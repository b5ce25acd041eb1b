"""How fast objectives are claimed, and how real games compare with the simulated ones."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from statistics import median

import numpy as np

from balance_reports.measure.dinosaur_island.length import (
    LENGTHS,
    CellEvidence,
    LoggedPlaytest,
    ObjectiveEvidence,
    Objectives,
)
from balance_reports.stats.estimates import FEW_GAMES, Estimate, Sample, Z, share_of


def half_claimed(objective: ObjectiveEvidence) -> Estimate:
    """The round by which it is claimed in half of all the games that dealt it; infinite if it never is.

    Claims end the game, so a survival curve, which takes the end for bad luck, would be biased.
    """
    rounds = range(1, max(objective.claimed, default=0) + 1)
    claimed = accumulate(objective.claimed.get(number, 0) for number in rounds)
    shares = [share_of(count, objective.dealt) for count in claimed]

    def crossing(end: str) -> float:
        before = 0.0
        for number, share in enumerate(shares, start=1):
            if (now := getattr(share, end)) >= 0.5:
                return float(number - (now - 0.5) / (now - before))
            before = now
        return math.inf

    return Estimate(crossing("value"), crossing("high"), crossing("low"))


def plays_like(found: Objectives) -> dict[str, str]:
    """For each objective whose whole interval is nearest to another length's middle one: that length."""
    paces = {
        length: {name: half_claimed(each) for name, each in rows.items()} for length, rows in found.items()
    }
    usual = {length: median(each.value for each in pace.values()) for length, pace in paces.items()}

    def nearest(rounds: float) -> str:
        return min(LENGTHS[::-1], key=lambda length: abs(usual[length] - rounds))

    return {
        name: nearest(pace.low)
        for length in LENGTHS
        for name, pace in paces[length].items()
        if found[length][name].dealt >= FEW_GAMES
        and math.isfinite(pace.high)
        and nearest(pace.low) == nearest(pace.high) != length
    }


def pace_of(playtests: Sequence[LoggedPlaytest]) -> Estimate | None:
    """The minutes that a player takes for a round, if any game was timed."""
    paces = [game.minutes / (game.players * game.rounds) for game in playtests if game.minutes]
    return Sample.of_values(np.array(paces)).mean() if paces else None


def playtest_gap(
    playtests: Sequence[LoggedPlaytest], cells: Sequence[CellEvidence], figure: str
) -> Estimate | None:
    """Real less simulated. A few real games cannot show their spread, so it is never taken as below ours."""
    simulated = {(cell.players, cell.objectives): cell.figures[figure] for cell in cells}
    pairs = [
        (real, simulated[game.players, game.objectives])
        for game in playtests
        if (real := getattr(game, figure)) is not None
    ]
    if not pairs:
        return None
    gaps = Sample.of_values(np.array([real - ours.average for real, ours in pairs]))
    # The simulated average has luck too, and all the real games of a set-up share it.
    shared = sum((count * ours.error) ** 2 for ours, count in Counter(ours for _, ours in pairs).items())
    reach = Z * math.sqrt(sum(ours.variance for _, ours in pairs) + shared) / len(pairs)
    reach = max(reach, gaps.mean().half_width) if len(pairs) > 2 else reach
    # Simulated games that are few, or all alike, show no spread either.
    reach = max(reach, *(ours.mean().half_width for _, ours in pairs))
    return Estimate(gaps.average, gaps.average - reach, gaps.average + reach, "change")
