"""How a player fared as it was tuned or trained, against where it began."""

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.model import Evidence
from balance_reports.stats.estimates import Estimate, Sample


class ProgressEvidence(Evidence):
    start: str  # This strategy was tuned or trained.
    stages: dict[int, Sample]  # These are the results by generation or by games played, with 0 for the start.
    gain: Estimate
    stalled: float  # A limit cut short this share of the final player's games.
    # If this is true, `start` has no network, and is only what the result is measured against.
    from_nothing: bool = False
    is_for_stakes: bool = False  # The seats win their scores from each other, so the results are scores.


def judged_by(contest: Contest, players: int, *, is_for_stakes: bool = False) -> str:
    """The column of the seats' rows by which a player is judged."""
    return "score" if is_for_stakes or contest.is_for_score(players) else "win_share"
