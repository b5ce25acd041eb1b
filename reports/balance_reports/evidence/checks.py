"""The evidence of a run's checks: plausible packs, the players' skill, and games that stall."""

from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.model import Evidence
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample

# The evidence of `--doubt`: a study's headline figures, measured again on plausible packs.

Headline = dict[str, Estimate]  # by label; the first carries the verdict


class SensitivityEvidence(Evidence):
    found: Headline  # on the pack as it stands
    packs: list[Headline]  # with every group of estimated values redrawn
    groups: dict[str, list[Headline]]  # with that group alone redrawn
    thresholds: list[float]  # the verdict changes as the first figure crosses one


# How a study's players fare against random ones.


class SkillEvidence(Evidence):
    players: int
    results: dict[str, Estimate]  # by strategy: its wins among random players; solo, its score over theirs


# How many of a study's games a limit cut short.

OFTEN = 0.02  # of a scenario's games


class StallingEvidence(Evidence):
    scenarios: dict[str, Sample]  # by name: the study's first, and then any that stall often


def stalled_games(rows: ScenarioRows) -> Sample:
    stalled = rows.measures.stalled
    return NO_GAMES if stalled is None else rows.overall("games", stalled=stalled)["stalled"]


def is_often(games: Sample) -> bool:
    return games.share().low > OFTEN
