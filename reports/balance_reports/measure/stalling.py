"""How many of a study's games a limit cut short."""

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.game import GameMeasures
from balance_reports.measure.rows import Rows
from balance_reports.stats.estimates import NO_GAMES, Sample

OFTEN = 0.02  # of a scenario's games


class StallingEvidence(Evidence):
    scenarios: dict[str, Sample]  # by name: the study's first, and then any that stall often


def stalled(rows: Rows, game: GameMeasures) -> Sample:
    return NO_GAMES if game.stalled is None else rows.overall("games", stalled=game.stalled)["stalled"]


def is_often(games: Sample) -> bool:
    return games.share().low > OFTEN
