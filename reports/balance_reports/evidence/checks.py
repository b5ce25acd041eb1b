"""The evidence of a run's checks: plausible packs, the players' skill, and games that stall."""

from pydantic import Field

from balance_reports.evidence.contest import EACH_FOR_ITSELF, Contest
from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.model import Evidence
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample

Headline = dict[str, Estimate]  # The figures are keyed by label, and the first carries the verdict.

OFTEN = 0.02  # A scenario stalls often if surely more than this share of its games do.


class SensitivityEvidence(Evidence):
    found: Headline  # This is for the pack as it stands.
    packs: list[Headline]  # In these packs, every group of estimated values was redrawn.
    groups: dict[str, list[Headline]]  # In these packs, only the named group was redrawn.
    thresholds: list[float]  # The verdict changes when the first figure crosses one of these.


class SkillEvidence(Evidence):
    players: int
    # Each strategy has its wins among random players, or in a solo game, its score minus theirs.
    results: dict[str, Estimate]
    contest: Contest = EACH_FOR_ITSELF
    # Where seats win together, chance is no fixed share. This is what random players win in the same seats,
    # and `gains` has how much more each strategy wins on the same luck.
    chance: Estimate | None = None
    gains: dict[str, Estimate] = Field(default_factory=dict)


class StallingEvidence(Evidence):
    # This has the study's first scenario, and then any that stall often, by name.
    scenarios: dict[str, Sample]


def stalled_games(rows: ScenarioRows) -> Sample:
    stalled = rows.measures.stalled
    return NO_GAMES if stalled is None else rows.overall("games", stalled=stalled)["stalled"]


def is_often(games: Sample) -> bool:
    return games.share().low > OFTEN
