"""The evidence of `tournament`."""

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.matches import MatchEvidence


class TournamentEvidence(Evidence):
    matches: list[MatchEvidence]  # one; or in a ladder, one for each step
