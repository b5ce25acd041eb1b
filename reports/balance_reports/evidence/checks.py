"""The evidence of a run's checks: plausible packs, the players' skill, and games that stall."""

from pydantic import Field

from balance_reports.evidence.contest import EACH_FOR_ITSELF, Contest
from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.model import Evidence
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample
from balance_reports.stats.verdicts import holm

Headline = dict[str, Estimate]  # The figures are keyed by label, and the first carries the verdict.

OFTEN = 0.02  # A scenario stalls often if surely more than this share of its games do.
# These name two of the rivals of trained players. No strategy in a game's file can have either name.
LOOK_AHEAD, CHALLENGER = "expert", "a challenger"


class SensitivityEvidence(Evidence):
    found: Headline  # This is for the pack as it stands.
    packs: list[Headline]  # In these packs, every group of estimated values was redrawn.
    groups: dict[str, list[Headline]]  # In these packs, only the named group was redrawn.
    thresholds: list[float]  # The verdict changes when the first figure crosses one of these.


class Rival(Evidence):
    name: str
    result: Estimate  # This is its share of the wins, or its score, in the place of a trained player.
    gain: Estimate  # This is how much better that is than the level. If the lowest wins, a fall is a gain.


class PlayersCheck(Evidence):
    """How the file's strategies, a search and a challenger fare in the place of trained players."""

    players: int
    contest: Contest
    level: Estimate  # The trained players get this in the same place. It has no width if the rules fix it.
    margin: float  # A gain of no more than this does not matter.
    rivals: list[Rival]  # The challenger comes last.
    challenger_games: int = 0
    has_trained_on: bool = (
        False  # The players were beaten once, and these are the figures after more training.
    )

    @property
    def is_by_score(self) -> bool:
        return self.level.kind != "share"

    @property
    def stronger_rivals(self) -> list[Rival]:
        """Those that surely gain, and probably by more than the margin. The greatest gain comes first."""
        sure = holm([rival.gain.p_value for rival in self.rivals])
        found = [
            rival
            for rival, is_sure in zip(self.rivals, sure, strict=True)
            if is_sure and rival.gain.low > 0 and rival.gain.value > self.margin
        ]
        return sorted(found, key=lambda rival: -rival.gain.value)

    @property
    def stronger(self) -> str:
        """The strategy to seat in their place, if any. A challenger is good only against them."""
        return next((rival.name for rival in self.stronger_rivals if rival.name != CHALLENGER), "")

    @property
    def is_never_won(self) -> bool:
        results = (self.level, *(rival.result for rival in self.rivals))
        return not (self.is_by_score or any(result.value for result in results))

    @property
    def verdict(self) -> str:
        if self.stronger_rivals:
            return "beaten"
        is_sure = not self.is_never_won and all(rival.gain.high <= self.margin for rival in self.rivals)
        return "unbeaten" if is_sure else "undecided"


class SkillEvidence(Evidence):
    players: int
    # Each strategy has its wins among random players, or in a solo game, its score minus theirs.
    results: dict[str, Estimate]
    contest: Contest = EACH_FOR_ITSELF
    # Where seats win together, chance is no fixed share. This is what random players win in the same seats,
    # and `gains` has how much more each strategy wins on the same luck.
    chance: Estimate | None = None
    gains: dict[str, Estimate] = Field(default_factory=dict)
    check: PlayersCheck | None = None  # Only trained players have one.
    checked: str = ""  # This names the trained players.
    seated: str = ""  # This strategy proved stronger than they, and had every seat.


class StallingEvidence(Evidence):
    # This has the study's first scenario, and then any that stall often, by name.
    scenarios: dict[str, Sample]


def stalled_games(rows: ScenarioRows) -> Sample:
    stalled = rows.measures.stalled
    return NO_GAMES if stalled is None else rows.overall("games", stalled=stalled)["stalled"]


def is_often(games: Sample) -> bool:
    return games.share().low > OFTEN
