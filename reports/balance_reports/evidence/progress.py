"""How a player fared as it was tuned or trained, against where it began."""

from collections.abc import Mapping

from balance_reports.evidence.checks import stalled_games
from balance_reports.evidence.figures import GameMeasures
from balance_reports.evidence.matches import Seatings, by_seed, entrant_change
from balance_reports.evidence.model import Evidence
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample


class ProgressEvidence(Evidence):
    start: str  # This strategy was tuned or trained.
    stages: dict[int, Sample]  # These are its results by generation or by games played, with 0 for the start.
    gain: Estimate
    stalled: float  # A limit cut short this share of the final player's games.
    # If so, `start` has no network, and is only what the result is measured against.
    from_nothing: bool = False


def judged_by(players: int) -> str:
    """The column of the seats' rows by which a player is judged."""
    return "score" if players == 1 else "win_share"


def gain(tuned: Seatings, start: Seatings, players: int) -> Estimate:
    change = entrant_change(tuned, start, 0, judged_by(players))
    return change.mean("change" if players == 1 else "share_change")


def headline_figures(tuned: Seatings, start: Seatings, players: int) -> dict[str, Estimate]:
    return {f"The gain in {judged_by(players).replace('_', ' ')} from tuning": gain(tuned, start, players)}


def stage_results(stages: Mapping[int, Seatings], players: int) -> dict[int, Sample]:
    """By generation: the result of the candidate, which is entrant 0, over all its seats."""
    return {
        number: sum(map(Sample.of_values, by_seed(stages[number], 0, judged_by(players))), NO_GAMES)
        for number in sorted(stages)
    }


def stalled_share(seatings: Seatings, game: GameMeasures) -> float:
    found = sum((stalled_games(rows, game) for rows in seatings.values()), NO_GAMES)
    return found.average if found.count else 0.0
