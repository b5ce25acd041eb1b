"""The evidence of `tournament`."""

from balance_reports.evidence.matches import MatchEvidence
from balance_reports.evidence.model import Evidence


class TournamentEvidence(Evidence):
    matches: list[MatchEvidence]  # There is one match, or in a ladder, one for each step.
