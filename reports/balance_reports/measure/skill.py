"""How a study's players fare against random ones."""

from collections.abc import Sequence

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.matches import Seatings, entrant_change, win_share
from balance_reports.stats.estimates import Estimate


class SkillEvidence(Evidence):
    players: int
    results: dict[str, Estimate]  # by strategy: its wins among random players; solo, its score over theirs


def against_random(matches: Sequence[tuple[str, Seatings]], players: int) -> SkillEvidence:
    """Solo, the last match is that of `random`."""
    if players > 1:
        return SkillEvidence(
            players=players, results={name: win_share(each, 0).share() for name, each in matches}
        )
    *others, (_, random) = matches
    results = {name: entrant_change(each, random, 0, "score").mean("change") for name, each in others}
    return SkillEvidence(players=players, results=results)
