"""The evidence of a run's checks: plausible packs, the players' skill, and games that stall."""

from collections.abc import Sequence

from balance_reports.evidence.figures import GameMeasures
from balance_reports.evidence.matches import Seatings, entrant_change, win_share
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.rows import Rows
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


def against_random(matches: Sequence[tuple[str, Seatings]], players: int) -> SkillEvidence:
    """Solo, the last match is that of `random`."""
    if players > 1:
        return SkillEvidence(
            players=players, results={name: win_share(each, 0).share() for name, each in matches}
        )
    *others, (_, random) = matches
    results = {name: entrant_change(each, random, 0, "score").mean("change") for name, each in others}
    return SkillEvidence(players=players, results=results)


# How many of a study's games a limit cut short.

OFTEN = 0.02  # of a scenario's games


class StallingEvidence(Evidence):
    scenarios: dict[str, Sample]  # by name: the study's first, and then any that stall often


def stalled_games(rows: Rows, game: GameMeasures) -> Sample:
    return NO_GAMES if game.stalled is None else rows.overall("games", stalled=game.stalled)["stalled"]


def is_often(games: Sample) -> bool:
    return games.share().low > OFTEN
