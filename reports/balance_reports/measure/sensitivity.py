"""The evidence of `--doubt`: a study's headline figures, measured again on plausible packs."""

from balance_reports.measure.evidence import Evidence
from balance_reports.stats.estimates import Estimate

Headline = dict[str, Estimate]  # by label; the first carries the verdict


class SensitivityEvidence(Evidence):
    found: Headline  # on the pack as it stands
    packs: list[Headline]  # with every group of estimated values redrawn
    groups: dict[str, list[Headline]]  # with that group alone redrawn
    thresholds: list[float]  # the verdict changes as the first figure crosses one
