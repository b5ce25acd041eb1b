"""The evidence of `tune`."""

from balance_reports.evidence.model import Evidence
from balance_reports.evidence.progress import ProgressEvidence


class TunedWeight(Evidence):
    weight: str
    before: float
    after: float
    unit: str
    text: str
    low: float  # The weight's range is from `low` to `high`.
    high: float


class TuneEvidence(ProgressEvidence):
    against: str
    weights: list[TunedWeight]
